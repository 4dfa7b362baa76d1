"""Sums the weights of a text's hashed character n-grams, for training and for scoring."""

from __future__ import annotations

from math import inf

FRAME = 6
"""The characters that mark a sentence's start and end, and are weighed with it."""
_MULTIPLIER = 0x9E3779B1
_MASK = 0xFFFFFFFF
_LAST_CODE = 0xFFFF  # All the characters beyond it are read as this one.
_ZERO = 128  # the byte that stands for a weight of 0
_GAP = 4  # characters that part a sentence from the one before


def weigh(
    sentence: str, alphabet: str, weights: bytes, toll: float = 0, seen: list[int] | None = None
) -> tuple[int, float]:
    """The total weight, and the most that a stretch between stops weighs after a toll.

    The toll is taken for each character.

    `alphabet` says what each character is read as, and the number of weights is a power of two.
    The n-grams have from one to five characters.
    Modulo 2**32, `hash[n][i] = (hash[n - 1][i - 1] + code[i]) * _MULTIPLIER`, where `hash[0]` is 1.
    An n-gram's bucket is the top bits of its hash. Training collects the buckets in `seen`.
    """
    text, shift = f" \t\t\t\n {sentence} \t\t\t", 33 - len(weights).bit_length()
    one = two = three = four = five = 1
    total, lightest, heaviest = 0, 0.0, -inf
    last = len(text) - 1
    table = weights  # Compiled, this is a pointer. No bucket lies past its end.
    for place in range(len(text)):
        character = text[place]
        code = ord(alphabet[min(ord(character), _LAST_CODE)])
        five = (four + code) * _MULTIPLIER & _MASK
        four = (three + code) * _MULTIPLIER & _MASK
        three = (two + code) * _MULTIPLIER & _MASK
        two = (one + code) * _MULTIPLIER & _MASK
        one = (1 + code) * _MULTIPLIER & _MASK
        if place < _GAP:
            continue
        total += table[one >> shift] + table[two >> shift] + table[three >> shift]
        total += table[four >> shift] + table[five >> shift] - 5 * _ZERO
        if seen is not None:
            seen += (one >> shift, two >> shift, three >> shift, four >> shift, five >> shift)
        if place == last or (character in ".!?。！？" and place < last - _GAP):
            net = total - toll * (place + 1 - _GAP)
            heaviest, lightest = max(heaviest, net - lightest), min(lightest, net)
    return total, heaviest


def damping(length: int) -> float:
    """What a text's summed weights are divided by. A few characters are weak evidence."""
    return (length + 60) / 10
