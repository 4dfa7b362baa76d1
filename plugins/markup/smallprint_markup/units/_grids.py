"""Tables that a page lays out with `div`s: like rows of cells, under a row of column names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from smallprint import HEADINGS, Line, Span, Structure
from smallprint.markup import Answer, GridRole, ReadAs, Requires
from smallprint_markup._column_names import compares, names_above

_PLAIN_TAGS = frozenset({"div", "span", "p", "ul", "li", "section", "header", "details"})
_FEWEST_COLUMNS = 3  # two are labels and their values
_MOST_COLUMNS = 20
_MOST_FLAT_COLUMNS = 8
_FEWEST_ROWS = 3  # with the header
_LONGEST_CELL = 120  # characters
_LONGEST_VALUE = 16  # characters, as in "Unlimited" or "10 GB"


class Grid(NamedTuple):
    table: int
    rows: dict[int, list[int]]
    """The cells of each row, the header's first. A group's name or a closing note is one.

    Where a row has no element, its first cell stands for it.
    """
    is_flat: bool = False
    has_header: bool = True
    """If not, it is a section of a comparison, whose header may stand further up."""


def find_grid(tree: Structure, holder: int) -> Grid | None:
    """The grid whose rows are this element's children. Its header may stand just before it."""
    if tree.tags[holder] not in _PLAIN_TAGS or len(rows := tree.children(holder)) < 2:
        return None
    return _find_rows(tree, holder, rows) or _find_flat(tree, holder, rows)


