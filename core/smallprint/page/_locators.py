"""XPaths for nodes. lxml's `getpath` is quadratic, and for odd tags it is not XPath."""

from __future__ import annotations

from itertools import accumulate

from smallprint.base import lazy_pattern
from smallprint.page._flat_tree import Nodes
from smallprint.page._prose import Atoms
from smallprint.page._rules import COMMENT

# Past this depth or length a path restarts from a position, so that locators stay a bounded size.
_LONGEST_PATH = 100
_LONGEST_PREFIX = 600
_PLAIN_NAME = lazy_pattern(r"[A-Za-z_][A-Za-z0-9_.-]{0,63}")


def _node_test(tag: str) -> str | None:
    if tag == COMMENT:
        return "comment()"
    return tag if _PLAIN_NAME.fullmatch(tag) else None


class Locators:
    """Builds paths on demand, counting each parent's children once."""

    def __init__(self, nodes: Nodes) -> None:
        self._tags, self._parents = nodes.tags, nodes.parents
        self._depths, self._stops = nodes.depths, nodes.stops
        self._paths: list[str | None] = [None] * len(nodes.tags)
        self._paths[0] = "/"
        self._numbers = [0] * len(nodes.tags)
        """Each node's number among the siblings with its tag: -1 if alone, and 0 until counted."""
        self._places = [0] * len(nodes.tags)
        """Its number among all sibling elements."""
        self._positions: list[int] = []
        self._tests: dict[str, str | None] = {}

    def path(self, index: int) -> str:
        missing, row = [], index
        while (path := self._paths[row]) is None:
            if self._depths[row] > _LONGEST_PATH and self._tags[row] != COMMENT:
                path = self._by_position(row)
                break
            missing.append(row)
            row = self._parents[row]
        while missing:
            parent, row = row, missing.pop()
            if len(path) > _LONGEST_PREFIX:
                path = self._by_position(parent)
            path = self._paths[row] = f"{path if parent else ''}/{self._step(parent, row)}"
        return path

    def _by_position(self, row: int) -> str:
        if not self._positions:
            self._positions = list(accumulate([tag != COMMENT for tag in self._tags]))
        return f"/descendant::*[{self._positions[row] - 1}]"

    def _step(self, parent: int, row: int) -> str:
        if not self._numbers[row]:
            self._number_children(parent)
        if (tag := self._tags[row]) not in self._tests:
            self._tests[tag] = _node_test(tag)
        if (test := self._tests[tag]) is None:
            return f"*[{self._places[row]}]"
        return test if self._numbers[row] < 0 else f"{test}[{self._numbers[row]}]"

    def _number_children(self, parent: int) -> None:
        latest: dict[str, int] = {}
        child, stop, elements = parent + 1, self._stops[parent], 0
        while child < stop:
            tag = self._tags[child]
            elements += tag != COMMENT
            self._places[child], self._numbers[child] = elements, -1
            if earlier := latest.get(tag, 0):
                self._numbers[earlier] = number = abs(self._numbers[earlier])
                self._numbers[child] = number + 1
            latest[tag], child = child, self._stops[child]


def enclosing_row(owners: tuple[int, ...], nodes: Nodes, start: int, end: int) -> int:
    ends, parents, row = nodes.ends, nodes.parents, owners[start]
    while ends[row] < end:
        row = parents[row]
    return row


def origin_rows(atoms: Atoms, nodes: Nodes, start: int, end: int) -> tuple[int, int]:
    """The element around the atoms, less whitespace at their edges, and the node before them."""
    texts = atoms.texts
    while end - start > 1 and texts[start].isspace():
        start += 1
    while end - start > 1 and texts[end - 1].isspace():
        end -= 1
    return enclosing_row(atoms.owners, nodes, start, end), atoms.tail_of[start]
