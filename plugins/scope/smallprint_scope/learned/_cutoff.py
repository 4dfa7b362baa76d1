"""Chooses how likely a line must be to be kept."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from smallprint_scope.learned._arrays import Array

_FIXED = {"article": 0.6, "forum": 0.35}
_SHARE_OF_F1 = 0.42


class Cutoff(NamedTuple):
    least: float
    """The chance that a line needs. The likeliest line always has it."""
    expected_f1: float
    """How well the model expects its own choice to score."""


def choose_cutoff(chances: Array, words: Array, kinds: Mapping[str, float]) -> Cutoff:
    """F1 is highest when a line is kept if its chance is above about half of that F1.

    That holds where lines err one by one. In an article or a thread whole regions err together,
    and a fixed cut-off does better.
    """
    order = (-chances).argsort(kind="stable")
    sizes = words[order] + 0.5
    found = (sizes * chances[order]).cumsum()
    expected = float((2 * found / (sizes.cumsum() + found[-1])).max())
    least = sum(share * _FIXED.get(kind, _SHARE_OF_F1 * expected) for kind, share in kinds.items())
    return Cutoff(min(least, expected, chances[order[0]]), expected)
