"""Ways to pair two lists, of units or of sentences, in about linear time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from rapidfuzz.distance import Indel, Levenshtein

from smallprint.changes._units import Paired
from smallprint.changes._words import SHORT, template

P = TypeVar("P", bound=Paired)
Key = Callable[[P], Hashable | None]

ALIKE = 0.5  # is enough for two that stand in the same gap
_ALIKE_ALONE = 0.25  # is enough if nothing else stands in that gap
VERY_ALIKE = 0.7  # is needed anywhere else
_WINDOW = 8  # candidates on each side of the expected position
_RARE = 4  # texts that have a word
_PER_STEP = 0.01  # is taken off for each step from the expected position, to settle ties


def pair(old: P, new: P) -> None:
    old.partner, new.partner = new, old
    old.is_settled = new.is_settled = True


def unsettled(items: Iterable[P]) -> list[P]:
    return [item for item in items if not item.is_settled]


def grouped(old: Iterable[P], new: Iterable[P], key: Key[P]) -> list[tuple[list[P], list[P]]]:
    """The two sides' items of each key that both have. Those whose key is `None` are skipped."""
    sides: dict[Hashable, tuple[list[P], list[P]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for item in items:
            if (value := key(item)) is not None:
                sides[value][side].append(item)
    return [both for both in sides.values() if all(both)]


def pair_equal(old: Iterable[P], new: Iterable[P], key: Key[P]) -> None:
    for olds, news in grouped(unsettled(old), unsettled(new), key):
        for both in zip(olds, news, strict=False):
            pair(*both)


def in_order(old: Sequence[P], new: Sequence[P], key: Key[P]) -> Iterator[tuple[P, P]]:
    """Those of equal key that keep their order. Two that swap places count as two replacements."""
    numbers: dict[Hashable, int] = {}
    sides = [[numbers.setdefault(key(item), len(numbers)) for item in s] for s in (old, new)]
    for run in Levenshtein.opcodes(sides[0], sides[1]).as_matching_blocks():
        yield from zip(old[run.a : run.a + run.size], new[run.b : run.b + run.size], strict=True)


def gaps(old: Sequence[P], new: Sequence[P]) -> list[tuple[list[P], list[P]]]:
    """The unsettled runs that follow the same pair on both sides."""
    anchors: dict[P, Hashable] = {}
    for items in (old, new):
        anchor: Hashable = "start"
        for item in items:
            if item.partner:
                anchor = item if items is old else item.partner
            elif not item.is_settled:
                anchors[item] = anchor
    return grouped(old, new, anchors.get)


def pair_similar(old: Sequence[P], new: Sequence[P], *, equal_too: bool) -> None:
    """The nearer that two stand to each other's place, the less alike they need be."""
    for olds, news in gaps(old, new):
        pair_alike(olds, news, ALIKE, equal_too=equal_too)
    pair_alike(unsettled(old), unsettled(new), VERY_ALIKE, equal_too=equal_too)
    for olds, news in (*gaps(old, new), *gaps(old[::-1], new[::-1])):
        if len(olds) == len(news) == 1:
            is_short = max(len(olds[0].words), len(news[0].words)) <= SHORT
            pair_alike(olds, news, 0 if is_short else _ALIKE_ALONE, equal_too=equal_too)


def pair_alike(old: Sequence[P], new: Sequence[P], least: float, *, equal_too: bool = True) -> None:
    """Each is weighed against the few that stand near it or share a rare word with it."""
    holders = defaultdict(list)
    for number, item in enumerate(new):
        for word in set(item.words):
            holders[word].append(number)
    scored = []
    for order, item in enumerate(old):
        shared = (holders.get(word, ()) for word in dict.fromkeys(item.words))
        votes = Counter(n for numbers in shared if len(numbers) <= _RARE for n in numbers)
        expected = order * len(new) // len(old)
        near = range(max(0, expected - _WINDOW), min(len(new), expected + _WINDOW + 1))
        for number in {*near, *(number for number, _ in votes.most_common(_WINDOW))}:
            words = new[number].words
            if (equal_too or words != item.words) and (
                score := likeness(item.words, words)
            ) >= least:
                steps = min(abs(number - expected), _WINDOW)
                scored.append((_PER_STEP * steps - score, order, number))
    for _, order, number in sorted(scored):
        if not (old[order].is_settled or new[number].is_settled):
            pair(old[order], new[number])


def likeness(old: tuple[str, ...], new: tuple[str, ...]) -> float:
    """From 0 to 1. A figure is half like any other figure."""
    exact = Indel.normalized_similarity(old, new)
    return (exact + Indel.normalized_similarity(template(old), template(new))) / 2
