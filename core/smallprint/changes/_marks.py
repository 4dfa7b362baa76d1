"""Takes the marks out of text, since a page renumbers them whenever it gains a note."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from smallprint.changes._words import ledger_form
from smallprint.document import Inline, Text, inline_text

_GUARD = "\0"  # no page text holds it
_GUARDED = str.maketrans({sign: _GUARD + sign for sign in "*["})
_RAISED = "[⁰¹²³⁴-⁹]{1,3}"
_MARK = re.compile(
    r"(?P<sign>※\d{0,2}|[†‡]{1,4}|[*＊]{1,4}(?!\d)|(?<!\w)[*＊]{1,4}"
    r"|(?:(?<![A-Za-z])|(?<=[A-Za-z]{2}))\[\d{1,3}\]|\^\(\d{1,3}(?:, ?\d{1,3}){1,9}\))"
    rf"|(?P<raised>⁽?{_RAISED}(?:,{_RAISED}){{0,9}}⁾?)"
    r"|[①-⑳§¶]|\^\([a-z]\)|(?<=\S)\(\d{1,2}\)"
)
_BASE_OF_POWER = re.compile(
    r"(?:(?<![A-Za-z'’])(?:[A-Za-z]|[kcmd]m|ft|in|yd|mi)|(?<![\d$€£¥￥.,])(?:10|2)|[米⁻⁺])\Z"
)
_NOTE_NUMBER = re.compile(r"[(（]?(\d{1,2}|[a-z])(?:[)）、]\s*|\.\s+|(\s+))")


def guarded_text(inlines: Iterable[Inline]) -> str:
    """Plain text in which `without_marks` will leave the stars and brackets of code alone."""
    return inline_text(
        Text(run.text.translate(_GUARDED), run.style)
        if isinstance(run, Text) and run.style.code
        else run
        for run in inlines
    )


def without_marks(text: str, known: Container[str]) -> str:
    """`known` holds the marks that lead to a note. They settle what might be cents or a section."""

    def replace(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 4) : match.start()]
        if before.endswith(_GUARD):
            return match[0]
        is_known = ledger_form(match[0]).partition(",")[0] in known
        if match["raised"]:
            is_cents = before[-1:].isdigit() and not is_known
            return match[0] if is_cents or _BASE_OF_POWER.search(before) else ""
        return "" if match["sign"] or is_known else match[0]

    return " ".join(_MARK.sub(replace, text).replace(_GUARD, "").split())


def without_number(note: str, known: Container[str]) -> str:
    """A note without the number that it opens with. A bare one may be its first word."""
    opening = _NOTE_NUMBER.match(note)
    if opening is None or (opening[2] and opening[1] not in known):
        return note
    return note[opening.end() :]
