"""Numbers, prices and dates, by value: `1,000`, `one thousand` and `一千` are one figure."""

from __future__ import annotations

import math
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from smallprint.text._currencies import CURRENCY_SIGNS, sign_after, sign_before
from smallprint.text._marks import RAISED_DIGITS
from smallprint.text._words import normalize

__all__ = ["StatedFigure", "normalized", "period_in", "read_figures"]

_LISTS = tomllib.loads(Path(__file__).with_name("figures.toml").read_text("utf-8"))
_NUMBERS: dict[str, int] = _LISTS["numbers"]
_SCALES: dict[str, int] = _LISTS["scales"]
_ORDINALS: dict[str, float] = _LISTS["loose_numbers"]
_UNITS = {word: unit for unit, words in _LISTS["units"].items() for word in words.split()}
_MONTHS = {word: n for n, words in enumerate(_LISTS["months"], 1) for word in words.split()}
# NFKC would turn a raised note number into a digit of the figure before it.
_NOT_DIGITS = re.compile(f"[{RAISED_DIGITS}①-⑳™℠]+")
_SIZES = {u: (kind, n) for kind, units in _LISTS["sizes"].items() for u, n in units.items()}
_DURATIONS = _LISTS["sizes"]["duration"]


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


_WORD = _any_of(w for w in (*_NUMBERS, *_SCALES) if w.isascii() and len(w) > 2)
# "Thirty-six" and "six hundred" are one number, and "thirteen six-pointed stars" has two.
_JOINT = (
    r"(?<=hundred) and |(?:(?<=ty)|(?<=hundred)|(?<=thousand)|(?<=illion))[ -]"
    r"|[ -](?=dozen|hundred|thousand|[a-z]+illion)"
).replace(" ", r"\ ")
_HAN = "".join(w for w in (*_NUMBERS, *_SCALES) if not w.isascii())
_MONTH = _any_of(_MONTHS)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?![\d%]|[.,:]\d)"
_YEAR = r"(?:1[5-9]|2[01])\d\d(?!\d)"
# Most words open no figure, and this tells them quickly.
_OPENINGS = _any_of({w[:3] for w in (*_NUMBERS, *_SCALES, *_MONTHS, *_ORDINALS) if len(w) > 2})
_FIGURE = re.compile(
    rf"""(?=[\d半{_HAN}]|\b(?:{_OPENINGS}))(?:(?P<iso>{_YEAR}[-/.][01]?\d[-/.][0-3]?\d(?!\d))
    |(?P<slashed>\b[0-3]?\d[/.][0-3]?\d[/.]{_YEAR})
    |(?P<date>\b(?:{_DAY}\.?\ (?:of\ )?(?:{_MONTH})\b(?:\.?,?\ {_YEAR})?
        |(?:{_MONTH})\b(?:\.?\ {_DAY})?(?:\.?,?\ {_YEAR})?))
    |(?P<time>\b[0-2]?\d:[0-5]\d(?!\d))
    |(?P<percent>百分之)?(?:
        (?P<digits>(?:\d{{1,3}}(?:[,.]\d{{3}}(?!\d)){{1,5}}|\d{{1,18}})(?:[.,]\d{{1,8}})?)
            (?P<scale>(?:[kmbt]|[mbt]n)\b|[\ -](?:hundred|thousand|[mb]illion|trillion)\b
                |\ (?:[mb]l?n|lakh|crore)\b|\ ?[多余]?[百千万萬亿億]{{1,2}}(?![米克瓦卡]))?
        |(?P<words>\b(?:half\ a\ )?(?:{_WORD})\b(?:(?:{_JOINT})(?:{_WORD})\b){{0,12}})
        |(?P<han>[{_HAN}]{{1,16}}(?:点[零一二三四五六七八九]{{1,4}}[万萬亿億]?(?![十刻分]))?)
        |(?P<loose>\b(?:{_any_of(_ORDINALS)})\b|半)))""",
    re.VERBOSE | re.IGNORECASE,
)
_AFTER = re.compile(
    rf"\+?\)?[ -]?[多余]?({_any_of(w for w in _UNITS if not w.isalpha() or not w.isascii())}"
    r"|per cent|[ap]\.m|°[cf]|[a-z]+|[\u3400-\u9fff])"
)
_PERIOD = re.compile(
    r"(?:/ ?|\b(?:an?|per|each|every) |每)(hour|hr|day|week|month|mo|year|yr|[年月周天])(?![a-z])"
    r"|(?<!billed )(?<!paid )\b(month|year|week|annual)(?:ly|(?<=annual))\b|([年月])[费費付租]"
)
_PER_HEAD = re.compile(r" ?(?:usd ?)?(?:(?:/ ?|per )(?:user|seat|person|member|人|用户),? ?)?")
_PERIOD_BEFORE = re.compile(r"(?:每|(?=[年月][费費]))([年月周天])[费費]?[仅僅只]?[需要为為是]?$")
_RANGE = re.compile("-? ?(?:[-~至到]|to|and|or) ?")
_SCALE_TOP = re.compile(r"\d(?: out of | ?/ ?)$|(?:one|two|three|four|nine) in $")  # "4.6 out of 5"
_FRACTION = re.compile(r"[ -](?:thirds?|quarters?|fifths?|in (?:three|four|five|ten))\b")
_ITEM_NUMBER = re.compile(r"\d\d?[.)、](?!\d)")
_ROUGHLY = re.compile(rf"(?:{_any_of(_LISTS['roughly'])}) ?[{CURRENCY_SIGNS}]?$")
# How far a figure may be from the one that it stands for.
_ROUGHEST = 0.065  # after "about"
_CONVERTED = 0.045  # in another unit
_CUT = 0.04  # with its decimals or its last digits dropped
_ROUNDED = 0.005  # otherwise


