"""Which differences of spelling count, and where two wordings part."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal

from rapidfuzz.distance import Indel

from smallprint.text import CURRENCY_SIGNS, UNSPACED, normalize
from smallprint.text.figures import read_figures

Segment = tuple[Literal["same", "removed", "added"], str]

SHORT = 8  # words; such a text is a value or a label, and says little by itself
_WORD = re.compile(
    rf"~~|[{CURRENCY_SIGNS}]?\d+(?:[.,]\d+)*[%％]?"
    rf"|[^\W\d{UNSPACED}]{{1,100}}|[^\s\xad\u200b-\u200f\u2060\ufeff]"
)
# What the Document's plain text adds to the page's, and the ledger does not.
_SPELLING = re.compile(r"[\s\0~^()\[\]]+")
_DATA_UNIT = re.compile("[kmgt]bp?")
_MOST_WORDS = 5_000  # for an alignment, whose time is quadratic


def words_of(text: str) -> tuple[str, ...]:
    """Words, signs and Chinese characters, whatever their spacing and quotation style."""
    return tuple(_WORD.findall(normalize(text)))


def ledger_form(text: str) -> str:
    """A form in which kept text equals the same text in a ledger."""
    return _SPELLING.sub("", normalize(text))


@lru_cache(64)  # Each text is weighed against its neighbours in turn.
def template(words: tuple[str, ...]) -> tuple[str, ...]:
    """The words without their numbers."""
    return tuple("0" if word.rstrip("%")[-1:].isdecimal() else word for word in words)


def figures_differ(before: str | None, after: str | None) -> bool:
    if before is None or after is None:
        return any(f.kind in ("money", "percent") for f in read_figures(before or after or ""))
    return _figures(before) != _figures(after)


def _figures(text: str) -> list[tuple[object, ...]]:
    """The word after a plain number is no part of it, unless it is a unit such as GB."""
    return [
        (
            f.values,
            f.period,
            f.unit if f.kind not in ("", "year") or _DATA_UNIT.fullmatch(f.unit) else "",
        )
        for f in read_figures(text)
        if not f.loose
    ]


def segments(before: str, after: str) -> list[Segment]:
    old, new = list(_WORD.finditer(before)), list(_WORD.finditer(after))
    shared = _shared_runs(
        [normalize(word[0]) for word in old], [normalize(word[0]) for word in new]
    )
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
