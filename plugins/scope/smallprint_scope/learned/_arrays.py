"""Array helpers shared by the model's parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def integers(values: Sequence[int]) -> Array:
    return np.fromiter(values, np.intp, len(values))


def prefix_sums(values: Array) -> Array:
    """Prefix sums along the first axis, so that `values[a:b]` adds up to `sums[b] - sums[a]`."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]))
    np.add.accumulate(values, 0, np.float64, sums[1:])
    return sums


def range_sums(firsts: Array, stops: Array, size: int, values: Array | None = None) -> Array:
    """For each of `size` places, the sum of the values whose range `first:stop` covers it."""
    steps = np.bincount(firsts, values, size + 1) - np.bincount(stops, values, size + 1)
    return steps[:size].cumsum()


def nearest_ancestor(parents: Array, wanted: Array) -> Array:
    """For each node, the nearest wanted one among itself and its ancestors, or else row 0."""
    found = np.where(wanted, np.arange(len(parents)), parents)
    while True:
        further = found[found]
        if further.tobytes() == found.tobytes():
            return found
        found = further[further]


def first_alike(keys: Array) -> Array:
    """For each key, the first place that has the same key. `np.unique` takes twice as long."""
    order = keys.argsort(kind="stable")
    return order[keys[order].searchsorted(keys)]


def latest(marked: Array) -> Array:
    """For each place, the last marked one up to it, or -1."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), -1))


def sigmoid(logits: Array) -> Array:
    shares: Array = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return shares
