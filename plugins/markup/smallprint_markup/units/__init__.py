"""Units: the parts of a page whose lines only make sense together."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Node, Page, Structure
from smallprint.markup import Answer, Deferred, Unit
from smallprint_markup.units._cards import read_cards
from smallprint_markup.units._fields import SeriesFinder
from smallprint_markup.units._pairs import Pairs
from smallprint_markup.units._posts import Posts
from smallprint_markup.units._tabs import Tabs


@attrs.frozen
class Units:
    """Finds posts, tabs, cards and labelled values, and keeps each together under its name."""

    def read(self, page: Page) -> Iterator[Answer | Deferred]:
        known = [*Posts().read(page), *Tabs().read(page)]
        yield from known
        tree = Structure(page)
        finder, taken = SeriesFinder(tree), set[int]()
        for unit in known:
            if isinstance(unit, Unit) and isinstance(unit.target, Node):
                row = unit.target.index
                taken.update((row, *tree.ancestors(row, 4 if unit.kind == "post" else 0)))

        def read_series(holder: int) -> Iterator[Answer]:
            for cards in finder.series_in(holder, taken):
                yield from read_cards(tree, cards, finder.names(cards))

        yield Deferred(finder.holders(), read_series)
        yield from Pairs().read(page)
