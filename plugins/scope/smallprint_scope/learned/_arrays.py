"""Operations on numpy's arrays that the model's parts share.

A page has a few hundred lines, so starting a call to numpy costs as much as its work. Prefer one
call on a table, with a row for each feature and a column for each line, to a call for each row.
The loops here are compiled, and each does the work of several such calls.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

ROUNDING = 1e-9
"""Running sums leave less than this where the exact sum is zero."""
# It differs from run to run, so that no page can make its keys collide. No result depends on it.
_FACTOR = hash("factor") % (1 << 64) | 1


def integers(values: Sequence[int]) -> Array:
    numbers = tuple(values)
    view = result = np.empty(len(numbers), np.int64)
    for at in range(len(numbers)):
        view[at] = numbers[at]
    return result


def indices(values: Array) -> Array:
    """The places of the values that are not zero. `np.flatnonzero` takes longer to start."""
    return values.nonzero()[0]


def append(values: Array, last: float) -> Array:
    return np.concatenate([values, [last]])


def first_best(scores: Array) -> int:
    """The first place with the highest score. Rounding, which differs by machine, breaks no tie."""
    return int((scores >= scores[scores.argmax()] - ROUNDING).argmax())


def prefix_sums(values: Array) -> Array:
    """Sums such that `values[..., a:b]` adds up to `sums[..., b] - sums[..., a]`."""
    *rows, size = values.shape
    sums = np.zeros((*rows, size + 1), np.promote_types(values.dtype, np.int64))
    np.add.accumulate(values, -1, sums.dtype, sums[..., 1:])
    return sums


def range_sums(
    firsts: Array, stops: Array, values: Array, groups: Array, count: int, size: int
) -> Array:
    """A table of `count` groups by `size` places. Each value is added to a range of its group."""
    view = steps = np.zeros((count, size + 1))
    for at in range(len(values)):
        view[groups[at], firsts[at]] += values[at]
        view[groups[at], stops[at]] -= values[at]
    return steps[:, :size].cumsum(1)


def nearest_ancestor(parents: Array, wanted: Array) -> Array:
    """For each node, the nearest wanted one among itself and its ancestors, or else row 0."""
    view = found = np.zeros(len(parents), np.int64)
    flags = wanted.view(np.uint8)
    for row in range(1, len(parents)):
        view[row] = row if flags[row] else view[parents[row]]
    return found


def first_alike(keys: Array) -> Array:
    """For each whole number, the first place that has the same one."""
    size, listed = len(keys), keys.astype(np.int64).view(np.uint64).data
    # This is a hash table of places, at most half full, which looks further on a collision.
    bits = len(keys).bit_length() + 1
    table, found = np.full(1 << bits, -1, np.int64).data, np.empty(size, np.int64)
    view, mask = found.data, (1 << bits) - 1
    for at in range(size):
        slot = listed[at] * _FACTOR >> (64 - bits) & mask
        while table[slot] >= 0 and listed[table[slot]] != listed[at]:
            slot = (slot + 1) & mask
        if table[slot] < 0:
            table[slot] = at
        view[at] = table[slot]
    return found


def first_texts(texts: Sequence[str]) -> Array:
    """For each text, the first place that has the same one."""
    seen: dict[str, int] = {}
    return integers([seen.setdefault(text, at) for at, text in enumerate(texts)])


def count_alike(firsts: Array) -> Array:
    """How many places share each one's key, given their `first_alike`."""
    return np.bincount(firsts)[firsts]


def turns(firsts: Array) -> Array:
    """How many earlier places share each one's key, given their `first_alike`."""
    view = found = np.empty(len(firsts), np.int64)
    seen = np.zeros(len(firsts), np.int64)
    for at in range(len(firsts)):
        view[at] = seen[firsts[at]]
        seen[firsts[at]] += 1
    return found


def latest(marked: Array) -> Array:
    """For each place, the last marked one up to it, or -1."""
    view = found = np.empty(len(marked), np.int64)
    flags, last = marked.view(np.uint8), -1
    for at in range(len(marked)):
        view[at] = last = at if flags[at] else last
    return found


def earliest(marked: Array) -> Array:
    """For each place, the first marked one from it on, or the number of places."""
    return len(marked) - 1 - latest(marked[::-1])[::-1]


def log_counts(counts: Array) -> Array:
    """`np.log1p` in single precision, which is several times faster on a table."""
    values: Array = np.add(counts, 1, dtype=np.float32)
    return np.log(values, out=values)


def sigmoid(logits: Array) -> Array:
    shares: Array = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return shares
