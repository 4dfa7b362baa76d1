"""Threads: each post with its author and date, and each reply inside what it answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial

import attrs

from smallprint.accounting import CORE, Cause, Run
from smallprint.base import lazy_pattern
from smallprint.building._bylines import is_filler
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, Part
from smallprint.building._post_finder import HIGHEST_POST, FoundPost, PostFinder
from smallprint.building._runs import split_runs
from smallprint.document import Block, Heading, Inline, Paragraph, Post, Rule, Style, Text
from smallprint.page import HEADINGS, Page

_DEPTH_ATTRIBUTES = ("indent", "depth", "data-depth", "data-indent", "data-level", "aria-level")
_DEPTH_CLASS = lazy_pattern(r"(?:depth|level|indent)[-_]?(\d{1,2})\b")
# These only lay the posts out, and are no heading, list or table in the Document.
_LAYOUT_TAGS = HEADINGS | {"ul", "ol", "li", "table", "dl", "dd"}
_BODY_CLASS = lazy_pattern(r"(?:post|message)-?(?:content|text|body)", re.IGNORECASE)
_DEEPEST_REPLY = 8
_EDGE_PUNCTUATION = " \xa0»·•|-–—,:："


class Thread:
    """`frames` makes the frame of each element that is a post, or that lays posts out."""

    def __init__(self, context: BuildContext, root: int) -> None:
        self._context, self._root = context, root
        self.frames: dict[int, Callable[[], Frame]] = {}
        self._bylines: list[tuple[int, int]] = []
        self._unshown: dict[int, Post] = {}
        self._depths: dict[str, int] = {}
        self._opening = 0
        finder = PostFinder(context, root)
        posts = finder.posts()
        # Without a frame of its own, a post with no name would read as part of the one before it.
        for row in finder.anonymous:
            blank = Post((), (), (), context.page.locator(row))
            self.frames[row] = partial(_PostFrame, context, row, blank, holds_thread=False)
        for post in posts:
            self._add(post, brings_date=finder.is_declared(post))
        # Some forums put each post's own words in a `blockquote`.
        for row in context.page.rows("blockquote") if posts else ():
            if _BODY_CLASS.search(context.page.nodes.classes[row]):
                self.frames.setdefault(row, partial(Frame, context, row))
        # A page can mark its whole thread as one post, by whoever began it.
        first, nodes = min((post.row for post in posts), default=0), context.page.nodes
        if first and all(
            post.row < nodes.stops[first]
            and (post.row == first) == (nodes.classes[post.row] == nodes.classes[first])
            for post in posts
        ):
            self._opening = first

    def take(self, runs: list[Run]) -> list[Run]:
        """The runs without the bylines, which their posts show."""
        return split_runs(runs, sorted(self._bylines))[0] if self._bylines else runs

    def unshown(self) -> tuple[Block, ...]:
        """The bylines of the posts that the walk never framed, as it does not in code."""
        return tuple(self._unshown.values())

    def _add(self, found: FoundPost, *, brings_date: bool) -> None:
        """A post brings its author from outside the scope, and its date only if asked to."""
        context, page, row = self._context, self._context.page, found.row
        spans = [(part.start, part.end) for part in (found.author, found.date) if part]
        for start, end in spans if brings_date else spans[:1]:
            context.fates.include(start, end, Cause("post-byline", CORE))
        self._bylines += spans
        self._drop_filler(found, spans)
        author, *date = (self._inlines(*span, span is spans[0]) for span in spans)
        post = Post(author, date[0] if date else (), (), page.locator(row))
        self._unshown[row], self._depths[post.xpath] = post, _depth(page, row)
        self.frames[row] = partial(self._post_frame, row)
        above = (up for up in context.ancestors(row, 4) if up >= self._root)
        inside = (up for up in context.ancestors(found.author.row, HIGHEST_POST) if up > row)
        for node in (*above, *inside):
            if page.nodes.tags[node] in _LAYOUT_TAGS or (
                node == page.nodes.parents[row] and self._depths[post.xpath]
            ):
                self.frames.setdefault(node, partial(_ThreadFrame, context, node, self._depths))

    def _post_frame(self, row: int) -> Frame:
        post = self._unshown.pop(row, None)
        if post is None:
            return Frame(self._context, row)
        return _PostFrame(self._context, row, post, holds_thread=row == self._opening)

    def _inlines(self, start: int, end: int, linked: bool) -> tuple[Inline, ...]:
        context, page = self._context, self._context.page
        kept = (page.atoms.prose[atom] for atom in range(start, end) if context.fates.of[atom] == 1)
        text = " ".join("".join(kept).split())
        text = text.rstrip(" ·•|") if linked else text.strip(_EDGE_PUNCTUATION)
        owner = page.enclosing(start, end)
        anchors = (up for up in (owner, *context.ancestors(owner, 3)) if page.nodes.tags[up] == "a")
        anchor = next(anchors, None) if linked else None
        link = context.address(anchor) if anchor else None
        return (Text(text, Style(link=link)),) if text else ()

    def _drop_filler(self, found: FoundPost, spans: list[tuple[int, int]]) -> None:
        """The rest of a byline's line goes if it says nothing, and so does a repeated name."""
        context, page = self._context, self._context.page
        prose, fates = page.atoms.prose, context.fates.of
        name = page.text(found.author.start, found.author.end)
        for index in {part.line for part in (found.author, found.date) if part}:
            line = page.lines[index]
            whole = Run(line.start, line.end, 0, 0, index)
            rest = [(run.start, run.end) for run in split_runs([whole], sorted(spans))[0]]
            atoms = (atom for start, end in rest for atom in range(start, end))
            text = " ".join(prose[atom] for atom in atoms if fates[atom] == context.fate)
            if is_filler(text.lower().replace(name.lower(), "")) and len(text.strip()) < 60:
                context.set_aside_ranges(rest, "post-furniture")


