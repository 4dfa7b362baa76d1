"""A kept row keeps its table's header and caption."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import attrs

from smallprint import Page, Structure
from smallprint.markup import Deferred, Requires


@attrs.frozen
class TableHeaders:
    """Keeps the header and the caption of a table of which any row is kept."""

    def read(self, page: Page) -> Iterator[Deferred]:
        tree = Structure(page)
        yield Deferred(tree.tables(), partial(_read_table, tree))


def _read_table(tree: Structure, table: int) -> Iterator[Requires]:
    rows, node = tree.table_rows(table), tree.page.node
    if len(rows) > 1 and len(rows[0].cells) > 1 and tree.names_columns(rows[0]):
        for part in (*rows[0].cells, *tree.outermost(table, {"caption"}, {"tr", "table"})):
            yield Requires(node(table), node(part), "table-header")
