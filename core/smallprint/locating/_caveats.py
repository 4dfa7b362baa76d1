"""Finds the caveats that are tied to a place in the page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs

from smallprint.accounting import Fates, Span
from smallprint.caveats import Caveat, Claim, PageText, Placed, TextRange
from smallprint.locating._haystack import Hit
from smallprint.locating._model import Qualifier


class CaveatIndex:
    def __init__(self, fates: Fates, placed: Sequence[Placed]) -> None:
        self._text, self.placed = PageText(fates), placed

    @cached_property
    def page_wide(self) -> tuple[Qualifier, ...]:
        untied = (placed.caveat for placed in self.placed if not placed.claims)
        return tuple(Qualifier(c.kind, c.text, c.xpath, c.hidden) for c in untied)

    def of(self, hit: Hit) -> tuple[Caveat, ...]:
        touched = self._touching(self._range(hit))
        return tuple(attrs.evolve(placed.caveat, claims=claims) for placed, claims in touched)

    def notes_of(self, hit: Hit, sentence: Sequence[int]) -> list[Placed]:
        """The notes that marks tie to the hit or, if it has none, to the rest of its sentence."""
        words = self._range(hit)
        around = self._text.sentences(self._text.range_of(Span(sentence[0], sentence[-1] + 1)))
        own = [found for found in around if found.start < words.end and words.start < found.end]
        for where in (words, *own):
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
