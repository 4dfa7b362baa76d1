"""What an exit's output shows, and the text that it should show, block by block."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import attrs

from smallprint.document._model import (
    Block,
    CodeBlock,
    Heading,
    Inline,
    ListBlock,
    MathBlock,
    Media,
    Paragraph,
    Rule,
    Table,
)
from smallprint.document._walk import fold, simplify


class Passage(NamedTuple):
    """The text that a reader should see for the block at `xpath`."""

    text: str
    xpath: str


@attrs.frozen
class ReadBack:
    """An exit's account of its own output, for `verify` to compare."""

    shown: str
    """The text that a reader sees once the output is parsed."""
    expected: tuple[Passage, ...] | None = None
    """Exactly what `shown` should be. Without it, the page's words must stand there in order,
    and the format may add words of its own."""
    ignore_spaces: bool = False
    """For a format that can split a word between two blocks."""


def passages(
    blocks: Iterable[Block],
    show: Callable[[Inline], str],
    *,
    widest: int = sys.maxsize,
    tasks: bool = False,
) -> Iterator[Passage]:
    """`show` gives an inline's text in the format under test, and `widest` its widest table.

    List markers are structure. With `tasks`, a checkbox reads as `[x]` or `[ ]`.
    """
    inner = partial(passages, show=show, widest=widest, tasks=tasks)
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
            case ListBlock():
                for item in block.items:
                    if tasks and item.checked is not None:
                        yield Passage("[x]" if item.checked else "[ ]", block.xpath)
                    yield from inner(item.blocks)
            case Table() if len(block.rows[0]) <= widest:
                yield Passage("".join(map(show, block.caption)), block.xpath)
                for cell in (cell for row in block.rows for cell in row if cell.blocks):
                    yield Passage("".join(map(show, fold(cell.blocks))), cell.blocks[0].xpath)
            case _:
                yield from inner(simplify(block))
