"""Shapes a table's cells into a plain grid, in which every figure stands under its header."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import groupby, zip_longest

from smallprint.document import Block, Cell, Inline, Paragraph, Text, fold, one_line, restyle
from smallprint.markup import Figures, GridCell, Markup

# Markdown cannot span, so a cell is repeated wherever it applies, unless it is longer than this.
_LONGEST_REPEATED = 120  # characters
_EMPTY = Cell()


class Box:
    """A cell that covers the rows `top:bottom` and the columns `left:right`."""

    def __init__(
        self, blocks: tuple[Block, ...], is_header: bool, rows: range, columns: range
    ) -> None:
        self.blocks, self.is_header = blocks, is_header
        self.top, self.bottom = rows.start, rows.stop
        self.left, self.right = columns.start, columns.stop
        self.text = "\n".join(map(_level_text, blocks)).strip()


def _level_text(block: Block) -> str:
    """A block's words, without raised marks."""
    runs = fold([block])
    return "".join([run.text for run in runs if isinstance(run, Text) and not run.style.script])


def join_figures(rows: Sequence[list[Box]], markup: Markup) -> None:
    """Move the cells that a reader takes for parts of a figure into that figure's cell."""
    cells = [[GridCell(box.text, box.top, box.left, box.right) for box in row] for row in rows]
    figure_of = dict(markup.ask(Figures, cells) or ())
    for row, own in zip(rows, cells if figure_of else (), strict=False):
        boxes, row[:] = dict(zip(own, row, strict=True)), []
        for figure, group in groupby(own, lambda cell: figure_of.get(cell, cell)):
            parts = {cell: boxes[cell] for cell in group if boxes[cell].blocks or cell == figure}
            if len(parts) > 1 and figure in parts and parts[figure].blocks:
                parts[figure].blocks = _one_paragraph(list(parts.values()), parts[figure])
                row.append(parts[figure])
            else:
                row += parts.values()
    _widen(rows, {x.left: figure.right for x, figure in figure_of.items() if x.left < figure.left})


def _widen(rows: Sequence[list[Box]], reach: dict[int, int]) -> None:
    """A header above a sign's column also names its figure's, unless that has one of its own."""
    for row in rows if reach else ():
        for box, following in zip_longest(row, row[1:]):
            right = reach.get(box.left, 0)
            if box.right < right and (following is None or right <= following.left):
                box.right = right


def _one_paragraph(boxes: Sequence[Box], main: Box, *, spaced: bool = False) -> tuple[Block, ...]:
    """Unless it is `spaced`, only a sign that ends in a letter has a space after it."""
    inlines: list[Inline] = []
    for box in boxes:
        inlines += one_line(fold(box.blocks))
        if box is not boxes[-1] and (spaced or (box.left < main.left and box.text[-1:].isalpha())):
            inlines.append(Text(" "))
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
            cells.append(Cell(_one_paragraph(boxes, boxes[-1], spaced=True), True))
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
