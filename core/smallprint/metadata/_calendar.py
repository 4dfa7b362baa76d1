"""Finds the day that a piece of text names."""

from __future__ import annotations

import datetime
import re

_MONTH_NAMES = (
    "jan january januar jänner janvier janv enero ene janeiro gennaio januari",
    "feb february februar février févr febrero fevereiro febbraio februari",
    "mar march märz mär mars marzo março maart",
    "apr april avril avr abril abr aprile",
    "may mai mayo maio maggio mei",
    "jun june juni juin junio junho giugno",
    "jul july juli juillet juil julio julho luglio",
    "aug august août agosto ago augustus",
    "sep sept september septembre septiembre setembro settembre",
    "oct october oktober okt octobre octubre outubro ottobre",
    "nov november novembre noviembre novembro",
    "dec december dezember dez décembre déc diciembre dic dezembro dicembre",
)
_MONTHS = {name: i for i, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_EARLIEST, _LATEST = 1900, 2100
_DATE = re.compile(
    r"""(?<![0-9])(?:
      (?P<y1>\d{4})\ ?[-/.年년]\ ?(?P<m1>\d\d?)\ ?[-/.月월]\ ?(?P<d1>\d\d?)
    | (?P<d2>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:of\ |de\ )?(?P<m2>[^\W\d]{3,10})\.?,?[ -](?:de\ )?
      (?P<y2>\d{4})
    | (?P<d3>\d\d?)(?P<mark>[-/.])(?P<m3>\d\d?)(?P=mark)(?P<y3>\d{4})
    | (?P<d4>\d\d?)(?:st|nd|rd|th)?(?:,\ ?|\ )(?P<y4>\d{4})
    )""",
    re.VERBOSE,
)
_MONTH_BEFORE = re.compile(r"([A-Z]?[a-z]{2,8}|[A-Z]{3,9})\.?,? $")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?\d{4,6}Z?)?")
# Systems write these for a date that was never set.
_UNSET = frozenset({"1970-01-01", "1969-12-31", "1900-01-01"})


def find_day(text: str, language: str | None) -> tuple[str, int, int] | None:
    """The first day in the text, in ISO 8601, and where it stands. No time zone is applied."""
    if compact := _COMPACT.fullmatch(text):
        day = _day(*map(int, compact.groups()))
        return (day, 0, len(text)) if day else None
    for match in _DATE.finditer(text):
        start, day = match.start(), None
        if match["y1"]:
            day = _day(int(match["y1"]), int(match["m1"]), int(match["d1"]))
        elif match["y2"]:
            day = _day(int(match["y2"]), _MONTHS.get(match["m2"].lower(), 0), int(match["d2"]))
        elif match["y3"]:
            day = _numeric_day(match, language)
        elif name := _MONTH_BEFORE.search(text, max(start - 12, 0), start):
            start = name.start()
            day = _day(int(match["y4"]), _MONTHS.get(name[1].lower(), 0), int(match["d4"]))
        if day:
            return day, start, match.end()
    return None


def days_apart(first: str, second: str) -> int:
    return abs((datetime.date.fromisoformat(first) - datetime.date.fromisoformat(second)).days)


def _numeric_day(match: re.Match[str], language: str | None) -> str | None:
    """`03/04/2025` is read by the page's language, and not at all without one."""
    year, first, second = int(match["y3"]), int(match["d3"]), int(match["m3"])
    day_first, month_first = _day(year, second, first), _day(year, first, second)
    if not (day_first and month_first) or first == second or match["mark"] == ".":
        return day_first or month_first
    if language is None:
        return None
    return month_first if language in ("en", "en-US") else day_first


def _day(year: int, month: int, day: int) -> str | None:
    try:
        text = datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
    return text if _EARLIEST <= year < _LATEST and text not in _UNSET else None
