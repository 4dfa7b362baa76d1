"""The units that a page repeats, their fields, and the sets of lines that each line hears from.

A unit is an element of several lines that has like siblings, such as a card or a post. A field is a
place in a unit, such as the price or the author: the lines of one field are reached through
elements of the same shapes.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import (
    Array,
    count_alike,
    first_alike,
    indices,
    integers,
    nearest_ancestor,
    prefix_sums,
    turns,
)
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._tokens import hash32

UNIT_FACTS = (
    *("unit.siblings", "unit.lines", "unit.place", "unit.opens", "unit.first", "unit.nested"),
    *("field.units", "field.share", "field.constant", "field.similar", "field.repeats"),
    *("path.lines", "path.constant"),
)
NEIGHBOURHOODS = (
    *("before", "after", "above", "page", "section", "container", "unit", "path"),
    *("field", "look", "earlier_copies", "previous", "next", "heading", "opening"),
)
"""Trained weights depend on their meaning and their order."""
SUMMARISED = slice(8)
"""The neighbourhoods whose sizes and first-stage scores are among a line's features."""
HEARD = slice(4, None)
"""The neighbourhoods that a line hears from in the network's rounds."""
_NEAR = 7  # lines
# The first few lines with one path in a unit are fields of their own, as a row's cells are. Any
# further ones are the rest of a text or a list.
_MOST_TURNS = 3


class Neighbourhoods(NamedTuple):
    """Each is a range of `order`, so that one running sum gives the means of them all."""

    order: Array
    """The lines in the page's order, and then again sorted by each way of grouping them."""
    firsts: Array
    """A row for each of the `NEIGHBOURHOODS`, and a column for each line."""
    stops: Array


class Units:
    """Each array has an entry for each line. Groups of lines are numbered by their first line."""

    def __init__(self, outline: Outline) -> None:
        self._outline, size = outline, outline.size
        shapes, series = map(integers, outline.page.siblings)
        is_long = (outline.spans > 1) & ~outline.implied
        siblings = np.bincount(series[is_long], None, len(series))[series] * is_long
        nearest = nearest_ancestor(outline.parents, siblings > 1)
        self._rows: Array = nearest[outline.blocks]  # The innermost unit, or row 0.
        self._is_nested = nearest[outline.parents[self._rows]] > 0
        self._siblings = np.maximum(siblings[self._rows], 1)
        self._is_first = series[self._rows] == self._rows
        whole, codes = indices(outline.fills > 0.99), hash32(shapes + 1).astype(float)
        is_own = (outline.spans[whole] == 1).astype(np.int64)
        around, own = outline.sums_by_line(whole, codes[whole], is_own, 2)
        self.paths = first_alike(around + own)
        """Lines that are reached from the root through the same shapes."""
        holders = nearest_ancestor(outline.parents, is_long)[outline.blocks]
        # Lines whose own elements have the same shapes, as at each depth of a thread.
        self._looks = first_alike(own + codes[holders])
        self._in_unit = first_alike(self._rows * size + self.paths)
        every_turn = turns(self._in_unit)
        turn = np.minimum(every_turn, _MOST_TURNS) * (self._rows > 0)
        self._opens_field = turn == every_turn
        self.fields = first_alike(self.paths * (_MOST_TURNS + 1) + turn)

    def facts(self, originals: Array, near_originals: Array) -> list[Array]:
        """The `UNIT_FACTS`, given the first line with each line's text, and with its words."""
        outline, rows, fields, size = self._outline, self._rows, self.fields, len(self._rows)
        within, lines = rows > 0, outline.spans[rows]
        offsets = np.arange(size) - outline.firsts[rows]
        units = np.bincount(fields, self._opens_field, size)[fields]
        return [
            np.log(self._siblings),
            np.log1p(lines) * within,
            offsets / lines * within,
            within & (offsets == 0),
            within & self._is_first,
            self._is_nested,
            np.log(units),
            np.minimum(units / self._siblings, 1) * within,
            _constancy(fields, originals),
            _constancy(fields, near_originals),
            np.log(count_alike(self._in_unit)),
            np.log(count_alike(self.paths)),
            _constancy(self.paths, originals),
        ]

    def neighbourhoods(self, ranks: Array, originals: Array) -> Neighbourhoods:
        outline, size = self._outline, self._outline.size
        groups = np.array([self.paths, self.fields, self._looks, originals])
        groups = (groups + size * np.arange(len(groups))[:, None]).ravel()
        edges = prefix_sums(np.bincount(groups)) + size
        group_firsts, order = edges[groups], np.arange(size + len(groups)) % size
        places = group_firsts + turns(groups)
        order[places] = order[size:].copy()
        # The copies, which come last, are heard only up to the line itself.
        group_stops = np.concatenate([edges[groups[:-size] + 1], places[-size:]])
        lines, section = order[:size], (ranks > 0).cumsum()
        headings = np.concatenate([[-1], indices(ranks), [size]])
        heading, container = headings[section], outline.containers[outline.blocks]
        # A series is often introduced by a line such as "You may also like".
        opening = outline.firsts[outline.parents[self._rows]]
        ranges = np.array(
            [
                (lines - _NEAR, lines),
                (lines + 1, np.minimum(lines + 1 + _NEAR, size)),
                (lines * 0, lines),
                (lines * 0, lines * 0 + size),
                (heading + 1, headings[section + 1]),
                (outline.firsts[container], outline.stops[container]),
                (outline.firsts[self._rows], outline.stops[self._rows]),
                *zip(group_firsts.reshape(-1, size), group_stops.reshape(-1, size), strict=True),
                (lines - 1, lines),
                (lines + 1, np.minimum(lines + 2, size)),
                (heading, heading + 1),
                (opening - 1, opening + 1),
            ]
        )
        return Neighbourhoods(order, np.maximum(ranges[:, 0], 0), ranges[:, 1].copy())


def _constancy(groups: Array, texts: Array) -> Array:
    """The share of the other lines in each line's group that have its text."""
    same = count_alike(first_alike(texts * len(groups) + groups))
    shares: Array = (same - 1) / np.maximum(count_alike(groups) - 1, 1)
    return shares