class _PostFrame(Frame):
    def __init__(self, context: BuildContext, row: int, post: Post, *, holds_thread: bool) -> None:
        super().__init__(context, row)
        self._post, self._holds_thread = post, holds_thread

    def finish(self) -> Iterable[Part]:
        blocks = self.blocks()
        # The first post can hold the thread's title, which is nobody's words.
        start = int(bool(blocks) and isinstance(blocks[0], Heading) and blocks[0].level == 1)
        end = len(blocks)
        if self._holds_thread:
            end = next((i for i, block in enumerate(blocks) if isinstance(block, Post)), end)
        own = blocks[start:end]
        if own and isinstance(own[0], Rule):
            own = own[1:]  # it parted the posts, as every exit does already
        post = attrs.evolve(self._post, blocks=_without_colon(own))
        return (*blocks[:start], post, *blocks[end:])


def _without_colon(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The colon after a name that opened its post's first line."""
    if blocks and isinstance(first := blocks[0], Paragraph):
        run, *rest = first.inlines
        if isinstance(run, Text) and (match := re.match(r"(?::\s+|：\s*)(?=\S)", run.text)):
            inlines = (Text(run.text[match.end() :], run.style), *rest)
            return (attrs.evolve(first, inlines=inlines), *blocks[1:])
    return blocks


class _ThreadFrame(Frame):
    """Puts a post that the page only indents inside the post that it answers."""

    def __init__(self, context: BuildContext, row: int, depths: dict[str, int]) -> None:
        super().__init__(context, row)
        self._depths = depths

    def finish(self) -> Iterable[Part]:
        done: list[Block] = []
        path: list[tuple[int, Post, list[Block]]] = []

        def close(depth: int) -> None:
            while path and (path[-1][0] >= depth or len(path) > _DEEPEST_REPLY):
                _, post, replies = path.pop()
                whole = attrs.evolve(post, blocks=(*post.blocks, *replies))
                (path[-1][2] if path else done).append(whole)

        for block in self.blocks():
            if isinstance(block, Post) and block.xpath in self._depths:
                close(depth := self._depths.pop(block.xpath))
                path.append((depth, block, []))
            else:
                close(0)
                done.append(block)
        close(0)
        return done


def _depth(page: Page, row: int) -> int:
    for node in range(row, page.nodes.stops[row])[:8]:
        for name in _DEPTH_ATTRIBUTES:
            if (value := page.attribute(node, name)) and value.isdecimal():
                return int(value[:3])
    match = _DEPTH_CLASS.search(page.nodes.classes[row])
    return int(match[1]) if match else 0
