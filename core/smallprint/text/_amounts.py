"""Sums of money, with their exact value and their currency."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from smallprint.base import lazy_pattern
from smallprint.text._currencies import (
    CURRENCY_SIGNS,
    sign_after,
    sign_before,
    writes_decimal_point,
)

if TYPE_CHECKING:
    from decimal import Decimal

_POWERS_OF_TEN = {"千": 3, "万": 4, "萬": 4, "百万": 6, "千万": 7, "亿": 8, "億": 8, "万亿": 12}
_POWERS_OF_TEN |= {"k": 3, "m": 6, "b": 9, "bn": 9, "million": 6, "billion": 9, "trillion": 12}
_NUMBER = lazy_pattern(
    r"""(?<!\d)(?<!\d[.,])(?P<digits>
        (?:\d{1,3}(?:[ \xa0\u202f'’]\d{3}(?!\d)){1,5}|\d{1,18})(?:[.,]\d{1,8}){0,6}(?!\d)
        |(?<![\w.])\.\d{1,8})
    (?:[.,][-–—]{1,2}(?!\d)  # "99,-" has no cents
        |(?P<scale>(?i:k|m|bn?|\ (?:[mb]|tr)illion)\b|万亿|[百千]万|[千万萬亿億]))?""",
    re.VERBOSE,
)
_DIGIT = lazy_pattern(r"\d")
_GROUPED = lazy_pattern(r"\d{1,3}(?:\D\d{2,3})*\D\d{3}|\d*")
_CENTS = lazy_pattern(r"\d\d(?![\d.,%])")
_LONGEST_PRICE = 80  # characters, with an old price and a period such as "per user, per month"
# What stands around the amounts of a price, each of which is written as `0` here.
_PRICE = lazy_pattern(
    r"(?i)\W*(?:(?:from|only|ab)\W+)?0(?:\W|\d|to\b)*"
    r"(?:(?:(?<=/)|(?<=/ )|(?:per|an?|each|pro|par|mo|month|monthly|year|yearly)\b|[每起]).*)?"
)


class Amount(NamedTuple):
    """A sum of money at `start:end` of a text."""

    value: Decimal
    currencies: tuple[str, ...]
    """The ISO 4217 codes that its sign may mean."""
    start: int
    end: int

    @property
    def currency(self) -> str | None:
        """`None` where a sign such as `$` leaves it open."""
        return self.currencies[0] if len(self.currencies) == 1 else None


def find_amounts(text: str, locale: str | None = None) -> Iterator[Amount]:
    """Each number that has a currency beside it. `locale` is a language tag, such as `en-CA`."""
    return _amounts(text, locale, sure=False)


def parse_amount(text: str, locale: str | None = None) -> Amount | None:
    """The amount, if the text is one and nothing more."""
    amount = next(_amounts(text, locale, sure=True), None)
    return amount if amount and text[amount.start : amount.end] == text.strip() else None


def is_price(text: str) -> bool:
    """Whether a line only gives a price, as `From £8 a month` does and `£8 off tea` does not."""
    if len(text) > _LONGEST_PRICE:
        return False
    for amount in reversed(list(find_amounts(text))):
        text = f"{text[: amount.start]}\0{text[amount.end :]}"
    is_bare_sign = len(text) == 1 and text in CURRENCY_SIGNS
    opens = "\0" in text and not any(map(str.isdigit, text.partition("\0")[0]))
    return is_bare_sign or (opens and _PRICE.fullmatch(text.replace("\0", "0")) is not None)


def _amounts(text: str, locale: str | None, *, sure: bool) -> Iterator[Amount]:
    reached = 0
    while digit := _DIGIT.search(text, reached):  # which skips words far faster than `_NUMBER` does
        if not (number := _NUMBER.search(text, max(reached, digit.start() - 1))):
            return
        start = number.start()
        before = sign_before(text, start, locale, sure=sure)
        if before and start - before.size < reached:
            before = None  # It closed the amount before this one.
        if before and not text[start - 1].isspace() and " " in number["digits"]:
            # "$5 100 users" is two numbers, where "kr 5 100" is one.
            number = _NUMBER.match(text, start, text.index(" ", start)) or number
        end = number.end()
        after = sign_after(text, end, locale, sure=sure)
        if after and _opens_next(text, end, end + after.size, has_sign=bool(before)):
            after = None
        if before and after:
            shared = tuple(code for code in before.currencies if code in after.currencies)
            after = after._replace(currencies=shared) if shared else None
        reached = end + after.size if after else end
        if not (sign := after or before) or not (digits := _plain(number, sign.currencies[0])):
            continue
        if after and digits.isdecimal() and text[end] == "€" and _CENTS.match(text, reached):
            digits, reached = f"{digits}.{text[reached : reached + 2]}", reached + 2  # 19€99
        from decimal import Decimal  # slow to import

        power = _POWERS_OF_TEN.get((number["scale"] or "").strip().lower(), 0)
        opening = start - before.size if before else start
        yield Amount(Decimal(digits) * 10**power, sign.currencies, opening, reached)


def _opens_next(text: str, start: int, end: int, *, has_sign: bool) -> bool:
    """Whether the sign at `start:end` belongs to the number after it, as in `2 $5 cards`."""
    following = _NUMBER.match(text, end + text[end : end + 1].isspace())
    if not following or not sign_before(text, following.start()):
        return False
    touches = following.start() == end
    if has_sign:
        return touches or text[end - 1] in CURRENCY_SIGNS
    return text[start].isspace() and (touches or not sign_after(text, following.end()))


def _plain(number: re.Match[str], currency: str) -> str:
    """The digits with a decimal point and no grouping. Empty for a date or a version number."""
    digits = number["digits"]
    at = max(digits.rfind("."), digits.rfind(","))
    whole, point, fraction = digits[:at], digits[at], digits[at + 1 :]
    # Three digits after the only stop are thousands in "1.299 €" and a fraction in "$1.299".
    is_grouping = at < 0 or (
        len(fraction) == 3
        and whole.strip("0") != ""
        and (point in whole or (whole.isdecimal() and len(whole) <= 3))
        and (point in whole or point == "," or not writes_decimal_point(currency))
    )
    if is_grouping:
        whole, fraction = digits, ""
    if not _GROUPED.fullmatch(whole):
        return ""
    return "".join(filter(str.isdecimal, whole)) + (f".{fraction}" if fraction else "")