class StatedFigure(NamedTuple):
    text: str
    """As it is written. Each part of a date has the whole date."""
    values: tuple[float, ...]
    """More than one where it can be read in several ways."""
    kind: str = ""
    """`money`, `percent`, `duration`, `time`, a part of a date, or empty for a plain number."""
    unit: str = ""
    """Its likeliest currency, or the word after it."""
    loose: bool = False
    """A word such as "one" or "second", which is often no figure at all."""
    rough: bool = False
    start: int = 0
    end: int = 0
    period: str = ""
    """For a price, the time that it pays for, if its own words say."""
    currencies: tuple[str, ...] = ()
    """The ISO 4217 codes that its sign may mean."""

    def gap(self, given: StatedFigure) -> float:
        """How far it is from the given one, as a share of that, once both are in one unit.

        Infinite if they cannot measure the same thing.
        """
        if self.kind != given.kind:
            # A sign or a unit may be left unsaid, and 3日 is a day or three days.
            if "month" in (kinds := {self.kind, given.kind}) or not (
                "" in kinds or kinds == {"day", "duration"}
            ):
                return math.inf
        elif self.currencies and given.currencies and not {*self.currencies} & {*given.currencies}:
            return math.inf
        if self.kind == given.kind == "time":
            return 0 if self.values[0] == given.values[0] else 1
        scale = 1.0
        if self.period and given.period:
            scale = _DURATIONS[given.period] / _DURATIONS[self.period]
        elif self.unit in _SIZES and given.unit in _SIZES:
            (measured, mine), (other, theirs) = _SIZES[self.unit], _SIZES[given.unit]
            if measured != other:
                return math.inf
            scale = mine / theirs
        gap = min([abs(a * scale - b) / (b or 1) for a in self.values for b in given.values])
        # Dates are not rounded.
        return 1 if gap and self.kind in ("year", "month", "day") else round(gap, 9)

    def agrees_with(self, given: StatedFigure) -> bool:
        """Whether this figure is the given one, perhaps rounded or in another unit."""
        gap, value = self.gap(given), self.values[0]
        if not gap or gap > _ROUGHEST or not value:
            return not gap
        if self.period != given.period or (self.unit != given.unit and self.unit in _SIZES):
            return gap <= _CONVERTED
        # The last digit that it gives, as a share of the whole.
        step = 1 / float(f"{value:.11e}".partition("e")[0].replace(".", "").rstrip("0"))
        if self.rough:
            return gap < step
        # Decimals are dropped without a word, as are the last digits of a large number.
        is_cut = value >= 1e4 or given.values[0] % 1
        return gap <= step * 0.52 and gap <= (_CUT if is_cut else _ROUNDED)


def normalized(text: str) -> str:
    """The text in which a figure's `start` and `end` count."""
    return text if text.isascii() else normalize(_NOT_DIGITS.sub(" ", text))


def period_in(text: str) -> str:
    """The one period that words such as "Price a month" or "Yearly" name, or nothing."""
    named = {_period_named(match) for match in _PERIOD.finditer(normalized(text).lower())} - {""}
    return named.pop() if len(named) == 1 else ""


