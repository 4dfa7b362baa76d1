"""Chooses how likely a line must be to be kept."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array

_FIXED = 0.4


class Cutoff(NamedTuple):
    least: float
    """The chance that a line needs. The likeliest line always has it."""
    expected_f1: float
    """How well the model expects its own choice to score."""


def choose_cutoff(chances: Array, words: Array) -> Cutoff:
    """F1 is highest when a line is kept if its chance is above half of that F1.

    The chances of a page's lines err together, which that rule ignores, so the cut-off lies
    halfway between it and a fixed one.
    """
    order = np.argsort(-chances, kind="stable")
    sizes = words[order] + 0.5
    found = (sizes * chances[order]).cumsum()
    expected = float((2 * found / (sizes.cumsum() + found[-1])).max())
    return Cutoff(min((expected / 2 + _FIXED) / 2, expected, chances[order[0]]), expected)
