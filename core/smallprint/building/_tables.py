"""Tables: data becomes a grid, and layout is unwrapped."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate, compress

from smallprint.accounting import ReviewItem
from smallprint.building._context import BuildContext
from smallprint.building._equations import read_equations
from smallprint.building._frames import Frame, Part, Slot
from smallprint.building._grid import Box, drop_spacers, fill_body, fold_header, join_figures
from smallprint.document import Block, Label, Paragraph, Rule, Table, Text, fold
from smallprint.markup import CellRole, GridRole, Layouts
from smallprint.page import collapse

_WIDEST_SPAN = 1000  # as browsers clamp it
_BLANK = " \t\r\n\xa0\u2002\u2003\u2009\u200b\u3000\ufeff"  # what pages pad an empty cell with
_MOST_HEADER_ROWS = 6  # more than this are data that the page wrote as headers


class TableFrame(Frame):
    def __init__(self, context: BuildContext, row: int) -> None:
        super().__init__(context, row)
        self._rows = context.table_rows(row)
        grid = context.roles.get(row)
        self._names = grid.names if isinstance(grid, GridRole) else ()
        if isinstance(grid, GridRole) and grid.columns > 0:
            self._rows = [
                whole._replace(cells=whole.cells[first : first + grid.columns])
                for whole in self._rows
                for first in range(0, len(whole.cells), grid.columns)
            ]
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
        filled = [[x for cell in row.cells if (x := self._content[cell])] for row in self._rows]
        if not any(map(self.context.names_columns, self._rows[:1])) and (
            equations := read_equations(filled)
        ):
            return (*self.blocks(), *self._caption, *equations)
        if self._is_layout(filled):
            cells = (block for blocks in self._content.values() for block in blocks)
            return (*self.blocks(), *self._caption, *cells)
        self._fill_empty_cells(Label)
        self._drop_underlines()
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

    def _drop_underlines(self) -> None:
        """A rule in a cell only underlines a header or a total."""
        lined = [x for x in self._content.values() if len(x) < 3 and Rule in map(type, x)]
        if len(lined) < sum(map(bool, self._content.values())):
            for blocks in lined:
                blocks[:] = [block for block in blocks if not isinstance(block, Rule)]

    def _is_layout(self, filled: list[list[list[Block]]]) -> bool:
        context = self.context
        is_presentational = context.page.attribute(self.row, "role") in ("presentation", "none")
        # Shops give that role to tables of specifications too, which have header cells.
        if is_presentational and not any(context.tags[cell] == "th" for cell in self._content):
            return True
        first = next((place for place, cells in enumerate(filled) if cells), 0)
        tops = self._rows[:1] + self._rows[first : first + 1] if len(filled) > 1 else []
        is_headed = bool(self._caption or self._names) or any(map(context.names_columns, tops))
        return not any(filled) or bool(
            context.page.markup.ask(Layouts, self.row, filled, is_headed)
        )

    def _grid(self) -> Table:
        context, caption = self.context, self._caption
        shown = [any(self._content[cell] for cell in row.cells) for row in self._rows]
        rows = self._place(shown)
        join_figures(rows, context.page.markup)
        named = [context.names_columns(row) for row in compress(self._rows, shown)]
        if self._names:
            rows, named = [self._named_header(rows), *rows], [True] + [False] * len(rows)
        width = drop_spacers([box for row in rows for box in row])
        self._count_cells(len(rows) * width - sum(map(len, rows)))
        titles, depth = _measure_header(rows, named, width)
        caption += (block for row in rows[:titles] for block in row[0].blocks)
        grid = fill_body(rows, depth, width, context.count_repeat)
        if depth:
            grid.insert(0, fold_header(rows[titles:depth], width, context.count_repeat))
        return Table(tuple(grid), depth > 0, fold(caption), self.xpath)

    def _named_header(self, rows: list[list[Box]]) -> list[Box]:
        """The header that a reader found elsewhere. The rows move down to make room for it."""
        for box in (box for row in rows for box in row):
            box.top, box.bottom = box.top + 1, box.bottom + 1
        names = (Paragraph((Label(collapse(name) or "–"),), self.xpath) for name in self._names)
        return [Box((x,), True, range(1), range(at, at + 1)) for at, x in enumerate(names, 1)]

    def _place(self, shown: list[bool]) -> list[list[Box]]:
        """Give each cell its column, stepping over those that an earlier row's span covers.

        Only the rows that are shown count, and only the cells in which the page has something.
        """
        context, line_at = self.context, [0, *accumulate(shown)]
        section_ends = {row.section: line + 1 for line, row in enumerate(self._rows)}
        covered_until: dict[int, int] = {}
        placed: list[list[Box]] = [[] for _ in range(line_at[-1])]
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
                blocks = tuple(self._content[node])
                if shown[line] and (blocks or context.raw_prose(node).strip(_BLANK)):
                    down = range(line_at[line], line_at[line + rowspan])
                    is_header, across = context.tags[node] == "th", range(column, column + colspan)
                    placed[down.start].append(Box(blocks, is_header, down, across))
                column += colspan
        return placed

    def _count_cells(self, cells: int) -> None:
        self.context.table_cells += max(cells, 0)
        self.context.limits.check("table_cells", self.context.table_cells)

    def _span(self, cell: int, name: str) -> int | None:
        asked = self.context.number(cell, name)
        return self.context.number(cell, f"aria-{name}") if asked is None else asked


def _measure_header(rows: list[list[Box]], named: list[bool], width: int) -> tuple[int, int]:
    """How many rows are titles above the header, and how many rows stand above the body."""
    is_title = [width > 1 and len(row) == 1 and row[0].left == 0 for row in rows]
    depth = 0
    while depth < len(rows) and named[depth] and is_title[depth]:
        depth += 1
    titles = depth
    # A title below the header opens a section of the body.
    while depth < len(rows) and named[depth] and not is_title[depth]:
        depth += 1
    if depth == titles:
        titles, depth = 0, int(named[0] or _is_bold(rows[0]))
    if depth and any(box.right - box.left > 1 for box in rows[titles]):
        depth = max(depth, *(box.bottom for box in rows[titles]))
    is_all_header = depth - titles > _MOST_HEADER_ROWS or depth == len(rows)
    return (0, 1) if is_all_header else (titles, depth)


def _is_bold(row: list[Box]) -> bool:
    runs = [run for box in row for run in fold(box.blocks) if isinstance(run, Text)]
    return len(runs) > 1 and all(run.style.bold or run.text.isspace() for run in runs)
