"""Weighs a passage's wording, markup and place to tell whether it is small print.

Evidence adds up, on a scale where one `sure` phrase is just enough.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import cast

import attrs

from smallprint import NoticeKind, Page, Scope
from smallprint_exclusion.small_print._marks import Marks
from smallprint_exclusion.small_print._markup import Markup, Setting
from smallprint_exclusion.small_print._passages import Passage, Passages
from smallprint_exclusion.small_print._phrases import CERTAIN, LIKELY, NOISE, SURE, Match, wording
from smallprint_exclusion.small_print._vocabulary import Vocabulary
from smallprint_exclusion.small_print._words import keys, length, plain

_ENOUGH = SURE
_NEVER = -100.0
_SETTINGS = {
    Setting.SMALL: 1.0,
    Setting.FOOTER: 0.5,
    Setting.MENU: -1.0,
    Setting.TEASER: -1.5,
    Setting.CAPTION: -1.5,
    Setting.DISCUSSION: -2.0,
    Setting.CONSENT: -4.0,
    Setting.CODE: _NEVER,
}
_UNMISTAKABLE_NAME, _NAME = 3.5, 1.5
_CITED_MARK, _MARK = 4.5, 2.0
_LINKED_SENTENCE, _LINKED_TITLE = -2.0, -6.0
_FRAGMENT, _HEADING, _UNFINISHED = -2.0, -1.0, -3.0
_NEAR_CONTENT, _BARE_PAGE, _RESTRICTION = 0.5, 1.5, 2.0
_AFTER_LABEL, _NEIGHBOUR = 4.0, 1.5

_LABEL_WORDS, _SENTENCE_WORDS, _NOTICE_WORDS = 3, 5, 80
_FEW_SENTENCES = 6
_READ_OUTSIDE, _READ_INSIDE = 1500, 240  # characters of a passage

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "th"})
_CUT_SHORT = ("…", "...", "…]", "...]")
_ONLY_A_QUESTION = re.compile(r"[^.!。！]*[?？]")
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d\b")
_RESTRICTING = frozenset(
    """not no only except unless without excludes limited requires void expires
    不能 不会 不可 不含 无法 没有 仅在 仅有 只有 只能 除外 最多""".split()
)


@attrs.define
class Finding:
    passage: Passage
    kind: NoticeKind | None
    weight: float
    is_sentence: bool = False
    is_label: bool = False
    """Whether it only announces what follows, as a heading "Disclaimer" does."""
    restricts: bool = False


def _kind(matches: Sequence[Match]) -> NoticeKind | None:
    kinds = (match.kind for match in matches if match.kind != NOISE)
    return cast("NoticeKind | None", next(kinds, None))


def _from_phrases(matches: Sequence[Match]) -> float:
    return sum(-match.weight if match.kind == NOISE else match.weight for match in matches)


@cache
def _from_setting(flags: int) -> float:
    return sum(weight for flag, weight in _SETTINGS.items() if flag & flags)


def _label_kind(text: str) -> NoticeKind | None:
    label = text if text.endswith(": ") else text + ": "
    found = wording(CERTAIN).find(label, keys(label))
    return _kind(found) if found and (found[0].start, found[0].end) == (0, len(label) - 1) else None


class Scales:
    def __init__(self, page: Page, scope: Scope, passages: Passages, words: Vocabulary) -> None:
        self._page, self._passages, self._vocabulary = page, passages, words
        content = passages.content
        self._markup = Markup(page, *((content[0].start, content[-1].end) if content else (0, 0)))
        self._marks = Marks(page, scope, content)

    def inside(self) -> Iterator[Finding]:
        """The small print in the content. It is safe where it is, so only clear cases count."""
        phrases = wording(SURE)
        for passage in self._passages.content:
            text = plain(passage.text[:_READ_INSIDE])
            present = keys(text)
            matches = phrases.find(text, present)
            if not (kind := _kind(matches)) or length(text) < _LABEL_WORDS or passage.linked:
                continue
            flags, name = self._markup.read(passage)
            weight = _from_phrases(matches) + self._from_words(present) + _from_setting(flags)
            weight += _NAME * bool(name) + _MARK * bool(self._marks.opening(passage))
            weight += self._from_shape(passage)
            opens = matches[0].start == 0 and kind != "attribution"
            if weight + opens * LIKELY >= CERTAIN:
                yield Finding(passage, kind, weight)

    def outside(self) -> list[Finding]:
        """The small print in the rest of the page."""
        findings = [found for passage in self._passages.outside if (found := self._weigh(passage))]
        if sum(finding.is_sentence for finding in findings) <= _FEW_SENTENCES:
            # Where so little prose stands outside the content, it is seldom mere furniture.
            for finding in findings:
                finding.weight += _BARE_PAGE + _RESTRICTION * finding.restricts
        for giver, taker in (*pairwise(findings), *pairwise(reversed(findings))):
            if taker.is_sentence and taker.weight < _ENOUGH:
                self._lend(giver, taker)
        return [finding for finding in findings if finding.weight >= _ENOUGH]

    def _lend(self, giver: Finding, taker: Finding) -> None:
        """A label vouches for what follows it, and small print for the paragraphs beside it."""
        source, target, parents = giver.passage, taker.passage, self._page.nodes.parents
        if abs(source.line - target.line) > 1:
            return
        if giver.is_label and source.start < target.start:
            taker.weight, taker.kind = taker.weight + _AFTER_LABEL, giver.kind
        elif giver.weight >= _ENOUGH and parents[source.block] == parents[target.block]:
            taker.weight, taker.kind = taker.weight + _NEIGHBOUR, taker.kind or giver.kind

    def _weigh(self, passage: Passage) -> Finding | None:
        text = plain(passage.text[:_READ_OUTSIDE])
        present, words = keys(text), length(text)
        matches = wording(SURE if passage.linked else LIKELY).find(text, present)
        if words <= _LABEL_WORDS and not passage.linked and (kind := _label_kind(text)):
            return Finding(passage, kind, _NEVER, is_label=True)
        is_sentence = words >= _SENTENCE_WORDS and not passage.linked
        mark = self._marks.opening(passage) if words > 1 else None
        is_footnote = self._marks.is_footnote(passage)
        if not (matches or is_sentence or mark or is_footnote):
            return None

        flags, name = self._markup.read(passage)
        weight = _from_phrases(matches) + _from_setting(flags) + self._from_shape(passage)
        weight += _NEAR_CONTENT * self._passages.near_content(passage)
        kind = _kind(matches) or (name.kind if name else None)
        if is_sentence:
            weight += self._from_words(present)
        elif passage.linked:
            weight += _LINKED_SENTENCE if words > _SENTENCE_WORDS else _LINKED_TITLE
        elif words < _LABEL_WORDS and " : " not in text[:-2]:
            weight += _FRAGMENT
        if name:
            weight += _UNMISTAKABLE_NAME if name.unmistakable and is_sentence else _NAME
        if is_footnote:
            weight = max(weight, _ENOUGH)
            kind = kind or ("attribution" if _YEAR.search(passage.text) else None)
        elif mark:
            weight += _CITED_MARK if mark in self._marks.cited else _MARK
        elif is_sentence and (number := self._marks.number(passage)):
            weight += _MARK * (number in self._marks.cited)
        restricts = is_sentence and not matches and not present.isdisjoint(_RESTRICTING)
        return Finding(passage, kind, weight, is_sentence, restricts=restricts)

    def _from_words(self, present: frozenset[str]) -> float:
        return min(max(0.8 * (self._vocabulary.log_odds(present) + 3), 0), _ENOUGH)

    def _from_shape(self, passage: Passage) -> float:
        unfinished = passage.text.endswith(_CUT_SHORT) or _ONLY_A_QUESTION.fullmatch(passage.text)
        heading = self._page.nodes.tags[passage.block] in _HEADINGS
        return _UNFINISHED * bool(unfinished) + _HEADING * heading
