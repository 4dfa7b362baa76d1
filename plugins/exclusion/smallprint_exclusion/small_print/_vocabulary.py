"""Weights of format version 1: a logistic regression over words, stored as JSON."""

from __future__ import annotations

import json
from itertools import repeat
from math import sqrt
from typing import NamedTuple

from smallprint_exclusion._words import is_dense, keys, split_words

_UNIT = 100
_LONGEST_READ = 1200  # characters
_LARGEST = 1 << 53


class Vocabulary(NamedTuple):
    bias: int
    weights: dict[str, int]

    def score(self, text: str) -> float:
        """A text's log odds of being small print."""
        present = keys(split_words(text[:_LONGEST_READ]), is_dense(text))
        total = sum(map(self.weights.get, present, repeat(0)))
        return (self.bias + total / sqrt(len(present) + 5)) / _UNIT


def read_vocabulary(content: bytes) -> Vocabulary:
    """Raises `ValueError` for a file of another format."""
    match json.loads(content):
        case {"version": 1, "bias": bias, "weights": dict(weights)} if all(
            type(number) is int and abs(number) < _LARGEST for number in (bias, *weights.values())
        ):
            return Vocabulary(bias, weights)
    raise ValueError("these are not word weights of version 1")
