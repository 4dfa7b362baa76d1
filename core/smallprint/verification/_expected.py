"""The text that a reader should see, block by block."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from smallprint.document import (
    Block,
    CodeBlock,
    Heading,
    Inline,
    ListBlock,
    MathBlock,
    Media,
    Paragraph,
    Quote,
    Rule,
    Table,
    children,
    fold,
    simplify,
)


class Passage(NamedTuple):
    text: str
    xpath: str


def passages(blocks: Iterable[Block], show: Callable[[Inline], str]) -> Iterator[Passage]:
    """`show` gives an inline's text in the format under test. List markers are structure."""
    for block in blocks:
        match block:
            case Paragraph() | Heading():
                yield Passage("".join(map(show, block.inlines)), block.xpath)
            case CodeBlock(text) | MathBlock(text):
                yield Passage(text, block.xpath)
            case Media():
                yield Passage(show(block), block.xpath)
            case Rule():
                pass
            case Quote() | ListBlock():
                yield from passages(children(block), show)
            case Table():
                yield Passage("".join(map(show, block.caption)), block.xpath)
                for cell in (cell for row in block.rows for cell in row if cell.blocks):
                    yield Passage("".join(map(show, fold(cell.blocks))), cell.blocks[0].xpath)
            case _:
                yield from passages(simplify(block), show)
