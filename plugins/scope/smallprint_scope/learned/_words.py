"""The passes over a page's characters. `_words.pyx` is the same as typed loops."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from smallprint_scope.learned._characters import (
    CHARACTER_KINDS,
    DIGIT,
    IDEOGRAPH,
    LAST_CODE,
    LOWER,
    UPPER,
    describe,
)
from smallprint_scope.learned._vectors import Vector, lengths, prefix_sums

# A character is described when it is first met, since a page uses few of them.
_UNKNOWN = 255
_KINDS, _LETTERS = np.full(LAST_CODE + 1, _UNKNOWN, np.uint8), np.zeros(LAST_CODE + 1, np.uint32)


def _read(strings: Sequence[str]) -> tuple[Vector, Vector, Vector]:
    """The codes and kinds of the strings between spaces, and the places of those spaces."""
    joined = " ".join(["", *strings, ""]).encode("utf-32-le", "surrogatepass")
    codes = np.minimum(np.frombuffer(joined, np.uint32), LAST_CODE).astype(np.intp)
    kinds = _KINDS.take(codes)
    if kinds.max() == _UNKNOWN:
        for code in set(codes[kinds == _UNKNOWN].tolist()):
            kind, _LETTERS[code] = describe(code)
            _KINDS[code] = kind
        kinds = _KINDS.take(codes)
    return codes, kinds, prefix_sums(lengths(strings) + 1)


def split_words(strings: Sequence[str], names: bool) -> tuple[Vector, Vector, Vector]:
    """Each word's hash, the string that it is in, and whether it is long enough to tell a topic."""
    codes, kinds, bounds = _read(strings)
    letters = _LETTERS.take(codes)
    if names:
        letters *= kinds != DIGIT
    inside, unspaced = letters != 0, kinds == IDEOGRAPH
    before = np.zeros_like(letters)
    before[1:] = letters[:-1] * (unspaced[1:] == unspaced[:-1])
    if names:
        before[1:] *= (kinds[1:] != UPPER) | (kinds[:-1] != LOWER)
    starts = np.flatnonzero(inside & (unspaced | (before == 0)))
    hashes = np.add.reduceat(_mix(letters + (before << 16)) * inside, starts, dtype=np.uint32)
    edges, topical = starts.searchsorted(bounds), unspaced[starts]
    topical[:-1] |= starts[1:] - starts[:-1] > 5
    return hashes.astype(np.int64), np.arange(len(strings)).repeat(edges[1:] - edges[:-1]), topical


def count_kinds(strings: Sequence[str]) -> tuple[list[Vector], Vector, Vector, Vector]:
    """For each kind, how many characters of it each string has. Then the kinds of each string's
    first, last but one and last characters, which are `OTHER` where it has none."""
    _, kinds, bounds = _read(strings)
    size, sizes = len(strings), bounds[1:] - bounds[:-1]
    cells = np.arange(size).repeat(sizes) + kinds[:-1].astype(np.intp) * size
    counts = np.bincount(cells, None, CHARACTER_KINDS * size).reshape(CHARACTER_KINDS, size)
    counts[0] -= 1
    edges = bounds[:-1] + 1, np.maximum(bounds[1:] - 2, bounds[:-1]), bounds[1:] - 1
    first, before_last, last = (kinds[edge].astype(np.int64) for edge in edges)
    return list(counts), first, before_last, last


def hash32(values: Vector) -> Vector:
    """A hash of each whole number's low 32 bits, the same on every platform and in every run."""
    return _mix(values.astype(np.int64).astype(np.uint32)).astype(np.int64)


def _mix(values: Vector) -> Vector:
    mixed: Vector = values * np.uint32(0x9E3779B1)
    mixed ^= mixed >> 15
    mixed *= np.uint32(0x85EBCA77)
    mixed ^= mixed >> 13
    return mixed
