"""Finds the lines and the words of a range of atoms."""

from __future__ import annotations

from smallprint.page._prose import Line


class LineIndex:
    def __init__(self, lines: tuple[Line, ...], prose: tuple[str, ...]) -> None:
        self._lines, self._prose = lines, prose
        self._line_of: list[int] = []
        for index, line in enumerate(lines):
            self._line_of += [index] * (line[1] - len(self._line_of))

    def index(self, atom: int) -> int:
        """The line that holds the atom, or else the next."""
        if atom >= len(self._line_of):
            return len(self._lines)
        return self._line_of[atom] if atom > 0 else 0

    def lines_in(self, start: int, end: int) -> tuple[Line, ...]:
        first, stop = self.index(start), self.index(end)
        if stop < len(self._lines) and self._lines[stop][0] < end:
            stop += 1
        return self._lines[first:stop]

    def text(self, start: int, end: int) -> str:
        parts = []
        for first, stop, _, text in self.lines_in(start, end):
            if first < start or stop > end:
                text = " ".join("".join(self._prose[max(start, first) : min(end, stop)]).split())
            if text:
                parts.append(text)
        return " ".join(parts)
