"""The part of numpy that the model uses: arrays of one dimension, of flags, integers or floats.

A page needs a thousand operations on a few hundred numbers each, so numpy's time goes to starting
them. `_vectors.pyx` offers the same names without numpy. Code that runs on both uses only the
operators and methods that it has, and never writes through a slice, which is a copy there.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy import arange, bincount, concatenate, log, log1p, maximum, minimum, sqrt, tanh, where
from numpy.typing import NDArray

__all__ = [
    "Vector",
    "arange",
    "bincount",
    "concatenate",
    "descending_order",
    "first_alike",
    "flags",
    "floats",
    "grouped_range_sums",
    "integers",
    "isin",
    "lengths",
    "log",
    "log1p",
    "maximum",
    "minimum",
    "nearest_ancestor",
    "nonzero",
    "prefix_sums",
    "sqrt",
    "tanh",
    "where",
    "zeros",
]

Vector = NDArray[Any]


def flags(values: Iterable[object]) -> Vector:
    return (
        np.frombuffer(values, bool).copy() if type(values) is bytes else np.fromiter(values, bool)
    )


def integers(values: Iterable[int]) -> Vector:
    return np.fromiter(values, np.int64)


def floats(values: Iterable[float]) -> Vector:
    return np.fromiter(values, np.float64)


def zeros(size: int, kind: type = float) -> Vector:
    return np.zeros(size, kind)


def lengths(strings: Sequence[str], stripped: bool = False) -> Vector:
    return np.fromiter(map(len, map(str.strip, strings) if stripped else strings), np.int64)


def nonzero(values: Vector) -> Vector:
    """The places of the values that are not zero."""
    return values.nonzero()[0]


def prefix_sums(values: Vector) -> Vector:
    """Sums such that `values[a:b]` adds up to `sums[b] - sums[a]`."""
    sums = np.zeros(len(values) + 1, np.promote_types(values.dtype, np.int64))
    np.add.accumulate(values, 0, sums.dtype, sums[1:])
    return sums


def grouped_range_sums(
    firsts: Vector, stops: Vector, size: int, values: Vector, groups: Vector, count: int
) -> list[Vector]:
    """For each of `count` groups and `size` places, the sum of the group's values whose range
    `first:stop` covers the place. The groups that have no value share one vector."""
    offsets, cells, none = groups * (size + 1), count * (size + 1), np.zeros(size)
    steps = bincount(offsets + firsts, values, cells) - bincount(offsets + stops, values, cells)
    by_group = zip(steps.reshape(count, -1)[:, :size], bincount(groups, None, count), strict=True)
    return [own.cumsum() if used else none for own, used in by_group]


def nearest_ancestor(parents: Vector, wanted: Vector) -> Vector:
    """For each node, the nearest wanted one among itself and its ancestors, or else row 0.

    A parent comes before its children, and row 0 is its own.
    """
    found = where(wanted, arange(len(parents)), parents)
    while True:
        further = found[found]
        if further.tobytes() == found.tobytes():
            return found
        found = further[further]


def descending_order(values: Vector) -> Vector:
    """The places of the values from the greatest down. Equal ones keep their order."""
    return (-values).argsort(kind="stable")


def first_alike(keys: Vector | Sequence[str]) -> Vector:
    """For each key, the first place that has the same key."""
    if not isinstance(keys, np.ndarray):
        seen: dict[str, int] = {}
        return integers(map(seen.setdefault, keys, range(len(keys))))
    order = keys.argsort(kind="stable")
    return order[keys[order].searchsorted(keys)]


def isin(values: Vector, known: Vector) -> Vector:
    """Whether each integer is among the known ones."""
    return np.isin(values, known, kind="table")
