"""Splits a page's worth of strings into hashed words without a Python loop over them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from smallprint_scope.learned._arrays import Array, indices
from smallprint_scope.learned._characters import DIGIT, IDEOGRAPH, LOWER, UPPER, Characters

SLOT_BITS = 20
HASH_MASK = 0xFFFFFFFF
_LONGEST_COMMON_WORD = 5  # characters, with the space after it. A longer word tells a topic.


class Tokens:
    """The words of several strings. An ideograph is a word, hashed with the one before it.

    With `names`, they are split as identifiers are written: at capitals, and without their digits.
    """

    def __init__(self, strings: Sequence[str], *, names: bool = False) -> None:
        self.characters = Characters(strings)
        letters, kinds = self.characters.letters, self.characters.kinds
        if names:
            letters = letters * (kinds != DIGIT)
        is_letter, is_ideograph = letters != 0, kinds == IDEOGRAPH
        continues = is_ideograph[1:] == is_ideograph[:-1]
        if names:
            continues &= (kinds[1:] != UPPER) | (kinds[:-1] != LOWER)
        previous = np.zeros(len(letters), np.uint32)
        np.multiply(letters[:-1], continues, out=previous[1:])
        starts = indices(is_letter & (is_ideograph | (previous == 0)))
        # A word's hash is the sum of the hashes of its pairs of letters.
        pairs = _mix((previous << 16 | letters) * is_letter)
        self.hashes: Array = np.add.reduceat(pairs, starts, dtype=np.uint32).astype(np.int64)
        edges = starts.searchsorted(self.characters.bounds)
        self.counts: Array = edges[1:] - edges[:-1]
        """The number of words in each string."""
        self.owners: Array = np.arange(len(strings)).repeat(self.counts)
        """The string that each word is in."""
        self._starts = starts

    def topical(self) -> Array:
        """Whether each word is long enough to tell a topic."""
        found: Array = self.characters.kinds[self._starts] == IDEOGRAPH
        found[:-1] |= np.diff(self._starts) > _LONGEST_COMMON_WORD
        return found

    def digests(self) -> Array:
        """One hash for each string, which ignores case, punctuation and the value of digits."""
        return hash32(np.bincount(self.owners, self.hashes, len(self.counts)))


def hash32(values: Array) -> Array:
    """A hash of each whole number's low 32 bits, the same on every platform and in every run."""
    return _mix(values.astype(np.int64, copy=False).astype(np.uint32)).astype(np.int64)


def _mix(values: Array) -> Array:
    """Scramble unsigned 32-bit numbers in place. Zero stays zero."""
    values *= 0x9E3779B1
    values ^= values >> 15
    values *= 0x85EBCA77
    values ^= values >> 13
    return values


def slots(hashes: Array) -> Array:
    """Each hash's place in a table of weights."""
    return hashes >> (32 - SLOT_BITS)


class SlotTable:
    """Finds the place of a slot in a list of them. Of two places, the later counts."""

    def __init__(self, listed: Array) -> None:
        self._numbers = np.zeros(1 << SLOT_BITS, np.min_scalar_type(len(listed)))
        self._numbers[listed] = np.arange(1, len(listed) + 1)

    def find(self, wanted: Array) -> tuple[Array, Array]:
        """Which of these slots are in the list, and where."""
        numbers = self._numbers.take(wanted)
        known = indices(numbers != 0)
        return known, numbers[known].astype(np.int64) - 1
