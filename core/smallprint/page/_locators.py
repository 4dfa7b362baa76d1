"""XPaths for nodes. lxml's `getpath` is quadratic, and for odd tags it is not XPath."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import accumulate

from smallprint.page._flat_tree import Nodes
from smallprint.page._rules import COMMENT

# Past this depth or length a path restarts from a position, so that locators stay a bounded size.
_LONGEST_PATH = 100
_LONGEST_PREFIX = 600
_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]{0,63}")


@lru_cache(maxsize=1024)
def _node_test(tag: str) -> str | None:
    if tag == COMMENT:
        return "comment()"
    return tag if _PLAIN_NAME.fullmatch(tag) else None


class Locators:
    """Builds paths on demand, counting each parent's children once."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._paths: list[str | None] = [None] * len(nodes.tags)
        self._paths[0] = ""
        self._positions: list[int] = []

    def path(self, index: int) -> str:
        paths = self._paths
        if (known := paths[index]) is not None:
            return known or "/"
        parents, depths = self._nodes.parents, self._nodes.depths
        if depths[index] > _LONGEST_PATH and self._nodes.tags[index] != COMMENT:
            return f"/descendant::*[{self._position(index)}]"
        missing, ancestor = [], index
        while paths[ancestor] is None:
            ancestor = parents[ancestor]
            missing.append(ancestor)
            if depths[ancestor] > _LONGEST_PATH:
                break
        for parent in reversed(missing):
            self._name_children(parent, self.path(parent) if parent else "")
        return paths[index] or "/"

    def _position(self, node: int) -> int:
        if not self._positions:
            self._positions = list(accumulate(tag != COMMENT for tag in self._nodes.tags))
        return self._positions[node] - 1

    def _name_children(self, parent: int, prefix: str) -> None:
        tags, stops, paths = self._nodes.tags, self._nodes.stops, self._paths
        if len(prefix) > _LONGEST_PREFIX:
            prefix = f"/descendant::*[{self._position(parent)}]"
        seen: dict[str, int] = {}
        first: dict[str, int] = {}
        child, stop, elements = parent + 1, stops[parent], 0
        while child < stop:
            tag = tags[child]
            elements += tag != COMMENT
            if (test := _node_test(tag)) is None:
                paths[child] = f"{prefix}/*[{elements}]"
            elif tag in seen:
                number = seen[tag] = seen[tag] + 1
                paths[child] = f"{prefix}/{test}[{number}]"
                if number == 2:
                    paths[first[tag]] = f"{prefix}/{test}[1]"
            else:
                seen[tag], first[tag] = 1, child
                paths[child] = f"{prefix}/{test}"
            child = stops[child]
