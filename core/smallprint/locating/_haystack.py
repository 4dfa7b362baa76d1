"""Some of a page's atoms as one folded string, and the way back from it."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.locating._folding import fold

# Scripts from Thai and the CJK radicals on put no spaces between words.
_SPACED_LETTER = lazy_pattern(r"(?![\u0e00-\u0eff\u2e80-\U0010ffff])[^\W_]")
_INSIDE_A_NUMBER = lazy_pattern(r"(?<=[0-9])(?=[.,]?[0-9])|(?<=[0-9][.,])(?=[0-9])")
_LONGEST_OMISSION = 2000  # characters that one `…` may stand for


class Point(NamedTuple):
    atom: int
    offset: int


class Hit(NamedTuple):
    start: Point
    end: Point


class Edge(IntEnum):
    """How cleanly a hit parts from its neighbours."""

    BROKEN = 0
    """Inside a number or a character: "5%" is not in "25%"."""
    INSIDE_A_WORD = 1
    CLEAN = 2


class Haystack:
    def __init__(self, texts: Mapping[int, str]) -> None:
        """`texts` holds the text of each chosen atom, in document order."""
        self.texts, self.atoms = texts, list(texts)
        folded = list(map(fold, texts.values()))
        self._folded = "".join(folded)
        self._starts = [0, *accumulate(map(len, folded))]
        self._offsets: dict[int, list[int]] = {}

    def between(self, start: int, end: int) -> list[int]:
        """The chosen atoms among `start:end`."""
        return self.atoms[bisect_left(self.atoms, start) : bisect_left(self.atoms, end)]

    def search(self, needle: str) -> Iterator[tuple[Hit, Edge]]:
        at = self._folded.find(needle)
        while at >= 0:
            hit = self._hit(at, at + len(needle))
            edge = min(self._edge(hit.start), self._edge(hit.end))
            if self._position(hit.start) != at or self._position(hit.end) != at + len(needle):
                edge = Edge.BROKEN
            yield hit, edge
            at = self._folded.find(needle, at + len(needle))

    def search_parts(self, parts: Sequence[Sequence[str]]) -> Iterator[tuple[Hit, Edge]]:
        """The shortest passages that hold a spelling of each part, in order."""
        passages = self._whole_words(parts[0])
        for spellings in parts[1:]:
            ends = [end for _, end in passages]
            longer: dict[int, int] = {}
            for start, end in self._whole_words(spellings) if passages else ():
                before = bisect_right(ends, start) - 1
                if before >= 0 and start - ends[before] <= _LONGEST_OMISSION:
                    longer.setdefault(passages[before][0], end)
            passages = list(longer.items())
        return ((self._hit(*passage), Edge.CLEAN) for passage in passages)

    def _whole_words(self, spellings: Sequence[str]) -> list[tuple[int, int]]:
        """Where any of the spellings stands, ordered by its end."""
        found: dict[int, int] = {}
        for needle in spellings:
            for hit, edge in self.search(needle):
                if edge == Edge.CLEAN:
                    found.setdefault(self._position(hit.start), self._position(hit.end))
        return sorted(found.items(), key=lambda place: place[1])

    def nearest(self, needle: str) -> Hit | None:
        """The window of the needle's length that shares most of its short sequences."""
        for size in (3, 2, 1):
            if window := self._best_window(needle, size):
                return self._hit(*window)
        return None

    def _best_window(self, needle: str, size: int) -> tuple[int, int] | None:
        text = self._folded
        wanted = Counter(needle[at : at + size] for at in range(len(needle) - size + 1))
        places = [at for at in range(len(text)) if text[at : at + size] in wanted]
        held: Counter[str] = Counter()
        best, shared, oldest, window = 0, 0, 0, None
        for at in places:
            gram = text[at : at + size]
            held[gram] += 1
            shared += held[gram] <= wanted[gram]
            while at + size - places[oldest] > len(needle):
                gram = text[places[oldest] : places[oldest] + size]
                shared -= held[gram] <= wanted[gram]
                held[gram] -= 1
                oldest += 1
            if shared > best:
                best, window = shared, (places[oldest], at + size)
        return window

    def _hit(self, start: int, end: int) -> Hit:
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        opening = bisect_right(self._folded_offsets(first), start - self._starts[first]) - 1
        closing = bisect_left(self._folded_offsets(last), end - self._starts[last])
        return Hit(Point(self.atoms[first], opening), Point(self.atoms[last], closing))

    def _position(self, point: Point) -> int:
        index = bisect_left(self.atoms, point.atom)
        return self._starts[index] + self._folded_offsets(index)[point.offset]

    def _folded_offsets(self, index: int) -> list[int]:
        if index not in self._offsets:
            sizes = map(len, map(fold, self.texts[self.atoms[index]]))
            self._offsets[index] = [0, *accumulate(sizes)]
        return self._offsets[index]

    def _edge(self, point: Point) -> Edge:
        text, at = self.texts[point.atom], point.offset
        if not 0 < at < len(text):
            return Edge.CLEAN
        if _INSIDE_A_NUMBER.match(text, at) or unicodedata.combining(text[at]):
            return Edge.BROKEN
        if _SPACED_LETTER.match(text, at - 1) and _SPACED_LETTER.match(text, at):
            return Edge.INSIDE_A_WORD
        return Edge.CLEAN
