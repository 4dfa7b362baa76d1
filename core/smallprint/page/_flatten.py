"""The one pass that turns a tree's nodes into the page's columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from smallprint.base import Limits
from smallprint.page._flat_tree import Nodes, RawNodes
from smallprint.page._node_reader import read_nodes
from smallprint.page._rules import ATOM_ELEMENTS, BLOCKS, PREFORMATTED, embedded_kind

# A script turns such an element into a player or a link card, so it has an atom as `img` has.
_PLACEHOLDER_TAGS = frozenset({"a", "div", "button"})
_PLACEHOLDER_ATTRIBUTES = ("data-draft-type", "data-youtube-id", "data-video-id", "data-vimeo-id")


class Attributes:
    """The attributes of every row. Those of row `n` are at the places `_firsts[n]:_stops[n]`."""

    def __init__(self, raw: RawNodes) -> None:
        self._names, self._values = tuple(raw.attribute_names), tuple(raw.attribute_values)
        self._stops = tuple(raw.attribute_stops)
        self._firsts = (0, *raw.attribute_stops[:-1])
        self._rows_by_name: dict[str, list[int]] = {}
        self._index_names()

    def _index_names(self) -> None:
        for row in range(len(self._stops)):
            for at in range(self._firsts[row], self._stops[row]):
                _add_row(self._rows_by_name, self._names[at], row)

    def get(self, index: int, name: str) -> str | None:
        for at in range(self._firsts[index], self._stops[index]):
            found = self._names[at]
            if found == name:
                return self._values[at]
        return None

    def names(self, index: int) -> tuple[str, ...]:
        return self._names[self._firsts[index] : self._stops[index]]

    def rows_with(self, name: str) -> tuple[int, ...]:
        return tuple(self._rows_by_name.get(name, ()))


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


def flatten(roots: Sequence[Any], limits: Limits) -> FlatTree:
    raw = read_nodes(roots, limits)
    attributes, classes = Attributes(raw), [""] * len(raw.tags)
    for row in attributes.rows_with("class"):
        classes[row] = attributes.get(row, "class") or ""
    marked = {row for name in _PLACEHOLDER_ATTRIBUTES for row in attributes.rows_with(name)}
    placeholders = {row for row in marked if raw.tags[row] in _PLACEHOLDER_TAGS}
    for name in ("data", "src"):
        for row in attributes.rows_with(name):
            if raw.tags[row] in ("object", "embed") and embedded_kind(
                attributes.get(row, name), attributes.get(row, "type")
            ):
                placeholders.add(row)
    walk = _Walk(raw, placeholders)
    walk.run()
    limits.check("depth", walk.deepest)
    nodes = Nodes(
        tuple(raw.tags),
        tuple(classes),
        tuple(raw.parents),
        tuple(walk.depths),
        tuple(walk.starts),
        tuple(walk.ends),
        tuple(walk.stops),
    )
    return FlatTree(
        nodes,
        attributes,
        walk.by_tag,
        tuple(walk.texts),
        tuple(walk.owners),
        tuple(walk.tail_of),
        walk.line_ends,
        walk.line_blocks,
        sorted(placeholders),
    )


class _Walk:
    """Enters and leaves each node in document order, and numbers the atoms and lines on the way."""

    def __init__(self, raw: RawNodes, placeholders: set[int]) -> None:
        self._tags, self._parents = raw.tags, raw.parents
        self._leading_texts, self._tails, self._placeholders = raw.texts, raw.tails, placeholders
        count = len(raw.tags)
        self._rows = list(range(count + 1))  # so that the columns share one object for each
        self.depths, self.starts = [0] * count, [0] * count
        self.ends, self.stops = [0] * count, [count] * count
        self.by_tag = {raw.tags[0]: [0]}
        self.texts: list[str] = []
        self.owners: list[int] = []
        self.tail_of: list[int] = []
        self.line_ends: list[int] = []
        self.line_blocks: list[int] = []
        self._open_blocks = [0]
        self.deepest = self._depth = self._atoms = self._line_start = 0
        self._is_preformatted = False

    def run(self) -> None:
        current, count = 0, len(self._tags)
        for row in range(1, count):
            parent = self._parents[row]
            while current != parent:
                current = self._leave(current, row)
            self._enter(row)
            current = row
        while current:
            current = self._leave(current, count)
        self.ends[0] = self._atoms
        self._end_line()

    def _enter(self, row: int) -> None:
        tag, shared = self._tags[row], self._rows[row]
        _add_row(self.by_tag, tag, shared)
        self.depths[row] = self._depth = self._depth + 1
        self.deepest = max(self.deepest, self._depth)
        self.starts[row] = self._atoms
        if tag in BLOCKS and not self._is_preformatted:
            self._end_line()
            self._open_blocks.append(shared)
            self._is_preformatted = tag in PREFORMATTED
        if tag in ATOM_ELEMENTS or shared in self._placeholders:
            self._add_atom("", shared, -1)
        if text := self._leading_texts[row]:
            self._add_atom(text, shared, -1)

    def _leave(self, row: int, next_row: int) -> int:
        """Close a node, and give its parent."""
        parent, block = self._parents[row], self._open_blocks[-1]
        self.ends[row], self.stops[row] = self._atoms, self._rows[next_row]
        self._depth -= 1
        if row == block:
            self._end_line()
            self._open_blocks.pop()
            self._is_preformatted = False
        if tail := self._tails[row]:
            self._add_atom(tail, parent, self._rows[row])
        return parent

    def _add_atom(self, text: str, owner: int, tail_of: int) -> None:
        self.texts.append(text)
        self.owners.append(owner)
        self.tail_of.append(tail_of)
        self._atoms += 1

    def _end_line(self) -> None:
        if len(self.texts) > self._line_start:
            self.line_ends.append(self._atoms)
            self.line_blocks.append(self._open_blocks[-1])
            self._line_start = len(self.texts)


def _add_row(rows_by_name: dict[str, list[int]], name: str, row: int) -> None:
    rows = rows_by_name.get(name)
    if rows is None:
        rows_by_name[name] = [row]
    else:
        rows.append(row)
