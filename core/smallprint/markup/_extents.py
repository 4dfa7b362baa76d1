"""The ways in which a component points to a part of a page."""

from __future__ import annotations

from typing import NamedTuple, Protocol


class Span(NamedTuple):
    """The atoms `start:end`."""

    start: int
    end: int


class Extent(Protocol):
    """Anything that covers a range of atoms: a `Node`, a `Line` or a `Span`."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Element(Extent, Protocol):
    """A `Node`: a range of atoms that is also a row of the page."""

    @property
    def index(self) -> int: ...
