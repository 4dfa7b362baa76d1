"""Aligns two sequences as a patience diff does. difflib takes quadratic time on a long page."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Each round looks for anchors between the last round's. The bound keeps the time near linear.
_ROUNDS = 6


class Gap(NamedTuple):
    """The places at which the two sequences differ. One of them can be empty."""

    first: range
    second: range


def align(first: Sequence[str], second: Sequence[str]) -> list[Gap]:
    """The gaps in order. Everything between them is equal."""
    whole = narrow(first, second, Gap(range(len(first)), range(len(second))))
    gaps = [whole] if any(whole) else []
    for _ in range(_ROUNDS):
        parts = (part for gap in gaps for part in _split(first, second, gap))
        gaps = [gap for part in parts if any(gap := narrow(first, second, part))]
    return gaps


def narrow(first: Sequence[str], second: Sequence[str], gap: Gap) -> Gap:
    """The gap without its common start and end."""
    ours, theirs = gap
    for step in (1, -1):
        pairs = enumerate(zip(ours[::step], theirs[::step], strict=False))
        shared = next(
            (count for count, (one, other) in pairs if first[one] != second[other]),
            min(len(ours), len(theirs)),
        )
        ours, theirs = (
            span[shared:] if step == 1 else span[: len(span) - shared] for span in (ours, theirs)
        )
    return Gap(ours, theirs)


def _split(first: Sequence[str], second: Sequence[str], gap: Gap) -> Iterator[Gap]:
    """Cut a gap at the items that occur once on each side, and in the same order."""
    ours, theirs = _unique(first, gap.first), _unique(second, gap.second)
    anchors = [(index, theirs[item]) for item, index in ours.items() if item in theirs]
    one, other = gap.first.start, gap.second.start
    for next_one, next_other in _longest_rising(anchors):
        if next_one > one or next_other > other:
            yield Gap(range(one, next_one), range(other, next_other))
        one, other = next_one + 1, next_other + 1
    yield Gap(range(one, gap.first.stop), range(other, gap.second.stop))


def _unique(items: Sequence[str], span: range) -> dict[str, int]:
    counts = Counter(items[span.start : span.stop])
    return {items[index]: index for index in span if counts[items[index]] == 1}


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest subsequence whose second members rise."""
    tops: list[int] = []
    below: list[int] = []
    for index, (_, value) in enumerate(pairs):
        pile = bisect_left(tops, value, key=lambda top: pairs[top][1])
        below.append(tops[pile - 1] if pile else -1)
        tops[pile : pile + 1] = [index]
    chosen, index = [], tops[-1] if tops else -1
    while index >= 0:
        chosen.append(pairs[index])
        index = below[index]
    return chosen[::-1]
