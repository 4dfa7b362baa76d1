"""Shapes a table's cells into a plain grid, in which every figure stands under its header."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

import attrs

from smallprint.base import lazy_pattern
from smallprint.document import Block, Cell, Inline, Paragraph, Text, fold, one_line, restyle
from smallprint.text import CURRENCY_SIGNS

_CURRENCY = rf"(?:[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|RMB|USD|EUR|GBP|CHF|Rs\.?|人民币)"
_OPENING_SIGN = lazy_pattern(rf"[(（]?\s?{_CURRENCY}\s?[(（]?|[-+−(（]")
_CLOSING_SIGN = lazy_pattern(rf"[)）]\s?[%％]?|[%％‰]\s?[)）]?|[{CURRENCY_SIGNS}]")
_FIGURE = lazy_pattern(rf"[-−–+(（\s{CURRENCY_SIGNS}]*(?:\.?\d.{{0,30}}|[-−–—]+)")
# Markdown cannot span, so a cell is repeated wherever it applies, unless it is longer than this.
_LONGEST_REPEATED = 120  # characters
_EMPTY = Cell()


@attrs.define(eq=False)
class Box:
    """A cell that covers the rows `top:bottom` and the columns `left:right`."""

    blocks: tuple[Block, ...]
    is_header: bool
    top: int
    bottom: int
    left: int
    right: int
    text: str = attrs.field(init=False)
    """Its words, without raised marks."""

    def __attrs_post_init__(self) -> None:
        runs = (run for run in fold(self.blocks) if isinstance(run, Text))
        self.text = "".join([run.text for run in runs if not run.style.script]).strip()


def join_signs(rows: Sequence[list[Box]]) -> None:
    """Move each sign or bracket that has a cell of its own to its figure.

    A column that also holds words, such as one of units, is a real column and stays.
    """
    signs = {box for row in rows for box in row if len(box.text) < 7 and _is_sign(box)}
    worded = {
        (box.left, box.right)
        for row in (rows if signs else ())
        for box in row
        if box not in signs and any(map(str.isalpha, box.text))
    }
    signs = {box for box in signs if (box.left, box.right) not in worded or box.text[0] in ")）"}
    signs -= _dashes(rows, signs)
    for row in rows if signs else ():
        figures = {box for box in row if _is_one_paragraph(box) and _FIGURE.fullmatch(box.text)}
        # A currency sign between two figures belongs to the second, unless the row ends with one.
        trails = bool(row) and row[-1] in signs and row[-1].text in CURRENCY_SIGNS
        joined: list[Box] = []
        for box in row:
            last = joined[-1] if joined else None
            closes = box in signs and (trails or box.text not in CURRENCY_SIGNS)
            if last and last in figures and closes and _CLOSING_SIGN.fullmatch(box.text):
                last.blocks = _one_paragraph((last, box), "", last)
                continue
            while box in figures and joined and joined[-1] in signs:
                if not _OPENING_SIGN.fullmatch(joined[-1].text):
                    break
                sign = joined.pop()
                box.blocks = _one_paragraph((sign, box), " " * sign.text[-1].isalpha(), box)
            joined.append(box)
        row[:] = joined


def _dashes(rows: Sequence[list[Box]], signs: set[Box]) -> set[Box]:
    """A dash is a minus only in a column of signs that shares its header with the next column."""
    dashes = {box for box in signs if box.text in "-+−"}
    others = [box for row in (rows if dashes else ()) for box in row if box not in signs]
    shared = {box.left for box in others if box.right - box.left > 1}
    shared -= {box.left for box in others if box.right - box.left == 1}
    return {box for box in dashes if box.left not in shared}


def _is_sign(box: Box) -> bool:
    is_sign = _OPENING_SIGN.fullmatch(box.text) or _CLOSING_SIGN.fullmatch(box.text)
    return bool(is_sign) and _is_one_paragraph(box)


def _is_one_paragraph(box: Box) -> bool:
    return len(box.blocks) == 1 and isinstance(box.blocks[0], Paragraph)


def _one_paragraph(boxes: Iterable[Box], gap: str, main: Box) -> tuple[Block, ...]:
    inlines: list[Inline] = []
    for box in boxes:
        inlines += [Text(gap)] if gap and inlines else []
        inlines += one_line(fold(box.blocks))
    is_bold = all(run.style.bold or run.text == " " for run in inlines if isinstance(run, Text))
    runs = restyle(inlines, bold=True) if is_bold else restyle(inlines)
    return (Paragraph(runs, main.blocks[0].xpath),)


def drop_spacers(boxes: Sequence[Box]) -> int:
    """Renumber the columns, keeping the fewest that give every box one. Returns their number."""
    kept: list[int] = []
    for box in sorted(boxes, key=lambda box: box.right):
        if not kept or kept[-1] < box.left:
            kept.append(box.right - 1)
    for box in boxes:
        box.left, box.right = bisect_left(kept, box.left), bisect_left(kept, box.right)
    return len(kept)


def fold_header(
    rows: Sequence[list[Box]], width: int, count: Callable[[str], None]
) -> tuple[Cell, ...]:
    """One row in which each column is named by all the headers above it, as in `2025 H1`."""
    above: list[list[Box]] = [[] for _ in range(width)]
    for box in (box for row in rows for box in row if box.blocks):
        is_title = len(rows) == len(rows[0]) == 1 and box.left == 0
        right = box.right if _is_repeated(box) and not is_title else box.left + 1
        for column in range(box.left, right):
            above[column].append(box)
            count(box.text * (column > box.left))
    cells = []
    for boxes in above:
        if len(boxes) > 1:
            cells.append(Cell(_one_paragraph(boxes, " ", boxes[-1]), True))
        else:
            cells.append(Cell(boxes[0].blocks, boxes[0].is_header) if boxes else _EMPTY)
    return tuple(cells)


def fill_body(
    rows: Sequence[list[Box]], first: int, width: int, count: Callable[[str], None]
) -> list[tuple[Cell, ...]]:
    """The rows from `first` on. A row's label is not repeated across the row."""
    grid = [[_EMPTY] * width for _ in rows]
    for box in (box for row in rows for box in row if box.bottom > first):
        top, across, down = max(box.top, first), box.right - box.left, box.bottom - box.top
        if across == down == 1 or not _is_repeated(box):
            if top == box.top:
                grid[top][box.left] = Cell(box.blocks, box.is_header, across, down)
            continue
        cell = Cell(box.blocks, box.is_header, 1 if box.left else across)
        for line in range(top, box.bottom):
            for column in range(box.left, box.right if box.left else 1):
                grid[line][column] = cell
                count(box.text)
    return [tuple(row) for row in grid[first:]]


def _is_repeated(box: Box) -> bool:
    return 0 < len(box.text) <= _LONGEST_REPEATED
