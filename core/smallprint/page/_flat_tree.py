"""What a walk of the tree gives, whether it ran as Python or compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol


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


class Attributes(Protocol):
    def get(self, index: int, name: str) -> str | None: ...

    def names(self, index: int) -> tuple[str, ...]: ...

    def rows_with(self, name: str) -> tuple[int, ...]: ...


class FlatTree(NamedTuple):
    nodes: Nodes
    attributes: Attributes
    by_tag: dict[str, list[int]]
    texts: tuple[str, ...]
    owners: tuple[int, ...]
    tail_of: tuple[int, ...]
    line_ends: list[int]
    """Where each run of atoms between block boundaries ends."""
    line_blocks: list[int]
    """The block that each of those runs lies in."""
    has_controls: bool
    """Whether any text outside scripts and styles has a control character."""


def list_elements(roots: Sequence[Any]) -> list[Any]:
    """lxml's element for each row."""
    elements: list[Any] = [None]
    for root in roots:
        elements.extend(root.iter())
    return elements
