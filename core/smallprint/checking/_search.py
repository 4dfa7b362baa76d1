"""Finds the passages on which a sentence rests, by the rare terms that they share."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import attrs
from rapidfuzz import fuzz, process

from smallprint.checking._passages import SourcePassage
from smallprint.checking._words import Vocabulary, is_character
from smallprint.text.figures import StatedFigure, read_figures

# What a term counts for, beside a word in the passage itself.
_IN_TITLE, _IN_HEADING, _IN_NEIGHBOUR = 0.9, 0.5, 0.35
_CHARACTER = 0.3
_PREFIXES = {"#": 0.8, "@": 0.3}  # a figure, and a kind of figure
# Where the content and the rest of the page say the same, the content is the source.
_PLACES = {"note": 0.75, "heading": 0.8}
_DOUBTED = 0.65
_LENGTH_PENALTY = 0.15
_LEAST_SCORE = 0.12
_MOST_UNKNOWN = 0.6  # the share of a sentence's words that no page has
_LEAST_GAIN = 0.2  # the share of the sentence that a further source must add
_LEAST_LIKENESS = 82  # of two spellings, in percent
_CANDIDATES = 12
_LONGEST_NAME = 25  # characters
_MOST_SOURCES = 3


class Wording(NamedTuple):
    terms: frozenset[str]
    """With a term for each figure, and one for each kind of figure."""
    figures: tuple[StatedFigure, ...]


@attrs.frozen(eq=False)
class Entry:
    passage: SourcePassage
    page: int
    position: int
    own: Wording
    context: frozenset[str]
    title: frozenset[str]
    """The terms of the nearest heading, if it is as short as a plan's name."""


class Hit(NamedTuple):
    entry: Entry
    score: float
    """About the share of the sentence, by weight, that the passage and its surroundings hold."""


class Traced(NamedTuple):
    """A sentence of the summary, and where it comes from."""

    text: str
    said: Wording
    hints: frozenset[str]
    """The terms of its heading."""
    hits: list[Hit]
    """Empty when nothing resembles it."""
    sources: list[Entry]


