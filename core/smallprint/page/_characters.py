"""The page's prose as one string, since a mark, a note or a claim may be any part of an atom."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from smallprint.page._columns import PageColumns
from smallprint.page._rules import AtomKind


class TextRange(NamedTuple):
    """The characters `start:end` of `PageText.string`."""

    start: int
    end: int


class Characters:
    """Converts between characters, atoms and lines."""

    def __init__(self, page: PageColumns) -> None:
        self._columns = page

    @cached_property
    def string(self) -> str:
        """The prose of all atoms, as it is. Nothing parts one line from the next."""
        return "".join(self._columns.atoms.prose)

    @cached_property
    def _offsets(self) -> list[int]:
        return list(accumulate(map(len, self._columns.atoms.prose), initial=0))

    def position_of(self, atom: int) -> int:
        """Where an atom starts."""
        return self._offsets[atom]

    def atom_at(self, position: int) -> int:
        return bisect_right(self._offsets, position) - 1

    def line_at(self, position: int) -> int:
        """The index in `page.lines` of the line that holds this character, or of the next."""
        return self._columns.line_index(self.atom_at(position))

    def strip(self, words: TextRange) -> TextRange | None:
        """The range without the space at its ends, or `None` if that is all it has."""
        start, end = words
        string = self.string
        while start < end and string[start].isspace():
            start += 1
        while start < end and string[end - 1].isspace():
            end -= 1
        return TextRange(start, end) if start < end else None

    def between(self, first: int, stop: int) -> TextRange:
        """The characters of the atoms `first:stop`."""
        return TextRange(self._offsets[first], self._offsets[stop])

    def row_start(self, position: int) -> int:
        """Where the row of text that holds this character begins: at its line, or after a `br`."""
        page, atom = self._columns, self.atom_at(position)
        first = page.lines[min(page.line_index(atom), len(page.lines) - 1)].start
        return self._offsets[page.atoms.kinds.rfind(AtomKind.BREAK, first, atom) + 1 or first]
