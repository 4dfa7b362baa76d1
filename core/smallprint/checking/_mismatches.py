"""Figures that are not the source's, and words that the source has struck out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from smallprint.checking._search import Entry, Hit, Index, Traced, Wording, words
from smallprint.text.figures import StatedFigure

_LEAST_RIVAL_SCORE = 0.22
# Shares of a better passage's score.
_RIVAL_SHARE, _SUPPORT_SHARE = 0.7, 0.85
_MOST_FIGURES = 20  # in one sentence; each costs a search
_CLAUSES = re.compile(r"[,;](?!\d)|[，；、]|\b(?:and|but|while|whereas)\b")


class _Rival(NamedTuple):
    """A figure of the page that the summary's may have been meant for."""

    likeness: int
    hit: Hit
    figure: StatedFigure


def struck_words(index: Index, said: Wording, source: Entry) -> str:
    """The struck words on which the sentence rests, unless it also gives what replaced them."""
    standing = index.wording(source.passage.sentence.standing)
    for run in source.passage.sentence.struck:
        struck = index.wording(run)
        old = {
            figure.kind
            for figure in said.figures
            if _agrees(figure, struck.figures)
            and not (figure.loose or _agrees(figure, standing.figures))
        }
        if old:
            rests = not any(f.kind in old and _agrees(f, standing.figures) for f in said.figures)
        else:
            owed = index.weigh(said.terms & (struck.terms - standing.terms))
            rests = owed > index.weigh(said.terms & standing.terms)
        if rests:
            return run
    return ""


def wrong_figures(index: Index, sentence: Traced) -> dict[StatedFigure, tuple[Entry, str]]:
    """For each figure that its source does not give, the source and the figure that it gives."""
    stated = (f for f in sentence.said.figures if not (f.loose or index.has(f.name)))
    figures = list({(f.values, f.kind, f.unit, f.period): f for f in stated}.values())
    return {
        f: found
        for f in figures[:_MOST_FIGURES]
        if sentence.hits and (found := _contradiction(index, sentence, f))
    }


def _contradiction(
    index: Index, sentence: Traced, figure: StatedFigure
) -> tuple[Entry, str] | None:
    # With the figure in the search, another plan's price would lead to the other plan.
    hits = index.search(sentence.said.terms - {figure.term}, sentence.hints) or sentence.hits
    best, rivals = hits[0], list(_rivals(index, sentence, figure, hits))
    near = [*(h.entry for h in (*hits, *sentence.hits)), *sentence.sources]
    near += index.around(best.entry, 3, 3)
    givers = [entry for entry in near if _agrees(figure, _given(index, entry))]
    if best.entry in givers:
        others = [rival.figure for rival in rivals if rival.hit is best and rival.likeness == 3]
        other = _misplaced(index, sentence, figure, best.entry, others)
        return (best.entry, other.text) if other else None
    is_invented = not givers and not index.has(figure.term)
    if not rivals:
        return (best.entry, "") if is_invented and figure.kind else None
    likeness, hit, other = max(rivals, key=lambda r: (r.likeness > 1, r.hit.score, r.likeness))
    if not (is_invented or likeness > 1 or hit is best):
        return None
    if givers and figure.kind and not other.kind:
        return None
    scores = dict.fromkeys(givers, 0.0) | {e: score for e, score in hits if e in givers}
    if givers and _is_supported(index, sentence, figure, hit, scores):
        return None
    return hit.entry, other.text


def _is_supported(
    index: Index, sentence: Traced, figure: StatedFigure, rival: Hit, givers: Mapping[Entry, float]
) -> bool:
    """Whether a passage that gives the figure is as likely a source as the one that does not."""
    if rival.score < _LEAST_RIVAL_SCORE or max(givers.values()) >= _SUPPORT_SHARE * rival.score:
        return True
    if any(rival.entry.passage.is_part_of(c.text) for e in givers for _, c in e.passage.ties):
        return True
    # Two prices in common, such as the ends of a range, are seldom chance.
    stated = [f for f in sentence.said.figures if f.kind == figure.kind != "" and not f.loose]
    for entry, _ in sentence.hits[:3]:
        if entry in givers and sum(_agrees(f, entry.own.figures) for f in stated) > 1:
            return True
    # The sentence may join two passages, each with a figure of its own.
    clause = _clause_terms(index, sentence.text, figure)
    fit, *fits = (index.weigh(clause & (e.own.terms | e.context)) for e in (rival.entry, *givers))
    return max(fits) > fit and clause != _clause_terms(index, sentence.text, None)


def _rivals(
    index: Index, sentence: Traced, figure: StatedFigure, hits: Sequence[Hit]
) -> Iterator[_Rival]:
    stated = [f for f in sentence.said.figures if not f.loose]
    for hit in hits:
        if hit.score < _RIVAL_SHARE * hits[0].score:
            break
        passage = hit.entry.passage
        notes = (caveat.text for claim, caveat in passage.ties if claim.tie == "mark")
        for text in (passage.sentence.standing, *notes):
            for other in index.wording(text).figures:
                likeness = _likeness(figure, other)
                if likeness and not any(f.agrees_with(other) for f in stated):
                    yield _Rival(likeness, hit, other)


def _misplaced(
    index: Index,
    sentence: Traced,
    figure: StatedFigure,
    source: Entry,
    others: Sequence[StatedFigure],
) -> StatedFigure | None:
    """The source has the figure, but says it of something else: "Basic is $5 and Pro is $9"."""
    said = sentence.said.terms
    # Two figures that stand together in both, such as a sum and its year, place each other.
    for clause in map(index.wording, _CLAUSES.split(source.passage.text)):
        shared = [f for f in clause.figures if not f.loose and _agrees(f, sentence.said.figures)]
        if _agrees(figure, shared) and any(f.kind != figure.kind for f in shared):
            return None
    mine = _clause_terms(index, source.passage.text, figure)
    for other in others:
        its = _clause_terms(index, source.passage.text, other)
        if words(said & (its - mine)) and mine - its and not said & (mine - its):
            return other
    return None


def _clause_terms(index: Index, text: str, figure: StatedFigure | None) -> frozenset[str]:
    """The words of the clauses that have this figure, or of all."""
    clauses = map(index.query, _CLAUSES.split(text))
    having = (c.terms for c in clauses if figure is None or _agrees(figure, c.figures))
    return frozenset(term for terms in having for term in terms if term[0] not in "#@")


def _given(index: Index, entry: Entry) -> Iterator[StatedFigure]:
    passage = entry.passage
    for text in (passage.text, *passage.context, *(caveat.text for _, caveat in passage.ties)):
        yield from index.wording(text).figures


def _agrees(figure: StatedFigure, given: Iterable[StatedFigure]) -> bool:
    return any(map(figure.agrees_with, given))


def _likeness(figure: StatedFigure, other: StatedFigure) -> int:
    """How surely two figures measure the same thing, from 0 to 3."""
    if other.loose:
        return 0
    is_alike = 0.2 * other.values[0] <= figure.values[0] <= 5 * other.values[0]
    if figure.unit != other.unit and not (figure.kind and other.kind) and not is_alike:
        return 0
    if figure.kind != other.kind:
        return int(not (figure.kind and other.kind) and "year" not in (figure.kind, other.kind))
    return 1 + bool(figure.kind or figure.unit == other.unit) + (figure.unit == other.unit)
