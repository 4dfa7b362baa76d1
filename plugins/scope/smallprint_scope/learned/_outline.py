"""The page's tree, seen as nested ranges of its lines of text."""

from __future__ import annotations

from typing import Any

import numpy as np

from smallprint import Page
from smallprint_scope.learned._arrays import Array, indices, integers, nearest_ancestor, range_sums

_TAGS = """h1 h2 h3 h4 h5 h6 p li dt dd td th tr pre blockquote figcaption caption summary option
ul ol dl table figure details form nav header footer aside article main section div dialog select a
b strong i em code span small time label button img svg hr br input sup
tbody thead tfoot""".split()
_CODES = {tag: code for code, tag in enumerate(_TAGS, start=1)}
_FIRST_IMPLIED = _CODES["tbody"]


def tag_table(*groups: str) -> Array:
    """Maps a tag's code to the number of the group that names it, counted from 1, or else 0."""
    numbers = {tag: number for number, tags in enumerate(groups, 1) for tag in tags.split()}
    return integers([numbers.get(tag, 0) for tag in ("", *_TAGS)])


class Outline:
    """Node `n` touches the lines `firsts[n]:stops[n]`, and line `i` lies in `blocks[i]`.

    Only the lines with text count, and the page must have one.
    """

    def __init__(self, page: Page) -> None:
        self.page, self.lines = page, [line for line in page.lines if line.text]
        *columns, texts = zip(*self.lines, strict=True)
        self.texts: tuple[str, ...] = texts
        self.starts, self.ends, self.blocks = map(integers, columns)
        self.size, by_atom = len(texts), _count_by_atom(page.atoms.prose, self.starts, self.ends)
        self.lines_before: Array = by_atom[0]
        """For each atom, the number of lines that start before it."""
        self.tags, self.parents, self.firsts, self.stops, sizes = _read_nodes(page.nodes, by_atom)
        self.spans: Array = self.stops - self.firsts
        self.implied: Array = self.tags >= _FIRST_IMPLIED
        self.is_container = (self.spans > 1) & (self.spans < self.spans[self.parents])
        """Whether each node is the outermost one around several lines."""
        self.containers = nearest_ancestor(self.parents, self.is_container)
        """For each node, the container that it is or lies in."""
        line_sizes = np.maximum(by_atom[2, self.ends] - by_atom[2, self.starts], 1)
        fills = np.minimum(sizes / line_sizes.take(self.firsts, mode="clip"), 1)
        self.fills: Array = np.where(self.spans > 1, 1, fills) * ((self.spans > 0) & ~self.implied)
        """How much of its line each node holds, or 1 for a node with several lines."""
        self.shares: Array = sizes / max(sizes[0], 1)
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


def _count_by_atom(prose: tuple[str, ...], starts: Array, ends: Array) -> Array:
    """Three rows: how many lines start before each atom, how many end, and how much text comes."""
    counts = np.zeros((3, len(prose) + 1), np.int64)
    counts[0, starts + 1] = counts[1, ends] = 1
    view = counts.data
    for atom in range(len(prose)):
        text = prose[atom]
        view[0, atom + 1] += view[0, atom]
        view[1, atom + 1] += view[1, atom]
        view[2, atom + 1] = view[2, atom] + len(text.strip())
    return counts


def _read_nodes(nodes: Any, by_atom: Array) -> Array:
    """Five rows: each node's tag, its parent, its first line, its stop, and its size in letters."""
    tags, parents, starts, ends = nodes.tags, nodes.parents, nodes.starts, nodes.ends
    columns = np.empty((5, len(tags)), np.int64)
    view, counts = columns.data, by_atom.data
    for row in range(len(tags)):
        parent, start, end = parents[row] if row else 0, starts[row], ends[row]
        view[0, row] = _CODES.get(tags[row], 0)
        # One parser inserts `tbody` and another does not, so rows hang straight from their table.
        view[1, row] = parents[parent] if view[0, parent] >= _FIRST_IMPLIED else parent
        view[2, row], view[3, row] = counts[1, start], max(counts[0, end], counts[1, start])
        view[4, row] = counts[2, end] - counts[2, start]
    return columns
