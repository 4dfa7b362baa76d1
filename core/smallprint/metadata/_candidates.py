"""One statement that a page makes about itself."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page import visible_text
from smallprint.text import words as split_words

LONGEST_VALUE = 300

# Controls, lone surrogates, noncharacters, and the marks that hide or reorder text.
_UNPRINTABLE = lazy_pattern(
    "[\0-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


class Candidate(NamedTuple):
    value: str
    origin: str
    row: int
    """The element that states it, or 0."""


def first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return list(islice(candidates, 1))


def clean(text: str, longest: int = LONGEST_VALUE) -> str:
    """One printable line of bounded length."""
    text = text if text.isascii() else visible_text(" ".join(text.split()))
    if len(text) <= longest and text.isprintable() and "  " not in text:
        return text.strip()
    line = " ".join(text.split(maxsplit=longest)[:longest])[: 2 * longest]
    if not line.isprintable():
        line = " ".join(_UNPRINTABLE.sub("", line).split())
    return line if len(line) <= longest else line[: longest - 1].rstrip() + "…"


@lru_cache(maxsize=64)
def words(text: str) -> frozenset[str]:
    """The distinct words in lower case. Each character of an East Asian script is one."""
    return frozenset(word for word in split_words(text) if word[0].isalnum())


def similarity(one: frozenset[str], other: frozenset[str]) -> float:
    """From 0 for no word in common to 1 for the same words."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def coverage(one: frozenset[str], other: frozenset[str]) -> float:
    """How much of the shorter is in the longer."""
    return len(one & other) / (min(len(one), len(other)) or 1)
