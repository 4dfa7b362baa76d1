"""The figures of a sentence with the words said of each, and where a page has such figures."""

from __future__ import annotations

import math
import re
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from smallprint.checking._passages import PageIndex, PageSentence, Trace, digits
from smallprint.text import CURRENCY_SIGNS, is_unspaced
from smallprint.text.figures import StatedFigure, normalized, period_in
from smallprint.text.ranking import best

_CLAUSE_END = re.compile(r"[,;()，；、。|·•]|\b(?:and|but|or|while|whereas|then|plus)\b|[而及和]")
_RANGE = re.compile(r"[- ]?(?:[-~至到]|to|and|or) ?")
_SIGNS = {
    "money": re.compile(rf"[{CURRENCY_SIGNS}元]|USD|EUR|GBP|dollar|euro"),
    "percent": re.compile("[%％折]|per ?cent|百分"),
    "duration": re.compile("sec|min|hour|hr|day|week|month|year|[秒钟时天周月年]", re.IGNORECASE),
    "": re.compile(""),
}
# A plain number's unit is only the next word, which may be one of these.
NO_UNITS = {"", "and", "or", "to", "in", "for", "of", "on", "at", "with", "a", "the", "is", "by"}
_STATISTIC = re.compile(r"[\d.,]+ ?[%％]")
_NOT_DIGIT = re.compile(r"\D")
_NUMERAL = re.compile("[一二两三四五六七八九十百千万亿]")
LONGEST_LABEL = 40  # characters of a line, such as a price, that needs the lines around it
_LONGEST_LIST = 6  # lines that a line above them may name
_LINES_AROUND = {-3: 0.6, -2: 0.7, -1: 0.85, 1: 0.7}  # how much of their score a short line takes
_MOST_NEAR = 7  # sentences that are read for having a figure's words
_MOST_EQUAL = 3  # and for having its digits, exactly and at each degree of rounding
_MOST_FIGURES = 24  # in one sentence
# Each word and figure has a place on a line, and its bearing falls by e for each unit of distance.
_WORD_STEP = 0.12
_CLAUSE_STEP = 0.55
_CHARACTER_STEP = 0.02  # each Chinese character gives two terms


class Mention:
    """A figure in its sentence. `end` is -1 or 1 for the low or high end of a range, else 0."""

    def __init__(self, figure: StatedFigure, places: dict[str, list[float]], place: float) -> None:
        self.figure, self.end = figure, 0
        self.partner = ""
        """The other end of its range."""
        self.places, self.place = places, place
        self.others: list[float] = []
        """The places of the figures of its kind that vie with it for the sentence's words."""

    def vies_with(self, other: StatedFigure) -> bool:
        """Whether the two could be swapped, unlike "11 nights" and "15 meals"."""
        units = {self.figure.unit, other.unit}
        is_alike = bool(other.kind) or len(units) == 1 or not units.isdisjoint(NO_UNITS)
        return other.kind == self.figure.kind and is_alike and not other.loose

    def bearing(self, term: str) -> float:
        """From 1 for a word right beside it to 0 for a distant one.

        It is negative for a word that stands nearer to another figure of the same kind.
        """
        found = -1.0
        for place in self.places[term]:
            distance = abs(place - self.place)
            nearest = min([distance, *[abs(place - other) for other in self.others]])
            is_own = distance - nearest < _WORD_STEP / 2
            found = max(found, math.exp(-distance) if is_own else -math.exp(-nearest))
        return found


def significant(figure: StatedFigure) -> str:
    return digits(figure).partition("e")[0].replace(".", "").strip("0")


def read_mentions(index: PageIndex, text: str) -> list[Mention]:
    if not (figures := index.figures(text)[:_MOST_FIGURES]):
        return []
    text = normalized(text)
    step = _CHARACTER_STEP if is_unspaced(text) else _WORD_STEP
    spans = sorted({(figure.start, figure.end) for figure in figures})
    places: dict[str, list[float]] = {}
    figure_places: dict[int, float] = {}
    at = 0.0
    for (_, start), (end, _) in pairwise([(0, 0), *spans, (len(text), len(text))]):
        for number, clause in enumerate(_CLAUSE_END.split(text[start:end])):
            at += _CLAUSE_STEP if number else 0
            for term in index.ranking.vocabulary.terms(clause):
                places.setdefault(term, []).append(at := at + step)
        figure_places[end] = at = at + step
    found = [Mention(figure, places, figure_places[figure.start]) for figure in figures]
    for low, high in pairwise(found):
        is_rising = low.figure.kind == high.figure.kind and low.figure.values < high.figure.values
        if is_rising and _RANGE.fullmatch(text, low.figure.end, high.figure.start):
            low.end, high.end = -1, 1
            low.partner, high.partner = digits(high.figure), digits(low.figure)
            low.place = high.place = (low.place + high.place) / 2
    for mention in found:
        places.setdefault(digits(mention.figure), []).append(mention.place)
        mention.others = [
            m.place for m in found if m is not mention and mention.vies_with(m.figure)
        ]
    return found


