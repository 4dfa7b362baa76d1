"""Icons that stand alone in the cells of a table or a grid."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from smallprint import Node, Structure, collapse
from smallprint.document import Label
from smallprint.markup import Answer, CellRole, ReadAs, Replace
from smallprint_markup._icon_marks import FARTHEST_ITEM, UNREAD, IconMarks
from smallprint_markup._icon_signs import (
    first_rows,
    is_drawn,
    is_ligature,
    label_of,
    sign_of,
    sign_of_drawing,
)
from smallprint_markup.units import Grid, find_grid


class IconCells:
    def __init__(self, tree: Structure, candidates: list[int], marks: IconMarks) -> None:
        """`candidates` are the rows of the elements that may be icons, in order."""
        self._tree, self._page, self._candidates, self._marks = tree, tree.page, candidates, marks
        self._grids: dict[int, Grid | None] = {}

    def read_table(self, table: int) -> Iterator[Answer]:
        """Comparison tables say yes and no with icons."""
        return self.read_cells([cell for row in self._tree.table_rows(table) for cell in row.cells])

    def grid_cell(self, icon: int, item: int) -> int | None:
        """The cell in which an icon stands alone, in a grid of `div`s. Its item is its row."""
        around = (icon, *self._tree.ancestors(icon, FARTHEST_ITEM + 2))
        for row, holder in pairwise(around):
            if holder not in self._grids:
                self._grids[holder] = find_grid(self._tree, holder)
            if (grid := self._grids[holder]) and grid.is_flat:
                return row
            if grid and row in grid.rows and row <= item:
                return next(
                    (cell for cell in grid.rows[row] if cell > item and cell in around), None
                )
        return None

    def read_cells(self, all_cells: list[int]) -> Iterator[Answer]:
        page, tree = self._page, self._tree
        cells = list(filter(self._may_be_icon, all_cells))
        signs = {cell: found for cell in cells if (found := self._sign_in(cell))}
        others = [cell for cell in cells if cell not in signs]
        drawings = {sign for _, sign in signs.values()} | {_empty_class(tree, c) for c in others}
        for cell, (icon, sign) in signs.items():
            if icon.tag == "img" and not tree.raw_prose(cell).strip():
                yield Replace(icon, "icon", sign, says="")
            yield ReadAs(page.node(cell), CellRole(sign, icon))
        for cell in others:
            if role := self._other_icon(cell, among_icons=len(drawings - {""}) > 1):
                yield ReadAs(page.node(cell), role)

    def _may_be_icon(self, cell: int) -> bool:
        rows = self._candidates
        place = bisect_left(rows, cell)
        return place < len(rows) and rows[place] in first_rows(self._page, cell)

    def _sign_in(self, cell: int) -> tuple[Node, str] | None:
        page = self._page
        for row in first_rows(page, cell):
            sign = sign_of(page, row, in_cell=True) or sign_of_drawing(page, row)
            if sign and not page.appearance(row).hidden:
                return page.node(row), self._marks.unless_off(sign, row, cell)
        return None

    def _other_icon(self, cell: int, *, among_icons: bool) -> CellRole | None:
        """Any other icon shows its own name, or else a number."""
        page, inside = self._page, first_rows(self._page, cell)[1:]
        if words := collapse(self._tree.raw_prose(cell)):
            icon = next((row for row in inside if is_ligature(page, row)), None)
            return CellRole(Label(f"[{words}]"), page.node(icon)) if icon else None
        for row in inside:
            if name := collapse(label_of(page, row)):
                return CellRole(Label(f"[{name}]"), page.node(row))
        for row in inside:
            if is_drawn(self._tree, row) or (among_icons and _empty_class(self._tree, cell)):
                return CellRole(self._marks.unread_sign(row), page.node(row), UNREAD)
        return None


def _empty_class(tree: Structure, cell: int) -> str:
    """The class of a lone, empty `span`: a place for a script's value, or a style sheet's icon."""
    nodes = tree.page.nodes
    lone = nodes.stops[cell] == cell + 2 and nodes.tags[cell + 1] == "span"
    return nodes.classes[cell + 1] if lone and not tree.atom_count(cell + 1) else ""
