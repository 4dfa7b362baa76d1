"""What a tie finder reads."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from smallprint.accounting import Extent, Fate, Fates, Span
from smallprint.building import is_struck, separator
from smallprint.caveats._model import SmallPrint
from smallprint.document import Style, Text, level_text
from smallprint.page import AtomKind, Characters, Line, TextRange
from smallprint.text import split_sentences

_CONTENT = Fate.CONTENT.value
_RAISED = Style(script="sup")


class PageText(Characters):
    """What a tie finder reads: the page's prose, and what has been kept of it."""

    def __init__(self, fates: Fates) -> None:
        super().__init__(fates.page)
        self._fates, self._page = fates, fates.page
        self._small_print: tuple[SmallPrint, ...] = ()
        self._in_content = False

    @property
    def small_print(self) -> tuple[SmallPrint, ...]:
        """For a finder by wording, the passages to tie that no mark has tied, in order."""
        return self._small_print

    @property
    def in_content(self) -> bool:
        """Whether a finder by wording is asked about the content now, and not about notices."""
        return self._in_content

    def range_of(self, extent: Extent) -> TextRange:
        """The characters of a `Node`, a `Line` or a `Span`."""
        return self.between(extent.start, extent.end)

    def atoms_of(self, words: TextRange) -> Span:
        offsets, (start, end) = self._offsets, words
        return tuple.__new__(Span, (bisect_right(offsets, start) - 1, bisect_left(offsets, end)))

    def find(self, phrases: Iterable[str], within: TextRange) -> Iterator[TextRange]:
        """Where each of these phrases stands, one after another, however it is spaced."""
        places = [at for at in range(*within) if not self.string[at].isspace()]
        squeezed, reached = "".join(self.string[within.start : within.end].split()), 0
        for phrase in filter(None, ("".join(phrase.split()) for phrase in phrases)):
            if (at := squeezed.find(phrase, reached)) >= 0:
                reached = at + len(phrase)
                yield TextRange(places[at], places[reached - 1] + 1)

    def is_content(self, words: TextRange) -> bool:
        return self._fates.of.find(_CONTENT, *self.atoms_of(words)) >= 0

    def is_kept(self, words: TextRange) -> bool:
        """Whether any of it is in the content or in a notice."""
        start, end = self.atoms_of(words)
        return any(self._fates.of[start:end])

    def is_hidden(self, words: TextRange) -> bool:
        """Whether what `read` gives is hidden. A content hidden as a whole does not count."""
        hidden, fates, prose = self._page.hidden_atoms, self._fates.of, self._page.atoms.prose
        start, end = self.atoms_of(words)
        if hidden.find(1, start, end) < 0:
            return False
        worded = [atom for atom in range(start, end) if prose[atom].strip()]
        given = [atom for atom in worded if fates[atom]] or worded
        is_marked = not self.is_content(words) or self._shows_content
        return is_marked and all(hidden[atom] for atom in given)

    @cached_property
    def _shows_content(self) -> bool:
        atoms = zip(self._fates.of, self._page.hidden_atoms, self._page.atoms.prose, strict=True)
        return any(fate == _CONTENT and not hidden and text.strip() for fate, hidden, text in atoms)

    def content_lines(self) -> Iterator[Line]:
        fates = self._fates.of
        lines = self._page.lines_in(max(fates.find(_CONTENT), 0), fates.rfind(_CONTENT) + 1)
        return (line for line in lines if line.text and _CONTENT in fates[line.start : line.end])

    def sentences(self, words: TextRange) -> list[TextRange]:
        """The sentences of a range. The end of a line ends one too, and so may a `br`."""
        return [
            TextRange(start + opening, start + closing)
            for line in self._by_line(words)
            for start, end in self._by_break(line)
            for opening, closing in split_sentences(self.string[start:end])
        ]

    def read(self, words: TextRange, without: Iterable[TextRange] = ()) -> str:
        """The words as `result.text` would spell them. `without` holds ranges, in order."""
        slices, start = [], words.start
        for gap in (*without, TextRange(words.end, words.end)):
            if min(gap.start, words.end) > start:
                slices.append(TextRange(start, min(gap.start, words.end)))
            start = max(start, gap.end)
        parts = [part for piece in slices for part in self._parts(piece)]
        # An ad or a hidden label inside a kept sentence is no part of it.
        fates, hidden = self._fates.of, self._page.hidden_atoms
        worded = [atom for atom, text in parts if not text.isspace()]
        best = max(((fates[atom] > 0, not hidden[atom]) for atom in worded), default=None)
        shown = [
            (atom, text if (fates[atom] > 0, not hidden[atom]) == best else " ")
            for atom, text in parts
        ]
        spelled = []
        for struck, group in groupby(self._spaced(shown), lambda p: is_struck(self._page, p[0])):
            text = "".join(text for _, text in group)
            marked = struck and text.strip()
            spelled.append(text.replace(marked, f"~~{marked}~~", 1) if marked else text)
        return " ".join("".join(spelled).split())

    def _spaced(self, parts: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        """With raised text spelt out, and what a reader sees between texts that touch."""
        page, previous = self._page, -2
        for atom, text in parts:
            between = separator(page, previous, atom) if previous == atom - 1 else ""
            is_raised = page.nodes.tags[page.atoms.owners[atom]] == "sup" and not between.strip()
            yield atom, between + (level_text(Text(text, _RAISED)) if is_raised else text)
            previous = atom

    def _parts(self, words: TextRange) -> Iterator[tuple[int, str]]:
        offsets = self._offsets
        for index, piece in enumerate(self._by_line(words)):
            first, stop = self.atoms_of(piece)
            if index:
                yield first, " "
            for atom in range(first, stop):
                start, end = max(piece.start, offsets[atom]), min(piece.end, offsets[atom + 1])
                if start < end:
                    yield atom, self.string[start:end]

    def _by_break(self, line: TextRange) -> Iterator[TextRange]:
        """Before a small letter, a `br` only wraps the text."""
        start, end = line
        first, stop = self.atoms_of(line)
        kinds = self._page.atoms.kinds
        while first := kinds.find(AtomKind.BREAK, first, stop) + 1:
            at = self._offsets[first]
            if not self.string[at : at + 80].lstrip()[:1].islower():
                yield TextRange(start, at)
                start = at
        yield TextRange(start, end)

    def _by_line(self, words: TextRange) -> Iterator[TextRange]:
        lines = self._page.lines
        for index in range(self.line_at(words.start), len(lines)):
            start, end = self.range_of(lines[index])
            if start >= words.end:
                break
            if start < end:
                yield TextRange(max(start, words.start), min(end, words.end))
