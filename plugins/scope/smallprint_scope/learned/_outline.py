"""The page's tree, seen as nested ranges of its lines of text."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint import Page
from smallprint_scope.learned._arrays import (
    Array,
    grouped_range_sums,
    indices,
    integers,
    lengths,
    prefix_sums,
    range_sums,
)

_TAGS = """h1 h2 h3 h4 h5 h6 p li dt dd td th tr pre blockquote figcaption caption summary option
ul ol dl table figure details form nav header footer aside article main section div dialog select a
b strong i em code span small time label button img svg hr br input sup
tbody thead tfoot""".split()
_CODES = {tag: code for code, tag in enumerate(_TAGS, start=1)}
HEADINGS = "h1 h2 h3 h4 h5 h6"


def tag_table(*groups: str) -> Array:
    """Maps a tag's code to the number of the group that names it, counted from 1, or else 0."""
    numbers = {tag: number for number, tags in enumerate(groups, 1) for tag in tags.split()}
    table = np.zeros(len(_TAGS) + 1, int)
    table[integers(map(_CODES.__getitem__, numbers))] = integers(numbers.values())
    return table


_IMPLIED = tag_table("tbody thead tfoot") > 0


class EveryLine(NamedTuple):
    """Columns of `page.lines`."""

    starts: Array
    blocks: Array
    worded: Array


class Outline:
    """Node `n` touches the lines `firsts[n]:stops[n]`, and line `i` lies in `blocks[i]`."""

    def __init__(self, page: Page) -> None:
        nodes, atoms = page.nodes, len(page.atoms.prose)
        columns = tuple(zip(*page.lines, strict=True)) or ((),) * 4
        (starts, ends, blocks), texts = map(integers, columns[:3]), columns[3]
        self.every_line = EveryLine(starts, blocks, lengths(texts) > 0)
        self.places = places = indices(self.every_line.worded)
        """Each line's place in `page.lines`, which also has the lines without text."""
        self.page, self.size = page, len(places)
        self.texts: tuple[str, ...] = tuple(filter(None, texts))
        self.starts, self.ends, self.blocks = starts[places], ends[places], blocks[places]
        self.tags = integers([_CODES.get(tag, 0) for tag in nodes.tags])
        self.node_starts, self.node_ends = integers(nodes.starts), integers(nodes.ends)
        self.lines_before = prefix_sums(np.bincount(self.starts, None, atoms))
        """For each atom, the number of lines that start before it."""
        self.firsts: Array = np.bincount(self.ends, None, atoms + 1).cumsum()[self.node_starts]
        self.stops: Array = np.maximum(self.lines_before[self.node_ends], self.firsts)
        self.spans: Array = self.stops - self.firsts
        # One parser inserts `tbody` and another does not, so rows hang straight from their table.
        self.implied: Array = _IMPLIED[self.tags]
        parents = np.maximum(integers(nodes.parents), 0)
        self.parents = np.where(self.implied[parents], parents[parents], parents)

        offsets = prefix_sums(integers([len(text.strip()) for text in page.atoms.prose]))
        node_lengths = offsets[self.node_ends] - offsets[self.node_starts]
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
        return self.sum_by_line(rows) > 0

    def sum_by_line(self, rows: Array, values: Array | None = None) -> Array:
        """For each line, the sum of the values of those of the nodes that touch it."""
        return range_sums(self.firsts[rows], self.stops[rows], self.size, values)

    def sums_by_line(self, rows: Array, values: Array, groups: Array, count: int) -> Array:
        """A row with the `sum_by_line` of each of `count` groups of nodes."""
        firsts, stops = self.firsts[rows], self.stops[rows]
        return grouped_range_sums(firsts, stops, self.size, values, groups, count)
