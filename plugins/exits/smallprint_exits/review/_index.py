"""Finds the pieces that a position, a locator or some words stand in."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from smallprint import Evidence, Span

Range = tuple[int, int]


class PieceIndex:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.pieces = evidence.preview.pieces
        self._starts = [piece.start for piece in self.pieces]
        prose = (0 if piece.inert else index for index, piece in enumerate(self.pieces))
        self._last_prose = list(accumulate(prose, max))

    def covered(self, span: Span | None) -> Range | None:
        """The pieces that overlap these positions."""
        if span is None:
            return None
        first, stop = (bisect_left(self._starts, position) for position in span)
        if (opening := self.at(span.start)) is not None:
            first = min(first, opening)
        return (first, stop) if first < stop else None

    def located(self, xpath: str | None) -> Range | None:
        return self.covered(self._evidence.extent(xpath)) if xpath else None

    def at(self, position: int) -> int | None:
        """A script in mid-line is a piece inside the line's own, so two pieces may be the one."""
        last = bisect_right(self._starts, position) - 1
        near = (last, self._last_prose[last]) if last >= 0 else ()
        return next((index for index in near if self.pieces[index].end > position), None)
