"""Which currency a sign, a code or a name means. `tools/currencies.py` writes the data."""

from __future__ import annotations

import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

_WIDE_SIGNS = ("＄", "￡", "￥", "￦")
# The data's signs of one character, spelt out so that a pattern need not load the data.
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪฿₫₱₴₦₸₡₭₮₲₵₼₾֏؋৳៛" + "".join(_WIDE_SIGNS)
_LONGEST_SYMBOL = 5  # characters, as in "F CFA"
# With one of these after it, 元 is part of a word such as 元旦 (New Year) or 元素 (element).
_NOT_MONEY = ("元旦", "元素", "元件", "元宵", "元月", "元年", "元宇", "円形")


class Sign(NamedTuple):
    """A currency's symbol or name beside a number."""

    size: int
    """In characters, with the space that parts it from the number."""
    currencies: tuple[str, ...]


@cache
def _data() -> dict[str, Any]:
    data: dict[str, Any] = json.loads(Path(__file__).with_name("currencies.json").read_bytes())
    data["symbols"] |= {sign: data["symbols"][normalize("NFKC", sign)] for sign in _WIDE_SIGNS}
    return data


@cache
def _sizes() -> dict[str, list[int]]:
    """For the first two letters of a sign, the lengths that it may have, the longest first."""
    sizes: dict[str, set[int]] = {}
    for sign in (*_data()["symbols"], *_data()["names"]):
        sizes.setdefault(sign[:2].lower(), {1}).add(len(sign))
    return {opening: sorted(lengths, reverse=True) for opening, lengths in sizes.items()}


def currencies(sign: str, locale: str | None = None) -> tuple[str, ...]:
    """The ISO 4217 codes that a symbol, a code or a name may mean, the most widely used first.

    `€` has one and `$` has many, unless a language tag such as `en-CA` or `ja` settles it.
    """
    return _trusted(normalize("NFKC", sign).strip(), locale, True)


@lru_cache(maxsize=256)
def _trusted(sign: str, locale: str | None, sure: bool) -> tuple[str, ...]:
    data = _data()
    codes = (data["symbols"].get(sign) or data["names"].get(sign.lower(), "")).split()
    # A locale's currency goes by its region, or else by its script or its language.
    language, *others = (locale or "").lower().replace("_", "-").split("-")
    keys = (*(f"-{region}" for region in others), *(s for s in others if len(s) > 2), language)
    if (local := next(filter(None, map(data["locales"].get, keys)), None)) in codes:
        return (str(local),)
    return tuple(codes) if sure or sign not in data["doubtful"] else ()


def writes_decimal_point(code: str) -> bool:
    return code in _data()["decimal_point"]


def sign_before(text: str, at: int, locale: str | None = None, sure: bool = False) -> Sign | None:
    """The symbol before the number that starts at `at`. See `sign_after` for `sure`."""
    end, symbols = at - text[at - 1 : at].isspace(), _data()["symbols"]
    for start in range(max(0, end - _LONGEST_SYMBOL), end):
        is_whole = (sign := text[start:end]) in symbols and not _is_inside_word(text, start)
        if is_whole and (codes := _trusted(sign, locale, sure)):
            return Sign(at - start, codes)
    return None


def sign_after(text: str, at: int, locale: str | None = None, sure: bool = False) -> Sign | None:
    """The symbol or name after the number that ends at `at`.

    A sign that is also a word, such as `Ft` or `TOP`, counts only in its own locale, or if the
    caller is `sure` that the text is about money.
    """
    start, data = at + text[at : at + 1].isspace(), _data()
    opening = text[start : start + 2].lower()
    for size in () if opening in _NOT_MONEY else _sizes().get(opening, (1,)):
        sign = text[start : start + size]
        end = start + len(sign)
        is_known = sign in data["symbols"] or sign.lower() in data["names"]
        if is_known and not _is_inside_word(text, end) and (codes := _trusted(sign, locale, sure)):
            return Sign(end - at, codes)
    return None


def _is_inside_word(text: str, at: int) -> bool:
    pair = text[max(0, at - 1) : at + 1]
    return len(pair) == 2 and all(letter.islower() or letter.isupper() for letter in pair)
