"""What a reader needs to place a claim: headings, a card's title, row and column headers."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from smallprint.caveats._model import TextRange
from smallprint.caveats._text import PageText
from smallprint.document import mark_hidden
from smallprint.page import HEADINGS, Node, Page

SEPARATOR = " › "
_LONGEST_PART = 200  # characters; more is a paragraph in a heading's tag
_LONGEST_TITLE = 40
_MOST_ANCESTORS = 8
_WIDEST_SPAN = 50
_CELLS = ("td", "th")
# A heading inside one of these says nothing about what follows it.
_ENCLOSURES = frozenset({"nav", "aside", "li", "td", "th", "dialog", "figure", "details", "footer"})


class _Heading(NamedTuple):
    start: int
    node: Node
    above: int
    """The index of the heading that it stands under, or -1."""


class Contexts:
    def __init__(self, page: Page, text: PageText, read: Callable[[TextRange], str]) -> None:
        self._page, self._text, self._read = page, text, read
        self._columns: dict[int, dict[int, int]] = {}
        self._headers: dict[int, dict[int, Node]] = {}
        self._shapes: dict[int, Counter[tuple[str, str]]] = {}
        self._texts: dict[TextRange, str] = {}

    def of(self, claim: TextRange) -> str:
        atom = self._text.atom_at(claim.start)
        owner = self._page.node(self._page.atoms.owners[atom])
        around = [owner, *_nearest(owner)]
        parts = self._headings_over(atom)
        if cell := next((node for node in around if node.tag in _CELLS), None):
            parts += self._cell_headers(cell)
        elif (title := self._card_title(around)) and (not parts or title.start >= parts[-1].end):
            parts.append(title)
        others = (part for part in parts if not part.start <= claim.start < part.end)
        return SEPARATOR.join(dict.fromkeys(filter(None, map(self._words, others))))

    def _words(self, part: TextRange) -> str:
        if part not in self._texts:
            fits = part.end - part.start < 20 * _LONGEST_PART and self._text.is_kept(part)
            words = self._read(part) if fits else ""
            words = words and mark_hidden(words, self._text.is_hidden(part))
            self._texts[part] = words if len(words) <= _LONGEST_PART else ""
        return self._texts[part]

    def _headings_over(self, atom: int) -> list[TextRange]:
        headings, found = self._headings, []
        index = bisect_right(headings, atom, key=lambda heading: heading.start) - 1
        while index >= 0:
            node = headings[index].node
            box = next((a for a in _nearest(node) if a.tag in _ENCLOSURES), None)
            if box is None or atom < box.end:
                found.append(self._text.range_of(node))
            index = headings[index].above
        return found[::-1]

    @cached_property
    def _headings(self) -> list[_Heading]:
        found: list[_Heading] = []
        for node in self._page.find(*HEADINGS):
            words = self._text.range_of(node)
            opening = self._text.string[words.start : min(words.end, words.start + 400)].lstrip()
            # A card's price is often a heading, of the same rank as the plan's name.
            if opening and opening[0] not in "$€£¥￥" and self._text.is_content(words):
                above = len(found) - 1
                while above >= 0 and found[above].node.tag >= node.tag:
                    above = found[above].above
                found.append(_Heading(node.start, node, above))
        return found

    def _card_title(self, around: list[Node]) -> TextRange | None:
        """The first line of the nearest box that has siblings of its own shape."""
        lines = self._page.lines
        for node in around:
            if not (node.classes and node.parent and self._has_twin(node, node.parent)):
                continue
            first = self._text.line_at(self._text.range_of(node).start)
            inside = [line for line in lines[first : first + 6] if line.end <= node.end]
            worded = [line for line in inside if line.text]
            if len(worded) >= 3:
                title = worded[0]
                is_name = len(title.text) <= _LONGEST_TITLE and title.text[0].isalpha()
                return self._text.range_of(title) if is_name and title.text[-1] != "." else None
        return None

    def _has_twin(self, node: Node, parent: Node) -> bool:
        if parent.index not in self._shapes:
            self._shapes[parent.index] = Counter(map(_shape, parent.children))
        return self._shapes[parent.index][_shape(node)] > 1

    def _cell_headers(self, cell: Node) -> list[TextRange]:
        row = cell.parent
        table = next((node for node in _nearest(cell) if node.tag == "table"), None)
        if row is None or table is None:
            return []
        columns = self._columns_of(row)
        headers = [self._page.node(next(iter(columns)))]
        if header := self._header_row(table).get(columns[cell.index]):
            headers.append(header)
        return list(map(self._text.range_of, headers))

    def _columns_of(self, row: Node) -> dict[int, int]:
        if row.index not in self._columns:
            columns, column = {}, 0
            for cell in row.children:
                if cell.tag in _CELLS:
                    columns[cell.index] = column
                    column += _span(cell)
            self._columns[row.index] = columns
        return self._columns[row.index]

    def _header_row(self, table: Node) -> dict[int, Node]:
        if table.index not in self._headers:
            first = next(table.descendants("tr"), table)
            cells = [(self._page.node(c), at) for c, at in self._columns_of(first).items()]
            self._headers[table.index] = {
                column + step: cell for cell, column in cells for step in range(_span(cell))
            }
        return self._headers[table.index]


def _nearest(node: Node) -> Iterator[Node]:
    for _, ancestor in zip(range(_MOST_ANCESTORS), node.ancestors(), strict=False):
        yield ancestor


def _shape(node: Node) -> tuple[str, str]:
    return node.tag, "".join(node.classes[:1])


def _span(cell: Node) -> int:
    span = (cell.get("colspan") or "").strip()[:3]
    return min(max(int(span), 1), _WIDEST_SPAN) if span.isdecimal() else 1
