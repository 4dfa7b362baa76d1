"""The text that a reader should see, block by block."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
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
    Rule,
    Table,
    fold,
    simplify,
)


class Passage(NamedTuple):
    text: str
    xpath: str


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
