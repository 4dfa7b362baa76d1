"""The one pass that turns a tree into columns of nodes and atoms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from smallprint.base import Limits
from smallprint.page._rules import (
    ATOM_ELEMENTS,
    BLOCKS,
    COMMENT,
    DOCUMENT,
    HIDING_STYLE,
    PREFORMATTED,
    SOURCE_CODE,
)

if TYPE_CHECKING:
    from lxml.etree import _Element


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


class FlatTree(NamedTuple):
    nodes: Nodes
    elements: list[Any]
    attribute_names: list[tuple[str, ...]]
    hrefs: dict[int, str | None]
    hidden: list[int]
    texts: list[str]
    owners: list[int]
    tail_of: list[int]
    boundaries: list[tuple[int, int]]
    """Where each run of atoms ends, and the block that it lay in."""


def flatten(roots: Sequence[_Element], limits: Limits) -> FlatTree:  # noqa: C901
    """Walk every root once. This is the hottest loop, so it makes no calls of its own."""
    elements: list[Any] = [None]
    for root in roots:
        elements.extend(root.iter())
    count = len(elements)
    limits.check("nodes", count - 1)

    tags, classes = [DOCUMENT] * count, [""] * count
    parents, depths = [-1] * count, [0] * count
    starts, ends, stops = [0] * count, [0] * count, [count] * count
    attribute_names: list[tuple[str, ...]] = [()] * count
    hrefs: dict[int, str | None] = {}
    hidden: list[int] = []
    # Tags, classes and indentation repeat, and one copy of each stays in the processor's cache.
    shared = dict[Any, Any]().setdefault
    texts: list[str] = []
    owners: list[int] = []
    tail_of: list[int] = []
    boundaries: list[tuple[int, int]] = []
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
                    boundaries.append((atoms, current))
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
            if "hidden" in names or (
                "style" in names and HIDING_STYLE.search(element.get(b"style"))
            ):
                hidden.append(index)
        if tag in BLOCKS and not preformatted:
            if atoms > last_boundary:
                boundaries.append((atoms, blocks[-1]))
                last_boundary = atoms
            blocks.append(index)
            preformatted = tag in PREFORMATTED
        if tag in ATOM_ELEMENTS:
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
        boundaries.append((atoms, 0))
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
    return FlatTree(
        nodes, elements, attribute_names, hrefs, hidden, texts, owners, tail_of, boundaries
    )
