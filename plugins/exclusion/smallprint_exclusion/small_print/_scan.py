"""Scores texts with one regression. `_scan.pyx` does the same, compiled and without numpy."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from smallprint_exclusion.small_print._ngrams import damping, encode, sum_weights


def scan(
    texts: Sequence[str], alphabet: bytes, weights: bytes, unit: float, bias: float
) -> tuple[list[float], list[float], list[float], list[int]]:
    """The columns of `Scores`, for texts whose whitespace is collapsed."""
    if not texts:
        return [], [], [], []
    codes, starts, firsts = encode(texts, np.frombuffer(alphabet, "<u2"))
    sums = sum_weights(codes, starts, np.frombuffer(weights, np.int8))
    lengths = np.diff(starts, append=len(codes))
    each = bias + unit * sums / damping(lengths)
    whole = bias + unit * np.add.reduceat(sums, firsts) / damping(np.add.reduceat(lengths, firsts))
    best = np.maximum(whole, np.maximum.reduceat(each, firsts))
    return whole.tolist(), best.tolist(), each.tolist(), firsts.tolist()
