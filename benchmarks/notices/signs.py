"""Learns the weights of the signs: a passage's wording, its markup and its place on the page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.notices.examples import Example
from smallprint_exclusion._phrases import DECISIVE
from smallprint_exclusion.small_print._evidence import (
    FLOOR,
    Signs,
    phrases_in,
    wording_signs,
)
from smallprint_exclusion.small_print._model import Model

Floats = NDArray[np.float64]

# The examples are split so many ways, and each part is scored by wording learned from the others.
_PARTS = 5
# What each sign is expected to weigh. Real pages seldom have small print in a comment or after a
# label, so the examples alone would leave such weights near zero.
_EXPECTED = {
    "bias": -2.0,
    "best sentence": 0.5,
    "whole text": 0.4,
    "phrases": 0.6,
    "noise": -0.9,
    "fragment": -3.0,
    "copyright": -1.0,
    "marked": 2.5,
    "labelled": 4.0,
    "named": 1.0,
    "named unmistakably": 2.5,
    "near the content": 0.5,
    "small": 0.7,
    "footer": 0.8,
    "form": -0.5,
    "heading": -1.0,
    "promotion": -1.0,
    "caption": -1.5,
    "hidden": -1.5,
    "dialog": -2.0,
    "menu": -2.0,
    "teaser": -2.5,
    "sign-up": -3.0,
    "linked": -4.0,
    "consent": -5.0,
    "discussion": -5.0,
}
# How strongly a weight is drawn to its expected value.
_PENALTY = 10.0
# Losing small print is worse than keeping junk.
_KEPT_WEIGHT = 2.0
# A site repeats its markup, so n passages of one site count as n to this power.
_SITE_POWER = 0.6


def part_of(example: Example) -> int:
    """The part of an example. A fold stays together, so that no site scores its own text."""
    return (crc32(example.text.encode()) if example.fold is None else example.fold) % _PARTS


def fit_signs(examples: Sequence[Example], without: Callable[[int], Model]) -> dict[str, float]:
    """A logistic regression. `without` gives a model whose wording has not seen a part."""
    rows: list[tuple[Signs, str, bool]] = []
    for part in range(_PARTS):
        if placed := [one for one in examples if one.place and part_of(one) == part]:
            rows += _with_signs(placed, without(part))
    table = np.array([[(signs | {"bias": 1}).get(n, 0) for n in _EXPECTED] for signs, _, _ in rows])
    is_kept = np.array([kept for _, _, kept in rows])
    sizes = Counter(row[1:] for row in rows)
    weights = np.array([sizes[row[1:]] ** (_SITE_POWER - 1) for row in rows])
    weights[is_kept] *= _KEPT_WEIGHT
    expected = np.array(list(_EXPECTED.values()))

    def loss_and_slope(guess: Floats) -> tuple[float, Floats]:
        odds, drift = table @ guess, guess - expected
        loss = weights @ (np.logaddexp(0, odds) - is_kept * odds) + _PENALTY * drift @ drift / 2
        return loss, table.T @ (weights * (expit(odds) - is_kept)) + _PENALTY * drift

    best = minimize(loss_and_slope, expected, jac=True, method="L-BFGS-B").x
    return dict(zip(_EXPECTED, best.round(3).tolist(), strict=True))


def _with_signs(examples: list[Example], model: Model) -> Iterator[tuple[Signs, str, bool]]:
    """The signs, the site and the label of each example that extraction would look at."""
    suspects = set(model.suspects([one.text for one in examples], FLOOR))
    for index, one in enumerate(examples):
        stands_out = one.place and any(map(one.place.signs.get, ("marked", "labelled")))
        if not (one.place and (stands_out or index in suspects)):
            continue
        whole, best, _ = model.score(one.text)
        if stands_out or best > FLOOR:
            signs = one.place.signs | wording_signs(one.text, best, whole, phrases_in(one.text))
            if signs["noise"] < DECISIVE:
                yield signs, one.place.site, bool(one.kind)
