"""Ties a condition in the content to the claim that it follows."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from typing import NamedTuple

from smallprint import Line, Page, PageText, TextRange, Tie, lazy_pattern
from smallprint_ties._hedges import may_weaken, reassures, weakens
from smallprint_ties._limits import (
    Limit,
    is_about_prices,
    is_about_the_page,
    limit_of,
    may_limit,
)
from smallprint_ties._names import has_figure
from smallprint_ties._topics import is_promise, terms

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "th", "dt", "summary"})
_NUMBERED = lazy_pattern(r"\d{1,3}[.、．)]\s?\D")
_FIELD = lazy_pattern(r"[^:：]{1,16}[:：]")
_STOPS = (".", "!", "。", "！", "；")
_REACH = 8  # sentences
_PARAGRAPH_REACH = 5
_OPENING_REACH = 3
_MOST_PRICES = 2
_SAME_SUBJECT = 4  # shared terms
_SIGNS = "*†※"
_SHORTEST_CLAIM = 12  # characters, unless it has a figure
_LONGEST_CLAIM = 500
_LONGEST_LABEL = 80
_MOST_FIELDS = 10
_MOST_CELLS = 40


class _Sentence(NamedTuple):
    range: TextRange
    words: str
    limit: Limit


class Neighbours:
    """Ties each run of limiting sentences in the content to what stands just before it."""

    def __init__(self, page: Page, text: PageText) -> None:
        self._page, self._text = page, text
        self._lines = [ln for ln in text.content_lines() if page.nodes.tags[ln.block] != "pre"]
        self._flagged = [found.range for found in text.small_print if found.kind == "limitation"]
        self._read: dict[int, list[_Sentence]] = {}

    def ties(self) -> Iterator[Tie]:
        flagged = {self._page.lines[self._text.line_at(one.start)].start for one in self._flagged}
        for index, line in enumerate(self._lines):
            words = line.text
            if line.start in flagged or words[0] in _SIGNS or may_limit(words) or may_weaken(words):
                yield from self._ties_of(index)

    def _ties_of(self, index: int) -> Iterator[Tie]:
        sentences, at = self._sentences(index), 0
        for limits, group in groupby(sentences, lambda sentence: bool(sentence.limit)):
            run = list(group)
            if limits:
                caveat = TextRange(run[0].range.start, run[-1].range.end)
                claims = (
                    _in_paragraph(sentences, at, run)
                    if at
                    else self._before_line(index, run, len(run) == len(sentences))
                )
                before = self._section(index, sentences[max(at - _REACH, 0) : at])
                claims += _in_section(before, run)
                yield from (Tie(caveat, claim) for claim in dict.fromkeys(claims))
            at += len(run)

    def _section(self, index: int, found: list[_Sentence]) -> list[_Sentence]:
        """With the sentences before the line, back to a table or a heading with its price."""
        for earlier in reversed(range(max(index - _REACH, 0), index)):
            tag = self._tag(self._lines[earlier])
            if tag == "td" or len(found) >= _REACH:
                break
            sentences = self._sentences(earlier)[-_REACH:]
            if tag in _HEADINGS:
                return [one for one in sentences if has_figure(one.words)] + found
            found = sentences + found
        return found

    def _sentences(self, index: int) -> list[_Sentence]:
        if index not in self._read:
            self._read[index] = self._judge(index)
        return self._read[index]

    def _judge(self, index: int) -> list[_Sentence]:
        text, line = self._text, self._lines[index]
        ranges = text.sentences(text.range_of(line))
        words = [text.string[start:end] for start, end in ranges]
        if self._tag(line) in _HEADINGS or not words:
            return list(map(_Sentence, ranges, words, repeat(Limit.NONE)))
        limits, first = list(map(limit_of, words)), words[0]
        flags = list(map(self._is_flagged, ranges)) if self._flagged else []
        # A policy that keeps a whole paragraph does not say which sentence is the condition.
        if any(flags) and not (all(flags) and any(limits) and not limits[0]):
            for at, is_flagged in enumerate(flags):
                if is_flagged and not limits[at] and not is_about_the_page(words[at]):
                    limits[at] = Limit.CONDITION
        # A star that no claim shows still makes a note.
        if first[0] in _SIGNS and first[1:2].isalpha() and first[0] not in first[1:]:
            limits[0] = Limit.NOTE
        # A long opening sentence is its paragraph's claim, even with a condition of its own.
        elif limits[0] == Limit.CONDITION and len(first) > _LONGEST_LABEL:
            limits[0] = Limit.NONE
        opens = index and self._tag(line) == "p" and not limits[0] and may_weaken(first)
        previous = self._last_words(index - 1) if opens else ""
        for at, sentence in enumerate(words):
            if not limits[at] and previous.endswith(_STOPS) and weakens(sentence, previous):
                limits[at] = Limit.RESERVATION
            elif limits[at] == Limit.RESERVATION and reassures(sentence):
                limits[at] = Limit.NONE
            previous = sentence
        return list(map(_Sentence, ranges, words, limits))

    def _last_words(self, index: int) -> str:
        text = self._text
        last = text.sentences(text.range_of(self._lines[index]))[-1:]
        return "".join(text.string[start:end] for start, end in last)

    def _is_flagged(self, sentence: TextRange) -> bool:
        index = bisect_right(self._flagged, sentence.start, key=lambda passage: passage.end)
        return index < len(self._flagged) and self._flagged[index].start < sentence.end

    def _before_line(self, index: int, run: Sequence[_Sentence], is_whole: bool) -> list[TextRange]:
        """The claims of a caveat that opens its line."""
        if not index or not (before := self._sentences(index - 1)):
            return []
        line, previous, first = self._lines[index], self._lines[index - 1], run[0]
        if self._tag(previous) == "td":
            is_note = first.limit == Limit.NOTE
            return self._priced_cells(index) if is_note and self._tag(line) != "td" else []
        if first.limit == Limit.NOTE and _FIELD.match(first.words) and (title := self._item(index)):
            return [self._text.range_of(title)]
        if first.limit >= Limit.RESERVATION:
            is_item = self._tag(line) == "li" and line.block != previous.block
            is_claim = _is_claim(before[-1]) and self._tag(previous) not in _HEADINGS
            return _in_paragraph(before, len(before), run) if is_claim and not is_item else []
        # A bare condition belongs to an offer just above it, as on a card.
        offers = [found for found in before[-2:] if has_figure(found.words) and not found.limit]
        is_list = self._tag(line) == self._tag(previous) == "li"
        return [offers[-1].range] if offers and is_whole and not is_list else []

    def _item(self, index: int) -> Line | None:
        """The title over a run of `Label: value` lines, which a note among them is about."""
        for back in range(1, min(index, _MOST_FIELDS) + 1):
            line = self._lines[index - back]
            is_title = _NUMBERED.match(line.text) or self._tag(line) in _HEADINGS
            if is_title and len(line.text) <= _LONGEST_LABEL:
                return line if back > 1 else None
            if not _FIELD.match(line.text) and len(line.text) > _LONGEST_LABEL // 2:
                break
        return None

    def _priced_cells(self, index: int) -> list[TextRange]:
        cells = []
        for line in reversed(self._lines[max(index - 4 * _MOST_CELLS, 0) : index]):
            if self._tag(line) not in ("td", "th"):
                break
            if len(line.text) <= _LONGEST_LABEL and has_figure(line.text):
                cells.append(self._text.range_of(line))
        return cells if len(cells) <= _MOST_CELLS else []

    def _tag(self, line: Line) -> str:
        return self._page.nodes.tags[line.block]


def _in_paragraph(
    sentences: Sequence[_Sentence], at: int, run: Sequence[_Sentence]
) -> list[TextRange]:
    """The sentence before a caveat, and those that it only elaborates: the paragraph's opening,
    its last figure, and what the caveat takes up the words of.
    """
    near = [found for found in sentences[max(at - _PARAGRAPH_REACH, 0) : at] if _is_claim(found)]
    own = terms(" ".join(sentence.words for sentence in run))
    claims = [found for found in near[-1:] if found in sentences[max(at - 2, 0) : at]]
    claims += [found for found in near if has_figure(found.words)][-1:]
    for found in near:
        shared = len(own & terms(found.words))
        is_opening = found is sentences[0] and at <= _OPENING_REACH
        if shared + is_opening + (is_opening and is_promise(found.words)) >= 2:
            claims.append(found)
    return [found.range for found in claims]


def _in_section(before: Sequence[_Sentence], run: Sequence[_Sentence]) -> list[TextRange]:
    """Past its own paragraph, a stated condition reaches a figure on the same subject."""
    words = " ".join(sentence.words for sentence in run)
    claims = [found for found in before[-_REACH:] if _is_claim(found)]
    figures = [found for found in claims if has_figure(found.words)]
    if is_about_prices(words):
        return [found.range for found in figures[-_MOST_PRICES:]]
    if all(sentence.limit == Limit.RESERVATION for sentence in run):
        return []
    own = terms(words)
    named = [found for found in figures if own & terms(found.words)]
    retold = [found for found in claims if len(own & terms(found.words)) >= _SAME_SUBJECT]
    return [found.range for found in named[-1:] + retold[:1]]


def _is_claim(sentence: _Sentence) -> bool:
    words = sentence.words
    if sentence.limit or len(words) > _LONGEST_CLAIM or words.endswith(("?", "？", ":", "：")):
        return False
    return len(words) >= (_SHORTEST_CLAIM if words.isascii() else 5) or has_figure(words)
