"""Chooses the walk of the tree: the compiled one, if it was built for the lxml that runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from lxml import etree

from smallprint.base import Limits
from smallprint.page import _flatten
from smallprint.page._flat_tree import FlatTree

Walk = Callable[[Sequence[Any], Limits], FlatTree]


def compiled_walk() -> Walk | None:
    """It reads lxml's and libxml2's own structures, whose layout another version may change."""
    try:
        module = import_module("smallprint.page._flatten_c")
    except (ImportError, TypeError, ValueError):  # Cython's checks of imported types raise each
        return None
    major, minor, patch = etree.LIBXML_VERSION
    running = etree.__version__, 10_000 * major + 100 * minor + patch
    return module.flatten if running == module.BUILT_FOR else None


flatten = compiled_walk() or _flatten.flatten
