"""Tells a page that has nothing to read, and why, and a result that keeps next to nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from smallprint.accounting import REVIEWER, Fate, Fates, Hold, ReviewItem
from smallprint.base import lazy_pattern
from smallprint.page import HEADINGS, SOURCE_CODE, Page, inert_texts
from smallprint.text import utf8_length

# What a page shows while its scripts have not run.
_PLACEHOLDER = lazy_pattern(
    r"""\W*(?:loading|please\ wait|redirecting|just\ a\ moment
        |(?:页面|正在)?加载中?|请稍[候后等])\W*
    | .{0,120}(?:enable|turn\ on|requires?|needs?|without|启用|开启|打开).{0,20}javascript.{0,120}
    | .{0,60}javascript\ (?:is|must\ be)\ (?:required|disabled|enabled|not).{0,120}""",
    re.IGNORECASE | re.VERBOSE,
)
_MOST_PLACEHOLDER_LINES = 3
# Sizes are those of `utf8_length`.
_FEW_WORDS, _SENTENCE, _LONG_PASSAGE, _TIMES_AS_LONG = 200, 80, 400, 4
_MOST_SPARSE_ATOMS = 200

EMPTINESS = frozenset({"script-shell", "title-only", "no-text"})
"""The codes of the holds that `explain_emptiness` gives."""


def explain_emptiness(page: Page) -> Hold | None:
    """The reason to hold a page with no words of its own, or `None` if it has some."""
    worded = (line for line in page.lines if line.text)
    lines = [line for line, _ in zip(worded, range(_MOST_PLACEHOLDER_LINES + 1), strict=False)]
    if len(lines) > _MOST_PLACEHOLDER_LINES:
        return None
    title = next((node.raw_text.strip() for node in page.find("title")), "")
    scripted = bool(page.rows("script"))
    if any(
        line.text != title and not (scripted and _PLACEHOLDER.fullmatch(line.text))
        for line in lines
    ):
        return None
    if scripted:
        return Hold(
            "script-shell",
            "The page is only a script shell: its content appears when JavaScript runs, and"
            " none has run. Fetch it with --render, or save it from a browser once it has loaded.",
        )
    if any(page.rows(tag) for tag in ("img", "video", "audio", "iframe")):
        return None
    if title:
        return Hold("title-only", "The page has only a title, and no body text.")
    return Hold("no-text", "The page has no text.")


def sparse_content(fates: Fates) -> Iterator[ReviewItem]:
    """An item if only a few words are kept while a long passage goes to the ledger."""
    if not 0 < fates.of.count(Fate.CONTENT) <= _MOST_SPARSE_ATOMS:
        return
    page, kept, atom = fates.page, 0, -1
    while kept < _FEW_WORDS and (atom := fates.of.find(Fate.CONTENT, atom + 1)) >= 0:
        kept += utf8_length(page.atoms.prose[atom].strip())
    if kept >= _FEW_WORDS:
        return
    size, row, text = max(_omitted_passages(fates), default=(0, 0, ""))
    if size >= max(_LONG_PASSAGE, _TIMES_AS_LONG * kept):
        message = (
            "Only a few words were kept, and a much longer passage is in the ledger."
            f" It begins: {text[:_SENTENCE]}…"
        )
        yield ReviewItem("little-content", message, page.locator(row))


def _omitted_passages(fates: Fates) -> Iterator[tuple[int, int, str]]:
    """The size, row and first line of each run of sentences that no reviewer removed."""
    page = fates.page
    size, row, opening = 0, 0, ""
    for line in page.lines:
        if any(fates.of[line.start : line.end]) or fates.cause(line.start).component == REVIEWER:
            size = 0
        elif (length := utf8_length(line.text)) >= _SENTENCE:
            row, opening = (row, opening) if size else (line.block, line.text)
            size += length
            yield size, row, opening
        elif line.text and page.nodes.tags[line.block] not in HEADINGS:
            size = 0
    for span, text in inert_texts(page.nodes, page.atoms, page.inert):
        if span.reason not in SOURCE_CODE:
            yield utf8_length(text), span.node, text
