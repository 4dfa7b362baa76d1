"""Finds the small print of a page, by the model's score of its wording and by the other signs.

All scores are log odds. Only the few passages that the wording or a mark singles out are looked at.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import cast

import attrs

from smallprint import NoticeKind, Page
from smallprint.text import split_sentences
from smallprint_exclusion._phrases import NOISE, PhraseMatch
from smallprint_exclusion.small_print._evidence import (
    FLOOR,
    LONGEST_READ,
    WORDING,
    Surroundings,
    is_citation,
    is_dated,
    is_unfinished,
    wording_signs,
)
from smallprint_exclusion.small_print._groups import in_document, in_listing
from smallprint_exclusion.small_print._model import Model
from smallprint_exclusion.small_print._notes import marked, runs
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages
from smallprint_exclusion.small_print._sentences import sentences

# Prose is full of sentences that are nearly small print, so one in the content must score more.
_FLOOR_INSIDE = -1.5
_ENOUGH_INSIDE = 0.5
_ENOUGH = 0.0
# A note whose wording scores less, and that has a year or an address, only cites a source.
_SOURCE = -2.0
# A phrase of fewer characters that names a source is a chart's "Source:", which nobody reviews.
_LONGEST_CREDIT = 16


@attrs.define
class Detection:
    passage: PagePassage
    kind: NoticeKind | None = None
    """What a phrase, a label or a class says that it is."""
    words: tuple[str, ...] = ()
    """The sentences that are small print, if the others are not."""
    run: int | None = None
    """The row of the element around its run of notes, if it is in one."""
    is_wanted: bool = False
    """Whether it has one of the user's phrases, and so is kept wherever it stands."""


def _phrase_kind(matches: Sequence[PhraseMatch]) -> NoticeKind | None:
    return cast("NoticeKind | None", next((m.kind for m in matches if m.kind != NOISE), None))


def _above(scores: list[float], floor: float) -> list[int]:
    return [index for index, score in enumerate(scores) if score > floor]


def _whole_sentences(text: str, parts: list[str]) -> tuple[str, ...]:
    """The sentences that hold these parts, since the model also cuts after "incl." and the like."""
    spans, found, end = split_sentences(text), set[tuple[int, int]](), 0
    for part in parts:
        start = text.find(part, end)
        end = start + len(part)
        first = bisect_right(spans, start, key=lambda span: span[1])
        found.update(spans[first : bisect_left(spans, end, key=lambda span: span[0])])
    return tuple(text[start:end] for start, end in sorted(found))


class Scorer:
    def __init__(self, page: Page, passages: PagePassages, model: Model) -> None:
        self._page, self._passages, self._model = page, passages, model
        self.surroundings = Surroundings(page, passages)
        self._scores = model.score([one.text for one in (*passages.content, *passages.outside)])

    def inside(self) -> Iterator[Detection]:
        """The small print in the content, sentence by sentence."""
        content, scores = self._passages.content, self._scores
        for index in _above(scores.best[: len(content)], _FLOOR_INSIDE):
            passage = content[index]
            parts = sentences(passage.text)
            first = scores.firsts[index]
            odds = scores.sentences[first : first + len(parts)]
            # A doubtful sentence counts for more in a paragraph that reads as small print.
            odds = [max(one, scores.whole[index]) if one > _FLOOR_INSIDE else one for one in odds]
            if finding := self._score_inside(passage, parts, odds):
                yield finding

    def outside(self) -> list[Detection]:
        """The small print in the rest of the page."""
        outside = self._passages.outside
        wording = self._scores.best[len(self._passages.content) :]
        marks = marked(self._page, outside)
        chosen = sorted({*_above(wording, FLOOR), *marks, *self.surroundings.labels})
        findings = dict(self._score_outside(chosen, wording))
        found = set(findings)
        found -= in_listing(self._page, outside, found - marks)
        in_runs = dict(runs(self._page, outside, found))
        found -= in_document(self._page, outside, found - marks - in_runs.keys())
        kept = [findings[index] for index in found]
        for index, run in in_runs.items():
            if index in found:
                findings[index].run = run
            else:
                text = outside[index].text
                is_source = is_citation(text) or (wording[index] < _SOURCE and is_dated(text))
                kept.append(
                    Detection(outside[index], "attribution" if is_source else None, run=run)
                )
        return kept

    def _score_inside(
        self, passage: PagePassage, parts: list[str], odds: list[float]
    ) -> Detection | None:
        signs = self.surroundings.in_markup(passage)
        suspects = [
            (text, score)
            for text, score in zip(parts, odds, strict=True)
            if score > _FLOOR_INSIDE and not is_unfinished(text)
        ]
        phrases = WORDING.find([text[:LONGEST_READ] for text, _ in suspects])
        words, kinds = [], []
        for (text, score), matches in zip(suspects, phrases, strict=True):
            own = wording_signs(text, score, score, matches)
            kind = _phrase_kind(matches)
            is_credit = (
                kind == "attribution" and matches[0].end - matches[0].start < _LONGEST_CREDIT
            )
            if not is_credit and self._model.weigh(signs | own) >= _ENOUGH_INSIDE:
                words.append(text)
                kinds.append(kind)
        if not words:
            return None
        kind = next(filter(None, kinds), self._named_kind(passage))
        return Detection(
            passage, kind, _whole_sentences(passage.text, words) if len(words) < len(parts) else ()
        )

    def _score_outside(
        self, chosen: list[int], wording: list[float]
    ) -> Iterator[tuple[int, Detection]]:
        outside, around = self._passages.outside, self.surroundings
        wholes = self._scores.whole[len(self._passages.content) :]
        chosen = [index for index in chosen if not is_unfinished(outside[index].text)]
        phrases = WORDING.find([outside[index].text[:LONGEST_READ] for index in chosen])
        for index, matches in zip(chosen, phrases, strict=True):
            if not _phrase_kind(matches) and is_citation(outside[index].text):
                continue
            own = wording_signs(outside[index].text, wording[index], wholes[index], matches)
            signs = around.outside(index) | own
            if self._model.weigh(signs) >= _ENOUGH:
                kind = around.labels.get(index) or _phrase_kind(matches)
                yield index, Detection(outside[index], kind or self._named_kind(outside[index]))

    def _named_kind(self, passage: PagePassage) -> NoticeKind | None:
        name = self.surroundings.markup.name(passage)
        return name.kind if name else None
