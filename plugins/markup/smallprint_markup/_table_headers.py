"""A table's header, also where it is written in plain cells. A kept row keeps it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import attrs

from smallprint import Page, Span, Structure, lazy_pattern
from smallprint.markup import Answer, Deferred, GridRole, ReadAs, Requires
from smallprint.text import CURRENCY_SIGNS
from smallprint_markup._column_names import compares, names_above
from smallprint_markup._sort_keys import read_sort_keys

# A year names a column, so it is no figure.
_FIGURE = lazy_pattern(
    rf"(?!(?:19|20)\d\d(?![\d.,]))[-−–+(（\s{CURRENCY_SIGNS}]*\d[\d.,\s]*[)）%\s{CURRENCY_SIGNS}]*"
)
_MOST_ROWS = 8  # that are searched for the header and the first figures
_LARGEST_CELL = 40  # atoms; a larger one lays out a page
_PLAIN_CELL = 3  # atoms, in a cell that holds one value
_LONGEST_NAME = 120  # characters in a header's cell


@attrs.frozen
class TableHeaders:
    """Finds a table's header and sort keys, and keeps the header and the caption with any row."""

    def read(self, page: Page) -> Iterator[Deferred]:
        tree = Structure(page)
        yield Deferred(tree.tables(), partial(_read_table, tree))


def _read_table(tree: Structure, table: int) -> Iterator[Answer]:
    rows, node = tree.table_rows(table), tree.page.node
    yield from _borrow_header(tree, table)
    if len(rows) < 2:
        return
    yield from read_sort_keys(tree, table)
    # A grid made for two screens has the phone's rows above its header.
    is_grid = tree.page.nodes.tags[table] != "table"
    named = (place for place, row in enumerate(rows[:_MOST_ROWS]) if tree.names_columns(row))
    rows = rows[next(named, 0) :] if is_grid else rows
    header = _plain_header(tree, [row.cells for row in rows[:_MOST_ROWS]])
    yield from (ReadAs(node(cell), "th") for cell in header if tree.tags[cell] != "th")
    for row in rows[:-1]:
        if not tree.names_columns(row) or (len(row.cells) < 2 and row is not rows[0]):
            break
        header += row.cells
    # A row of a grid is kept whole, since an empty cell says "no".
    for cells, _ in rows if is_grid else ():
        # With no header, large or few cells only lay out the page.
        if cells and (
            header or (len(cells) > 2 and max(map(tree.atom_count, cells)) <= _PLAIN_CELL)
        ):
            whole = Span(tree.starts[cells[0]], tree.ends[cells[-1]])
            yield Requires(whole, whole, "label-or-value")
    if len(header) > 1:
        for part in (*header, *tree.outermost(table, {"caption"}, {"tr", "table"})):
            yield Requires(node(table), node(part), "table-header")


def _borrow_header(tree: Structure, table: int) -> Iterator[ReadAs]:
    rows = [row for row in tree.table_rows(table) if len(row.cells) > 1]
    body = [row.cells for row in rows]
    if len(set(map(len, body))) != 1 or len(body[0]) < 3 or any(map(tree.names_columns, rows)):
        return
    if compares(tree, body) and (names := names_above(tree, table, len(body[0]))):
        yield ReadAs(tree.page.node(table), GridRole(names=names))


def _plain_header(tree: Structure, rows: list[list[int]]) -> list[int]:
    """The cells of the first rows, if they stand above figures or are shaped like a header.

    A further row belongs to the header if it divides a cell above it, or has no label of its own.
    """
    header: list[int] = []
    above = reach = 0  # the names in the header's last row, and the rows that its corner spans
    is_open, has_corner, spans, is_divided = True, False, False, False
    for place, cells in enumerate(rows):
        if any(tree.atom_count(cell) > _LARGEST_CELL for cell in cells):
            return []
        texts = [tree.raw_prose(cell).strip() for cell in cells]
        names = sum(map(bool, texts[1:]))
        if place >= reach and (figures := sum(bool(_FIGURE.fullmatch(x)) for x in texts[1:])):
            # With one column of values, the first row is as likely a label and its value.
            return header if above and (figures > 1 or has_corner) else []
        if any(len(text) > _LONGEST_NAME for text in texts):
            break
        if is_open and names:
            # Below a header that the page marks as one, a row with a label is data.
            is_data = above and tree.tags[header[-1]] == "th" and texts[0][:1].isalnum()
            divides = spans and (place < reach or (names > above and not is_data))
            is_open = not above or not texts[0] or divides
            spans = any((tree.number(cell, "colspan") or 1) > 1 for cell in cells[1:])
            if not above:
                reach = place + (tree.number(cells[0], "rowspan") or 1) * spans
                has_corner = not texts[0] or reach > place + 1
            above, is_divided = names, is_divided or divides
        elif above and any(texts):
            is_open = False
        header += cells if is_open else ()
    return header if has_corner and is_divided and not is_open else []
