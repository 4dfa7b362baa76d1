"""The page's tree, seen as nested ranges of its lines of text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from smallprint import Line, Page
from smallprint_scope.learned._arrays import Array, integers, range_sums

_TAGS = """h1 h2 h3 h4 h5 h6 p li dt dd td th tr pre blockquote figcaption caption summary option
ul ol dl table figure details form nav header footer aside article main section div dialog select a
b strong i em code span small time label button img svg hr br input sup
tbody thead tfoot""".split()
_CODES = {tag: code for code, tag in enumerate(_TAGS, start=1)}
HEADINGS = "h1 h2 h3 h4 h5 h6"


def tag_table(*groups: str) -> Array:
    """Maps a tag's code to the number of the group that names it, counted from 1, or else 0."""
    table = np.zeros(len(_TAGS) + 1, np.intp)
    for number, group in enumerate(groups, start=1):
        table[[_CODES[tag] for tag in group.split()]] = number
    return table


_IMPLIED = tag_table("tbody thead tfoot").astype(bool)


class Outline:
    """Node `n` touches the lines `firsts[n]:stops[n]`, and line `i` lies in `blocks[i]`."""

    def __init__(self, page: Page, lines: Sequence[Line]) -> None:
        nodes = page.nodes
        starts, ends, blocks, texts = zip(*lines, strict=True)
        self.page, self.size = page, len(lines)
        self.texts: tuple[str, ...] = texts
        self.starts, self.ends, self.blocks = integers(starts), integers(ends), integers(blocks)
        self.tags = np.fromiter(map(_CODES.get, nodes.tags, repeat(0)), np.intp, len(nodes.tags))
        self.node_starts, self.node_ends = integers(nodes.starts), integers(nodes.ends)
        self.firsts = self.ends.searchsorted(self.node_starts, "right")
        self.stops = np.maximum(self.starts.searchsorted(self.node_ends), self.firsts)
        # One parser inserts `tbody` and another does not, so rows hang straight from their table.
        self.implied = _IMPLIED[self.tags]
        parents = np.maximum(integers(nodes.parents), 0)
        self.parents = np.where(self.implied[parents], parents[parents], parents)

    def having(self, table: Array) -> Array:
        """The rows of the nodes that a `tag_table` names."""
        return np.flatnonzero(table[self.tags])

    def inside(self, rows: Array) -> Array:
        """Whether each line is touched by any of these nodes."""
        touched: Array = range_sums(self.firsts[rows], self.stops[rows], self.size) > 0
        return touched
