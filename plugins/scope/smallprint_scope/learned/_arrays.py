"""Operations on numpy's arrays that the model's parts share.

A page has a few hundred lines, so starting a call to numpy costs as much as its work. Prefer one
call on a table, with a row for each feature and a column for each line, to a call for each row.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ROUNDING = 1e-9
"""Running sums leave less than this where the exact sum is zero."""


def integers(values: Iterable[int]) -> Array:
    """Packing takes half the time of `np.fromiter`, and every column of a page comes this way."""
    numbers = tuple(values)
    return np.frombuffer(Struct(f"{len(numbers)}q").pack(*numbers), np.int64).copy()


def lengths(strings: Iterable[str]) -> Array:
    return integers([len(string) for string in strings])


def indices(values: Array) -> Array:
    """The places of the values that are not zero. `np.flatnonzero` takes longer to start."""
    return values.nonzero()[0]


def append(values: Array, *more: float) -> Array:
    return np.concatenate([values, more])


def first_best(scores: Array) -> int:
    """The first place with the highest score. Rounding, which differs by machine, breaks no tie."""
    return int((scores >= scores[scores.argmax()] - ROUNDING).argmax())


def prefix_sums(values: Array) -> Array:
    """Sums such that `values[..., a:b]` adds up to `sums[..., b] - sums[..., a]`."""
    *rows, size = values.shape
    sums = np.zeros((*rows, size + 1), np.promote_types(values.dtype, np.int64))
    np.add.accumulate(values, -1, sums.dtype, sums[..., 1:])
    return sums


def range_sums(firsts: Array, stops: Array, size: int, values: Array | None = None) -> Array:
    """For each of `size` places, the sum of the values whose range `first:stop` covers it."""
    steps = np.bincount(firsts, values, size + 1) - np.bincount(stops, values, size + 1)
    return steps[:size].cumsum()


def grouped_range_sums(
    firsts: Array, stops: Array, size: int, values: Array, groups: Array, count: int
) -> Array:
    """A row of `range_sums` for each of `count` groups."""
    offsets, cells = groups * (size + 1), count * (size + 1)
    steps = np.bincount(offsets + firsts, values, cells)
    steps -= np.bincount(offsets + stops, values, cells)
    return steps.reshape(count, -1)[:, :size].cumsum(axis=1, dtype=float)


def grouped_counts(places: Array, size: int, groups: Array, count: int) -> Array:
    """A row for each of `count` groups, with how often the group has each of `size` places."""
    return np.bincount(groups * size + places, None, count * size).reshape(count, size)


def sum_columns(table: Array, groups: Array, count: int) -> Array:
    """Add up the columns that have the same number in `groups`, which gives `count` columns."""
    return np.array([np.bincount(groups, row, count) for row in table])


def nearest_ancestor(parents: Array, wanted: Array) -> Array:
    """For each node, the nearest wanted one among itself and its ancestors, or else row 0.

    A parent comes before its children, and row 0 is its own.
    """
    found = np.where(wanted, np.arange(len(parents)), parents)
    while True:
        further = found[found]
        if further.tobytes() == found.tobytes():
            return found
        found = further[further]


def first_alike(keys: Array | Sequence[str]) -> Array:
    """For each key, the first place that has the same key."""
    if not isinstance(keys, np.ndarray):
        seen: dict[str, int] = {}
        return integers(map(seen.setdefault, keys, range(len(keys))))
    order = keys.argsort(kind="stable")
    ordered, firsts = keys[order], np.empty_like(order)
    firsts[order] = order[ordered.searchsorted(ordered)]
    return firsts


def count_alike(firsts: Array) -> Array:
    """How many places share each one's key, given their `first_alike`."""
    return np.bincount(firsts)[firsts]


def is_first(keys: Array) -> Array:
    """Whether each key has not come before."""
    found: Array = first_alike(keys) == np.arange(len(keys))
    return found


def distinct(keys: Array) -> Array:
    """Each key once, in rising order. `np.unique` is slower, and imports `numpy.ma`."""
    ordered = np.sort(keys)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def number_alike(keys: Array) -> Array:
    """Each key's number among the distinct keys, in the order in which they first come."""
    firsts = first_alike(keys)
    numbers: Array = (firsts == np.arange(len(keys))).cumsum()[firsts] - 1
    return numbers


def repeat_places(counts: Array) -> tuple[Array, Array]:
    """Each place as often as its count says, and which time that is, from 0."""
    places = np.arange(len(counts)).repeat(counts)
    return places, np.arange(len(places)) - prefix_sums(counts)[places]


def latest(marked: Array) -> Array:
    """For each place, the last marked one up to it, or -1."""
    found: Array = np.concatenate([[-1], indices(marked)])[marked.cumsum()]
    return found


def earliest(marked: Array) -> Array:
    """For each place, the first marked one from it on, or the number of places."""
    return append(indices(marked), len(marked))[prefix_sums(marked)[:-1]]


def log_counts(counts: Array) -> Array:
    """`np.log1p` in single precision, which is several times faster on a table."""
    values: Array = counts.astype(np.float32) + 1
    return np.log(values, out=values)


def sigmoid(logits: Array) -> Array:
    shares: Array = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return shares
