"""The page's tree, seen as nested ranges of its lines of text."""

from __future__ import annotations

import numpy as np

from smallprint import Page
from smallprint_scope.learned._arrays import (
    Array,
    codes_of,
    indices,
    integers,
    nearest_ancestor,
    prefix_sums,
    range_sums,
    stripped_lengths,
)

_TAGS = """h1 h2 h3 h4 h5 h6 p li dt dd td th tr pre blockquote figcaption caption summary option
ul ol dl table figure details form nav header footer aside article main section div dialog select a
b strong i em code span small time label button img svg hr br input sup
tbody thead tfoot""".split()
_CODES = {tag: code for code, tag in enumerate(_TAGS, start=1)}


def tag_table(*groups: str) -> Array:
    """Maps a tag's code to the number of the group that names it, counted from 1, or else 0."""
    numbers = {tag: number for number, tags in enumerate(groups, 1) for tag in tags.split()}
    return codes_of(("", *_TAGS), numbers)


_IMPLIED = tag_table("tbody thead tfoot") > 0


class Outline:
    """Node `n` touches the lines `firsts[n]:stops[n]`, and line `i` lies in `blocks[i]`.

    Only the lines with text count, and the page must have one.
    """

    def __init__(self, page: Page) -> None:
        nodes, atoms = page.nodes, len(page.atoms.prose)
        self.page, self.lines = page, [line for line in page.lines if line.text]
        *columns, texts = zip(*self.lines, strict=True)
        self.texts: tuple[str, ...] = texts
        self.starts, self.ends, self.blocks = map(integers, columns)
        self.size, self.tags = len(texts), codes_of(nodes.tags, _CODES)
        node_starts, node_ends = integers(nodes.starts), integers(nodes.ends)
        self.lines_before = prefix_sums(np.bincount(self.starts, None, atoms))
        """For each atom, the number of lines that start before it."""
        self.firsts: Array = np.bincount(self.ends, None, atoms + 1).cumsum()[node_starts]
        self.stops: Array = np.maximum(self.lines_before[node_ends], self.firsts)
        self.spans: Array = self.stops - self.firsts
        # One parser inserts `tbody` and another does not, so rows hang straight from their table.
        self.implied: Array = _IMPLIED[self.tags]
        parents = np.maximum(integers(nodes.parents), 0)
        self.parents = np.where(self.implied[parents], parents[parents], parents)
        self.is_container = (self.spans > 1) & (self.spans < self.spans[self.parents])
        """Whether each node is the outermost one around several lines."""
        self.containers = nearest_ancestor(self.parents, self.is_container)
        """For each node, the container that it is or lies in."""

        offsets = prefix_sums(stripped_lengths(page.atoms.prose))
        node_lengths = offsets[node_ends] - offsets[node_starts]
        line_lengths = np.maximum(offsets[self.ends] - offsets[self.starts], 1)
        fills = np.minimum(node_lengths / line_lengths.take(self.firsts, mode="clip"), 1)
        self.fills: Array = np.where(self.spans > 1, 1, fills) * ((self.spans > 0) & ~self.implied)
        """How much of its line each node holds, or 1 for a node with several lines."""
        self.shares: Array = node_lengths / max(node_lengths[0], 1)
        """How much of the page's text each node holds."""

    def having(self, table: Array) -> Array:
        """The rows of the nodes that a `tag_table` names."""
        return indices((table != 0)[self.tags])

    def inside(self, rows: Array) -> Array:
        """Whether each line is touched by any of these nodes."""
        return self.sum_by_line(rows, np.ones(len(rows))) > 0

    def sum_by_line(self, rows: Array, values: Array) -> Array:
        """For each line, the sum of the values of those of the nodes that touch it."""
        sums: Array = self.sums_by_line(rows, values.astype(float), rows * 0, 1)[0]
        return sums

    def sums_by_line(self, rows: Array, values: Array, groups: Array, count: int) -> Array:
        """A row with the `sum_by_line` of each of `count` groups of nodes."""
        return range_sums(self.firsts[rows], self.stops[rows], values, groups, count, self.size)
