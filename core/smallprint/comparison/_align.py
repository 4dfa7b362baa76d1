"""Aligns two sequences as a patience diff does. difflib takes quadratic time on a long page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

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
    ours, theirs = (items[at.start : at.stop] for items, at in ((first, gap[0]), (second, gap[1])))
    head = Prefix.similarity(ours, theirs)
    tail = Postfix.similarity(ours[head:], theirs[head:])
    return Gap(*(range(span.start + head, span.stop - tail) for span in gap))


def _split(first: Sequence[str], second: Sequence[str], gap: Gap) -> Iterator[Gap]:
    """Cut a gap at the items that occur once on each side, and in the same order."""
    ours, theirs = _unique(first, gap.first), _unique(second, gap.second)
    shared = [item for item in ours if item in theirs]
    # Few items move, and the hint makes the time depend on their number.
    edits = Levenshtein.editops(shared, sorted(shared, key=theirs.__getitem__), score_hint=1)
    one, other = gap.first.start, gap.second.start
    for run in edits.as_matching_blocks():
        for item in shared[run.a : run.a + run.size]:
            if ours[item] > one or theirs[item] > other:
                yield Gap(range(one, ours[item]), range(other, theirs[item]))
            one, other = ours[item] + 1, theirs[item] + 1
    yield Gap(range(one, gap.first.stop), range(other, gap.second.stop))


def _unique(items: Sequence[str], span: range) -> dict[str, int]:
    counts = Counter(items[span.start : span.stop])
    return {items[index]: index for index in span if counts[items[index]] == 1}