class Index:
    def __init__(self, pages: Iterable[Sequence[SourcePassage]], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._wordings: dict[str, Wording] = {}
        self.entries: list[Entry] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for page, passages in enumerate(pages):
            for passage in passages:
                own = self.wording(passage.text)
                if passage.headers:
                    headers = (self.wording(header).terms for header in passage.headers)
                    own = own._replace(terms=own.terms.union(*headers))
                context = frozenset().union(*(self.wording(p).terms for p in passage.context))
                for term in own.terms:
                    self._holders[term].append(len(self.entries))
                names = (part for part in passage.context[-1:] if len(part) <= _LONGEST_NAME)
                title = self.wording("".join(names)).terms
                self.entries.append(Entry(passage, page, len(self.entries), own, context, title))
        self.weight = cache(self._weight)
        self.rare_weight = self.weight(" ")
        self._by_opening: dict[str, list[str]] = defaultdict(list)
        for term in sorted(self._holders):
            if len(term) > 3 and term.isalpha():
                self._by_opening[term[:3]].append(term)

    def wording(self, text: str) -> Wording:
        if text not in self._wordings:
            figures = tuple(read_figures(text))
            terms = self._vocabulary.terms(text)
            terms += (figure.term for figure in figures if not figure.loose or figure.values[0] > 1)
            terms += (f"@{figure.kind}" for figure in figures if figure.kind)
            terms += (figure.name for figure in figures if figure.name)
            if any(f.values == (12,) and f.unit == "month" for f in figures):
                terms.append("year")
            self._wordings[text] = Wording(frozenset(terms), figures)
        return self._wordings[text]

    def query(self, text: str) -> Wording:
        """A summary's words, each spelt as the pages spell it."""
        terms, figures = self.wording(text)
        return Wording(frozenset(map(self._respell, terms)), figures)

    def _respell(self, term: str) -> str:
        if term in self._holders or len(term) < 5 or not term.isalpha():
            return term
        others = self._by_opening.get(term[:3], ())
        nearest = process.extractOne(term, others, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        return nearest[0] if nearest else term

    def _weight(self, term: str) -> float:
        # A term that no page has counts as a fairly rare one: most are the summary's own wording.
        holders = len(self._holders.get(term, ())) or 3
        rarity = math.log(1 + (len(self.entries) + 20) / holders)
        if is_character(term):
            return _CHARACTER * rarity
        return rarity * _PREFIXES.get(term[0], 1)

    def weigh(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self.weight, terms))

    def has(self, term: str) -> bool:
        return term in self._holders

    def around(self, entry: Entry, before: int, after: int) -> list[Entry]:
        """Its neighbours in the same section, in order."""
        nearby = self.entries[max(0, entry.position - before) : entry.position + after + 1]
        passage = entry.passage
        opened = passage.sentence.opens
        inside = (*passage.context, opened.name) if opened else passage.context
        return [
            other
            for other in nearby
            if other is not entry
            and other.page == entry.page
            and other.passage.doubt == passage.doubt
            and other.passage.context in (passage.context, inside)
        ]

    def trace(self, text: str, context: str, without: Iterable[str] = ()) -> Traced:
        said, hints = self.query(text), self.query(context).terms
        terms = said.terms.difference(without)
        hits = self.search(terms, hints)
        if not hits or not self._resembles(terms, hits[0]):
            return Traced(text, said, hints, [], [])
        return Traced(text, said, hints, hits, self._sources(terms, hits[0].entry))

    def _resembles(self, terms: frozenset[str], best: Hit) -> bool:
        """One word in common, such as the product's name, is no resemblance."""
        said = words(terms)
        shared = said & (best.entry.own.terms | best.entry.context)
        unknown = sum(term.isalpha() and not self.has(term) for term in said)
        return best.score >= _LEAST_SCORE and (
            len(shared) > 1 or unknown < _MOST_UNKNOWN * len(said) or len(said) < 3
        )

    def search(self, terms: frozenset[str], context: frozenset[str] = frozenset()) -> list[Hit]:
        """The likeliest passages, the best first. `context` only tells like ones apart."""
        weights = {term: self.weight(term) for term in sorted(terms)}
        total = sum(weights.values())
        shared: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for position in self._holders.get(term, ()):
                shared[position] += weight
        hints = {term: self.weight(term) / 2 for term in sorted(context - terms)}
        hits = []
        for position, own in shared.items():
            entry = self.entries[position]
            placed = (weights.keys() & entry.context) - entry.own.terms
            shared[position] = own + math.fsum(
                weights[term] * (_IN_TITLE if term in entry.title else _IN_HEADING)
                for term in placed
            )
            if hints:
                hinted = hints.keys() & (entry.context | entry.own.terms)
                shared[position] += math.fsum(hints[term] for term in hinted)
        for position in heapq.nlargest(4 * _CANDIDATES, shared, key=shared.__getitem__):
            entry = self.entries[position]
            rest = terms - entry.own.terms - entry.context
            near = {t for other in self.around(entry, 2, 1) for t in rest & other.own.terms}
            score = (shared[position] + _IN_NEIGHBOUR * self.weigh(near)) / total
            used = self.weigh(terms & entry.own.terms) / self.weigh(entry.own.terms)
            score *= used**_LENGTH_PENALTY * _trust(entry.passage)
            hits.append(Hit(entry, score))
        return sorted(hits, key=lambda hit: (-hit.score, hit.entry.position))[:_CANDIDATES]

    def _sources(self, terms: frozenset[str], best: Entry) -> list[Entry]:
        """The best passage, and those that hold what else the sentence says."""
        found, total = [best], self.weigh(terms)
        rest = terms - best.own.terms - best.context
        while len(found) < _MOST_SOURCES and (hits := self.search(rest, terms)):
            entry = hits[0].entry
            gained = words(rest & entry.own.terms)
            if len(gained) < 2 or self.weigh(gained) < _LEAST_GAIN * total:
                break
            found.append(entry)
            rest -= entry.own.terms
        return found


def words(terms: Iterable[str]) -> frozenset[str]:
    """The terms that say something by themselves."""
    return frozenset(term for term in terms if term[0] != "@" and not is_character(term))


def _trust(passage: SourcePassage) -> float:
    if passage.doubt or not passage.sentence.standing:
        return _DOUBTED
    return _PLACES.get(passage.place, 1)
