"""The one pass that turns a tree into columns. `_flatten_c.pyx` does the same, compiled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from smallprint.base import Limits
from smallprint.page._flat_tree import (
    PLACEHOLDER_ATTRIBUTES,
    PLACEHOLDER_TAGS,
    FlatTree,
    Nodes,
    list_elements,
)
from smallprint.page._rules import (
    ATOM_ELEMENTS,
    BLOCKS,
    COMMENT,
    CONTROLS,
    DOCUMENT,
    PREFORMATTED,
    SOURCE_CODE,
)

if TYPE_CHECKING:
    from lxml.etree import _Element


class _Attributes:
    def __init__(
        self, elements: list[Any], names: list[tuple[str, ...]], hrefs: dict[int, str | None]
    ) -> None:
        self._elements, self._names, self._hrefs = elements, names, hrefs

    def get(self, index: int, name: str) -> str | None:
        if name == "href" and index in self._hrefs:
            return self._hrefs[index]
        if name not in self._names[index]:
            return None
        element = self._elements[index]
        # lxml would read a leading brace as a namespace.
        value: str | None = dict(element.items())[name] if name[0] == "{" else element.get(name)
        return value

    def names(self, index: int) -> tuple[str, ...]:
        return self._names[index]

    def rows_with(self, name: str) -> tuple[int, ...]:
        return tuple(self._rows_by_name.get(name, ()))

    @cached_property
    def _rows_by_name(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, names in enumerate(self._names):
            for name in names:
                rows[name].append(row)
        return rows


def flatten(roots: Sequence[_Element], limits: Limits) -> FlatTree:  # noqa: C901
    """Walk every root once. This is the hottest loop, so it makes no calls of its own."""
    elements = list_elements(roots)
    count = len(elements)
    limits.check("nodes", count - 1)

    tags, classes = [DOCUMENT] * count, [""] * count
    parents, depths = [-1] * count, [0] * count
    starts, ends, stops = [0] * count, [0] * count, [count] * count
    attribute_names: list[tuple[str, ...]] = [()] * count
    hrefs: dict[int, str | None] = {}
    # Tags, classes and indentation repeat, and one copy of each stays in the processor's cache.
    shared = dict[Any, Any]().setdefault
    texts: list[str] = []
    owners: list[int] = []
    tail_of: list[int] = []
    placeholders: list[int] = []
    line_ends: list[int] = []
    line_blocks: list[int] = []
    blocks = [0]
    current = atoms = last_boundary = preformatted = 0

    for index in range(1, count + 1):
        element: Any = elements[index] if index < count else None
        parent = element.getparent() if index < count else None
        while elements[current] is not parent:
            ends[current], stops[current] = atoms, index
            if current == blocks[-1]:
                blocks.pop()
                preformatted = 0
                if atoms > last_boundary:
                    line_ends.append(atoms)
                    line_blocks.append(current)
                    last_boundary = atoms
            closed, current = current, parents[current]
            if tail := elements[closed].tail:
                texts.append(shared(tail, tail))
                owners.append(current)
                tail_of.append(closed)
                atoms += 1
        if index == count:
            break

        parents[index], depths[index], starts[index] = current, depths[current] + 1, atoms
        current = index
        tag = element.tag
        if tag.__class__ is not str:
            tags[index] = COMMENT
            continue
        tags[index] = tag = shared(tag, tag)
        if names := element.keys():
            if "class" in names:
                value = element.get(b"class")
                classes[index] = shared(value, value)
            if tag == "a":
                hrefs[index] = element.get(b"href")
            names = tuple(names)
            attribute_names[index] = shared(names, names)
        if tag in BLOCKS and not preformatted:
            if atoms > last_boundary:
                line_ends.append(atoms)
                line_blocks.append(blocks[-1])
                last_boundary = atoms
            blocks.append(index)
            preformatted = tag in PREFORMATTED
        if placeholder := tag in PLACEHOLDER_TAGS and not PLACEHOLDER_ATTRIBUTES.isdisjoint(names):
            placeholders.append(index)
        if placeholder or tag in ATOM_ELEMENTS:
            texts.append("")
            owners.append(index)
            tail_of.append(-1)
            atoms += 1
        if text := element.text:
            texts.append(text if tag in SOURCE_CODE else shared(text, text))
            owners.append(index)
            tail_of.append(-1)
            atoms += 1

    ends[0] = atoms
    if atoms > last_boundary:
        line_ends.append(atoms)
        line_blocks.append(0)
    limits.check("depth", max(depths))
    nodes = Nodes(
        tuple(tags),
        tuple(classes),
        tuple(parents),
        tuple(depths),
        tuple(starts),
        tuple(ends),
        tuple(stops),
    )
    by_tag: dict[str, list[int]] = defaultdict(list)
    for index, tag in enumerate(tags):
        by_tag[tag].append(index)
    read = [text for text, row in zip(texts, owners, strict=True) if tags[row] not in SOURCE_CODE]
    return FlatTree(
        nodes,
        _Attributes(elements, attribute_names, hrefs),
        dict(by_tag),
        tuple(texts),
        tuple(owners),
        tuple(tail_of),
        line_ends,
        line_blocks,
        placeholders,
        bool(CONTROLS.search("".join(read))),
    )
