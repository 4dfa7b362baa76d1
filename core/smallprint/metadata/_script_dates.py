"""The day of publication on a page whose script writes it in, as WeChat's does."""

from __future__ import annotations

import datetime
import re
from bisect import bisect_left

from smallprint.base import lazy_pattern
from smallprint.metadata._calendar import find_day
from smallprint.metadata._candidates import Candidate
from smallprint.metadata._nearby_lines import NearbyLines

_VALUE = r"""\\?["']?\s?[:=]\s?(?:JsDecode\()?\\?["']?(1\d{9}(?:\d{3})?(?!\d)|\d{4}-\d\d-\d\d)"""
# Each begins with a fixed string, which is searched for many times faster than a choice.
_VARIABLES = (
    lazy_pattern(rf"ublish(?:ed)?(?:_?(?:[Tt]ime|[Dd]ate)|At)?{_VALUE}"),
    lazy_pattern(rf"create_time{_VALUE}"),
    lazy_pattern(rf"var ct{_VALUE}"),
)
_DATE_NAME = lazy_pattern(r"(?:publish|pub|post|create)(?:ed)?[-_]?(?:time|date)", re.IGNORECASE)
_LINES, _ELEMENTS = 4, 60
_CHINA = datetime.timezone(datetime.timedelta(hours=8))


def has_empty_date(near: NearbyLines) -> bool:
    """Whether an element near the headline waits for a script to write the day into it."""
    page, nodes = near.page, near.page.nodes
    lines = page.lines[near.top : near.top + _LINES]
    rows = range(bisect_left(nodes.starts, lines[0].start), len(nodes.tags)) if lines else ()
    return any(
        nodes.starts[row] == nodes.ends[row] <= lines[-1].end
        and _DATE_NAME.search(f"{page.attribute(row, 'id')} {nodes.classes[row]}")
        for row in rows[:_ELEMENTS]
    )


def day_in_scripts(near: NearbyLines, language: str | None) -> list[Candidate]:
    """Only if the scripts name one day: several belong to comments, products or other pages."""
    page = near.page
    sources = [(row, page.node(row).raw_text) for row in page.rows("script")]
    opening = "".join(line.text for line in page.lines[near.top : near.top + _LINES])
    is_chinese = (language or "").startswith("zh") or any("一" <= c <= "\u9fff" for c in opening)
    for variable in _VARIABLES:
        days: dict[str | None, int] = {}
        for row, source in sources:
            for found in variable.finditer(source):
                days.setdefault(_day(found[1], _CHINA if is_chinese else datetime.UTC), row)
                if len(days) > 1:
                    return []
        if days:
            return [Candidate(day, "script", row) for day, row in days.items() if day]
    return []


def _day(value: str, zone: datetime.tzinfo) -> str | None:
    if value.isdecimal():
        return datetime.datetime.fromtimestamp(int(value[:10]), zone).date().isoformat()
    found = find_day(value, None)
    return found[0] if found else None
