"""Threads: each post with its author and date, and each reply inside what it answers."""

from __future__ import annotations

import re
from collections.abc import Iterable

import attrs

from smallprint.accounting import Run
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, Part
from smallprint.building._runs import split_runs
from smallprint.document import Block, Heading, Inline, Label, Paragraph, Post, Rule, Style, Text
from smallprint.markup import Extent, PostRole
from smallprint.page import AtomKind, collapse, visible_text

_DEEPEST_REPLY = 8
_EDGE_PUNCTUATION = " \xa0»·•|-–—,:：("


class Thread:
    def __init__(self, context: BuildContext) -> None:
        self._context = context
        self._bylines: set[int] = set()
        self._unshown: dict[int, Post] = {}
        self._depths: dict[str, int] = {}
        for row, role in context.roles.items():
            if isinstance(role, PostRole):
                author, date = (
                    self._lift(role.author, linked=True),
                    self._lift(role.date, linked=False),
                )
                xpath = context.page.locator(row)
                beside = tuple(
                    Paragraph((shown,), xpath)
                    for part in (role.author, role.date)
                    for shown in self._shown_beside(part)
                )
                post = self._unshown[row] = Post(author, date, beside, xpath)
                if role.author:
                    self._depths[post.xpath] = role.depth

    def take(self, runs: list[Run]) -> list[Run]:
        """The runs without the bylines, which their posts show."""
        bylines = [(atom, atom + 1) for atom in sorted(self._bylines)]
        return split_runs(runs, bylines)[0] if bylines else runs

    def frame(self, row: int) -> Frame:
        """The frame of an element that is a post, or that lays posts out."""
        role = self._context.roles[row]
        if not isinstance(role, PostRole):
            return _ThreadFrame(self._context, row, self._depths)
        if (post := self._unshown.pop(row, None)) is None:
            return Frame(self._context, row)
        return _PostFrame(self._context, row, post, holds_thread=role.holds_thread)

    def unshown(self) -> tuple[Block, ...]:
        """The bylines of the posts that the walk never framed, as it does not in code."""
        return tuple(post for post in self._unshown.values() if post.author or post.date)

    def _shown_beside(self, part: Extent | str | None) -> list[Label]:
        """The words that stand for a drawing beside a byline, such as a review's stars."""
        meanings = self._context.meanings
        atoms = () if part is None or isinstance(part, str) else range(part.start, part.end)
        sides = (meanings.before, meanings.after)
        found = (shown for atom in atoms for side in sides for shown in side.get(atom, ()))
        return [shown for shown in found if isinstance(shown, Label)]

    def _lift(self, part: Extent | str | None, *, linked: bool) -> tuple[Inline, ...]:
        """Take an author's name or a date out of the text. A picture beside it stays."""
        if isinstance(part, str):
            return (Label(collapse(visible_text(part))),)
        if part is None or part.start == part.end:
            return ()
        context, page, start, end = self._context, self._context.page, part.start, part.end
        self._bylines.update(a for a in range(start, end) if page.atoms.kinds[a] != AtomKind.MEDIA)
        text = " ".join("".join(context.kept_texts(start, end)).split())
        text = text.rstrip(" ·•|") if linked else text.strip(_EDGE_PUNCTUATION)
        owner = page.enclosing(start, end)
        anchors = (up for up in (owner, *context.ancestors(owner, 3)) if page.nodes.tags[up] == "a")
        anchor = next(anchors, None) if linked else None
        link = context.address(anchor) if anchor else None
        return (Text(text, Style(link=link)),) if text else ()


class _PostFrame(Frame):
    def __init__(self, context: BuildContext, row: int, post: Post, *, holds_thread: bool) -> None:
        super().__init__(context, row)
        self._post, self._holds_thread = post, holds_thread

    def finish(self) -> Iterable[Part]:
        # A rule parts the posts in every exit, so one inside a post would seem to end it.
        blocks = tuple(block for block in self.blocks() if not isinstance(block, Rule))
        # The first post can hold the thread's title, which is nobody's words.
        start = int(bool(blocks) and isinstance(blocks[0], Heading) and blocks[0].level == 1)
        end = len(blocks)
        if self._holds_thread:
            end = next((i for i, block in enumerate(blocks) if isinstance(block, Post)), end)
        own = (*self._post.blocks, *_without_colon(blocks[start:end]))
        post = attrs.evolve(self._post, blocks=own)
        return (*blocks[:start], post, *blocks[end:])


def _without_colon(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The colon after a name that opened its post's first line."""
    if blocks and isinstance(first := blocks[0], Paragraph):
        run, *rest = first.inlines
        if isinstance(run, Text) and (
            match := re.match(r"(?::\s+|：\s*|:(?![!-~]))(?=\S)", run.text)
        ):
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
