"""Finds the sentences of a page on which a sentence of the summary rests."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import attrs

from smallprint.checking._passages import PageIndex, PageSentence
from smallprint.checking._summary import Sentence
from smallprint.text.figures import StatedFigure, read_figures

_CANDIDATES = 12
_MOST_SOURCES = 4
_LEAST_SCORE = 0.12  # below this, a sentence of the page resembles it only by chance
_LEAST_GAIN = 0.12  # the share of the summary's sentence that a further source must add


class Hit(NamedTuple):
    source: PageSentence
    score: float


@attrs.frozen(eq=False)
class Trace:
    """A sentence of the summary, and where it comes from in one page."""

    sentence: Sentence
    index: PageIndex
    terms: frozenset[str]
    figures: list[StatedFigure]
    hits: list[Hit]
    """The best first. Empty when nothing resembles it."""
    sources: list[PageSentence]
    """The best hit, and those that hold what else the sentence says."""

    @property
    def score(self) -> float:
        return self.hits[0].score if self.hits else 0


def trace(sentence: Sentence, index: PageIndex, without: Iterable[StatedFigure] = ()) -> Trace:
    """`without` holds wrong figures, which would lead to another plan and its caveats."""
    wrong = list(without)
    figures = [figure for figure in read_figures(sentence.text) if figure not in wrong]
    # A page may give in digits what the summary spells out.
    terms = index.terms(sentence.text) | {digits(f) for f in figures if not f.loose}
    terms -= set(map(digits, wrong))
    hits = search(index, terms, index.terms(sentence.context))
    if not hits or hits[0].score < _LEAST_SCORE:
        return Trace(sentence, index, terms, figures, [], [])
    sources, rest = [hits[0].source], terms - held_by(index, hits[0].source)
    while len(sources) < _MOST_SOURCES and (more := search(index, rest, terms)):
        gained = rest & held_by(index, more[0].source)
        if len(words(gained)) < 2 or index.share(terms, gained) < _LEAST_GAIN:
            break
        sources.append(more[0].source)
        rest -= gained
    return Trace(sentence, index, terms, figures, hits, sources)


def search(index: PageIndex, terms: frozenset[str], hints: frozenset[str]) -> list[Hit]:
    """The likeliest sentences of the page. `hints` only tell like ones apart."""
    hits, hints, whole = [], hints - terms, index.weigh(terms)
    for position, score in index.ranking.rank(terms, 2 * _CANDIDATES):
        source = index.sentences[position]
        hinted = index.weigh(hints & held_by(index, source)) / whole / 2 if hints else 0
        hits.append(Hit(source, (score + hinted) * source.trust))
    return sorted(hits, key=lambda hit: -hit.score)[:_CANDIDATES]


def held_by(index: PageIndex, source: PageSentence) -> frozenset[str]:
    return index.terms(source.text) | index.terms(source.names)


def digits(figure: StatedFigure) -> str:
    """A figure as the ranking spells it."""
    return f"{figure.values[0]:.12g}"


def words(terms: Iterable[str]) -> frozenset[str]:
    """The terms that say something by themselves, which one Chinese character does not."""
    return frozenset(term for term in terms if len(term) > 1 or term.isascii())