def _find_flat(tree: Structure, holder: int, cells: list[int]) -> Grid | None:
    """CSS wraps the cells into rows. The first column's classes show where each row starts."""
    for width in range(_FEWEST_COLUMNS, min(len(cells) // _FEWEST_ROWS, _MOST_FLAT_COLUMNS) + 1):
        if len(cells) % width or tree.classes[cells[-width]] == tree.classes[cells[1 - width]]:
            continue
        rows = [cells[first : first + width] for first in range(0, len(cells), width)]
        # A row of empty cells can stand above the header.
        header, *body = rows if _text(tree, rows[0][-1]) else rows[1:]
        labels, values = {tree.classes[row[0]] for row in body}, [x for r in body for x in r[1:]]
        if len(body) < 2 or any(tree.classes[cell] in labels for cell in values):
            continue
        is_plain = all(tree.tags[cell] in _PLAIN_TAGS for cell in cells)
        is_short = is_plain and all(len(_text(tree, cell)) <= _LONGEST_CELL for cell in values)
        if is_short and _is_header(tree, header, body):
            return Grid(holder, {row[0]: row for row in (header, *body)}, is_flat=True)
    return None


def _find_rows(tree: Structure, holder: int, rows: list[int]) -> Grid | None:
    width = len(_cells(tree, rows[len(rows) // 2]))
    if not _FEWEST_COLUMNS <= width <= _MOST_COLUMNS:
        return None
    cells = {}
    for row in rows:
        found = _cells(tree, row)
        if len(found) == width and all(len(_text(tree, x)) <= _LONGEST_CELL for x in found[1:]):
            cells[row] = found
        elif len(tree.page.lines_in(tree.starts[row], tree.ends[row])) > 1 and row != rows[-1]:
            return None
        elif cells and _text(tree, row):
            cells[row] = [row]
    full = [row for row in cells.values() if len(row) > 1]
    if len(full) > 2 and _is_header(tree, full[0], full[1:]):
        return Grid(holder, cells)
    outer = tree.parents[holder]
    if (
        len(full) > 1
        and tree.tags[outer] in _PLAIN_TAGS
        and tree.stops[outer] == tree.stops[holder]
    ):
        first = outer + 1
        header = _cells(tree, first) if tree.stops[first] == holder else []
        if len(header) == width and _is_header(tree, header, full):
            return Grid(outer, {first: header, **cells})
    is_alike = len({tree.classes[row] for row in cells if len(cells[row]) > 1}) <= 2
    if len(full) > 1 and is_alike and compares(tree, full) and names_above(tree, holder, width):
        return Grid(holder, cells, has_header=False)
    return None


def read_grid(tree: Structure, grid: Grid) -> Iterator[Answer]:
    node = tree.page.node
    (header, top), table = next(iter(grid.rows.items())), node(grid.table)
    yield ReadAs(table, "table")
    if grid.is_flat:
        yield ReadAs(table, GridRole(len(top)))
    elif not grid.has_header:
        yield ReadAs(table, GridRole(names=names_above(tree, grid.table, len(top))))
        header, top = 0, []
    # A column's name can have buttons below it.
    for cell in top:
        for line in tree.page.lines_in(tree.starts[cell], tree.ends[cell]):
            if not _is_control(tree, line):
                yield Requires(table, line, "table-header")
    for row, cells in grid.rows.items():
        last = cells[-1] if grid.is_flat else row
        whole = Span(tree.starts[row], tree.ends[last])
        if row != header:
            yield Requires(whole, whole, "label-or-value")
        for part in (cells[0], *tree.ancestors(cells[0], _MOST_COLUMNS)):
            if grid.table < part and part not in cells:
                yield ReadAs(node(part), "tr" if part == row else "div")
        yield from (ReadAs(node(cell), "th" if row == header else "td") for cell in cells)
        for inner in range(row + 1, tree.stops[last]) if row == header else ():
            if tree.tags[inner] in HEADINGS:
                yield ReadAs(node(inner), "p")


def _is_control(tree: Structure, line: Line) -> bool:
    owners = [tree.owners[x] for x in tree.worded(line.start, line.end)]
    return any(tree.tags[up] == "button" for x in owners[:1] for up in (x, *tree.ancestors(x, 2)))


def _cells(tree: Structure, row: int) -> list[int]:
    """The children of a row, or of the one wrapper in it, if each is a plain box."""
    while tree.stops[row] > row + 1 and tree.stops[row + 1] == tree.stops[row]:
        row += 1
    cells = tree.children(row)
    is_plain = tree.tags[row] in _PLAIN_TAGS and all(tree.tags[x] in _PLAIN_TAGS for x in cells)
    return cells if is_plain else []


def _text(tree: Structure, row: int) -> str:
    return tree.page.text(tree.starts[row], tree.ends[row])


def _has_lines(tree: Structure, row: int) -> bool:
    return bool(tree.page.lines_in(tree.starts[row], tree.ends[row]))


def _is_header(tree: Structure, header: list[int], body: list[list[int]]) -> bool:
    """A row of cards looks like a grid too, but its first card is like the others."""
    corner, *names = (_text(tree, cell) for cell in header)
    if not all(names) or len(set(names)) < len(names):
        return False
    if not all(_has_lines(tree, row[0]) for row in body):
        return False
    label = _text(tree, body[-1][0]).lower()
    if not corner and not label and _has_lines(tree, header[0]):
        return False  # Each card opens with its picture.
    if sum(name.lower() in label for name in (corner, *names) if len(name) > 3) > 1:
        return False  # One box holds several columns, so the later cells would slide.
    classes = (tree.classes[row] for row in (header[1], *tree.ancestors(header[1], 2)))
    others = (tree.classes[row] for row in (body[-1][1], *tree.ancestors(body[-1][1], 2)))
    if not corner or (
        "head" in " ".join(classes).lower() and "head" not in " ".join(others).lower()
    ):
        return True
    # Names in words, over columns of figures and ticks.
    values = [_text(tree, cell) for cells in body for cell in cells[1:]]
    figures = sum(len(x) <= _LONGEST_VALUE and not x.replace(" ", "").isalpha() for x in values)
    return all(name.replace(" ", "").isalpha() for name in names) and 4 * figures > 3 * len(values)
