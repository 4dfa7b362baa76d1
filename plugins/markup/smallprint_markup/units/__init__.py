"""Units: the parts of a page whose lines only make sense together."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Node, Page, Structure
from smallprint.markup import Answer, Deferred, Unit
from smallprint_markup.units._cards import read_cards
from smallprint_markup.units._fields import SeriesFinder
from smallprint_markup.units._grids import Grid, find_grid, read_grid
from smallprint_markup.units._pairs import read_pairs
from smallprint_markup.units._posts import read_posts
from smallprint_markup.units._tabs import read_tabs

__all__ = ["Grid", "Units", "find_grid"]

_POST_WRAPPERS = 4  # ancestors of a post, which repeat with it and are no cards


@attrs.frozen
class Units:
    """Finds posts, tabs, cards, grids and labelled values, and keeps each whole under its name."""

    def read(self, page: Page) -> Iterator[Answer | Deferred]:
        tree, taken = Structure(page), set[int]()
        for answer in (*read_posts(page), *read_tabs(tree)):
            if isinstance(answer, Unit) and isinstance(answer.target, Node):
                row, wrappers = answer.target.index, _POST_WRAPPERS * (answer.kind == "post")
                taken.update((row, *tree.ancestors(row, wrappers)))
            yield answer
        finder = SeriesFinder(tree)

        def read_children(holder: int) -> Iterator[Answer]:
            if holder not in taken and (grid := find_grid(tree, holder)):
                yield from read_grid(tree, grid)
                return
            for cards in finder.series_in(holder, taken):
                yield from read_cards(tree, cards, finder.names(cards))

        yield Deferred(finder.holders(), read_children)
        yield read_pairs(page)