class PageFigures:
    """The figures of a page's sentences, read as they are asked for."""

    def __init__(self, index: PageIndex) -> None:
        self._index = index
        self.mentions = cache(self._mentions)
        self._has_kind = cache(self._of_kind)
        self.surroundings = cache(self._surroundings)
        holders, sentences = index.ranking.holders, index.sentences
        self._numbers = [term for term in holders if term[0].isdecimal()]
        # A number in a card's name is no figure of each line in the card.
        self._holders = {
            term: [at for at in holders[term] if term not in index.terms(sentences[at].names)]
            or holders[term]
            for term in self._numbers
        }
        values = [float(_NOT_DIGIT.sub("", term)[:30]) or 1 for term in self._numbers]
        self._leading = np.log10(np.array(values))
        self._has_figure = np.zeros(len(sentences))
        self._has_figure[[at for term in self._numbers for at in self._holders[term]]] = 1
        if "chinese" in index.languages:
            self._has_figure[[s.position for s in sentences if _NUMERAL.search(s.text)]] = 1
        self._is_label = np.array([len(s.text) <= LONGEST_LABEL for s in sentences])

    def candidates(self, trace: Trace, figure: StatedFigure, near: set[str]) -> list[PageSentence]:
        """The sentences that have the figure's words, with the figure and without."""
        ranking = self._index.ranking
        scores = trace.scores + ranking.scores(near) * self._index.trust
        # A short line goes by the lines above it, or by the one below.
        padded = np.concatenate([np.zeros(3), scores, np.zeros(1)])
        nearby = [share * padded[3 + at :][: len(scores)] for at, share in _LINES_AROUND.items()]
        scores = scores + np.maximum(np.max(nearby, 0) - scores, 0) * self._is_label
        scores = (scores + 0.01) * self._has_kind(figure.kind if figure.kind in _SIGNS else "")
        found = best(scores * self._has_figure, _MOST_NEAR)
        # Rounding and most changes of scale or unit leave the leading digits nearly as they were.
        gaps = abs((self._leading - math.log10(figure.values[0] or 1) + 0.5) % 1 - 0.5)
        step = 1 / float(significant(figure) or 1)
        for widest in (1e-9, min(step / 2, 0.04), 0.07 if figure.rough else 0):
            terms = [self._numbers[at] for at in (gaps < math.log10(1 + widest)).nonzero()[0]]
            terms += self._index.terms(f"{figure.text} {digits(figure)}") if widest else ()
            holders = [at for term in terms for at in self._holders.get(term, ())]
            among = np.zeros(len(scores))
            among[holders] = scores[holders]
            among[found] = 0
            found += best(among, _MOST_EQUAL)
        return list(dict.fromkeys([*trace.sources, *(self._index.sentences[at] for at in found)]))

    def _of_kind(self, kind: str) -> NDArray[np.float64]:
        """A factor for each sentence, which is larger if it seems to have a figure of this kind."""
        texts = (sentence.text for sentence in self._index.sentences)
        return np.array([5.0 if _SIGNS[kind].search(text) else 1.0 for text in texts])

    def _mentions(self, source: PageSentence) -> list[Mention]:
        found = read_mentions(self._index, source.text)
        prices = [m for m in found if m.figure.kind == "money" and not m.figure.period]
        if prices and len(source.text) <= LONGEST_LABEL:
            # A column's header, or the line under a price, may say what time the price pays for.
            under = self._index.neighbour(source, 1)
            is_label = len(under) <= LONGEST_LABEL and not under.istitle()
            is_label = is_label and not any(map(str.isdigit, under))
            period = period_in(f"{source.names} {under if is_label else ''}")
            for price in prices:
                price.figure = price.figure._replace(period=period)
        return found

    def _surroundings(self, source: PageSentence) -> list[frozenset[str]]:
        """The terms of the sentence, its names, its headings, and the lines above and below it."""
        index = self._index
        reach = _LONGEST_LIST if len(source.text) <= LONGEST_LABEL else 2
        above, *earlier = (index.neighbour(source, -step) for step in range(1, reach + 1))
        # A line such as "Minimum:" names the short lines under it.
        leads = [text for text in (above, *earlier) if text.endswith((":", "："))]
        below = index.neighbour(source, 1)
        # A statistic often stands alone, above the words that say what it measures.
        names = " ".join(
            [source.names, *leads[:1], below if _STATISTIC.fullmatch(source.text) else ""]
        )
        texts = (source.text, names, " ".join(source.context), above, below)
        return [*map(index.terms, texts), frozenset().union(*map(index.terms, earlier))]
