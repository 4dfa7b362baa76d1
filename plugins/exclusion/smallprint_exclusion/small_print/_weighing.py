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
from smallprint_exclusion.small_print._phrases import (
    CERTAIN,
    LIKELY,
    NOISE,
    SURE,
    Match,
    labels,
    wording,
)
from smallprint_exclusion.small_print._vocabulary import Vocabulary
from smallprint_exclusion.small_print._words import is_dense, keys, length, split_words

_ENOUGH, _ENOUGH_INSIDE, _FAINT, _NEVER = SURE, CERTAIN, 0.5, -100.0
_SETTINGS = {
    Setting.SMALL: 1.0,
    Setting.FOOTER: 0.5,
    Setting.MENU: -1.0,
    Setting.TEASER: -1.5,
    Setting.CAPTION: -1.5,
    Setting.DISCUSSION: -4.5,
    Setting.CONSENT: -5.0,
    Setting.CODE: _NEVER,
}
_UNMISTAKABLE_NAME, _NAME = 3.0, 1.5
_CITED_MARK, _CITED_NUMBER, _MARK = 4.5, 3.5, 2.0
_LINKED_SENTENCE, _LINKED_TITLE = -2.0, -6.0
_FRAGMENT, _HEADING, _UNFINISHED, _ESSAY, _IMPERSONAL = -2.0, -1.0, -3.0, -2.0, -4.0
_NEAR_CONTENT, _BARE_PAGE, _RESTRICTION = 0.5, 1.5, 2.0
_AFTER_LABEL, _NEIGHBOUR, _OPENS_PASSAGE = 4.0, 2.0, 2.0
_WORDS_SLOPE, _WORDS_FLOOR = 0.8, -3.5  # log odds

_LABEL_WORDS, _SENTENCE_WORDS = 3, 5
_FEW_SENTENCES = 6
_SHORTEST_INSIDE, _READ_INSIDE, _READ_OUTSIDE, _ESSAY_LENGTH = 18, 180, 1200, 3000  # characters

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary", "th"})
_CUT_SHORT = ("…", "...", "…]", "...]")
_ONLY_A_QUESTION = re.compile(r"[^.!。！]*[?？]")
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d\b")
_RESTRICTING = re.compile(
    r"\b(?:not|no|only|except|unless|without|excludes|limited|requires|void|expires)\b|n['’]t\b"
    r"|cannot|不[能会可含]|无法|没有|仅|只[有能]|除外|最多",
    re.IGNORECASE,
)
_PERSONAL = frozenset({"this", "these", "we", "our", "us", "i", "my", "me", "author"})


@attrs.define
class Finding:
    passage: Passage
    kind: NoticeKind | None
    weight: float
    is_sentence: bool = False
    is_worded: bool = False
    """Whether its own text gives any ground to think it small print."""
    is_label: bool = False
    """Whether it only announces what follows, as a heading "Disclaimer" does."""
    is_placed: bool = False
    """Whether its surroundings have been weighed."""
    is_doubted: bool = False
    """Whether it is worded or placed like furniture."""


def _kind(matches: Sequence[Match]) -> NoticeKind | None:
    kinds = (match.kind for match in matches if match.kind != NOISE)
    return cast("NoticeKind | None", next(kinds, None))


def _from_phrases(matches: Sequence[Match]) -> float:
    return sum(-match.weight if match.kind == NOISE else match.weight for match in matches)


@cache
def _from_setting(flags: int) -> float:
    return sum(weight for flag, weight in _SETTINGS.items() if flag & flags)


