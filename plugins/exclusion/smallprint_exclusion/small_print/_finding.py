"""Finds the small print of a page, by the model's score of its wording and by the other signs.

All scores are log odds. Only the few passages that the wording or a mark singles out are looked at.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, cast
from weakref import WeakKeyDictionary

from smallprint import NoticeKind, Page, lazy_pattern
from smallprint.text import is_citation, is_offer
from smallprint_exclusion._phrases import NOISE, SURE, PhraseMatch
from smallprint_exclusion.small_print._evidence import (
    FLOOR,
    Surroundings,
    has_mark,
    is_unfinished,
    phrases_in,
    wording_signs,
)
from smallprint_exclusion.small_print._model import Model
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages
from smallprint_exclusion.small_print._series import in_document, in_listing, in_runs

# Prose is full of sentences that are nearly small print, so one in the content must score more.
_FLOOR_INSIDE = -1.0
_ENOUGH_INSIDE = 0.5
# A wrong notice costs more than other junk, so even odds are not enough.
_ENOUGH = 0.25
# Small print comes in blocks, so less is needed of the passage beside some.
_ENOUGH_BESIDE = -1.0
# Markup hardly ever makes up for wording with lower odds, so it is then not read.
_HOPELESS = -4.0
_HOPELESS_INSIDE = -2.0
# A shorter line that claims a copyright says no more, unless its wording is plainly small print.
_LONGEST_COPYRIGHT = 100
_PLAIN = 3.0
# An offer that carries a mark is a claim, and its note is the small print.
_MARK_AFTER_WORD = lazy_pattern(r"\w[*＊†‡①-⑩]")
# A phrase of fewer characters that names a source is a chart's "Source:", which nobody reviews.
_LONGEST_CREDIT = 16


class Finding(NamedTuple):
    kind: NoticeKind
    words: tuple[str, ...] = ()
    """The sentences that are small print, if the others are not."""
    run: int | None = None
    """The row of the element around its run of notes, if it is in one."""
    leans_on: PagePassage | None = None
    """The small print beside it, if it would not count alone."""
    is_wanted: bool = False
    """Whether it has one of the user's phrases, and so is kept wherever it stands."""


class _Wording:
    """What a model makes of a page's texts. A review asks again under each scope that it offers."""

    def __init__(self, model: Model) -> None:
        self.model, self.score, self.phrases = model, cache(model.score), cache(phrases_in)
        self._is_suspect: dict[float, dict[str, bool]] = {FLOOR: {}, _FLOOR_INSIDE: {}}

    def suspects(self, passages: list[PagePassage], floor: float) -> list[PagePassage]:
        known = self._is_suspect[floor]
        new = [passage.text for passage in passages if passage.text not in known]
        known |= dict.fromkeys(new, False)
        known |= {new[place]: True for place in self.model.suspects(new, floor)}
        return [passage for passage in passages if known[passage.text]]


_WORDINGS: WeakKeyDictionary[Page, _Wording] = WeakKeyDictionary()


