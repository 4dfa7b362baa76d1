"""The units that a page repeats, such as cards and posts, and the fields that they share.

A unit is an element of several lines that has like siblings. A field is a place in a unit, such as
the price or the author: the lines of one field are reached through elements of the same shapes.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from smallprint_scope.learned._arrays import (
    Array,
    count_alike,
    first_alike,
    indices,
    integers,
    nearest_ancestor,
)
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._tokens import hash32

UNIT_FACTS = (
    *("unit.siblings", "unit.lines", "unit.place", "unit.opens", "unit.first", "unit.nested"),
    *("field.units", "field.share", "field.constant", "field.similar", "field.repeats"),
    *("path.lines", "path.constant", "struck"),
)
# The first few lines with one path in a unit are fields of their own, as a row's cells are. Any
# further ones are the rest of a text or a list.
_MOST_TURNS = 3


class Units:
    """Each array has an entry for each line. Groups of lines are numbered by their first line."""

    def __init__(self, outline: Outline) -> None:
        self._outline, size = outline, outline.size
        shapes, series = map(integers, outline.page.siblings)
        is_long = (outline.spans > 1) & ~outline.implied
        self._siblings = np.bincount(series[is_long], None, len(series))[series] * is_long
        self._series = series
        nearest = nearest_ancestor(outline.parents, self._siblings > 1)
        self.rows: Array = nearest[outline.blocks]
        """The innermost unit, or row 0."""
        self.outer_rows: Array = nearest[outline.parents[self.rows]]
        """The unit around that one."""
        around = indices(outline.fills > 0.99)
        codes = hash32(shapes + 1)
        self.paths = first_alike(outline.sum_by_line(around, codes[around]))
        """Lines that are reached from the root through the same shapes."""
        inline = around[outline.spans[around] == 1]
        holders = nearest_ancestor(outline.parents, is_long)[outline.blocks]
        self.looks = first_alike(outline.sum_by_line(inline, codes[inline]) + codes[holders])
        """Lines whose own elements have the same shapes, as at each depth of a thread."""
        self._in_unit = first_alike(self.rows * size + self.paths)
        every_turn = _turns(self._in_unit)
        turns = np.minimum(every_turn, _MOST_TURNS) * (self.rows > 0)
        self._opens_field = turns == every_turn
        self.fields = first_alike(self.paths * (_MOST_TURNS + 1) + turns)

    def facts(self, originals: Array, digests: Array) -> Iterator[tuple[str, Array]]:
        """`originals` numbers the lines by their text, and `digests` by their words."""
        outline, rows, fields, size = self._outline, self.rows, self.fields, len(self.rows)
        within, siblings = rows > 0, np.maximum(self._siblings[rows], 1)
        offsets = np.arange(size) - outline.firsts[rows]
        yield "unit.siblings", np.log(siblings)
        yield "unit.lines", np.log1p(outline.spans[rows]) * within
        yield "unit.place", offsets / np.maximum(outline.spans[rows], 1) * within
        yield "unit.opens", within & (offsets == 0)
        yield "unit.first", within & (self._series[rows] == rows)
        yield "unit.nested", self.outer_rows > 0
        units = np.bincount(fields, self._opens_field, size)[fields]
        yield "field.units", np.log(units)
        yield "field.share", np.minimum(units / siblings, 1) * within
        yield "field.constant", _constancy(fields, originals)
        yield "field.similar", _constancy(fields, digests)
        yield "field.repeats", np.log(count_alike(self._in_unit))
        yield "path.lines", np.log(count_alike(self.paths))
        yield "path.constant", _constancy(self.paths, originals)
        page = outline.page
        struck = integers(row for tag in ("del", "s", "strike") for row in page.rows(tag))
        yield "struck", np.minimum(outline.sum_by_line(struck, outline.fills[struck]), 1)


def _turns(groups: Array) -> Array:
    """How many lines of its group come before each line."""
    order = groups.argsort(kind="stable")
    ordered, turns = groups[order], np.empty_like(order)
    turns[order] = np.arange(len(order)) - ordered.searchsorted(ordered)
    return turns


def _constancy(groups: Array, texts: Array) -> Array:
    """The share of the other lines in each line's group that have its text."""
    same = count_alike(first_alike(texts * len(groups) + groups))
    shares: Array = (same - 1) / np.maximum(count_alike(groups) - 1, 1)
    return shares
