"""Cuts a page into the passages that are judged, and trims menus from those that are kept."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from smallprint import AtomKind, Line, Page, Scope, Span

_BREAK = AtomKind.BREAK.value
_SHORTEST_LINKED_SENTENCE = 30  # characters
_SHORTEST_MENU = 2  # links


class Passage(NamedTuple):
    """A line, or the part of one between line breaks."""

    start: int
    end: int
    block: int
    text: str
    line: int
    linked: bool = False
    """Whether all its words are in links."""


class Passages:
    def __init__(self, page: Page, scope: Scope, *, short_links: bool = False) -> None:
        self._page = page
        self.content: list[Passage] = []
        self.outside: list[Passage] = []
        """What lies outside the scope. Lines of short links are left out unless asked for."""
        self._content_lines = bytearray(len(page.lines))
        self._unlinked = self._find_unlinked()
        inside = bytearray(len(page.atoms.texts))
        for start, end in scope.ranges:
            inside[start:end] = b"\1" * (end - start)
        for place, line in enumerate(page.lines):
            if not line.text:
                continue
            if inside.find(1, line.start, line.end) >= 0:
                self._content_lines[place] = 1
                self.content += self._split(line, place)
            elif not self._is_linked(line.start, line.end):
                self.outside += self._split(line, place)
            elif short_links or len(line.text) >= _SHORTEST_LINKED_SENTENCE:
                self.outside.append(Passage(*line, place, linked=True))

    def near_content(self, passage: Passage) -> bool:
        return 1 in self._content_lines[max(passage.line - 2, 0) : passage.line + 3]

    def without_menus(self, passage: Passage) -> Span:
        """The passage less any row of links, such as `Privacy | Terms`, at either end."""
        atoms = range(passage.start, passage.end)
        return Span(passage.start + self._menu(atoms), passage.end - self._menu(atoms[::-1]))

    def _menu(self, atoms: range) -> int:
        """How many of the first atoms are links with nothing but separators between them."""
        prose, links, size = self._page.atoms.prose, 0, 0
        for count, atom in enumerate(atoms, 1):
            text = prose[atom].strip()
            if not self._unlinked[atom]:
                links, size = links + bool(text), count
            elif any(map(str.isalnum, text)):
                # Links that a sentence leads up to, as in "licensed under A, B", are its words.
                runs_on = atoms.step < 0 and text[-1].islower() and count == size + 1
                return size if links >= _SHORTEST_MENU + runs_on and text[0] not in ",，" else 0
            elif text in (",", ".", "，", "、", "。"):
                return size if links >= _SHORTEST_MENU else 0
        return 0

    def _find_unlinked(self) -> bytearray:
        page = self._page
        starts, ends = page.nodes.starts, page.nodes.ends
        mask, reached = bytearray(b"\1" * len(page.atoms.texts)), 0
        for row in page.rows("a"):
            start, end = starts[row], ends[row]
            if end > reached and page.attribute(row, "href") is not None:
                mask[start:end], reached = bytes(end - start), end
        return mask

    def _unlinked_text(self, start: int, end: int) -> str:
        pieces = compress(self._page.atoms.prose[start:end], self._unlinked[start:end])
        return " ".join("".join(pieces).split())

    def _is_linked(self, start: int, end: int) -> bool:
        links = self._unlinked.count(0, start, end)
        if links in (0, end - start):
            return links > 0
        return not any(map(str.isalnum, self._unlinked_text(start, end)))

    def _split(self, line: Line, place: int) -> list[Passage]:
        if self._page.atoms.kinds.find(_BREAK, line.start, line.end) < 0:
            return [Passage(*line, place)]
        prose = self._page.atoms.prose
        return [
            Passage(start, end, line.block, text, place, self._is_linked(start, end))
            for start, end in self._sentences_between_breaks(line)
            if (text := " ".join("".join(prose[start:end]).split()))
        ]

    def _sentences_between_breaks(self, line: Line) -> Iterator[Span]:
        kinds, prose = self._page.atoms.kinds, self._page.atoms.prose
        start, cut = line.start, kinds.find(_BREAK, line.start, line.end)
        while 0 <= cut < line.end - 1:
            before = prose[cut - 1].rstrip()[-1:] if cut > start else ""
            wrapped = prose[cut + 1].lstrip()[:1].islower() or before in (",", "，", "、")
            if not wrapped:
                yield Span(start, cut)
                start = cut + 1
            cut = kinds.find(_BREAK, cut + 1, line.end)
        yield Span(start, line.end)
