"""Figures that are not the source's, and words that the source has struck out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from smallprint.checking._figures import Figure
from smallprint.checking._passages import STRUCK
from smallprint.checking._search import Entry, Hit, Index, P, Wording

P.update(rival=0.7, agree=0.85)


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


def wrong_figures(
    index: Index, said: Wording, hits: Sequence[Hit], sources: Sequence[Entry]
) -> Iterator[tuple[Entry, str]]:
    """For each figure that its source does not give, the source and the figure that it gives."""
    best = hits[0]
    likely = [hit.entry for hit in hits if hit.score >= P["rival"] * best.score]
    equals = [hit.entry for hit in hits if hit.score >= P["agree"] * best.score]
    for figure in said.figures:
        if figure.loose or _agrees(figure, _given(index, best.entry)):
            continue
        rivals = [
            (likeness, -rank, entry, other)
            for rank, entry in enumerate(likely)
            for other in index.wording(STRUCK.sub(" ", entry.passage.text)).figures
            if (likeness := _likeness(figure, other))
            and not any(mine.agrees_with(other) for mine in said.figures)
        ]
        contradicted = any(e is best.entry and likeness > 1 for likeness, _, e, _ in rivals)
        others = [*equals, *sources]
        if not contradicted:
            others += (*(hit.entry for hit in hits), *index.around(best.entry, 3, 3))
        if any(_agrees(figure, _given(index, entry)) for entry in others):
            continue
        if rivals and (contradicted or not index.has(figure.term) or max(r[0] for r in rivals) > 1):
            *_, entry, other = max(rivals, key=lambda rival: (rival[0] > 1, rival[1], rival[0]))
            yield entry, other.text
        elif not index.has(figure.term) and figure.kind:
            yield best.entry, ""


def _given(index: Index, entry: Entry) -> Iterator[Figure]:
    for text in (entry.passage.text, *entry.passage.context):
        yield from index.wording(text).figures


def _agrees(figure: Figure, given: Iterable[Figure]) -> bool:
    return any(map(figure.agrees_with, given))


def _likeness(figure: Figure, other: Figure) -> int:
    """How surely two figures measure the same thing, from 0 to 3."""
    if other.loose:
        return 0
    if figure.kind != other.kind:
        return int(not (figure.kind and other.kind) and "year" not in (figure.kind, other.kind))
    return 1 + bool(figure.kind or figure.unit == other.unit) + (figure.unit == other.unit)
