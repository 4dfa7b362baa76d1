"""Finds cards whose name is a plain line, by the locators of their blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from smallprint.document._model import Block, Heading, Paragraph
from smallprint.document._text import inline_text
from smallprint.document._walk import children, own_inlines
from smallprint.text import is_price

_LONGEST_NAME = 40  # characters
_FEWEST_LINES = 3  # a name, and two things said of it
_MOST_BLOCKS = 40  # more make a section, which a heading would name
_FARTHEST_BOX = 8  # ancestors of the name


def ancestors(xpath: str) -> Iterator[str]:
    """The nearest first."""
    while xpath := xpath.rpartition("/")[0]:
        yield xpath


def card_ends(blocks: Sequence[Block]) -> dict[int, int]:
    """For the index of each card's name, the index at which the card ends.

    A card is a box that opens with a name, beside another that does. Failing that, a price goes
    by the name just before it.
    """
    ends: dict[int, int] = {}
    siblings: dict[str, dict[int, int]] = defaultdict(dict)
    for index, block in enumerate(blocks[:-1]):
        if not is_name(block):
            continue
        if is_price(_text(blocks[index + 1])):
            ends[index] = index + 2
        for _, box in zip(range(_FARTHEST_BOX), ancestors(block.xpath), strict=False):
            if index and _is_inside(blocks[index - 1], box):
                break
            end = index + 1
            while end < min(len(blocks), index + _MOST_BLOCKS) and _is_inside(blocks[end], box):
                end += 1
            if box.endswith("]") and end - index < _MOST_BLOCKS and is_card(blocks[index:end]):
                siblings[box.rpartition("[")[0]][index] = end
                break
    return ends | {at: end for row in siblings.values() if len(row) > 1 for at, end in row.items()}


def is_card(blocks: Sequence[Block]) -> bool:
    """Where there is a heading, that is the name, and a line before it is only a badge."""
    if sum(len(children(block)) or 1 for block in blocks) < _FEWEST_LINES:
        return False
    return all(is_price(_text(block)) for block in blocks if isinstance(block, Heading))


def is_name(block: Block) -> bool:
    text = _text(block) if isinstance(block, Paragraph) else ""
    is_short = 0 < len(text) <= _LONGEST_NAME and "\n" not in text
    return is_short and text[0].isalpha() and text[-1] not in ".!。！" and not is_price(text)


def _text(block: Block) -> str:
    return inline_text(own_inlines(block)).strip()


def _is_inside(block: Block, box: str) -> bool:
    return block.xpath == box or block.xpath.startswith(f"{box}/")
