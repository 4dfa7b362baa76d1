"""Finds the day that a piece of text names."""

from __future__ import annotations

import datetime
import json
import re
from functools import cache, lru_cache
from pathlib import Path

from smallprint.base import lazy_pattern

_YEARS = range(1900, 2100)
_BUDDHIST_ERA = 543  # years, which Thai dates add
_LAST_SHORT_YEAR = 39  # that two digits may stand for
_NO_SHORT_YEARS = ("en", "zh", "ja", "ko")
# Not `\w`, which lacks the vowel signs of Indian scripts and Thai.
_WORD = r"[^\s\d,.:/|()\[\]-][^\s\d,:/|()\[\]-]{1,14}"
_DATE = lazy_pattern(
    rf"""(?<!\d)(?=\d)(?:
      (?P<y1>\d{{4}})\ ?[-/.年년]\ ?(?P<m1>\d\d?)\ ?[-/.月월]\ ?(?P<d1>\d\d?)
    | (?P<d2>\d\d?)(?:st|nd|rd|th|er|[º°]|\.)?[ /-](?:of\ |de\ |d[’']|ב(?=[א-ת]{{3}}))?
      (?P<m2>{_WORD})[,،]?[ /-](?:del?\ |พ\.ศ\.\ )?(?P<y2>\d{{4}})
    | (?P<d3>\d\d?)(?P<mark>[-/]|\.\ ?)(?P<m3>\d\d?)(?P=mark)(?P<y3>\d{{4}})
    | (?P<d4>\d\d?)(?:st|nd|rd|th)?(?:,\ ?|\ )(?P<y4>\d{{4}})
    | (?<![.\w])(?P<d5>\d\d?)\.(?P<m5>\d\d)\.(?P<y5>\d\d)(?![.,]?\w)
    | (?P<y6>\d{{4}})\.\ gada\ (?P<d6>\d\d?)\.\ (?P<m6>{_WORD})
    | (?P<y7>\d{{4}})(?:\.|\ m\.)\ (?P<m7>{_WORD})\ (?P<d7>\d\d?)(?!\d|,?\ \d{{4}})
    | (?P<d8>\d\d?)\ [Tt]háng\ (?P<m8>\d\d?)(?:,|\ năm)?\ (?P<y8>\d{{4}})
    )""",
    re.VERBOSE,
)
_MONTH_BEFORE = lazy_pattern(r"([A-Z]?[a-zà-ÿ]{2,9}|[A-Z]{3,9}|[^\W\d\0-\xff]{3,10})\.?,? $")
_HAN_DIGITS = "〇一二三四五六七八九"
_HAN_DATE = lazy_pattern(
    rf"([{_HAN_DIGITS}零○]{{4}})年([{_HAN_DIGITS}十]{{1,2}})月([{_HAN_DIGITS}十]{{1,3}})日"
)
_YEAR = lazy_pattern(r"\d\d\.?\d\d")
_ISO = lazy_pattern(r"(\d{4})-(\d\d)-(\d\d)")
_COMPACT = lazy_pattern(r"(\d{4})(\d\d)(\d\d)(?:T?\d{4,6}Z?)?")
# Systems write these for a date that was never set.
_UNSET = frozenset({"1970-01-01", "1969-12-31", "1900-01-01"})
_ENGLISH = "january february march april may june july august september october november december"
_ENGLISH_MONTHS = {"sept": 9} | {
    form: number for number, name in enumerate(_ENGLISH.split(), 1) for form in (name, name[:3])
}
# Templates leave `lang="en"` on pages in these languages, whose abbreviations are no other words.
_WIDESPREAD = ("de", "fr", "es")
_SHORTEST_MONTH = 4  # bytes, in a name that is read whatever the page's language


