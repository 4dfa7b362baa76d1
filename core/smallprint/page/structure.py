"""Questions about a page's structure that HTML and ARIA answer, asked by row number."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._page import Page
from smallprint.page._rules import LISTS

_INTEGER = lazy_pattern(r"\s*([-+]?[0-9]{1,9})")
_CELLS = frozenset({"td", "th"})
_DEEPEST_SEAM = 8  # elements that are followed on each side of two texts that meet
# The order in which browsers draw a table's sections.
_SECTIONS = {"thead": 0, "tbody": 1, "tfoot": 2}


class TableRow(NamedTuple):
    cells: list[int]
    section: int
    """The row of its `thead`, `tbody` or `tfoot`; otherwise that of the table."""


class Structure:
    """A page's most used columns, and quick queries on them. It costs nothing to make one.

    `tags` has the tag that each element stands for, so a `div` whose role is `row` is a `tr`.
    """

    def __init__(self, page: Page, tags: Sequence[str] | None = None) -> None:
        self.page, self.tags = page, tags or page.role_tags
        _, self.classes, self.parents, _, self.starts, self.ends, self.stops = page.nodes
        _, self.prose, _, self.owners, _ = page.atoms

    def raw_prose(self, row: int) -> str:
        """The prose inside an element, with its whitespace untouched."""
        return "".join(self.prose[self.starts[row] : self.ends[row]])

    def atom_count(self, row: int) -> int:
        start, end = self.starts[row], self.ends[row]
        return end - start

    def worded(self, start: int, end: int) -> list[int]:
        """Those of the atoms `start:end` that have more than whitespace."""
        return [atom for atom in range(start, end) if self.prose[atom].strip()]

    def previous(self, row: int) -> int:
        """The sibling before an element, or 0."""
        parent, before = self.parents[row], row - 1
        while before > parent and self.parents[before] != parent:
            before = self.parents[before]
        return before if before > parent else 0

    def ancestors(self, row: int, most: int) -> list[int]:
        """From the parent outwards, without the document."""
        rows: list[int] = []
        while len(rows) < most and (row := self.parents[row]) > 0:
            rows.append(row)
        return rows

    def children(self, row: int) -> list[int]:
        rows, child = [], row + 1
        while child < self.stops[row]:
            rows.append(child)
            child = self.stops[child]
        return rows

    def outermost(
        self, row: int, wanted: Container[str], barriers: Container[str] = ()
    ) -> Iterator[int]:
        """The outermost descendants with a wanted tag, without looking inside the barriers."""
        tags, stops = self.tags, self.stops
        child = row + 1
        while child < stops[row]:
            tag = tags[child]
            if tag in wanted:
                yield child
            child = stops[child] if tag in wanted or tag in barriers else child + 1

    def between(self, before: int, after: int) -> tuple[list[int], list[int], int]:
        """The elements that end between two atoms, those that start, and the one around both."""
        closed: list[int] = []
        opened: list[int] = []
        row = self.owners[before]
        while self.ends[row] <= after and len(closed) < _DEEPEST_SEAM:
            closed.append(row)
            row = self.parents[row]
        row = self.owners[after]
        while self.starts[row] > before and len(opened) < _DEEPEST_SEAM:
            opened.append(row)
            row = self.parents[row]
        return closed, opened, row

    def number(self, row: int, name: str) -> int | None:
        """An attribute read as HTML reads integers: by its leading digits."""
        value = self.page.attribute(row, name)
        match = _INTEGER.match(value) if value else None
        return int(match[1]) if match else None

    def item_numbers(self, ordered: int) -> dict[int, int]:
        """The number of each item of an `ol`, by its row."""
        rows = list(self.outermost(ordered, {"li"}, LISTS))
        step = -1 if self.page.attribute(ordered, "reversed") is not None else 1
        start = self.number(ordered, "start")
        number = start if start is not None else len(rows) if step < 0 else 1
        numbers = {}
        for row in rows:
            value = self.number(row, "value")
            numbers[row] = number if value is None else value
            number = numbers[row] + step
        return numbers

    def tables(self) -> list[int]:
        """The rows of the tables, whether by their tag or by their role."""
        by_role = [row for row in self.page.rows_with("role") if self.tags[row] == "table"]
        return sorted({*self.page.rows("table"), *by_role})

    def table_rows(self, table: int) -> list[TableRow]:
        """A table's own rows as they are drawn: every `thead`, every `tbody`, every `tfoot`."""
        tags = self.tags
        rows = list(self._rows_in(table, table))
        return sorted(rows, key=lambda row: _SECTIONS.get(tags[row.section], 1))

    def names_columns(self, row: TableRow) -> bool:
        """Whether a row is a header. The corner above a column of headings may be an empty `td`."""
        tags = self.tags
        if tags[row.section] == "thead":
            return True
        if not row.cells or any(tags[cell] != "th" for cell in row.cells[1:]):
            return False
        return tags[row.cells[0]] == "th" or (
            len(row.cells) > 1 and not self.raw_prose(row.cells[0]).strip()
        )

    def _rows_in(self, parent: int, table: int) -> Iterator[TableRow]:
        tags, loose = self.tags, []
        wanted = {"tr", *_CELLS, *(_SECTIONS if parent == table else ())}
        for node in self.outermost(parent, wanted, {"table", "caption"}):
            if tags[node] in _CELLS:
                loose.append(node)
                continue
            if loose:
                yield TableRow(loose, parent)
                loose = []
            if tags[node] == "tr":
                yield TableRow(list(self.outermost(node, _CELLS, {"table"})), parent)
            else:
                yield from self._rows_in(node, table)
        if loose:
            yield TableRow(loose, parent)
