"""Moves the headline that a markup reader found to the top, and lowers the other headings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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


def with_headline(document: Document, fates: Fates, title: Callable[[], str | None]) -> Document:
    blocks = document.blocks
    if (found := fates.page.markup.ask(Headlines, blocks, title)) is None:
        return document
    headline, has_subtitle = found
    if isinstance(headline, str):
        if not (text := collapse(headline)) or _was_removed(text, fates):
            return document
        return attrs.evolve(document, blocks=(Heading(1, (Label(text),)), *_below(blocks, None)))
    if not any(x is headline for x in (walk(blocks) if isinstance(headline, Heading) else blocks)):
        return document
    for place, block in enumerate(blocks[:-1] if has_subtitle else ()):
        if block is headline:
            blocks = (blocks[place + 1], *blocks[: place + 1], *blocks[place + 2 :])
    return attrs.evolve(document, blocks=(_as_top_heading(headline), *_below(blocks, headline)))


def _was_removed(title: str, fates: Fates) -> bool:
    """Whether a decision set the headline aside, which the title must not undo."""
    page = fates.page
    for line in page.lines:
        if line.text == title and page.nodes.tags[line.block] in ("h1", "h2", "h3"):
            atom = next(x for x in range(line.start, line.end) if page.atoms.prose[x].strip())
            if fates.of[atom] == Fate.OMITTED and fates.cause(atom) is not fates.causes[0]:
                return True
    return False


def _as_top_heading(block: Heading | Paragraph) -> Heading:
    if isinstance(block, Heading):
        return attrs.evolve(block, level=1)
    inlines = one_line(block.inlines)
    if all(inline.style.bold for inline in inlines if isinstance(inline, Text)):
        inlines = restyle(inlines, bold=False)
    return Heading(1, inlines, block.xpath)


def _below(blocks: Sequence[Block], headline: Block | None) -> tuple[Block, ...]:
    """The blocks without the headline. From the first top heading on, headings go down a level."""
    is_lowered = False

    def within(holder: Any) -> Any:
        return attrs.evolve(holder, blocks=tuple(filter(None, map(change, holder.blocks))))

    def change(block: Block) -> Block | None:
        nonlocal is_lowered
        if block is headline:
            return None
        if isinstance(block, Heading) and (is_lowered := is_lowered or block.level == 1):
            return attrs.evolve(block, level=min(block.level + 1, 6))
        if isinstance(block, Paragraph) or Heading not in map(type, walk(children(block))):
            return block
        if isinstance(block, Table):
            return attrs.evolve(block, rows=tuple(tuple(map(within, row)) for row in block.rows))
        if isinstance(block, DefinitionList):
            return attrs.evolve(block, items=tuple(map(within, block.items)))
        if isinstance(block, ListBlock):
            block = attrs.evolve(
                block, items=tuple(x for x in map(within, block.items) if x.blocks)
            )
        else:
            block = within(block)
        return block if children(block) or own_inlines(block) else None

    return tuple(filter(None, map(change, blocks)))
