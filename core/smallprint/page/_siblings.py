"""Finds the elements that a template repeats: cards, posts, plans, rows and their parts."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from smallprint.page._columns import PageColumns

# These tell one of several like elements from the others, so they say nothing of its shape.
_STATES = frozenset("odd even first last alt active current selected featured clearfix".split())
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")


class Siblings(NamedTuple):
    """Two columns with an entry for each row of the page."""

    shapes: Sequence[int]
    """The first row of the page that has the same tag and the same leading class."""
    series: Sequence[int]
    """The first row that has the same shape and the same parent, which may be the row itself."""


def find_siblings(page: PageColumns) -> Siblings:
    nodes = page.nodes
    leading = {classes: _leading_class(classes) for classes in set(nodes.classes)}
    shapes = _first_alike(zip(nodes.tags, map(leading.__getitem__, nodes.classes), strict=True))
    return Siblings(shapes, _first_alike(zip(nodes.parents, shapes, strict=True)))


def _leading_class(classes: str) -> str:
    """The first class, less its number and its variant, as `plan` is of `plan--pro` and `plan2`."""
    for name in classes.split(None, len(_STATES)):
        if name not in _STATES:
            return name.partition("--")[0].translate(_WITHOUT_DIGITS)
    return ""


def _first_alike(keys: Iterable[Hashable]) -> tuple[int, ...]:
    firsts: dict[Hashable, int] = {}
    return tuple(map(firsts.setdefault, keys, count()))
