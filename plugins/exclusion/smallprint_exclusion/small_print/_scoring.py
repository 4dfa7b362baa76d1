"""Adds a passage's phrases, marks, markup and place to the model's score of its wording.

All weights are log odds. Only the few passages that the model or a mark singles out are looked at.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import cast

import attrs

from smallprint import NoticeKind, Page, lazy_pattern
from smallprint_exclusion._phrases import NOISE, PhraseBook, PhraseMatch
from smallprint_exclusion._words import word_count
from smallprint_exclusion.small_print._groups import in_document, in_listing
from smallprint_exclusion.small_print._labels import LONGEST_LABEL, label_kind
from smallprint_exclusion.small_print._markup import Markup, Setting
from smallprint_exclusion.small_print._model import Model
from smallprint_exclusion.small_print._notes import has_mark, marked, runs
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages
from smallprint_exclusion.small_print._sentences import sentences

WORDING = PhraseBook(Path(__file__).with_name("wording"))

_ENOUGH, _ENOUGH_INSIDE = 2.0, 1.5
_FLOOR, _FLOOR_INSIDE = -3.6, -1.0
"""Wording that scores less is not looked at further, unless it has a mark or a label."""
_HOPELESS = -2.5
"""Below this, no markup or place is trusted to make up the rest."""
_SOURCE = -2.0
"""A note that scores less, and has a year or an address, only cites a source."""
_CEILING = 7.0
"""However sure the wording is, a link or a consent dialog can outweigh it."""
_SETTINGS = {
    Setting.SMALL: 1.0,
    Setting.FOOTER: 1.0,
    Setting.MENU: -1.0,
    Setting.TEASER: -1.0,
    Setting.CAPTION: -1.5,
    Setting.DISCUSSION: -6.0,
    Setting.CONSENT: -5.0,
    Setting.CODE: -100.0,
}
_UNMISTAKABLE_NAME, _NAME = 4.0, 2.0
_MARK, _AFTER_LABEL, _LONG_IN_FOOTER = 3.0, 5.0, 1.0
_LINKED, _FRAGMENT, _HEADING, _UNFINISHED, _HIDDEN = -7.0, -4.0, -1.0, -5.0, -1.5
_CITATION = -5.0
_NEAR_CONTENT, _PRICED_CONTENT, _NEIGHBOUR = 0.5, 0.5, 0.5
_MOST_SUPPORT, _NOISE_FACTOR, _PHRASE_SHARE_INSIDE = 7.0, 1.2, 0.4

_FEWEST_WORDS = 3
_LONG = 200  # characters
_LONGEST_READ = 1200  # characters in which phrases are sought

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "th"})
_CUT_SHORT = ("…", "...", "…]", "...]")
_ONLY_A_QUESTION = lazy_pattern(r"[^.!。！]*[?？]")
_DATED = lazy_pattern(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?://|www\.")
# Authors, an identifier, a journal's volume, or a quoted title that a date closes.
_REFERENCE = lazy_pattern(r'et al\.|doi[:.]|ISBN|\d;\d+\(|[,.][”"] (?:\w+ )?\d{4}\.?$')
_PRICE = lazy_pattern(r"[$£€¥￥₹₽₩元円원ł](?:(?<![元円원ł])|(?<=\d.)|(?<=\d .)|(?<=zł))")


@attrs.define
class Detection:
    passage: PagePassage
    score: float = _ENOUGH
    kind: NoticeKind | None = None
    """What a phrase, a label or a class says that it is."""
    words: tuple[str, ...] = ()
    """The sentences that are small print, if the others are not."""
    run: int | None = None
    """The row of the element around its run of notes, if it is in one."""


def _from_phrases(matches: Sequence[PhraseMatch]) -> tuple[float, NoticeKind | None]:
    if not matches:
        return 0.0, None
    kind = next((match.kind for match in matches if match.kind != NOISE), None)
    support = sum(match.weight for match in matches if match.kind != NOISE)
    doubt = sum(match.weight for match in matches if match.kind == NOISE)
    score = min(support, _MOST_SUPPORT) - _NOISE_FACTOR * doubt
    return score, cast("NoticeKind | None", kind)


def _is_citation(text: str) -> bool:
    return _REFERENCE.search(text) is not None and _DATED.search(text) is not None


def _above(scores: list[float], floor: float) -> list[int]:
    return [index for index, score in enumerate(scores) if score > floor]


@cache
def _from_setting(flags: int) -> float:
    return sum(weight for flag, weight in _SETTINGS.items() if flag & flags)


class Scorer:
    def __init__(self, page: Page, passages: PagePassages, model: Model) -> None:
        self._page, self._passages = page, passages
        content = passages.content
        self._markup = Markup(page, *((content[0].start, content[-1].end) if content else (0, 0)))
        self._scores = model.score([passage.text for passage in (*content, *passages.outside)])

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
        marks, labels = marked(self._page, outside), self._labels()
        worded = (
            index
            for index in _above(wording, _FLOOR)
            if not outside[index].linked or wording[index] + _MOST_SUPPORT + _LINKED >= _HOPELESS
        )
        chosen = sorted({*worded, *marks, *labels})
        phrases = WORDING.find([outside[index].text[:_LONGEST_READ] for index in chosen])
        findings = {
            index: self._score_outside(
                outside[index], wording[index], matches, labels.get(index), index in marks
            )
            for index, matches in zip(chosen, phrases, strict=True)
        }
        found = {index for index, finding in findings.items() if finding.score >= _ENOUGH}
        found |= {index for index in chosen if self._follows_neighbour(index, findings, found)}
        found -= in_listing(self._page, outside, found - marks)
        in_runs = dict(runs(self._page, outside, found))
        found -= in_document(self._page, outside, found - marks - in_runs.keys())
        kept = [findings[index] for index in found]
        for index, run in in_runs.items():
            if index in found:
                findings[index].run = run
            else:
                text = outside[index].text[:_LONGEST_READ]
                is_source = _is_citation(text) or (wording[index] < _SOURCE and _DATED.search(text))
                kind: NoticeKind | None = "attribution" if is_source else None
                kept.append(Detection(outside[index], kind=kind, run=run))
        return kept

    def _score_inside(
        self, passage: PagePassage, parts: list[str], odds: list[float]
    ) -> Detection | None:
        setting, kind = self._from_markup(passage)
        setting += _MARK if has_mark(self._page, passage) else 0
        setting += _HIDDEN if self._page.hidden_atoms[passage.start] else 0
        suspects = [pair for pair in zip(parts, odds, strict=True) if pair[1] > _FLOOR_INSIDE]
        phrases = WORDING.find([text[:_LONGEST_READ] for text, _ in suspects])
        words, kinds = [], []
        for (text, score), matches in zip(suspects, phrases, strict=True):
            from_phrases, phrase_kind = _from_phrases(matches)
            total = min(score, _CEILING) + setting + _PHRASE_SHARE_INSIDE * from_phrases
            total += self._from_shape(passage, text, is_confirmed=from_phrases > _ENOUGH)
            # Every chart has its "Source:", and nobody needs to review them.
            is_credit = phrase_kind == "attribution" and matches[0].end - matches[0].start < 16
            if not is_credit and self._reaches(total, _ENOUGH_INSIDE):
                words.append(text)
                kinds.append(phrase_kind)
        if not words:
            return None
        kind = next(filter(None, kinds), kind)
        return Detection(passage, _ENOUGH, kind, tuple(words) if len(words) < len(parts) else ())

    def _score_outside(
        self,
        passage: PagePassage,
        wording: float,
        matches: list[PhraseMatch],
        label: NoticeKind | None,
        is_marked: bool,
    ) -> Detection:
        from_phrases, kind = _from_phrases(matches)
        score = min(wording + from_phrases, _CEILING)
        score += _MARK if is_marked else 0
        score += _LINKED if passage.linked else 0
        score += _AFTER_LABEL if label else 0
        if score < _HOPELESS:
            return Detection(passage, score)
        from_markup, named_kind = self._from_markup(passage)
        score += from_markup
        score += _CITATION if not kind and _is_citation(passage.text[:_LONGEST_READ]) else 0
        score += self._from_shape(passage, passage.text, is_confirmed=from_phrases > _ENOUGH)
        score += _HIDDEN if self._page.hidden_atoms[passage.start] else 0
        score += _NEAR_CONTENT if self._passages.near_content(passage) else 0
        # The content is searched for a price only when that could decide.
        if score < _ENOUGH <= score + _PRICED_CONTENT + _NEIGHBOUR and self._is_priced:
            score += _PRICED_CONTENT
        return Detection(passage, score, label or kind or named_kind)

    def _labels(self) -> dict[int, NoticeKind]:
        """The kind of each outside passage that follows a label."""
        outside = self._passages.outside
        return {
            index: kind
            for index, label in enumerate(outside[:-1], 1)
            if len(label.text) <= LONGEST_LABEL
            and not label.linked
            and outside[index].line - label.line <= 1
            and (kind := label_kind(label.text))
        }

    def _follows_neighbour(
        self, index: int, findings: dict[int, Detection], found: set[int]
    ) -> bool:
        """Whether the small print beside it makes up for what it lacks."""
        finding = findings[index]
        return finding.score + _NEIGHBOUR >= _ENOUGH and any(
            other in found and abs(findings[other].passage.line - finding.passage.line) <= 2
            for other in (index - 1, index + 1)
        )

    def _reaches(self, score: float, enough: float) -> bool:
        return score >= enough or (score + _PRICED_CONTENT >= enough and self._is_priced)

    @cached_property
    def _is_priced(self) -> bool:
        """Whether the content names a price, which conditions are likely to follow."""
        return any(_PRICE.search(passage.text) for passage in self._passages.content)

    def _from_markup(self, passage: PagePassage) -> tuple[float, NoticeKind | None]:
        flags, name = self._markup.read(passage)
        score = _from_setting(flags)
        # The model averages over a text, which underrates a long legal paragraph.
        if len(passage.text) >= _LONG and flags & (Setting.FOOTER | Setting.SMALL):
            score += _LONG_IN_FOOTER
        if name is None:
            return score, None
        return score + (_UNMISTAKABLE_NAME if name.unmistakable else _NAME), name.kind

    def _from_shape(self, passage: PagePassage, text: str, *, is_confirmed: bool) -> float:
        score = _HEADING if self._page.nodes.tags[passage.block] in _HEADINGS else 0
        if text.endswith(_CUT_SHORT) or _ONLY_A_QUESTION.fullmatch(text):
            score += _UNFINISHED
        if len(text) <= LONGEST_LABEL and label_kind(text):
            return -math.inf
        if not is_confirmed and word_count(text) < _FEWEST_WORDS + (not text.endswith((".", "。"))):
            score += _FRAGMENT
        return score
