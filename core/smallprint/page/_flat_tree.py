"""A tree's nodes as columns: as the parser has them, and as the page does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class RawNodes(NamedTuple):
    """What a node reader copies out of the tree. The rows are those of `Nodes`."""

    tags: list[str]
    parents: list[int]
    texts: list[str | None]
    """The text before an element's first child."""
    tails: list[str | None]
    attribute_stops: list[int]
    """Where each row's attributes end in the next two lists, which hold those of every row."""
    attribute_names: list[str]
    attribute_values: list[str]


class Nodes(NamedTuple):
    """One column per fact, one row per element or comment, in document order.

    Row 0 is the document itself. Node `n` holds the atoms `starts[n]:ends[n]`, which leave out its
    own tail, and its descendants are the rows `n + 1:stops[n]`.
    """

    tags: tuple[str, ...]
    classes: tuple[str, ...]
    parents: tuple[int, ...]
    depths: tuple[int, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    stops: tuple[int, ...]


def list_elements(roots: Sequence[Any]) -> list[Any]:
    """lxml's element for each row."""
    elements: list[Any] = [None]
    for root in roots:
        elements.extend(root.iter())
    return elements
