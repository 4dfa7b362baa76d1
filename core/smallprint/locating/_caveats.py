"""Finds the caveats that are tied to a place in the page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs

from smallprint.accounting import Span
from smallprint.caveats import Caveat, Claim, PageText, Placed, TextRange
from smallprint.locating._haystack import Hit
from smallprint.locating._model import Qualifier


class CaveatIndex:
    def __init__(self, text: PageText, placed: Sequence[Placed]) -> None:
        self._text, self.placed = text, placed

    @cached_property
    def page_wide(self) -> tuple[Qualifier, ...]:
        untied = (placed.caveat for placed in self.placed if not placed.claims)
        return tuple(Qualifier(c.kind, c.text, c.xpath, c.hidden) for c in untied)

    def of(self, hit: Hit) -> tuple[Caveat, ...]:
        touched = self._touching(self._range(hit))
        return tuple(attrs.evolve(placed.caveat, claims=claims) for placed, claims in touched)

    def sentences_of(self, hit: Hit, atoms: Sequence[int]) -> list[TextRange]:
        """The sentences of these atoms that the hit touches."""
        words = self._range(hit)
        around = self._text.sentences(self._text.range_of(Span(atoms[0], atoms[-1] + 1)))
        return [found for found in around if found.start < words.end and words.start < found.end]

    def notes_of(self, hit: Hit, sentences: Sequence[TextRange]) -> list[Placed]:
        """The notes that marks tie to the hit or, if it has none, to the rest of its sentence."""
        for where in (self._range(hit), *sentences):
            touched = self._touching(where)
            if notes := [placed for placed, claims in touched if claims[0].tie == "mark"]:
                return notes
        return []

    def _range(self, hit: Hit) -> TextRange:
        start, end = self._text.range_of(Span(hit.start.atom, hit.end.atom))
        return TextRange(start + hit.start.offset, end + hit.end.offset)

    def _touching(self, words: TextRange) -> Iterator[tuple[Placed, tuple[Claim, ...]]]:
        for placed in self.placed:
            claims = tuple(
                claim
                for claim, (start, end) in zip(placed.caveat.claims, placed.claims, strict=True)
                if start < words.end and words.start < end
            )
            if claims:
                yield placed, claims
