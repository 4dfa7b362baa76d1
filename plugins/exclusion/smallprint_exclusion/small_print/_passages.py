"""Cuts a page into the passages that are judged, and trims menus from those that are kept."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from smallprint import AtomKind, Line, Page, Scope, Span
from smallprint_exclusion.small_print._labels import label_kind

_LETTER = re.compile(r"\w")
_SENTENCE_PUNCTUATION = frozenset(",.，、。")
_DIVIDERS = re.compile("[|｜·•–—-]")
_BREAK = AtomKind.BREAK.value
_SHORTEST_LINKED_SENTENCE = 30  # characters
_SHORTEST_MENU = 2  # links


class PagePassage(NamedTuple):
    """A line, or the part of one between line breaks."""

    start: int
    end: int
    block: int
    text: str
    line: int
    linked: bool = False
    """Whether all its words are in links."""


def _may_matter(text: str) -> bool:
    """Whether a short line could be a sentence, a label, a credit or a marked note."""
    if text.count(" ") > 1 or not text.isascii() or not text[0].isalpha() or text[-1] == ".":
        return True
    return ":" in text or label_kind(text) is not None


class PagePassages:
    def __init__(self, page: Page, scope: Scope, *, every: bool = False) -> None:
        self._page = page
        self.content: list[PagePassage] = []
        self.outside: list[PagePassage] = []
        """What lies outside the scope, less short links and stray words unless `every` is set."""
        self._content_lines = bytearray(len(page.lines))
        self._unlinked = self._find_unlinked()
        inside = bytearray(len(page.atoms.texts))
        for start, end in scope.ranges:
            inside[start:end] = b"\1" * (end - start)
        kinds, unlinked = page.atoms.kinds, self._unlinked
        for place, (start, end, block, text) in enumerate(page.lines):
            if not text:
                continue
            several = end - start > 1
            if inside[start] or (several and inside.find(1, start, end) >= 0):
                self._content_lines[place], found, linked = 1, self.content, False
            else:
                found = self.outside
                linked = self._is_linked(start, end) if several else not unlinked[start]
                is_short = len(text) < _SHORTEST_LINKED_SENTENCE
                if is_short and not every and (linked or not _may_matter(text)):
                    continue
            if several and kinds.find(_BREAK, start, end) >= 0:
                found += self._split(page.lines[place], place)
            else:
                found.append(PagePassage(start, end, block, text, place, linked))

    def near_content(self, passage: PagePassage) -> bool:
        return 1 in self._content_lines[max(passage.line - 2, 0) : passage.line + 3]

    def without_menus(self, passage: PagePassage) -> Span:
        """The passage less any row of links, such as `Privacy | Terms`, at either end."""
        atoms = range(passage.start, passage.end)
        return Span(passage.start + self._menu(atoms), passage.end - self._menu(atoms[::-1]))

    def _menu(self, atoms: range) -> int:
        """How many of the first atoms are links with nothing but separators between them."""
        prose, links, size, is_divided = self._page.atoms.prose, 0, 0, False
        for count, atom in enumerate(atoms, 1):
            text = prose[atom].strip()
            if not self._unlinked[atom]:
                links, size = links + bool(text), count
            elif _LETTER.search(text) or text in _SENTENCE_PUNCTUATION:
                # A sentence can run into or out of links, as "licensed under A / B" does.
                is_apart = text.endswith((".", "。")) if atoms.step < 0 else not text[0].islower()
                is_menu = links >= _SHORTEST_MENU and (is_apart or is_divided)
                return size if is_menu else 0
            elif _DIVIDERS.search(text):
                is_divided = True
        return 0

    def _find_unlinked(self) -> bytearray:
        page = self._page
        tags, starts, ends = page.nodes.tags, page.nodes.starts, page.nodes.ends
        mask, reached = bytearray(b"\1" * len(page.atoms.texts)), 0
        for row in page.rows_with("href"):
            start, end = starts[row], ends[row]
            if end > reached and tags[row] == "a":
                mask[start:end], reached = bytes(end - start), end
        return mask

    def _is_linked(self, start: int, end: int) -> bool:
        unlinked = self._unlinked[start:end]
        if 0 not in unlinked:
            return False
        return not _LETTER.search("".join(compress(self._page.atoms.prose[start:end], unlinked)))

    def _split(self, line: Line, place: int) -> list[PagePassage]:
        prose = self._page.atoms.prose
        return [
            PagePassage(start, end, line.block, text, place, self._is_linked(start, end))
            for start, end in self._sentences_between_breaks(line)
            if (text := " ".join("".join(prose[start:end]).split()))
        ]

    def _sentences_between_breaks(self, line: Line) -> Iterator[Span]:
        kinds, prose = self._page.atoms.kinds, self._page.atoms.prose
        start, cut = line.start, kinds.find(_BREAK, line.start, line.end)
        while 0 <= cut < line.end - 1:
            before = prose[cut - 1].rstrip()[-1:] if cut > start else ""
            wrapped = prose[cut + 1].lstrip()[:1].islower() or before in (",", "，", "、")
            if not (wrapped or (before.islower() and not self._unlinked[cut + 1])):
                yield Span(start, cut)
                start = cut + 1
            cut = kinds.find(_BREAK, cut + 1, line.end)
        yield Span(start, line.end)
