"""Splits a page's worth of strings into hashed words. The loops here are compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array

KINDS = "other lower upper digit ideograph stop comma colon question currency divider".split()
"""What a character counts as."""
SLOT_BITS = 20

_OTHER, _LOWER, _UPPER, _DIGIT, _IDEOGRAPH = range(5)
_MARKS = {
    "stop": ".!。！।۔",
    "comma": ",;，、；،",
    "colon": ":：",
    "question": "?？؟",
    "currency": "$€£¥￥₹₩₽",
    "divider": "|｜»«›‹·•>→←©…",
}
_MARK_KINDS = {mark: KINDS.index(kind) for kind, marks in _MARKS.items() for mark in marks}
_CASED_END = 0x530  # Latin, Greek and Cyrillic
_LAST_CODE = 0xFFFF  # Every later character counts as this one, which is no letter.
# An entry has a character's letter above a byte with its kind. It is made when the character is
# first met, since a page uses few of them.
_DESCRIPTIONS = np.full(_LAST_CODE + 1, -1, np.int32).data
_HASH_MASK = 0xFFFFFFFF
_FIRST_FACTOR = 0x9E3779B1
_SECOND_FACTOR = 0x85EBCA77


class Words(NamedTuple):
    """The words of several strings. The first three arrays have an entry for each word."""

    hashes: Array
    owners: Array
    """The string that the word is in."""
    starts: Array
    """Its place, if each string were followed by a space and the next."""
    counts: Array
    """The number of words in each string."""
    spelling: Array
    """For each of the `KINDS` from `upper` on, how many such characters each string has."""
    edges: Array
    """Three rows, with the kinds of each string's first, last but one and last characters."""

    def digests(self) -> Array:
        """One hash for each string, which ignores case, punctuation and the value of digits."""
        return hash32(np.bincount(self.owners, self.hashes, len(self.counts)))


def split_words(strings: Sequence[str], names: bool = False) -> Words:
    """A word's hash is the sum of those of its pairs of letters. An ideograph is a word.

    With `names`, words are split as identifiers are written: at capitals, and without digits.
    """
    size, count, place, total = len(strings), 0, 0, 0
    found = np.empty((sum(map(len, strings)), 3), np.int64)
    spelling, edges = np.zeros((len(KINDS), size), np.int64), np.zeros((3, size), np.int64)
    words, tallies, ends = found.data, spelling.data, edges.data
    for owner in range(size):
        text, previous, before, kind = strings[owner], 0, _OTHER, _OTHER
        for character in text:
            described = _described(ord(character))
            before, kind, letter = kind, described & 0xFF, described >> 8
            if kind >= _UPPER:
                tallies[kind, owner] += 1
            if names and kind == _DIGIT:
                letter = 0
            if letter:
                opens_part = names and kind == _UPPER and before == _LOWER
                if opens_part or (kind == _IDEOGRAPH) != (before == _IDEOGRAPH):
                    previous = 0
                if kind == _IDEOGRAPH or not previous:
                    words[count, 1], words[count, 2] = owner, place
                    count, total = count + 1, 0
                total = (total + _mix(previous << 16 | letter)) & _HASH_MASK
                words[count - 1, 0] = total
            previous, place = letter, place + 1
        ends[0, owner] = _described(ord(text[0])) & 0xFF if text else _OTHER
        ends[1, owner], ends[2, owner], place = before, kind, place + 1
    hashes, owners, starts = found[:count].T.copy()
    return Words(hashes, owners, starts, np.bincount(owners, None, size), spelling, edges)


def is_ideograph(character: str) -> bool:
    code = ord(character)
    return 0x3040 <= code < 0x3100 or 0x3400 <= code < 0xA000 or 0xAC00 <= code < 0xD7B0


def _described(code: int) -> int:
    code = min(code, _LAST_CODE)
    if _DESCRIPTIONS[code] < 0:
        kind, letter = _describe(chr(code))
        _DESCRIPTIONS[code] = letter << 8 | kind
    return _DESCRIPTIONS[code]


def _describe(character: str) -> tuple[int, int]:
    """A character's kind, and the code of the letter that it is hashed as, or 0 for none."""
    code = ord(character)
    if character in _MARK_KINDS:
        return _MARK_KINDS[character], 0
    if is_ideograph(character):
        return _IDEOGRAPH, code
    if character.isdecimal():
        return _DIGIT, ord("0")
    letter = ord(character.lower()[0]) if code < _CASED_END else code
    if character.isupper():
        return _UPPER, letter
    # Indic and Thai vowel signs are not letters, yet they stand inside words.
    return (_LOWER, letter) if character.isalpha() or 0x900 <= code < 0xF00 else (_OTHER, 0)


def hash32(values: Array) -> Array:
    """A hash of each whole number's low 32 bits, the same on every platform and in every run."""
    hashes = values.astype(np.int64)
    view = hashes.data
    for at in range(len(hashes)):
        view[at] = _mix(view[at] & _HASH_MASK)
    return hashes


def hash_pairs(hashes: Array) -> Array:
    """A hash of each word together with the one before it."""
    pairs = hash32(hashes)
    pairs[1:] += hashes[:-1]
    return pairs & _HASH_MASK


def _mix(value: int) -> int:
    value = value * _FIRST_FACTOR & _HASH_MASK
    value = (value ^ value >> 15) * _SECOND_FACTOR & _HASH_MASK
    return value ^ value >> 13


def slots(hashes: Array) -> Array:
    """Each hash's place in a table of weights."""
    return hashes >> (32 - SLOT_BITS)


def slot_table(listed: Array, numbers: Array) -> Array:
    """Maps each listed slot to its number, and any other to 0. Of two numbers, the later counts."""
    table = np.zeros(1 << SLOT_BITS, np.min_scalar_type(numbers.max(initial=0)))
    table[listed] = numbers
    return table
