"""Finds the elements that a template repeats: cards, posts, plans, rows and their parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._class_index import ClassIndex
from smallprint.page._flat_tree import Nodes

# These tell one of several like elements from the others, so they say nothing of its shape.
_STATES = frozenset("odd even first last alt active current selected featured clearfix".split())
_DIGITS = lazy_pattern("[0-9]+")


class Siblings(NamedTuple):
    """Two columns with an entry for each row of the page."""

    shapes: Sequence[int]
    """The first row of the page that has the same tag and the same leading class."""
    series: Sequence[int]
    """The first row that has the same shape and the same parent, which may be the row itself."""


def find_siblings(nodes: Nodes, index: ClassIndex) -> Siblings:
    tags, classes, parents, stops = nodes.tags, nodes.classes, nodes.parents, nodes.stops
    # Attributes with one leading class share one table, of the first row with each tag.
    by_lead: dict[str, dict[str, int]] = {}
    firsts = {x: by_lead.setdefault(_leading_class(x), {}) for x in ("", *index.distinct)}
    shapes = []
    for row in range(len(tags)):
        by_tag = firsts[classes[row]]
        shapes.append(by_tag.get(tags[row]) or by_tag.setdefault(tags[row], row))
    # Parents are taken in turn, so an entry of `latest` counts only if it has the present parent.
    series, latest = [0] * len(tags), [0] * len(tags)
    for parent in range(len(tags)):
        child, stop = parent + 1, stops[parent]
        while child < stop:
            shape = shapes[child]
            if parents[latest[shape]] != parent:
                latest[shape] = child
            series[child], child = latest[shape], stops[child]
    return Siblings(tuple(shapes), tuple(series))


def _leading_class(classes: str) -> str:
    """The first class, less its number and its variant, as `plan` is of `plan--pro` and `plan2`."""
    for name in classes.split(None, len(_STATES)):
        if name not in _STATES:
            stem = name.partition("--")[0]
            for sign in stem:
                if "0" <= sign <= "9":
                    return _DIGITS.sub("", stem)
            return stem
    return ""
