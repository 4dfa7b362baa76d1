"""Tables: data becomes a grid, and layout is unwrapped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, Part, Slot
from smallprint.building._icons import empty_class, name_cell_icon, read_cell, report_unread
from smallprint.document import (
    Block,
    Cell,
    CodeBlock,
    Heading,
    Media,
    Paragraph,
    Post,
    Quote,
    Table,
    Text,
    block_text,
    fold,
)

_CELLS = frozenset({"td", "th"})
_SECTIONS = {"thead": 0, "tbody": 1, "tfoot": 2}
_WIDEST_SPAN = 1000  # as browsers clamp it
# A cell with more text than this holds an article, with or without a header above it.
_LONGEST_CELL, _LONGEST_HEADED_CELL = 600, 3000
_EMPTY = Cell()


class _Row(NamedTuple):
    cells: list[int]
    section: int
    """The row of its `thead`, `tbody` or `tfoot`; otherwise that of the table."""


class _Placed(NamedTuple):
    node: int
    line: int
    column: int
    rowspan: int
    colspan: int


def complete_tables(context: BuildContext, root: int) -> None:
    """A kept row keeps its table's header and caption."""
    nodes, fates = context.page.nodes, context.fates
    for table in context.tables:
        start, end = nodes.starts[table], nodes.ends[table]
        inside = root <= table < nodes.stops[root] or table == nodes.parents[root]
        if not inside or not 0 < fates.of.count(context.fate, start, end) < end - start:
            continue
        rows = _read_rows(context, table)
        if len(rows) > 1 and len(rows[0].cells) > 1 and _names_columns(context, rows[0]):
            for node in (*rows[0].cells, *context.outermost(table, {"caption"}, {"tr", "table"})):
                context.include(node, "table-header")


def _read_rows(context: BuildContext, table: int) -> list[_Row]:
    """The table's own rows as rendered: every `thead`, every `tbody`, every `tfoot`."""
    tags = context.tags
    rows = list(_rows_in(context, table, table))
    return sorted(rows, key=lambda row: _SECTIONS.get(tags[row.section], 1))


def _rows_in(context: BuildContext, parent: int, table: int) -> Iterator[_Row]:
    tags, loose = context.tags, []
    wanted = {"tr", *_CELLS, *(_SECTIONS if parent == table else ())}
    for node in context.outermost(parent, wanted, {"table", "caption"}):
        if tags[node] in _CELLS:
            loose.append(node)
            continue
        if loose:
            yield _Row(loose, parent)
            loose = []
        if tags[node] == "tr":
            yield _Row(list(context.outermost(node, _CELLS, {"table"})), parent)
        else:
            yield from _rows_in(context, node, table)
    if loose:
        yield _Row(loose, parent)


def _names_columns(context: BuildContext, row: _Row) -> bool:
    """The corner above a column of row headings is often an empty `td`."""
    tags = context.tags
    if tags[row.section] == "thead":
        return True
    if not row.cells or any(tags[cell] != "th" for cell in row.cells[1:]):
        return False
    return tags[row.cells[0]] == "th" or (
        len(row.cells) > 1 and not context.raw_prose(row.cells[0]).strip()
    )


class TableFrame(Frame):
    def __init__(self, context: BuildContext, row: int) -> None:
        super().__init__(context, row)
        self._rows = _read_rows(context, row)
        self._content: dict[int, list[Block]] = {c: [] for row in self._rows for c in row.cells}
        self._caption: list[Block] = []
        self._has_unread_icon = False
        self._drawings: set[str] = set()

    def child(self, row: int, tag: str) -> Frame | None:
        if row in self._content:
            return Slot(self.context, row, self._content[row])
        return Slot(self.context, row, self._caption) if tag == "caption" else None

    def finish(self) -> Iterable[Part]:
        self._read_icons()
        # Browsers show whatever is in no cell above the table.
        if self._is_layout():
            cells = (block for blocks in self._content.values() for block in blocks)
            return (*self.blocks(), *self._caption, *cells)
        return (*self.blocks(), self._grid())

    def _read_icons(self) -> None:
        """Comparison tables say yes and no with icons."""
        context, content = self.context, self._content
        for cells, _ in self._rows:
            if not any(content[cell] for cell in cells):
                continue
            for cell in cells:
                blocks = content[cell]
                if len(blocks) > 1 or (blocks and not isinstance(blocks[0], Media)):
                    continue
                if sign := read_cell(context, cell):
                    blocks[:] = [Paragraph((sign,), context.page.locator(cell))]
                    self._drawings.add(sign.text)
                elif classes := empty_class(context, cell):
                    self._drawings.add(classes)

    def _is_layout(self) -> bool:
        page, content = self.context.page, self._content
        if page.attribute(self.row, "role") in ("presentation", "none") or not any(
            content.values()
        ):
            return True
        filled = [blocks for blocks in content.values() if blocks]
        if any(isinstance(block, Post) for blocks in filled for block in blocks):
            return True
        if self._caption or (len(self._rows) > 1 and _names_columns(self.context, self._rows[0])):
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
                    tuple(self._content[node]) or self._other_icon(node),
                    context.tags[node] == "th",
                    column_at[column + colspan] - column_at[column],
                    line_at[line + rowspan] - line_at[line],
                )
        if self._has_unread_icon:
            report_unread(context, self.row)
        headed = shown[0] and (_names_columns(context, self._rows[0]) or _is_bold(grid[0]))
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

    def _other_icon(self, cell: int) -> tuple[Block, ...]:
        found = name_cell_icon(self.context, cell, len(self._drawings) > 1)
        if not found:
            return ()
        sign, named = found
        self._has_unread_icon = self._has_unread_icon or not named
        return (Paragraph((sign,), self.context.page.locator(cell)),)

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
