"""How well each figure of a page fits the words around a summary's figure, whatever its value."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from smallprint.checking._mentions import LONGEST_LABEL, NO_UNITS, Mention, PageFigures, significant
from smallprint.checking._passages import PageSentence, Trace, digits
from smallprint.checking._weights import Row
from smallprint.text import is_unspaced
from smallprint.text.figures import StatedFigure

ROUNDED = 0.15  # a figure within this share of another may be that one, rounded
_LARGEST_SLIP = 4  # a figure this many times another, with another unit, counts something else
_BESIDE = 0.4  # the bearing of a word in a figure's own clause
_CLAIMED = 0.1  # how much a word counts if it is said of another figure
_HELD = (_CLAIMED, 0.9, 0.55, 0.4, 0.3, 0.25)  # and in each of a sentence's surroundings


class Fit(NamedTuple):
    """A figure of a page that may be meant, with the signals for the model."""

    page: int
    source: PageSentence
    figure: StatedFigure
    gap: float
    agrees: bool
    row: Row
    """It opens with the share of the summary's sentence that the source has."""
    mention: Mention
    wording: Wording


class Wording:
    """The words around a figure of the summary, as one page weighs them."""

    def __init__(self, mention: Mention, trace: Trace, figures: PageFigures) -> None:
        self._mention, self._trace, self._figures = mention, trace, figures
        # Other figures are words too, as a year is, unless they could stand in this one's place.
        vying = {digits(f) for f in (mention.figure, *filter(mention.vies_with, trace.figures))}
        terms = [term for term in mention.places if term not in vying or term == mention.partner]
        scale = 0.5 if is_unspaced(trace.sentence.text) else 1  # pairs of characters overlap
        self._weights = {term: scale * trace.index.weigh([term]) for term in terms}
        self._bearings = {term: mention.bearing(term) for term in terms}
        self._terms = frozenset(terms)

    def fits(self, page: int) -> Iterator[Fit]:
        figure, trace = self._mention.figure, self._trace
        near = {term for term, bearing in self._bearings.items() if bearing > _BESIDE}
        for source in self._figures.candidates(trace, figure, near) if trace.hits else ():
            around: Row = ()
            for mention in self._figures.mentions(source):
                gap = figure.gap(given := mention.figure)
                if gap <= ROUNDED or _is_comparable(figure, given, gap):
                    around = around or self._around(source)
                    row = (*around, *self._beside(mention))
                    agrees = gap <= ROUNDED and figure.agrees_with(given)
                    yield Fit(page, source, given, gap, agrees, row, mention, self)

    def words_for(self, fit: Fit) -> dict[str, float]:
        """How much each word of the summary speaks for a fit."""
        places, found = self._figures.surroundings(fit.source), {}
        for term, weight in self._weights.items():
            held = [share for share, terms in zip(_HELD, places, strict=True) if term in terms]
            held += [_closeness(fit.mention.bearing(term))] if term in fit.mention.places else []
            found[term] = weight * _closeness(self._bearings[term]) * max(held, default=0)
        return found

    def _around(self, source: PageSentence) -> Row:
        """How much of the summary's wording is in a sentence of the page, and around it."""
        index = self._trace.index
        own_terms, names, *_ = places = self._figures.surroundings(source)
        row = [index.share(self._terms, own_terms | names)]
        for terms in places:
            own = theirs = whole = 0.0
            for term in sorted(terms & self._terms):
                weight, bearing = self._weights[term], self._bearings[term]
                own += weight * max(bearing, 0)
                theirs -= weight * min(bearing, 0)
                whole += weight
            row += map(math.log1p, (own, theirs, whole))
        return (
            *row,
            index.share(names, self._trace.terms),
            len(source.text) <= LONGEST_LABEL,
            source.doubt not in ("", "hidden"),
            source.is_note,
            source.position / (source.position + 30),
        )

    def _beside(self, mention: Mention) -> Row:
        """Whether the two figures have the same words beside them, and the same form."""
        said, figure, given = self._mention, self._mention.figure, mention.figure
        both = beside = crossed = apart = 0.0
        for term in sorted(self._terms.intersection(mention.places)):
            mine, theirs = self._bearings[term], mention.bearing(term)
            product = self._weights[term] * mine * theirs
            if mine > 0 and theirs > 0:
                both += product
                beside += product * (mine * theirs) ** 3
            else:
                crossed -= min(product, 0)
                apart += max(product, 0)
        units = [self._trace.index.terms(f.unit) or {f.unit} - NO_UNITS for f in (figure, given)]
        return (
            *map(math.log1p, (both, beside, crossed, apart)),
            bool(units[0]) and units[0] == units[1],
            all(units) and units[0] != units[1],
            figure.kind != given.kind,
            said.end * mention.end,
            bool(said.partner) and said.partner == mention.partner,
            given.loose,
        )


def _closeness(bearing: float) -> float:
    """A word that no other figure claims, such as the subject, counts however far off it is."""
    return max(bearing, _BESIDE) if bearing >= 0 else _CLAIMED


def _is_comparable(figure: StatedFigure, given: StatedFigure, gap: float) -> bool:
    """Two numbers with different units may measure one thing only if they are somewhat alike."""
    low, high = sorted((figure.values[0], given.values[0]))
    is_alike = figure.unit == given.unit or figure.kind not in ("", "duration")
    is_near = gap < 1 - 1 / _LARGEST_SLIP or high <= _LARGEST_SLIP * low
    return figure.kind == given.kind and (
        is_alike or is_near or significant(figure) == significant(given)
    )
