"""Splits a page's worth of strings into hashed words without a Python loop over them."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint_scope.learned._vectors import Vector, bincount
from smallprint_scope.learned._words import hash32, split_words

SLOT_BITS = 20
HASH_MASK = 0xFFFFFFFF


class Tokens:
    """The words of several strings. An ideograph is a word, hashed with the one before it.

    With `names`, they are split as identifiers are written: at capitals, and without their digits.
    """

    def __init__(self, strings: Sequence[str], *, names: bool = False) -> None:
        self.hashes, self.owners, self.topical = split_words(strings, names)
        """For each word: its hash, its string, and whether it is long enough to tell a topic."""
        self.counts: Vector = bincount(self.owners, None, len(strings))
        """The number of words in each string."""

    def digests(self) -> Vector:
        """One hash for each string, which ignores case, punctuation and the value of digits."""
        return hash32(bincount(self.owners, self.hashes, len(self.counts)))


def slots(hashes: Vector) -> Vector:
    """Each hash's place in a table of weights."""
    return hashes >> (32 - SLOT_BITS)
