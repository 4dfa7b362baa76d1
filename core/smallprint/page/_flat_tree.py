"""What a walk of the tree gives, whether it ran as Python or compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

# A script turns such an element into a player or a link card, so it has an atom as `img` has.
PLACEHOLDER_TAGS = frozenset({"a", "div", "button"})
PLACEHOLDER_ATTRIBUTES = frozenset(
    {"data-draft-type", "data-youtube-id", "data-video-id", "data-vimeo-id"}
)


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
    placeholders: list[int]
    """The rows that have a media atom because of an attribute."""
    has_controls: bool
    """Whether any text outside scripts and styles has a control character."""


def list_elements(roots: Sequence[Any]) -> list[Any]:
    """lxml's element for each row."""
    elements: list[Any] = [None]
    for root in roots:
        elements.extend(root.iter())
    return elements
