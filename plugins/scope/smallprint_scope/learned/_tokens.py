"""Splits a page's worth of strings into hashed words without a Python loop over them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array

SLOT_BITS = 20
OTHER, LOWER, UPPER, DIGIT, IDEOGRAPH, STOP, COMMA, COLON, QUESTION, CURRENCY, DIVIDER = range(11)
CHARACTER_KINDS = 11

_MARKS = {
    STOP: ".!。！।۔",
    COMMA: ",;，、；،",
    COLON: ":：",
    QUESTION: "?？؟",
    CURRENCY: "$€£¥￥₹₩₽",
    DIVIDER: "|｜»«›‹·•>→←©…",
}
_UNSPACED = ((0x3040, 0x3100), (0x3400, 0xA000), (0xAC00, 0xD7B0))
_CASED_END = 0x530  # Latin, Greek and Cyrillic


def _character_tables() -> tuple[Array, Array]:
    folded = np.arange(0x10000, dtype=np.uint32)
    characters = folded.view("U1")
    kinds = np.strings.isalpha(characters).astype(np.uint8)
    # Indic and Thai vowel signs are not letters, yet they stand inside words.
    kinds[0x900:0xF00] = LOWER
    kinds[np.strings.isupper(characters)] = UPPER
    kinds[np.strings.isdecimal(characters)] = DIGIT
    for first, stop in _UNSPACED:
        kinds[first:stop] = IDEOGRAPH
    for kind, marks in _MARKS.items():
        kinds[[ord(mark) for mark in marks]] = kind
    folded[:_CASED_END] = [ord(chr(code).lower()[0]) for code in range(_CASED_END)]
    folded[kinds == DIGIT] = ord("0")
    folded[(kinds == OTHER) | (kinds > IDEOGRAPH)] = 0
    return kinds, folded


_KINDS, _FOLDED = _character_tables()


class Tokens(NamedTuple):
    """The words of several strings. An ideograph is a word, hashed with the one before it."""

    hashes: Array
    owners: Array
    """The string that each word is in."""
    topical: Array
    """Whether each word is long enough to tell a topic."""
    counts: Array
    """The number of words in each string."""
    kinds: Array
    """The kind of every character, with one separator before each string."""
    bounds: Array
    """Where each string's separator is among the characters, and then their number."""


def tokenize(strings: Sequence[str], *, names: bool = False) -> Tokens:
    """With `names`, split as identifiers are written: at capitals, and without their digits."""
    joined = " " + " ".join(strings)
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.intp)
    kinds, letters = _KINDS.take(codes, mode="clip"), _FOLDED.take(codes, mode="clip")
    if names:
        letters *= kinds != DIGIT
    inside, unspaced = letters != 0, kinds == IDEOGRAPH
    before = np.zeros_like(letters)
    before[1:] = letters[:-1] * (unspaced[1:] == unspaced[:-1])
    if names:
        before[1:] *= (kinds[1:] != UPPER) | (kinds[:-1] != LOWER)
    starts = np.flatnonzero(inside & (unspaced | (before == 0)))
    pairs = hash32(letters + (before << 16)) * inside
    hashes = np.add.reduceat(pairs, starts, dtype=np.uint32)

    bounds = np.zeros(len(strings) + 1, np.intp)
    np.cumsum(np.fromiter(map(len, strings), np.intp, len(strings)) + 1, out=bounds[1:])
    edges = starts.searchsorted(bounds)
    counts = edges[1:] - edges[:-1]
    topical = unspaced[starts]
    topical[:-1] |= starts[1:] - starts[:-1] > 5
    return Tokens(hashes, np.arange(len(strings)).repeat(counts), topical, counts, kinds, bounds)


def hash32(values: Array) -> Array:
    """A 32-bit hash of each value, the same on every platform and in every run."""
    mixed: Array = values.astype(np.uint32) * np.uint32(0x9E3779B1)
    mixed ^= mixed >> 15
    mixed *= np.uint32(0x85EBCA77)
    mixed ^= mixed >> 13
    return mixed


def slots(hashes: Array) -> Array:
    """Each hash's place in a table of weights."""
    places: Array = (hashes >> (32 - SLOT_BITS)).astype(np.intp)
    return places


def digests(tokens: Tokens) -> Array:
    """One hash for each string, which ignores case, punctuation and the value of digits."""
    sums = np.bincount(tokens.owners, tokens.hashes, len(tokens.counts))
    return hash32(sums.astype(np.int64))
