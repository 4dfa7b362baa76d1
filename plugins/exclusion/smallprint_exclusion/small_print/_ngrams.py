"""A text's hashed character n-grams as arrays, for training and for scoring."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallprint_exclusion.small_print._sentences import separate

LONGEST = 5
"""The n-grams have from one to this many characters."""
MULTIPLIER = 0x9E3779B1
_SLICE = 1 << 16  # codes; hashing takes 30 bytes for each
# The gaps are wide enough that no n-gram spans two sentences.
_PADDING = " \t\t\t"
_PASSAGE_GAP, _SENTENCE_GAP = f"{_PADDING}\n ", f"{_PADDING}\r "

Floats = NDArray[np.float64]


class Batch(NamedTuple):
    codes: NDArray[np.uint16]
    starts: NDArray[np.intp]
    """Where each sentence starts among the codes."""
    firsts: NDArray[np.intp]
    """The number of each passage's first sentence."""


def encode(texts: Sequence[str], alphabet: NDArray[np.uint16]) -> Batch:
    """Lay out one or more texts whose whitespace is collapsed, in the model's alphabet."""
    text = separate(f"{_PASSAGE_GAP}{_PASSAGE_GAP.join(texts)}{_PADDING}", _SENTENCE_GAP)
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
    starts = np.flatnonzero((units == ord("\n")) | (units == ord("\r")))
    return Batch(alphabet[units], starts, np.flatnonzero(units[starts] == ord("\n")))


def damping(lengths: NDArray[np.intp]) -> Floats:
    """What a text's summed weights are divided by. A few characters are weak evidence."""
    return (lengths + 60) / 10


def buckets(codes: NDArray[np.uint16], bits: int) -> Iterator[NDArray[np.uint32]]:
    """For each length n, the bucket of the n-gram that ends at each place.

    Modulo 2**32, `hash[n][i] = (hash[n - 1][i - 1] + codes[i]) * MULTIPLIER`, where `hash[0]` and
    whatever lies before the first place are 1. A bucket is the top `bits` of a hash.
    """
    wide = codes.astype(np.uint32)
    hashes = np.ones(len(codes) + 1, np.uint32)
    for _ in range(LONGEST):
        np.multiply(hashes[:-1] + wide, np.uint32(MULTIPLIER), out=hashes[1:])
        yield hashes[1:] >> np.uint32(32 - bits)


def sum_weights(
    codes: NDArray[np.uint16], starts: NDArray[np.intp], weights: NDArray[np.int8]
) -> NDArray[np.int64]:
    """The total weight of the n-grams that end in each segment of `codes`.

    `starts` rises strictly, and a segment reaches to the next start or to the end. The number of
    weights is a power of two.
    """
    sums, bits = np.zeros(len(starts), np.int64), len(weights).bit_length() - 1
    for start in range(starts[0], len(codes), _SLICE):
        lead = min(start, LONGEST - 1)
        part = codes[start - lead : start + _SLICE]
        totals = np.zeros(len(part), np.int16)
        for found in buckets(part, bits):
            totals += weights.take(found)
        first, stop = np.searchsorted(starts, (start + 1, start + _SLICE))
        edges = np.append(0, starts[first:stop] - start)
        sums[first - 1 : stop] += np.add.reduceat(totals[lead:], edges, dtype=np.int64)
    return sums
