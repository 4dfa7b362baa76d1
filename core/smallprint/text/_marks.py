"""The signs and raised numbers that lead from a claim to its note."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container

from smallprint.base import lazy_pattern
from smallprint.text._currencies import CURRENCY_SIGNS

MARK_SIGNS = "*＊∗†‡§¶◊♦※"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_RAISE = str.maketrans("0123456789", RAISED_DIGITS)
_LABEL = lazy_pattern(r"[*※]\d{1,2}|\d{1,4}|([^\w\s,;()\[\]【】.])\1{0,3}|[a-zΔ]")
_ONE_LABEL = lazy_pattern(
    r"(?:(?i:foot ?note|fn\.?|脚注) ?)?"
    r"((?:[Nn]ote|nb|[注註][释釋]?)? ?\d{1,4}|[A-Za-z]|[ivx]{1,5}"
    rf"|[{MARK_SIGNS}±θΩ]{{1,4}})"
)
_SEPARATORS = lazy_pattern(r"[\[\]()【】〔〕,、;]")
_RANGE = lazy_pattern(r"(\d{1,4}) ?[-–] ?(\d{1,4})")
_LONGEST_RANGE = 10  # marks; a wider one is a span of pages or years
_LONGEST_LABEL = 200  # characters
# A unit of length, a variable, a function or a short number that is no price.
_BASE = lazy_pattern(
    r"(?:(?<![^\W\d])(?<!\w['’])(?:[kcdmµμn]?m|ft|in|yd|mi|[кс]?м|[b-z]|[A-Z])"
    rf"|(?<![\d.,{CURRENCY_SIGNS}])(?:10|\d)|[米寸尺]|sin|cos|\w\))\Z"
)
_RAISED = f"[{RAISED_DIGITS}]{{1,3}}"
_WRITTEN = lazy_pattern(
    r"(?P<sure>※\d{0,2}|[†‡◊]{1,4}|[*＊∗]{1,4}(?!\d)|(?<!\w)[*＊∗]{1,4}"
    r"|(?:(?<![A-Za-z])|(?<=[A-Za-z]{2}))\[\d{1,3}\]|\^\(\d{1,3}(?:, ?\d{1,3}){1,9}\))"
    rf"|(?P<raised>⁽?{_RAISED}(?:,{_RAISED}){{0,9}}⁾?)"
    rf"|[①-⑳{MARK_SIGNS}]|\^\([a-z]\)|(?<=\S)\(\d{{1,2}}\)"
)


def raise_digits(text: str) -> str:
    return text.translate(_RAISE)


def read_marks(label: str) -> tuple[str, ...]:
    """Each mark in a label such as `3,4` or `*†`, in one spelling."""
    plain = unicodedata.normalize("NFKC", label).replace("∗", "*").replace("˒", ",")
    return tuple(match[0] for match in _LABEL.finditer(plain.replace("note", "")))


def split_marks(text: str) -> list[str]:
    """The marks in a label such as `[3]`, `1,†` or `4–6`. None if it holds anything else."""
    marks: list[str] = []
    plain = unicodedata.normalize("NFKC", text) if len(text) < _LONGEST_LABEL else ""
    for part in _SEPARATORS.split(plain):
        part = " ".join(part.split())
        if match := _ONE_LABEL.fullmatch(part):
            marks.append(match[1])
        elif (match := _RANGE.fullmatch(part)) and (
            0 < int(match[2]) - int(match[1]) <= _LONGEST_RANGE
        ):
            marks += map(str, range(int(match[1]), int(match[2]) + 1))
        elif part:
            return []
    return marks


def is_exponent(number: str, before: str) -> bool:
    """Whether a raised number after these words is a power, as in `m²` and `10⁴`, and no mark."""
    base = _BASE.search(before[-8:])
    if base is None:
        return number == "0" or before.endswith(("⁻", "⁺"))
    return base[0][-1].isdigit() or (number in ("2", "3") and base[0][-1] != ")")


def without_marks(text: str, known: Container[str] = ()) -> str:
    """`known` holds the marks that lead to a note. They settle what might be cents or a section."""

    def replace(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 8) : match.start()]
        mark = (read_marks(match[0].lstrip("^")) or ("",))[0]
        if match["raised"]:
            # With no note to confirm it, a number after a digit or a variable may be part of it.
            is_part = mark not in known and (before[-1:].isdigit() or is_exponent("2", before))
            return match[0] if is_part or is_exponent(mark, before) else ""
        return "" if match["sure"] or mark in known else match[0]

    return " ".join(_WRITTEN.sub(replace, text).split())
