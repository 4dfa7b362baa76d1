"""Operations on vectors that the model's parts share."""

from __future__ import annotations

from collections.abc import Callable

from smallprint_scope.learned._vectors import (
    Vector,
    arange,
    bincount,
    concatenate,
    first_alike,
    nonzero,
    prefix_sums,
    tanh,
)

ROUNDING = 1e-9
"""Running sums leave less than this where the exact sum is zero."""


def first_best(scores: Vector) -> int:
    """The first place with the highest score. Rounding, which differs by machine, breaks no tie."""
    return int((scores >= scores.max() - ROUNDING).argmax())


def append(values: Vector, *more: float) -> Vector:
    return concatenate([values, more])


def range_sums(firsts: Vector, stops: Vector, size: int, values: Vector | None = None) -> Vector:
    """For each of `size` places, the sum of the values whose range `first:stop` covers it."""
    steps = bincount(firsts, values, size + 1) - bincount(stops, values, size + 1)
    return steps[:size].cumsum()


def grouped_counts(places: Vector, size: int, groups: Vector, count: int) -> list[Vector]:
    """For each of `count` groups, how often it has each of `size` places."""
    counts = bincount(groups * size + places, None, count * size)
    return [counts[group * size : (group + 1) * size] for group in range(count)]


def map_distinct(function: Callable[[Vector], Vector], vectors: list[Vector]) -> list[Vector]:
    """A vector that is in the list several times, as that of the empty groups is, is done once."""
    distinct = dict(zip(map(id, vectors), vectors, strict=True))
    done = dict(zip(distinct, map(function, distinct.values()), strict=True))
    return [done[id(vector)] for vector in vectors]


def count_alike(firsts: Vector) -> Vector:
    """How many places share each one's key, given their `first_alike`."""
    return bincount(firsts, None, len(firsts))[firsts]


def is_first(keys: Vector) -> Vector:
    """Whether each key has not come before."""
    found: Vector = first_alike(keys) == arange(len(keys))
    return found


def number_alike(keys: Vector) -> tuple[Vector, Vector]:
    """Each key's number among the distinct keys, and the first place of each of those."""
    firsts = first_alike(keys)
    new = firsts == arange(len(keys))
    return prefix_sums(new)[firsts], nonzero(new)


def repeat_places(counts: Vector) -> tuple[Vector, Vector]:
    """Each place as often as its count says, and which time that is, from 0."""
    starts = prefix_sums(counts)
    total = starts[-1]
    places = bincount(starts[1:], None, total + 1)[:total].cumsum()
    return places, arange(total) - starts[places]


def latest(marked: Vector) -> Vector:
    """For each place, the last marked one up to it, or -1."""
    found: Vector = concatenate([[-1], nonzero(marked)])[marked.cumsum()]
    return found


def earliest(marked: Vector) -> Vector:
    """For each place, the first marked one from it on, or the number of places."""
    return append(nonzero(marked), len(marked))[prefix_sums(marked)[:-1]]


def sigmoid(logits: Vector) -> Vector:
    shares: Vector = 0.5 + 0.5 * tanh(0.5 * logits)
    return shares