class Scales:
    def __init__(self, page: Page, scope: Scope, passages: Passages, words: Vocabulary) -> None:
        self._page, self._passages, self._vocabulary = page, passages, words
        content = passages.content
        self._markup = Markup(page, *((content[0].start, content[-1].end) if content else (0, 0)))
        self._marks = Marks(page, scope, content)

    def inside(self) -> Iterator[Finding]:
        """The small print in the content. It is safe where it is, so only clear cases count."""
        content = self._passages.content
        content = [p for p in content if len(p.text) >= _SHORTEST_INSIDE or not p.text.isascii()]
        texts = [passage.text[:_READ_INSIDE] for passage in content]
        for passage, text, words in zip(content, texts, split_words(texts), strict=True):
            dense = is_dense(text)
            present = keys(words, dense)
            matches = wording(SURE, dense).find(words, present)
            if matches and _kind(matches) and length(words, dense) >= _LABEL_WORDS:
                finding = self._weigh_inside(passage, matches, present)
                if finding.weight >= _ENOUGH_INSIDE:
                    yield finding

    def outside(self) -> list[Finding]:
        """The small print in the rest of the page."""
        outside = self._passages.outside
        worded = split_words(passage.text[:_READ_OUTSIDE] for passage in outside)
        findings = list(filter(None, map(self._weigh, outside, worded)))
        if sum(finding.is_sentence for finding in findings) <= _FEW_SENTENCES:
            for finding in findings:
                self._add_bareness(finding)
        for giver, taker in (*pairwise(findings), *pairwise(reversed(findings))):
            if taker.is_sentence and taker.weight < _ENOUGH:
                self._lend(giver, taker)
        return [finding for finding in findings if finding.weight >= _ENOUGH]

    def _weigh_inside(
        self, passage: Passage, matches: list[Match], words: frozenset[str]
    ) -> Finding:
        kind, (flags, name) = _kind(matches), self._markup.read(passage)
        weight = _from_phrases(matches) + self._from_words(words) + self._from_shape(passage)
        weight += _from_setting(flags) + _NAME * bool(name)
        weight += _MARK * bool(self._marks.opening(passage))
        if matches[0].start == 0:
            # Every chart has its "Source:", and nobody needs to review them.
            weight += _OPENS_PASSAGE * (kind != "attribution")
        elif kind == "disclosure" and passage.text.isascii() and words.isdisjoint(_PERSONAL):
            # Articles about marketing use the same words of other people.
            weight += _IMPERSONAL * (matches[0].weight < CERTAIN)
        return Finding(passage, kind, weight)

    def _add_bareness(self, finding: Finding) -> None:
        """Where so little prose stands outside the content, it is seldom mere furniture."""
        text = finding.passage.text[:_READ_OUTSIDE]
        restricts = finding.is_sentence and _RESTRICTING.search(text) is not None
        if restricts and not finding.is_placed:
            self._add_surroundings(finding)
        if not finding.is_doubted:
            finding.weight += _BARE_PAGE + _RESTRICTION * restricts

    def _lend(self, giver: Finding, taker: Finding) -> None:
        """A label vouches for what follows it, and small print for the paragraphs beside it."""
        source, target = giver.passage, taker.passage
        distance = abs(source.line - target.line)
        if giver.is_label and source.start < target.start and distance <= 1:
            taker.weight, taker.kind = taker.weight + _AFTER_LABEL, giver.kind
        elif giver.weight >= _ENOUGH and taker.is_worded and distance <= 2:
            nodes = self._page.nodes
            around = max(nodes.parents[max(nodes.parents[source.block], 0)], 0)
            if around <= target.block < nodes.stops[around]:
                taker.weight, taker.kind = taker.weight + _NEIGHBOUR, taker.kind or giver.kind

    def _weigh(self, passage: Passage, words: list[str]) -> Finding | None:
        dense = is_dense(passage.text)
        present = keys(words, dense)
        if passage.linked:
            matches = wording(CERTAIN, dense).find(words, present)
            return self._weigh_link(passage, matches, length(words, dense)) if matches else None
        label = len(words) <= _LABEL_WORDS + 1 and labels(dense).get(" ".join(words).rstrip(" :"))
        if label:
            return Finding(passage, cast("NoticeKind", label), _NEVER, is_label=True)

        matches, size = wording(LIKELY, dense).find(words, present), length(words, dense)
        has_stop = passage.text.endswith((".", "。"))
        is_sentence = size >= (_LABEL_WORDS if has_stop else _SENTENCE_WORDS)
        from_marks = self._from_marks(passage) if size > 1 else 0
        if not (matches or is_sentence or from_marks):
            return None
        weight = _from_phrases(matches) + from_marks
        if is_sentence:
            weight += self._from_words(present)
        elif size < _LABEL_WORDS and ":" not in words[:-1] and from_marks <= _MARK:
            weight += _FRAGMENT
        finding = Finding(passage, _kind(matches), weight, is_sentence, is_worded=weight >= _FAINT)
        finding.is_doubted = any(match.kind == NOISE for match in matches)
        if finding.is_worded or self._markup.may_be_named(passage):
            self._add_surroundings(finding)
        if self._marks.is_footnote(passage):
            finding.weight = _ENOUGH
            finding.kind = finding.kind or ("attribution" if _YEAR.search(passage.text) else None)
        return finding

    def _weigh_link(self, passage: Passage, matches: list[Match], size: int) -> Finding:
        """A link's words are mostly the title of another page."""
        weight = _LINKED_SENTENCE if size > _SENTENCE_WORDS else _LINKED_TITLE
        finding = Finding(passage, _kind(matches), weight + _from_phrases(matches), is_doubted=True)
        self._add_surroundings(finding)
        return finding

    def _add_surroundings(self, finding: Finding) -> None:
        flags, name = self._markup.read(finding.passage)
        weight = _from_setting(flags) + self._from_shape(finding.passage)
        finding.is_placed, finding.is_doubted = True, finding.is_doubted or weight < 0
        finding.weight += weight + _NEAR_CONTENT * self._passages.near_content(finding.passage)
        if name:
            is_plain = name.unmistakable and finding.is_sentence
            finding.weight += _UNMISTAKABLE_NAME if is_plain else _NAME
            finding.kind = finding.kind or name.kind

    def _from_marks(self, passage: Passage) -> float:
        marks = self._marks
        if mark := marks.opening(passage):
            return _CITED_MARK if mark in marks.cited else _MARK
        if marks.opens_with_cited_number(passage):
            return _CITED_NUMBER
        return _MARK if marks.is_cited_item(passage) or marks.is_footnote(passage) else 0

    def _from_words(self, present: frozenset[str]) -> float:
        weight = _WORDS_SLOPE * (self._vocabulary.log_odds(present) - _WORDS_FLOOR)
        return min(max(weight, 0), _ENOUGH)

    def _from_shape(self, passage: Passage) -> float:
        text = passage.text
        unfinished = text.endswith(_CUT_SHORT) or _ONLY_A_QUESTION.fullmatch(text) is not None
        heading = self._page.nodes.tags[passage.block] in _HEADINGS
        return _UNFINISHED * unfinished + _HEADING * heading + _ESSAY * (len(text) > _ESSAY_LENGTH)
