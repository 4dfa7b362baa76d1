"""Forum posts and comments, each with its author and date."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from smallprint.accounting import Run
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, Part
from smallprint.building._runs import split_runs
from smallprint.document import Inline, Post, Style, Text
from smallprint.page import Line

# Discourse (without and with scripts), XenForo, phpBB, vBulletin, Invision, Flarum, WordPress.
POST_CLASSES = frozenset(
    """crawler-post topic-post message--post has-profile postcontainer cPost CommentPost
    comment-body""".split()
)
POST_TYPES = ("/Comment", "/Answer")
_AUTHOR_CLASSES = frozenset(
    {"creator", "username", "username-coloured", "fn", "cAuthorPane_author", "author-name"}
)
_DATE_CLASSES = frozenset({"post-date", "relative-date", "postdate"})
_LONGEST_NAME, _LONGEST_BYLINE = 60, 160
# What may stand beside the author and date: "by", "#12", "says:".
_LONGEST_FILLER = 8
_SEARCHED_NODES = 300


class Thread:
    """`frames` makes the frame for each element that is a post."""

    def __init__(self, context: BuildContext, root: int) -> None:
        self.frames: dict[int, Callable[[], Frame]] = {}
        self._lifted: list[tuple[int, int]] = []
        page, nodes = context.page, context.page.nodes
        named = {name for name in set(nodes.classes) if not POST_CLASSES.isdisjoint(name.split())}
        rows = {
            row
            for tag in ("div", "article", "li")
            for row in page.rows(tag)
            if nodes.classes[row] in named
        }
        rows |= {
            row
            for row in page.rows_with("itemtype")
            if (page.attribute(row, "itemtype") or "").endswith(POST_TYPES)
        }
        for row in sorted(rows):
            if root <= row < nodes.stops[root] and context.kept_prose(row).strip():
                frame = PostFrame(context, row)
                self.frames[row] = partial(lambda made: made, frame)
                self._lifted += [(nodes.starts[node], nodes.ends[node]) for node in frame.lifted]

    def take(self, runs: list[Run]) -> list[Run]:
        return split_runs(runs, sorted(self._lifted))[0] if self._lifted else runs


class PostFrame(Frame):
    """Lifts the author and date out of the flow. `lifted` lists their rows, to be skipped there."""

    def __init__(self, context: BuildContext, row: int) -> None:
        super().__init__(context, row)
        author = date = None
        for node in self._outside_quotes():
            if author is None and self._is_author(node) and self._is_short(node):
                author = node
            elif date is None and self._is_date(node) and self._is_short(node):
                date = None if author and node < context.page.nodes.stops[author] else node
        found = [node for node in (author, date) if node]
        self.lifted = found if author and all(self._stands_apart(n, found) for n in found) else []
        for node in self.lifted:
            context.include(node, "post-byline")
        self._author, self._date = self._lift(author), self._lift(date)
        for node in self.lifted:
            context.set_aside_ranges(list(self._beside(node, found)), "post-furniture")

    def finish(self) -> Iterable[Part]:
        blocks = self.blocks()
        return (Post(self._author, self._date, blocks, self.xpath),) if self.lifted else blocks

    def _lift(self, node: int | None) -> tuple[Inline, ...]:
        if node is None or node not in self.lifted:
            return ()
        text = " ".join(self.context.kept_prose(node).split())
        tags = self.context.page.nodes.tags
        anchor = node if tags[node] == "a" else next(self.context.outermost(node, {"a"}), None)
        link = self.context.address(anchor) if anchor and node == self.lifted[0] else None
        return (Text(text, Style(link=link)),) if text else ()

    def _outside_quotes(self) -> Iterator[int]:
        nodes = self.context.page.nodes
        node, stop = self.row + 1, min(nodes.stops[self.row], self.row + _SEARCHED_NODES)
        while node < stop:
            classes = nodes.classes[node].split()
            nested = not POST_CLASSES.isdisjoint(classes) or (
                self.context.page.attribute(node, "itemtype") or ""
            ).endswith(POST_TYPES)
            if nested or nodes.tags[node] == "blockquote" or "quote" in classes:
                node = nodes.stops[node]
            else:
                yield node
                node += 1

    def _is_author(self, node: int) -> bool:
        page = self.context.page
        named = not _AUTHOR_CLASSES.isdisjoint(page.nodes.classes[node].split())
        return named or page.attribute(node, "itemprop") == "author"

    def _is_date(self, node: int) -> bool:
        nodes = self.context.page.nodes
        return nodes.tags[node] == "time" or not _DATE_CLASSES.isdisjoint(
            nodes.classes[node].split()
        )

    def _is_short(self, node: int) -> bool:
        """Short, and on one line."""
        if self.context.atom_count(node) > 12:
            return False
        text = " ".join(self.context.raw_prose(node).split())
        return 0 < len(text) <= _LONGEST_NAME and text in self._line(node).text

    def _stands_apart(self, node: int, found: list[int]) -> bool:
        """Whether lifting it leaves no sentence with a hole."""
        if len(self._line(node).text) > _LONGEST_BYLINE:
            return False
        prose, fates = self.context.page.atoms.prose, self.context.fates.of
        atoms = (atom for start, end in self._beside(node, found) for atom in range(start, end))
        kept = "".join(prose[atom] for atom in atoms if fates[atom] == self.context.fate)
        return sum(map(str.isalnum, kept)) <= _LONGEST_FILLER

    def _beside(self, node: int, found: list[int]) -> Iterator[tuple[int, int]]:
        """The rest of the node's line."""
        nodes, line = self.context.page.nodes, self._line(node)
        position = line.start
        for start, end in sorted((nodes.starts[row], nodes.ends[row]) for row in found):
            if start < line.end and end > line.start:
                yield position, start
                position = end
        yield position, line.end

    def _line(self, node: int) -> Line:
        page = self.context.page
        atoms = range(page.nodes.starts[node], page.nodes.ends[node])
        first = next(atom for atom in atoms if page.atoms.prose[atom].strip())
        return page.lines[bisect_right(page.lines, first, key=lambda line: line.end)]
