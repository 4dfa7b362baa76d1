"""The sets of lines that each line hears from: those beside it, around it and like it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array, append, earliest, latest, prefix_sums
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._units import Units

NEIGHBOURHOODS = (
    *("previous", "next", "before", "after", "heading", "section"),
    *("container", "parent", "opening", "unit", "outer_unit", "page"),
    *("field", "path", "look", "earlier_copies"),
)
"""Trained weights depend on their meaning and their order."""
_NEAR = 6  # lines


class Neighbourhoods(NamedTuple):
    """Each is a range of `order`, so that one running sum gives the means of them all."""

    order: Array
    """The lines in the page's order, and then again sorted by each way of grouping them."""
    firsts: Array
    """A row for each line, and a column for each of the `NEIGHBOURHOODS`."""
    stops: Array
    fields: Array
    """For each line, the first line of its field."""


def find_neighbourhoods(
    outline: Outline, units: Units, ranks: Array, originals: Array, containers: tuple[Array, ...]
) -> Neighbourhoods:
    """`containers` are those columns of the `Inputs`."""
    size, lines = outline.size, np.arange(outline.size)
    own, parents, firsts, stops = containers[:4]
    heading, parent = latest(ranks > 0), parents[own]
    ranges = [
        (lines - 1, lines),
        (lines + 1, lines + 2),
        (lines - _NEAR, lines),
        (lines + 1, lines + 1 + _NEAR),
        (heading, heading + 1),
        (heading + 1, earliest(append(ranks[1:] > 0, True)) + 1),
        (firsts[own], stops[own]),
        (firsts[parent], stops[parent]),
        # A series is often introduced by a line such as "You may also like".
        (opening := outline.firsts[outline.parents[units.rows]] - 1, opening + 2),
        (outline.firsts[units.rows], outline.stops[units.rows]),
        (outline.firsts[units.outer_rows], outline.stops[units.outer_rows]),
        (lines * 0, lines * 0 + size),
    ]
    near = np.minimum(np.maximum(np.array(ranges), 0), size)
    groups = np.array([units.fields, units.paths, units.looks, originals])
    groups = (groups + size * np.arange(len(groups))[:, None]).ravel()
    # Numbers of 16 bits are sorted in linear time.
    order = groups.astype(np.min_scalar_type(len(groups))).argsort(kind="stable")
    edges = prefix_sums(np.bincount(groups)) + size
    alike_firsts, alike_stops = edges[groups], edges[groups + 1]
    # The copies, which come last, are heard only up to the line itself.
    alike_stops[order[-size:]] = np.arange(len(groups), len(groups) + size)
    return Neighbourhoods(
        np.concatenate([lines, order % size]),
        np.concatenate([near[:, 0], alike_firsts.reshape(-1, size)]).T.copy(),
        np.concatenate([near[:, 1], alike_stops.reshape(-1, size)]).T.copy(),
        units.fields,
    )
