"""Units: the parts of a page whose lines only make sense together."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Page, Structure
from smallprint.markup import Answer, Deferred
from smallprint_markup.units._cards import read_cards, read_loose_cards
from smallprint_markup.units._grids import Grid, find_grid, read_grid
from smallprint_markup.units._labels import label_columns
from smallprint_markup.units._old_prices import read_price_box
from smallprint_markup.units._pairs import read_pairs
from smallprint_markup.units._posts import find_turns, read_posts, read_turns
from smallprint_markup.units._series import Repeats
from smallprint_markup.units._tabs import find_panels, read_tabs
from smallprint_markup.units._threads import find_signs

__all__ = ["Grid", "Units", "find_grid"]


@attrs.frozen
class Units:
    """Finds the elements that a page repeats, and keeps each whole under its name.

    They are posts, tabs, a grid's rows or cards. The first reading that fits takes an element.
    """

    def read(self, page: Page) -> Iterator[Answer | Deferred]:
        repeats = Repeats(tree := Structure(page))
        threads, turns, panels = find_signs(repeats), find_turns(tree), find_panels(tree)

        def read_holder(holder: int) -> Iterator[Answer]:
            if holder in threads:
                yield from read_posts(repeats, threads[holder])
            if holder in turns:
                yield from read_turns(repeats, turns[holder])
            if holder in panels:
                yield from read_tabs(repeats, panels[holder])
            elif holder not in repeats.taken and (grid := find_grid(tree, holder)):
                yield from read_grid(tree, grid)
                return
            if holder not in repeats.taken:
                yield from label_columns(tree, holder)
                yield from read_loose_cards(repeats, holder)
            if holder in repeats.priced:
                yield from read_price_box(repeats, holder)
            for cards in repeats.series_in(holder):
                yield from read_cards(repeats, cards)

        yield Deferred(sorted({*repeats.holders(), *threads, *turns, *panels}), read_holder)
        yield read_pairs(tree)
