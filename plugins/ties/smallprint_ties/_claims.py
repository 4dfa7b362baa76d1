"""The words that a mark belongs to."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from smallprint import Page, PageText, TextRange, lazy_pattern

_CLAUSE_END = lazy_pattern(r"[,;，；—–|](?!\d)|\s(?:and|but|or|plus|und|et|y|-)\s")
_JOINER = lazy_pattern(r"[\s,;:.，；、：。—–|)）]*(?:(?:and|but|or|plus|und|et)\s|[和及或])?")
_LONGEST_FRAGMENT = 60
_LONGEST_CLAIM = 500  # characters, for text that never ends a sentence


def claims_of(
    page: Page, text: PageText, line: int, marks: Sequence[TextRange]
) -> dict[TextRange, TextRange | None]:
    """For each mark of one line, the words from the sentence's start or the mark before it."""
    start, end = text.range_of(page.lines[line])
    sentences = _sentences(text, TextRange(start, end), marks)
    claims: list[TextRange | None] = []
    for index, mark in enumerate(marks):
        at = bisect_right(sentences, mark.start - 1, key=lambda found: found.start) - 1
        opening, closing = sentences[at] if at >= 0 else (start, start)
        if index and marks[index - 1].end > opening:
            joiner = _JOINER.match(text.string, marks[index - 1].end, mark.start)
            opening = joiner.end() if joiner else opening
        opening = max(opening, mark.start - _LONGEST_CLAIM)
        if not any(map(str.isalnum, text.string[opening : mark.start])):
            claims.append(claims[-1] if claims else _line_before(page, text, line))
            continue
        is_last = index + 1 == len(marks) or marks[index + 1].start >= closing
        stop = mark.start
        if is_last and mark.end < closing:
            closing = min(closing, opening + _LONGEST_CLAIM)
            clause = _CLAUSE_END.search(text.string, mark.end, closing)
            stop = max(stop, clause.start() if clause else closing)
        if not index and at <= 0 and _continues(page, line):
            opening = text.range_of(page.lines[line - 1]).start
        claims.append(text.strip(TextRange(opening, stop)))
    return dict(zip(marks, claims, strict=True))


def _sentences(text: PageText, line: TextRange, marks: Sequence[TextRange]) -> list[TextRange]:
    """A raised number after a full stop hides the sentence's end, so the line is cut there."""
    found, start = [], line.start
    for mark in marks:
        before = text.string[max(start, mark.start - 3) : mark.start].rstrip('”" ')
        if before.endswith((".", "!", "?", "。", "！")):
            found += text.sentences(TextRange(start, mark.start))
            start = mark.end
    return found + text.sentences(TextRange(start, line.end))


def _continues(page: Page, index: int) -> bool:
    """Whether a line only ends the phrase of the one before, as `per seat*` does under a price."""
    line, before = page.lines[index], page.lines[max(index - 1, 0)]
    if not index or len(line.text) > _LONGEST_FRAGMENT or len(before.text) > _LONGEST_FRAGMENT:
        return False
    is_apart = page.nodes.tags[line.block] in ("td", "th", "li")
    is_figure = any(map(str.isdigit, before.text))
    return not is_apart and is_figure and (line.text[0].islower() or line.text[0] == "/")


def _line_before(page: Page, text: PageText, index: int) -> TextRange | None:
    sentences = text.sentences(text.range_of(page.lines[index - 1])) if index else []
    return sentences[-1] if sentences else None