def find_day(text: str, language: str | None) -> tuple[str, int, int] | None:
    """The first day in the text, in ISO 8601, and where it stands. No time zone is applied."""
    if plain := _ISO.match(text) or _COMPACT.fullmatch(text):  # by far the commonest, and quicker
        day = _day(*map(int, plain.groups()))
        return (day, *plain.span()) if day else None
    for match in _DATE.finditer(text):
        start, day = match.start(), None
        if match["y3"]:
            day = _numeric_day(match, language)
        elif match["y5"]:
            year = int(match["y5"])
            day = _day(2000 + year, int(match["m5"]), int(match["d5"]))
            # Elsewhere this form is a version number.
            is_written_so = (
                not language.startswith(_NO_SHORT_YEARS) if language else match[0] == text
            )
            day = day if is_written_so and year <= _LAST_SHORT_YEAR else None
        elif not match["y4"]:
            day = _named_day(match, language)
        elif name := _MONTH_BEFORE.search(text, max(start - 13, 0), start):
            start = name.start()
            day = _day(int(match["y4"]), _month(name[1], language), int(match["d4"]))
        if day:
            return day, start, match.end()
    if "年" in text and (han := _HAN_DATE.search(text)):
        day = _day(*map(_han_number, han.groups()))
        return (day, *han.span()) if day else None
    return None


def has_year(text: str) -> bool:
    """A quick test that most lines without a day fail."""
    return _YEAR.search(text) is not None or ("年" in text and "月" in text)


def _named_day(match: re.Match[str], language: str | None) -> str | None:
    """The day of any form whose groups say which part is which."""
    parts = {name[0]: text for name, text in match.groupdict().items() if text}
    month = int(parts["m"]) if parts["m"].isdecimal() else _month(parts["m"], language)
    year = int(parts["y"])
    if "\u0e00" <= parts["m"][0] <= "\u0e7f" and year not in _YEARS:
        year -= _BUDDHIST_ERA
    return _day(year, month, int(parts["d"]))


def _han_number(text: str) -> int:
    digits = "".join(str(max(_HAN_DIGITS.find(c), 0)) if c != "十" else " " for c in text)
    tens, has_ten, units = digits.partition(" ")
    return 10 * int(tens or 1) + int(units.strip() or 0) if has_ten else int(tens)


def days_apart(first: str, second: str) -> int:
    return abs((datetime.date.fromisoformat(first) - datetime.date.fromisoformat(second)).days)


def _numeric_day(match: re.Match[str], language: str | None) -> str | None:
    """`03/04/2025` is read by the page's language, and not at all without one."""
    year, first, second = int(match["y3"]), int(match["d3"]), int(match["m3"])
    day_first, month_first = _day(year, second, first), _day(year, first, second)
    if not (day_first and month_first) or first == second or "." in match["mark"]:
        return day_first or month_first
    if language is None:
        return None
    return month_first if language in ("en", "en-US") else day_first


def _day(year: int, month: int, day: int) -> str | None:
    try:
        text = datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
    return text if year in _YEARS and text not in _UNSET else None


def _month(word: str, language: str | None) -> int:
    """From 1 to 12, or 0. The page's language decides where a name means different months."""
    name, primary = word.casefold().replace(".", ""), (language or "en").partition("-")[0]
    own = 0 if primary == "en" else _months(primary).get(name, 0)
    return own or _ENGLISH_MONTHS.get(name) or _months_anywhere().get(name, 0)


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    return dict(json.loads(Path(__file__).with_name("month_names.json").read_bytes())["languages"])


@lru_cache(maxsize=16)
def _months(language: str, widths: tuple[str, ...] = ("wide", "abbreviated")) -> dict[str, int]:
    years = (_languages().get(language, {}).get(width, ()) for width in widths)
    return {name: n for year in years for n, forms in enumerate(year, 1) for name in forms.split()}


@cache
def _months_anywhere() -> dict[str, int]:
    """The full names that mean one month in every language. "Pro" is December only in Czech."""
    names: dict[str, int] = {}
    for language in _languages():
        for name, number in _months(language, ("wide",)).items():
            if len(name.encode()) >= _SHORTEST_MONTH:
                names[name] = number if names.get(name, number) == number else 0
    for language in _WIDESPREAD:
        names |= _months(language)
    return names
