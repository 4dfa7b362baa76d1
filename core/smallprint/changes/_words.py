"""Which differences of spelling count, and where two wordings part."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal

from rapidfuzz.distance import Indel

Segment = tuple[Literal["same", "removed", "added"], str]

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(
    rf"~~|[$€£¥￥]?\d+(?:[.,]\d+)*[%％]?|[^\W\d{UNSPACED}]{{1,100}}|[^\s\xad\u200b-\u200f\u2060\ufeff]"
)
_STYLES = str.maketrans(
    dict.fromkeys('"‘’‚‛“”„‟«»‹›「」『』〝〞＂＇`´ʼ', "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
)
# What the Document's plain text adds to the page's, and the ledger does not.
_SPELLING = re.compile(r"[\s\0~^()\[\]]+")
_FIGURE = re.compile(
    r"[$€£¥]? ?\d+(?:[.,]\d+)* ?(?:%|[kmgt]b(?:ps)?\b)?"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion)\b"
    r"|[零一二两兩三四五六七八九十百千万萬亿億半]{1,20}(?=[个個]月|[天日年月周元折次倍岁歲]|小[时時])"
)
_AMOUNT = re.compile(r"[$€£¥￥] ?\d|\d ?[%％€元円]")
_MOST_WORDS = 5_000  # for an alignment, whose time is quadratic


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_STYLES))


def words_of(text: str) -> tuple[str, ...]:
    """Words, signs and Chinese characters, whatever their spacing and quotation style."""
    return tuple(_WORD.findall(_fold(text)))


def ledger_form(text: str) -> str:
    """A form in which kept text equals the same text in a ledger."""
    return _SPELLING.sub("", _fold(text))


def template(words: tuple[str, ...]) -> tuple[str, ...]:
    """The words without their numbers."""
    return tuple("0" if word.rstrip("%")[-1:].isdecimal() else word for word in words)


def similarity(old: tuple[str, ...], new: tuple[str, ...]) -> float:
    return Indel.normalized_similarity(old, new)


def figures_differ(before: str | None, after: str | None) -> bool:
    if before is None or after is None:
        return bool(_AMOUNT.search(before or after or ""))
    old, new = (_FIGURE.findall(_fold(text).lower()) for text in (before, after))
    return list(map(ledger_form, old)) != list(map(ledger_form, new))


def segments(before: str, after: str) -> list[Segment]:
    old, new = list(_WORD.finditer(before)), list(_WORD.finditer(after))
    shared = _shared_runs([_fold(word[0]) for word in old], [_fold(word[0]) for word in new])
    found: list[Segment] = []
    old_end = new_end = 0
    for in_old, in_new, size in shared:
        start = new[in_new].start()
        found += _replacement(before[old_end : old[in_old].start()], after[new_end:start])
        old_end, new_end = old[in_old + size - 1].end(), new[in_new + size - 1].end()
        found.append(("same", after[start:new_end]))
    found += _replacement(before[old_end:], after[new_end:])
    return [segment for segment in found if segment[1]]


def _shared_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """A lone short word between two edits is left out, so that they read as one."""
    if max(len(old), len(new)) > _MOST_WORDS:
        return []
    return [
        (run.a, run.b, run.size)
        for run in Indel.opcodes(old, new).as_matching_blocks()
        if run.size > 1
        or (run.size and (len(old[run.a]) > 3 or run.a == run.b == 0))
        or (run.size and (run.a + 1, run.b + 1) == (len(old), len(new)))
    ]


def _replacement(old: str, new: str) -> list[Segment]:
    """The space around the words stays outside what is marked."""
    if not old.strip() and not new.strip():
        return [("same", new)]
    spaced = new if new.strip() else old
    return [
        ("same", spaced[: len(spaced) - len(spaced.lstrip())]),
        ("removed", old.strip()),
        ("added", new.strip()),
        ("same", spaced[len(spaced.rstrip()) :]),
    ]
