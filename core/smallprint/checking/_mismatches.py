"""Figures that are not the source's, and words that the source has struck out."""

from __future__ import annotations

import re
from typing import NamedTuple
from collections.abc import Iterable, Iterator, Sequence

from smallprint.checking._figures import Figure
from smallprint.checking._passages import STRUCK
from smallprint.checking._search import Entry, Hit, Index, P, Traced, Wording

P.update(rival=0.7, agree=0.85, like=2, rmin=0.3, none=1, sec=1)
_MOST_FIGURES = 20  # in one sentence; each costs a search
_CLAUSES = re.compile(r"[,;](?!\d)|[，；、]|\b(?:and|but|while|whereas)\b")


class _Rival(NamedTuple):
    """A figure of the page that the summary's may have been meant for."""

    likeness: int
    hit: Hit
    figure: Figure


def struck_words(index: Index, said: Wording, source: Entry) -> str:
    """The struck words on which the sentence rests, unless it also gives what replaced them."""
    standing = index.wording(STRUCK.sub(" ", source.passage.text))
    for words in STRUCK.findall(source.passage.text):
        struck = index.wording(words)
        repeated = [f for f in said.figures if _agrees(f, struck.figures) and not f.loose]
        if repeated := [f for f in repeated if not _agrees(f, standing.figures)]:
            kinds = {figure.kind for figure in repeated}
            if not any(f.kind in kinds and _agrees(f, standing.figures) for f in said.figures):
                return str(words)
        elif index.weigh(said.terms & (struck.terms - standing.terms)) > index.weigh(
            said.terms & standing.terms
        ):
            return str(words)
    return ""


def wrong_figures(index: Index, sentence: Traced) -> Iterator[tuple[Entry, str]]:
    """For each figure that its source does not give, the source and the figure that it gives."""
    for figure in sentence.said.figures[:_MOST_FIGURES]:
        if not figure.loose and (found := _contradiction(index, sentence, figure)):
            yield found


def _contradiction(index: Index, sentence: Traced, figure: Figure) -> tuple[Entry, str] | None:
    # With the figure in the search, another plan's price would lead to the other plan.
    hits = index.search(sentence.said.terms - {figure.term}, sentence.hints) or sentence.hits
    best = hits[0]
    support = next((hit for hit in hits if _agrees(figure, _given(index, hit.entry))), None)
    rivals = [
        _Rival(likeness, hit, other)
        for hit in hits
        if hit.score >= P["rival"] * best.score
        for other in _standing(index, hit.entry)
        if (likeness := _likeness(figure, other))
        and not any(mine.agrees_with(other) for mine in sentence.said.figures)
    ]
    rival = max(rivals, key=lambda r: (r.likeness > 1, r.hit.score, r.likeness), default=None)
    if support is best:
        return _misplaced(index, sentence, figure, [r for r in rivals if r.hit is best])
    others = [*sentence.sources[1:], *index.around(best.entry, 3, 3), *(h.entry for h in sentence.hits)]
    nearby = support or any(_agrees(figure, _given(index, entry)) for entry in others)
    if not nearby:
        if rival and (rival.likeness > 1 or not index.has(figure.term)):
            return rival.hit.entry, rival.figure.text
        return (best.entry, "") if figure.kind and not index.has(figure.term) and P["none"] else None
    if not rival or rival.likeness < P["like"] or rival.hit.score < P["rmin"]:
        return None
    if support and support.score >= P["agree"] * rival.hit.score:
        return None
    if any(_agrees(figure, _given(index, entry)) for entry in sentence.sources[1:]) and P["sec"]:
        return None
    return rival.hit.entry, rival.figure.text


def _misplaced(
    index: Index, sentence: Traced, figure: Figure, rivals: Sequence[_Rival]
) -> tuple[Entry, str] | None:
    """The source has the figure, but says it of something else: "Basic is $5 and Pro is $9"."""
    for likeness, (entry, _), other in rivals:
        if likeness < 3 or not _agrees(figure, entry.own.figures):
            continue
        clauses = [index.wording(clause) for clause in _CLAUSES.split(entry.passage.text)]
        own = [c.terms for c in clauses if _agrees(figure, c.figures)]
        theirs = [c.terms for c in clauses if _agrees(other, c.figures)]
        mine, its = frozenset().union(*own), frozenset().union(*theirs)
        said = {term for term in sentence.said.terms if term[0] not in "#@"}
        if index.weigh(said & (its - mine)) > 0 and not said & (mine - its) and any(t[0] not in "#@" for t in mine - its):
            return entry, other.text
    return None


def _given(index: Index, entry: Entry) -> Iterator[Figure]:
    passage = entry.passage
    for text in (passage.text, *passage.context, *(caveat.text for _, caveat in passage.ties)):
        yield from index.wording(text).figures


def _standing(index: Index, entry: Entry) -> tuple[Figure, ...]:
    return index.wording(STRUCK.sub(" ", entry.passage.text)).figures


def _agrees(figure: Figure, given: Iterable[Figure]) -> bool:
    return any(map(figure.agrees_with, given))


def _likeness(figure: Figure, other: Figure) -> int:
    """How surely two figures measure the same thing, from 0 to 3."""
    if other.loose:
        return 0
    if figure.kind != other.kind:
        return int(not (figure.kind and other.kind) and "year" not in (figure.kind, other.kind))
    return 1 + bool(figure.kind or figure.unit == other.unit) + (figure.unit == other.unit)
