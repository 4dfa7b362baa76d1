"""Finds the date of a post."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from smallprint import Page, Structure, lazy_pattern
from smallprint.markup import Extent

_DIGIT = lazy_pattern(r"[0-9半刚]")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
# The whole pattern is slow, and most lines with a figure in them have none of these parts.
_DATE_PART = lazy_pattern(rf"\d[-/.:]\d|[前月刚]|ago|now|vor |il y a|hace |\b{_MONTH}")
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?"
_UNIT = r"(?:sec|min|h|d|w|mo|y)[a-z]{0,6}\.?"
_AGO = (
    rf"\b(?:\d+ ?|an? |one ){_UNIT} ago|just now|vor \d+ \w+|il y a \d+ \w+|hace \d+ \w+"
    r"|(?:\d+|半) ?(?:秒|分钟|分鐘|小时|小時|天|周|週|个月|個月|月|年)前|刚刚"
)
_DAY = (
    rf"\b{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?\b(?:,? ['’]?\d{{2,4}}(?![:\d]))?"
    rf"|\b\d{{1,2}}(?:st|nd|rd|th|\.)?[ -]{_MONTH}(?:,?[ -]\d{{2,4}}(?![:\d]))?"
    r"|(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[-/]\d\d?[-/]\d\d)"
    rf"|\b{_MONTH} \d{{4}}"
    r"|(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日"
)
_NEAR_DAY = r"(?:today|yesterday|[a-z]{3,6}day|今天|昨天|前天|\d\d-\d\d)"
_AT = r",? ?(?:at |- |@ )?"
_DATE = lazy_pattern(
    rf"{_AGO}|(?:{_DAY})(?:{_AT}{_CLOCK})?|{_NEAR_DAY}{_AT}{_CLOCK}", re.IGNORECASE
)
_ISO_DAY = lazy_pattern(r"\d{4}-\d\d-\d\d")
_MOMENT = lazy_pattern(rf"{_AGO}|{_CLOCK}", re.IGNORECASE)
_OTHER_DATE = lazy_pattern(
    r"join|regist|since|edit|updated|modified|last |注册|註冊|登录|登錄|编辑|編輯|加入"
)
_DATE_CLASS = lazy_pattern(r"(?:post|relative|comment)-?(?:date|time|when)|time(?:ago|stamp)")
_TIMED = lazy_pattern(r"\d:\d\d|\bago\b|[秒钟时天周月年]前")
_STAMP_ATTRIBUTES = ("datetime", "title", "data-content")
_LONGEST_DATE = 60  # characters, with the time of day
_LONGEST_BYLINE = 200  # characters; a longer line is the post's own words
_MOST_OTHER_LETTERS = 18  # in bytes, since a Chinese character says as much as three
_SEARCHED_ATOMS = 60  # at the end of a line
_DATE_ATOMS = 5  # after the day, which can hold the rest of a date
_SEARCHED_ROWS = 30  # after a name


class Date(NamedTuple):
    start: int
    end: int
    score: int
    """How likely it is a post's: a `time` element and a time of day count for it."""


def has_date(text: str) -> bool:
    return _may_have_date(text) and _DATE.search(text) is not None


def is_date(text: str) -> bool:
    """Whether a line says little besides a date."""
    rest, dates = _DATE.subn("", text) if _may_have_date(text) else (text, 0)
    return dates > 0 and len("".join(filter(str.isalpha, rest)).encode()) <= _MOST_OTHER_LETTERS


def _may_have_date(text: str) -> bool:
    is_counted = _DIGIT.search(text) or "ago" in text or "now" in text
    return bool(is_counted and _DATE_PART.search(text.lower()))


def timed_blocks(page: Page) -> list[int]:
    """The blocks of the short lines that may have a time of day or an age."""
    blocks = set()
    for line in page.lines:
        text = line.text
        is_likely = len(text) < _LONGEST_DATE and (":" in text or "前" in text or "ago" in text)
        if is_likely and _TIMED.search(text):
            blocks.add(line.block)
    return sorted(blocks)


def read_dates(tree: Structure, lines: list[int], name: Extent) -> Iterator[Date]:
    """The first date of each line, unless it is the day on which someone joined or edited."""
    page = tree.page
    for index in lines:
        start, end, _, text = page.lines[index]
        has_name = start <= name.start < end
        if not text or (len(text) > _LONGEST_BYLINE and not has_name):
            continue
        if len(text) > 30 and not _may_have_date(text[-_LONGEST_BYLINE:]):
            continue
        for atom in range(max(start, end - _SEARCHED_ATOMS), end):
            if not name.start <= atom < name.end and (date := _date_at(tree, atom, end)):
                label = page.text(start, date.end)[-40:].replace(
                    page.text(name.start, name.end), ""
                )
                if not _OTHER_DATE.search(label.lower()):
                    yield Date(date.start, date.end, date.score + has_name)
                break


def _date_at(tree: Structure, atom: int, limit: int) -> Date | None:
    text, owner = " ".join(tree.prose[atom].split()), tree.owners[atom]
    if not 0 < len(text) <= _LONGEST_DATE:
        return None
    element = owner if tree.tags[owner] == "time" else tree.parents[owner]
    is_time = tree.tags[element] == "time" and tree.ends[element] <= limit
    if is_date(text):
        # The year and the time of day can each have an element of their own after the day.
        end, after = atom + 1, range(atom + 1, min(atom + 1 + _DATE_ATOMS, limit))
        parts = [x for x in after if tree.prose[x].strip() not in ("", ",", "at", "-", "@")]
        is_year = parts and len(tree.prose[parts[0]].strip()) == 4
        if is_year and _DATE.fullmatch(tree.page.text(atom, parts[0] + 1)):
            end = parts.pop(0) + 1
        if parts and _MOMENT.fullmatch(tree.prose[parts[0]].strip()):
            end = parts[0] + 1
        return Date(atom, end, is_time + bool(_MOMENT.search(tree.page.text(atom, end))))
    if is_time and len(tree.raw_prose(element).strip()) <= _LONGEST_DATE:
        return Date(atom, tree.ends[element], 1)
    is_figure = len(text) < 20 and any(map(str.isdigit, text))
    is_named = is_figure and _DATE_CLASS.search(tree.classes[owner] + tree.classes[element])
    return Date(atom, atom + 1, 1) if is_named else None


def unwritten_date(tree: Structure, name: int, post: int) -> str | None:
    """The day that a script would have written into an empty element near the name."""
    after, before = range(name, tree.stops[post]), range(name - 1, post, -1)
    for row in (*after[:_SEARCHED_ROWS], *before[: _SEARCHED_ROWS // 3]):
        if tree.tags[row] == "time" or _DATE_CLASS.search(tree.classes[row]):
            stamps = (tree.page.attribute(row, name) for name in _STAMP_ATTRIBUTES)
            day = _ISO_DAY.match(next(filter(None, stamps), ""))
            return day[0] if day and not tree.raw_prose(row).strip() else None
    return None