class Finder:
    def __init__(self, page: Page, passages: PagePassages, model: Model) -> None:
        self._page, self._passages, self._model = page, passages, model
        wording = _WORDINGS.get(page)
        if wording is None or wording.model is not model:
            wording = _WORDINGS[page] = _Wording(model)
        self._wording = wording
        self.surroundings = Surroundings(page, passages)

    def inside(self) -> dict[PagePassage, Finding]:
        """The small print in the content, sentence by sentence."""
        suspects = self._wording.suspects(self._passages.content, _FLOOR_INSIDE)
        return {passage: found for passage in suspects if (found := self._judge_inside(passage))}

    def outside(self) -> dict[PagePassage, Finding]:
        """The small print in the rest of the page."""
        page, outside = self._page, self._passages.outside
        marked = {one for one in outside if not one.text[0].isalpha() and has_mark(page, one)}
        suspects = {*self._wording.suspects(outside, FLOOR), *marked, *self.surroundings.labels}
        if not (judged := list(self._judge_outside(suspects, marked))):
            return {}
        parents = page.nodes.parents
        sure = {(parents[one.block], one.line): one for one, odds, _ in judged if odds >= _ENOUGH}
        found = {}
        for one, odds, finding in judged:
            beside = (sure.get((parents[one.block], one.line + step)) for step in (0, -1, 1))
            if support := one if odds >= _ENOUGH else next(filter(None, beside), None):
                found[one] = finding._replace(leans_on=None if support is one else support)
        for passage in list(in_listing(page, found.keys() - marked)):
            del found[passage]
        runs = dict(in_runs(page, outside, found))
        for passage in list(in_document(page, outside, found.keys() - marked - runs.keys())):
            del found[passage]
        for passage, run in runs.items():
            # The model knows the kinds of small print, and can only guess at other wording.
            plain: NoticeKind = "attribution" if is_citation(passage.text) else "limitation"
            found[passage] = Finding(found[passage].kind if passage in found else plain, run=run)
        return found

    def _judge_inside(self, passage: PagePassage) -> Finding | None:
        score, words, phrases = self._wording.score(passage.text), [], []
        for text, odds in score.sentences:
            if odds <= _FLOOR_INSIDE or is_unfinished(text):
                continue
            # A doubtful sentence counts for more in a paragraph that reads as small print.
            odds, matches = max(odds, score.whole), self._wording.phrases(text)
            signs = wording_signs(text, odds, odds, matches)
            if self._model.weigh(signs) < _HOPELESS_INSIDE and not has_mark(self._page, passage):
                continue
            signs |= self.surroundings.in_markup(passage)
            first = next((match for match in matches if match.kind != NOISE), None)
            is_source = first is not None and first.kind == "attribution"
            is_credit = is_source and matches[0].end - matches[0].start < _LONGEST_CREDIT
            if is_credit or self._model.weigh(signs) < _ENOUGH_INSIDE:
                continue
            if odds >= _PLAIN or not (_MARK_AFTER_WORD.search(text) and is_offer(text)):
                words.append(text)
                phrases += matches
        if not words:
            return None
        kind = self._kind(passage, " ".join(words), phrases)
        return Finding(kind, tuple(words) if len(words) < len(score.sentences) else ())

    def _judge_outside(
        self, suspects: set[PagePassage], marked: set[PagePassage]
    ) -> Iterator[tuple[PagePassage, float, Finding]]:
        labels = self.surroundings.labels
        for passage in suspects:
            text, score = passage.text, self._wording.score(passage.text)
            stands_out = score.best > FLOOR or passage in marked or passage in labels
            if not stands_out or is_unfinished(text):
                continue
            matches = self._wording.phrases(text)
            signs = wording_signs(text, score.best, score.whole, matches)
            is_announced = passage in marked or passage in labels
            if not is_announced and self._model.weigh(signs) < _HOPELESS:
                continue
            odds = self._model.weigh(self.surroundings.outside(passage) | signs)
            # Beside small print, a passage must still read a little like it.
            if odds < (_ENOUGH_BESIDE if score.best > _ENOUGH_BESIDE else _ENOUGH):
                continue
            is_bare = signs["copyright"] and len(text) < _LONGEST_COPYRIGHT and score.best < _PLAIN
            if signs["phrases"] or passage in labels or not (is_bare or is_citation(text)):
                kind = labels.get(passage) or self._kind(passage, text, matches)
                yield passage, odds, Finding(kind)

    def _kind(self, passage: PagePassage, text: str, matches: Sequence[PhraseMatch]) -> NoticeKind:
        """What its strongest phrase says that it is, or else its class, or else the model."""
        phrases = [match for match in matches if match.kind != NOISE]
        is_doubtful = len({match.kind for match in phrases}) > 1 and max(phrases).weight < SURE
        if phrases and not is_doubtful:
            # "Disclaimer:" opens small print of any kind, so a limitation yields to its equal.
            best = max(phrases, key=lambda match: (match.weight, match.kind != "limitation"))
            return cast("NoticeKind", best.kind)
        name = self.surroundings.markup.name(passage)
        return name.kind if name else self._model.kind(text)
