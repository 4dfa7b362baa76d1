"""Words, and the forms in which two spellings of a text are compared."""

from __future__ import annotations

import unicodedata

from smallprint.base import lazy_pattern
from smallprint.text._currencies import CURRENCY_SIGNS

# For a pattern's character class: Thai, Lao, kana and Han, which put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"

_IS_UNSPACED = lazy_pattern(f"[{UNSPACED}]")
_WORD = lazy_pattern(rf"[^\W_]+(?:(?<=\d)[.,]\d+)*|[%％{CURRENCY_SIGNS}]")
_PART_OF_WORD = lazy_pattern(f"[^{UNSPACED}]+|.")
_NOT_LETTERS = lazy_pattern(r"[\W_]+")
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys('"‘’‚‛“”„‟«»‹›「」『』〝〞〟＂＇`´ʼ′″', "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
)


def is_unspaced(text: str) -> bool:
    """Whether it has a character of a script that puts no spaces between words."""
    return not text.isascii() and _IS_UNSPACED.search(text) is not None


def normalize(text: str) -> str:
    """In NFKC, with one kind of quotation mark, one kind of dash and no invisible characters."""
    return unicodedata.normalize("NFKC", text.translate(_PLAIN_FORMS))


def letters(text: str) -> str:
    """Only the letters and digits, without case or width."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())


def words(text: str) -> list[str]:
    """Words and numbers without case. A currency's sign, `%` and a Han character are each one."""
    found: list[str] = _WORD.findall(text.casefold())
    # The pattern with all those characters is slow to compile, and most pages have none of them.
    if text.isascii() or max(filter(str.isalpha, text), default="") < UNSPACED[0]:
        return found
    return [part for word in found for part in _PART_OF_WORD.findall(word)]


def utf8_length(text: str) -> int:
    """A length in which a Chinese character counts as three letters."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