def read_figures(text: str) -> list[StatedFigure]:
    """In order."""
    text = normalized(text)
    found: list[StatedFigure] = []
    for match in _FIGURE.finditer(text):
        if match["iso"] or match["date"]:
            found += _date(match)
        elif match["slashed"]:
            # Either the day or the month may come first.
            *either, year = map(int, re.split("[/.]", match[0]))
            parts = (("month", either), ("day", either), ("year", [year]))
            start, end = match.span()
            found += (StatedFigure(match[0], tuple(v), k, start=start, end=end) for k, v in parts)
        elif match["time"]:
            hour, minute = map(int, match[0].split(":"))
            values = (hour % 12 + minute / 60, hour, hour % 12, minute)
            found.append(
                StatedFigure(match[0], values, "time", start=match.start(), end=match.end())
            )
        else:
            figure = _quantity(match)
            if found and _RANGE.fullmatch(text, found[-1].end, figure.start):
                found[-1], figure = _range(found[-1], figure, match)
            found.append(figure)
    return found


def _date(match: re.Match[str]) -> Iterator[StatedFigure]:
    parts = re.findall(r"\d+|[a-z]+", match[0].lower())
    # "May" and "march" are words too.
    if len(parts) == 1 and (not match[0].istitle() or len(match[0]) < 4 or not match.start()):
        return
    if "may" in match[0]:
        parts.remove("may")
    for index, part in enumerate(parts):
        if value := int(part) if part.isdecimal() else _MONTHS.get(part):
            is_month = index == 1 if match["iso"] else part in _MONTHS
            kind = "month" if is_month else "year" if value > 99 else "day"
            yield StatedFigure(match[0], (value,), kind, start=match.start(), end=match.end())


def _quantity(match: re.Match[str]) -> StatedFigure:
    text = match.string
    before = text[max(0, match.start() - 20) : match.start()].lower()
    figure = _with_unit(match)
    if match["han"]:
        # Short numerals are parts of many words, such as 十分 "very" and 第一 "first".
        is_short = len(match[0]) < 3 and not match[0][1:].strip("一二三四五")
        loose = (is_short and figure.kind in ("", "day")) or before.endswith("第")
        loose |= match[0] in ("一", "千万", "万一") and figure.kind != "money"
    elif match["digits"]:
        loose = "a" <= before[-1:] <= "z" and not figure.kind  # as in "B12"
        loose |= not match.start() and bool(_ITEM_NUMBER.match(text))
        loose |= len(match[0]) == 4 and text.startswith("0s", match.end() - 1)  # as in "the 1990s"
    else:
        loose = bool(match["loose"] or _FRACTION.match(text, match.end()))
        loose |= match[0].lower() in ("one", "zero", "dozen") and not figure.kind
    loose |= bool(_SCALE_TOP.search(before)) and not figure.kind
    rough = bool(_ROUGHLY.search(before)) or text.startswith(
        ("+", "-plus", " or so", "多", "余", "左右"), match.end()
    )
    period = _period(text, figure) if figure.kind == "money" else ""
    written = text[figure.start : figure.end]
    return figure._replace(text=written, loose=loose, rough=rough, period=period)


def _with_unit(match: re.Match[str]) -> StatedFigure:
    values, (start, end) = _values(match), match.span()
    text = match.string
    beyond = end + text.startswith(("+", "-", "多", "余"), end)  # as in "300多元"
    if sign := sign_before(text, start):
        start -= sign.size
    elif sign := sign_after(text, beyond):
        end = beyond + sign.size
    if sign:
        codes = sign.currencies
        return StatedFigure("", values, "money", codes[0], start=start, end=end, currencies=codes)
    after = _AFTER.match(match.string[end : end + 24].lower())
    word = after[1] if after else ""
    kind, unit = "", _UNITS.get(word, word.removesuffix("s"))
    if unit == "cent":
        values = (values[0] / 100, *values)
    elif unit == "%" or match["percent"]:
        kind = "percent"
    elif word in ("折", "成") and values[0] < 100:
        # 三成 is 30%. 八折 is 80% of the price, which is 20% off.
        share = values[-1] * (10 if values[-1] < 10 else 1)
        kind, values = "percent", (share, 100 - share) if word == "折" else (share,)
    elif 1500 <= values[0] < 2200 and len(match[0]) == 4 and (word == "年" or unit not in _SIZES):
        kind = "year" if word.isascii() or word in "年至到" else ""
    elif word in ("月", "日", "号", "號"):
        kind = "month" if word == "月" else "day"
    elif word in ("am", "pm", "a.m", "p.m", "点", "點") and values[0] <= 24:
        kind, values = "time", (values[0] % 12 + text.startswith("点半", end) / 2, values[0])
    elif unit in _DURATIONS:
        kind = "duration"
    if after and (kind in ("percent", "duration") or unit == "cent" or word in "折成年月日号號"):
        end += after.end()
    return StatedFigure("", values, kind, unit, start=start, end=end)


