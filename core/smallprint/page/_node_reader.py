"""Copies a tree's nodes into lists, with the compiled reader if it suits the lxml that runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import accumulate
from typing import Any

from lxml import etree

from smallprint.base import Limits
from smallprint.page._flat_tree import RawNodes, list_elements
from smallprint.page._rules import COMMENT, DOCUMENT

NodeReader = Callable[[Sequence[Any], Limits], RawNodes]


def read_with_lxml(roots: Sequence[Any], limits: Limits) -> RawNodes:
    elements = list_elements(roots)
    nodes = elements[1:]
    limits.check("nodes", len(nodes))
    rows = dict(zip(elements, range(len(elements)), strict=True))
    # Tags, classes and indentation repeat, and one copy of each saves memory.
    shared = dict[Any, Any]().setdefault
    tags = [shared(tag, tag) if type(tag := node.tag) is str else COMMENT for node in nodes]
    texts = [None if tag is COMMENT else node.text for node, tag in zip(nodes, tags, strict=True)]
    tails = [node.tail for node in nodes]
    attributes = [node.items() for node in nodes]
    return RawNodes(
        tags=[DOCUMENT, *tags],
        parents=[-1, *(rows.get(node.getparent(), 0) for node in nodes)],
        texts=[None, *map(shared, texts, texts)],
        tails=[None, *map(shared, tails, tails)],
        attribute_stops=list(accumulate(map(len, attributes), initial=0)),
        attribute_names=[shared(name, name) for pairs in attributes for name, _ in pairs],
        attribute_values=[shared(value, value) for pairs in attributes for _, value in pairs],
    )


def compiled_reader() -> NodeReader | None:
    """It reads lxml's and libxml2's own structures, whose layout another version may change."""
    try:
        module = import_module("smallprint.page._node_reader_c")
    except (ImportError, TypeError, ValueError):  # Cython's checks of imported types raise each
        return None
    major, minor, patch = etree.LIBXML_VERSION
    running = etree.__version__, 10_000 * major + 100 * minor + patch
    return module.read_nodes if running == module.BUILT_FOR else None


read_nodes = compiled_reader() or read_with_lxml
