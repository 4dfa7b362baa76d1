"""Which currency a sign, a code or a name means. `tools/currencies.py` writes the data."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

_WIDE_SIGNS = ("＄", "￡", "￥", "￦")
# The data's signs of one character, spelt out so that a pattern need not load the data.
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪฿₫₱₴₦₸₡₭₮₲₵₼₾֏؋৳៛" + "".join(_WIDE_SIGNS)
_LONGEST_SYMBOL = 5  # characters, as in "F CFA"
_LONGEST_NAME = 24  # characters, enough for "New Zealand dollars"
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
    return data


def currencies(sign: str, locale: str | None = None) -> tuple[str, ...]:
    """The ISO 4217 codes that a symbol, a code or a name may mean, the most widely used first.

    `€` has one and `$` has many, unless a language tag such as `en-CA` or `ja` settles it.
    """
    sign, data = normalize("NFKC", sign).strip(), _data()
    codes = (data["symbols"].get(sign) or data["names"].get(sign.lower(), "")).split()
    local = _local_currency(locale) if codes else None
    return (local,) if local and local in codes else tuple(codes)


def _local_currency(locale: str | None) -> str | None:
    """By the region, or else by the script or the language."""
    language, *others = (locale or "").lower().replace("_", "-").split("-")
    keys = (*(f"-{region}" for region in others), *(s for s in others if len(s) > 2), language)
    return next(filter(None, map(_data()["locales"].get, keys)), None)


def writes_decimal_point(code: str) -> bool:
    return code in _data()["decimal_point"]


def sign_before(
    text: str, at: int, locale: str | None = None, *, sure: bool = False
) -> Sign | None:
    """The symbol before the number that starts at `at`. See `sign_after` for `sure`."""
    end = at - text[at - 1 : at].isspace()
    for start in range(max(0, end - _LONGEST_SYMBOL), end):
        sign = text[start:end]
        is_symbol = sign in _data()["symbols"] or sign in _WIDE_SIGNS
        if (
            is_symbol
            and not _is_inside_word(text, start)
            and (codes := _trusted(sign, locale, sure))
        ):
            return Sign(at - start, codes)
    return None


def sign_after(text: str, at: int, locale: str | None = None, *, sure: bool = False) -> Sign | None:
    """The symbol or name after the number that ends at `at`.

    A sign that is also a word, such as `Ft` or `TOP`, counts only in its own locale, or if the
    caller is `sure` that the text is about money.
    """
    start = at + text[at : at + 1].isspace()
    symbols, names = _data()["symbols"], _data()["names"]
    if text.startswith(_NOT_MONEY, start):
        return None
    for end in range(min(len(text), start + _LONGEST_NAME), start, -1):
        sign = text[start:end]
        is_known = sign in symbols or sign.lower() in names or sign in _WIDE_SIGNS
        if is_known and not _is_inside_word(text, end) and (codes := _trusted(sign, locale, sure)):
            return Sign(end - at, codes)
    return None


def _trusted(sign: str, locale: str | None, sure: bool) -> tuple[str, ...]:
    codes = currencies(sign, locale)
    return (
        codes if sure or sign not in _data()["doubtful"] or _local_currency(locale) in codes else ()
    )


def _is_inside_word(text: str, at: int) -> bool:
    pair = text[max(0, at - 1) : at + 1]
    return len(pair) == 2 and all(letter.islower() or letter.isupper() for letter in pair)
