"""Moves the headline that a markup reader found to the top, and lowers the other headings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import attrs

from smallprint.accounting import Fate, Fates
from smallprint.document import (
    Block,
    DefinitionList,
    Document,
    Heading,
    Label,
    ListBlock,
    Paragraph,
    Table,
    Text,
    children,
    one_line,
    own_inlines,
    restyle,
    walk,
)
from smallprint.markup import Headlines
from smallprint.page import collapse

_Worded = Heading | Paragraph


def with_headline(document: Document, fates: Fates, title: Callable[[], str | None]) -> Document:
    blocks = document.blocks
    if (found := fates.page.markup.ask(Headlines, blocks, title)) is None:
        return document
    headline, has_subtitle = found
    if isinstance(headline, str):
        if not (text := collapse(headline)) or _was_removed(text, fates):
            return document
        return attrs.evolve(document, blocks=(Heading(1, (Label(text),)), *_demote(blocks)))
    if not any(x is headline for x in (walk(blocks) if isinstance(headline, Heading) else blocks)):
        return document
    for place, block in enumerate(blocks[:-1] if has_subtitle else ()):
        if block is headline:
            blocks = (blocks[place + 1], *blocks[: place + 1], *blocks[place + 2 :])
    rest = _demote(_replace(blocks, lambda block: None if block is headline else block))
    return attrs.evolve(document, blocks=(_as_top_heading(headline), *rest))


def _was_removed(title: str, fates: Fates) -> bool:
    """Whether a decision set the headline aside, which the title must not undo."""
    page = fates.page
    for line in page.lines:
        if line.text == title and page.nodes.tags[line.block] in ("h1", "h2", "h3"):
            atom = next(x for x in range(line.start, line.end) if page.atoms.prose[x].strip())
            if fates.of[atom] == Fate.OMITTED and fates.cause(atom) is not fates.causes[0]:
                return True
    return False


def _as_top_heading(block: _Worded) -> Heading:
    if isinstance(block, Heading):
        return attrs.evolve(block, level=1)
    inlines = one_line(block.inlines)
    if all(inline.style.bold for inline in inlines if isinstance(inline, Text)):
        inlines = restyle(inlines, bold=False)
    return Heading(1, inlines, block.xpath)


def _demote(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """From the first top heading on, each heading goes down a level, so sections still nest."""
    if not any(type(block) is Heading and block.level == 1 for block in walk(blocks)):
        return blocks
    reached = False

    def lower(block: _Worded) -> Block:
        nonlocal reached
        if isinstance(block, Heading) and (reached := reached or block.level == 1):
            return attrs.evolve(block, level=min(block.level + 1, 6))
        return block

    return _replace(blocks, lower)


def _replace(
    blocks: Iterable[Block], change: Callable[[_Worded], Block | None]
) -> tuple[Block, ...]:
    """The blocks with each heading and paragraph changed or, for `None`, removed."""
    changed = (
        change(block) if isinstance(block, _Worded) else _replace_inside(block, change)
        for block in blocks
    )
    return tuple(block for block in changed if block is not None)


def _replace_inside(block: Block, change: Callable[[_Worded], Block | None]) -> Block | None:
    if Heading not in map(type, walk(children(block))):
        return block

    def within(holder: Any) -> Any:
        return attrs.evolve(holder, blocks=_replace(holder.blocks, change))

    match block:
        case Table():
            return attrs.evolve(block, rows=tuple(tuple(map(within, row)) for row in block.rows))
        case ListBlock():
            items = tuple(item for item in map(within, block.items) if item.blocks)
            return attrs.evolve(block, items=items) if items else None
        case DefinitionList():
            return attrs.evolve(block, items=tuple(map(within, block.items)))
    changed: Block = within(block)
    return changed if children(changed) or own_inlines(changed) else None