def _period(text: str, price: StatedFigure) -> str:
    after = text[price.end : price.end + 32].lower()
    named = _PERIOD.match(after, head.end()) if (head := _PER_HEAD.match(after)) else None
    named = named or _PERIOD_BEFORE.search(text, max(0, price.start - 5), price.start)
    return _period_named(named) if named else ""


def _period_named(match: re.Match[str]) -> str:
    word = match[match.lastindex or 0]
    return {"月": "month", "annual": "year"}.get(word) or _UNITS.get(word, "")


def _values(match: re.Match[str]) -> tuple[float, ...]:
    if digits := match["digits"]:
        scale = _scale_of(match)
        plain = _decimal(digits)
        return (*(value * scale for value in plain), *(plain if match["scale"] == "m" else ()))
    if match["words"]:
        said = re.split("[ -]", match["words"].lower())
        value = _spelt(word for word in said if word not in ("and", "half", "a"))
        return (value / 2 if said[0] == "half" else value,)
    if han := match["han"]:
        whole, _, rest = han.partition("点")
        if len(whole) > 2 and not any(c in _SCALES or c == "十" for c in whole):
            return (float("".join(str(_NUMBERS[c]) for c in whole)),)  # as in 二〇二四
        if len(han) == 2 and all(_NUMBERS.get(c, 10) < 10 for c in han):
            first, second = _NUMBERS[han[0]], _NUMBERS[han[1]]
            return first, second, 10 * first + second  # 两三 is two or three, and 八五折 is 85%
        places = [_NUMBERS[c] / 10**n for n, c in enumerate(rest, 1) if c in _NUMBERS]
        value = (_spelt(whole) + sum(places)) * _SCALES.get(rest[-1:], 1)
        if len(whole) > 2 and whole[-2] in _SCALES and _NUMBERS.get(whole[-1], 10) < 10:
            value += _NUMBERS[whole[-1]] * (_SCALES[whole[-2]] / 10 - 1)  # 一万五 is 15,000
        return (value,)
    value = _ORDINALS.get(match[0].lower(), 0.5)
    return (50, 0.5) if value == 0.5 else (value,)


def _scale_of(match: re.Match[str]) -> int:
    scale = (match["scale"] or "").strip(" -多余").lower()
    return _SCALES.get(scale) or math.prod(_SCALES[c] for c in scale)


def _decimal(digits: str) -> tuple[float, ...]:
    """`1.299` is a thousand and more in German, so it has both values."""
    *groups, last = re.split("[.,]", digits)
    if not groups:
        return (float(last),)
    whole, fraction = float("".join(groups) + last), float(f"{''.join(groups)}.{last}")
    if len(last) != 3 or groups[0] == "0" or ("," in digits and "." in digits):
        return (fraction,)
    return (fraction, whole) if len(groups) == 1 and "." in digits else (whole,)


def _spelt(words: Iterable[str]) -> float:
    """English and Chinese build numbers alike: a scale multiplies the smaller parts before it."""
    parts: list[int] = []
    for word in words:
        if scale := 10 if word == "十" else _SCALES.get(word):
            smaller = 0
            while parts and parts[-1] < scale:
                smaller += parts.pop()
            parts.append((smaller or 1) * scale)
        else:
            parts.append(_NUMBERS[word])
    return sum(parts)


def _range(
    low: StatedFigure, high: StatedFigure, match: re.Match[str]
) -> tuple[StatedFigure, StatedFigure]:
    """In "3 to 5 million" and "$3–5", one end speaks for both."""
    high = high._replace(rough=high.rough or low.rough)
    if (scale := _scale_of(match)) > 1 and low.values[0] * scale <= high.values[0]:
        low = low._replace(values=(low.values[0] * scale, *low.values))
    if low.kind == "year" and len(match[0]) == 2 and match[0].isdecimal() and not high.kind:
        year = low.values[0] + (high.values[0] - low.values[0]) % 100  # as in "2001–07"
        return low, high._replace(values=(year, *high.values), kind="year")
    if not low.kind:
        return low._replace(kind=high.kind, unit=high.unit, currencies=high.currencies), high
    return low, high if high.kind else high._replace(
        kind=low.kind, unit=low.unit, currencies=low.currencies
    )
