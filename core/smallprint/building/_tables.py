"""Tables: data becomes a grid, and layout is unwrapped."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from smallprint.accounting import ReviewItem
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, Part, Slot
from smallprint.document import (
    Block,
    Cell,
    CodeBlock,
    Heading,
    Label,
    Paragraph,
    Post,
    Quote,
    Table,
    Text,
    block_text,
    fold,
)
from smallprint.markup import CellRole
from smallprint.page import collapse

_WIDEST_SPAN = 1000  # as browsers clamp it
# A cell with more text than this holds an article, with or without a header above it.
_LONGEST_CELL, _LONGEST_HEADED_CELL = 600, 3000
_EMPTY = Cell()


class _Placed(NamedTuple):
    node: int
    line: int
    column: int
    rowspan: int
    colspan: int


class TableFrame(Frame):
    def __init__(self, context: BuildContext, row: int) -> None:
        super().__init__(context, row)
        self._rows = context.table_rows(row)
        self._content: dict[int, list[Block]] = {c: [] for row in self._rows for c in row.cells}
        self._caption: list[Block] = []
        self._doubt: tuple[str, str] | None = None

    def child(self, row: int, tag: str) -> Frame | None:
        if row in self._content:
            return Slot(self.context, row, self._content[row])
        return Slot(self.context, row, self._caption) if tag == "caption" else None

    def finish(self) -> Iterable[Part]:
        self._fill_empty_cells(str)
        # Browsers show whatever is in no cell above the table.
        if self._is_layout():
            cells = (block for blocks in self._content.values() for block in blocks)
            return (*self.blocks(), *self._caption, *cells)
        self._fill_empty_cells(Label)
        if self._doubt:
            self.context.review.append(ReviewItem(*self._doubt, self.xpath))
        return (*self.blocks(), self._grid())

    def _fill_empty_cells(self, kind: type) -> None:
        """Show what stands for an icon. Signs count as text, but labels of ours make no table."""
        context, content = self.context, self._content
        for cells, _ in self._rows if context.roles else ():
            for cell in cells if any(content[cell] for cell in cells) else ():
                role = context.roles.get(cell)
                if content[cell] or not (
                    isinstance(role, CellRole) and isinstance(role.shown, kind)
                ):
                    continue
                shown, icon, doubt = role
                if icon.start == icon.end or not context.fates.is_removed(icon.start):
                    inline = Text(collapse(shown)) if isinstance(shown, str) else shown
                    content[cell].append(Paragraph((inline,), context.page.locator(cell)))
                    self._doubt = self._doubt or doubt

    def _is_layout(self) -> bool:
        page, content = self.context.page, self._content
        if page.attribute(self.row, "role") in ("presentation", "none") or not any(
            content.values()
        ):
            return True
        filled = [blocks for blocks in content.values() if blocks]
        if any(isinstance(block, Post) for blocks in filled for block in blocks):
            return True
        if self._caption or (len(self._rows) > 1 and self.context.names_columns(self._rows[0])):
            return any(_is_long(blocks, _LONGEST_HEADED_CELL) for blocks in filled)
        widest = max(sum(bool(content[cell]) for cell in row.cells) for row in self._rows)
        if widest < 2 or len(self._rows) < 2:
            return True
        structural = Heading | CodeBlock | Quote | Table
        return any(self.context.outermost(self.row, {"table"})) or any(
            _is_long(blocks, _LONGEST_CELL) or any(isinstance(b, structural) for b in blocks)
            for blocks in filled
        )

    def _grid(self) -> Table:
        context, placed = self.context, self._place()
        shown = [any(self._content[cell] for cell in row.cells) for row in self._rows]
        # A column in which no cell starts exists only because a span overshoots.
        started = [False] * max(cell.column + cell.colspan for cell in placed)
        for cell in placed:
            started[cell.column] = True
        line_at, column_at = [0, *accumulate(shown)], [0, *accumulate(started)]
        self._count_cells(line_at[-1] * column_at[-1] - len(placed))
        grid = [[_EMPTY] * column_at[-1] for _ in range(line_at[-1])]
        for node, line, column, rowspan, colspan in placed:
            if shown[line]:
                grid[line_at[line]][column_at[column]] = Cell(
                    tuple(self._content[node]),
                    context.tags[node] == "th",
                    column_at[column + colspan] - column_at[column],
                    line_at[line + rowspan] - line_at[line],
                )
        headed = shown[0] and (context.names_columns(self._rows[0]) or _is_bold(grid[0]))
        return Table(tuple(map(tuple, grid)), headed, fold(self._caption), self.xpath)

    def _place(self) -> list[_Placed]:
        """Give each cell its column, stepping over those that an earlier row's span covers."""
        section_ends = {row.section: line + 1 for line, row in enumerate(self._rows)}
        covered_until: dict[int, int] = {}
        placed = []
        for line, row in enumerate(self._rows):
            column, remaining = 0, section_ends[row.section] - line
            for node in row.cells:
                while covered_until.get(column, 0) > line:
                    column += 1
                colspan = min(max(self._span(node, "colspan") or 1, 1), _WIDEST_SPAN)
                asked = self._span(node, "rowspan")
                rowspan = remaining if asked == 0 else min(max(asked or 1, 1), remaining)
                self._count_cells(rowspan * colspan)
                if rowspan > 1:
                    covered_until.update(
                        dict.fromkeys(range(column, column + colspan), line + rowspan)
                    )
                placed.append(_Placed(node, line, column, rowspan, colspan))
                column += colspan
        return placed

    def _count_cells(self, cells: int) -> None:
        self.context.table_cells += max(cells, 0)
        self.context.limits.check("table_cells", self.context.table_cells)

    def _span(self, cell: int, name: str) -> int | None:
        asked = self.context.number(cell, name)
        return self.context.number(cell, f"aria-{name}") if asked is None else asked


def _is_long(blocks: list[Block], most: int) -> bool:
    """A single paragraph fits in a cell however long it is, unless it has lines of its own."""
    if len(blocks) == 1 and isinstance(first := blocks[0], Paragraph) and len(first.inlines) < 3:
        return False
    text = block_text(blocks)
    return len(text) > most and "\n" in text


def _is_bold(row: list[Cell]) -> bool:
    runs = [run for cell in row for run in fold(cell.blocks) if isinstance(run, Text)]
    return len(runs) > 1 and all(run.style.bold or run.text.isspace() for run in runs)
