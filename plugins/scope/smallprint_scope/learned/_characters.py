"""What each character counts as in a word."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from smallprint_scope.learned._arrays import Array, grouped_counts, lengths, prefix_sums

OTHER, LOWER, UPPER, DIGIT, IDEOGRAPH, STOP, COMMA, COLON, QUESTION, CURRENCY, DIVIDER = range(11)
CHARACTER_KINDS = 11
LAST_CODE = 0xFFFF
"""Every later character counts as this one, which is no letter."""

_MARKS = {
    STOP: ".!。！।۔",
    COMMA: ",;，、；،",
    COLON: ":：",
    QUESTION: "?？؟",
    CURRENCY: "$€£¥￥₹₩₽",
    DIVIDER: "|｜»«›‹·•>→←©…",
}
_MARK_KINDS = {mark: kind for kind, marks in _MARKS.items() for mark in marks}
_CASED_END = 0x530  # Latin, Greek and Cyrillic
# A character is described when it is first met, since a page uses few of them.
_UNKNOWN = 255
_KINDS = np.full(LAST_CODE + 1, _UNKNOWN, np.uint8)
_LETTERS = np.zeros(LAST_CODE + 1, np.uint16)


class Characters:
    """The characters of several strings in a row, with a space before and after each string."""

    def __init__(self, strings: Sequence[str]) -> None:
        joined = " ".join(["", *strings, ""]).encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(joined, "<u4").astype(np.intp)
        kinds = _KINDS.take(codes, mode="clip")
        if kinds.max() == _UNKNOWN:
            for code in set(np.minimum(codes[kinds == _UNKNOWN], LAST_CODE).tolist()):
                # The kind is stored last, because it tells other threads that the letter is ready.
                kind, _LETTERS[code] = _describe(code)
                _KINDS[code] = kind
            kinds = _KINDS.take(codes, mode="clip")
        self.kinds: Array = kinds
        self.letters: Array = _LETTERS.take(codes, mode="clip")
        """The code that each character is hashed as, or 0 if it is no part of a word."""
        self.lengths = lengths(strings)
        self.bounds = prefix_sums(self.lengths + 1)
        """The places of the spaces around the strings."""

    def count_kinds(self) -> Array:
        """A row for each kind from `UPPER` on, with its count in each string. The others are 0."""
        places = (self.kinds >= UPPER).nonzero()[0]
        edges, size = places.searchsorted(self.bounds), len(self.lengths)
        owners = np.arange(size).repeat(edges[1:] - edges[:-1])
        return grouped_counts(owners, size, self.kinds[places].astype(np.intp), CHARACTER_KINDS)

    def kinds_at_edges(self) -> tuple[Array, Array, Array]:
        """The kinds of each string's first, last but one and last characters, or else `OTHER`."""
        before, after, kinds = self.bounds[:-1], self.bounds[1:], self.kinds
        return kinds[before + 1], kinds[np.maximum(after - 2, before)], kinds[after - 1]


def _describe(code: int) -> tuple[int, int]:
    """A character's kind, and the code of the letter that it is hashed as, or 0 for none."""
    character = chr(code)
    if character in _MARK_KINDS:
        return _MARK_KINDS[character], 0
    if 0x3040 <= code < 0x3100 or 0x3400 <= code < 0xA000 or 0xAC00 <= code < 0xD7B0:
        return IDEOGRAPH, code
    if character.isdecimal():
        return DIGIT, ord("0")
    letter = ord(character.lower()[0]) if code < _CASED_END else code
    if character.isupper():
        return UPPER, letter
    # Indic and Thai vowel signs are not letters, yet they stand inside words.
    return (LOWER, letter) if character.isalpha() or 0x900 <= code < 0xF00 else (OTHER, 0)
