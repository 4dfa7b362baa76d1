"""Fits the perceptron, on a loss that is part cross-entropy and part page-level F1."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._network import Network

_HIDDEN = (96, 32)
_EPOCHS, _PAGES_A_STEP, _LINES_A_PAGE = 8, 4, 100
_RATE, _WARM_UP, _DECAY = 2e-3, 50, 1.0
_DROPOUT = 0.3
_F1_WEIGHT = 5.0


class Rows(NamedTuple):
    """One page's lines."""

    features: Array
    labels: Array
    weights: Array


def fit_network(pages: Sequence[Rows], seed: int) -> Network:
    random = np.random.default_rng(seed)
    sampled = np.concatenate([_sample(page, random).features for page in pages], dtype=np.float32)
    centre, scale = sampled.mean(axis=0), 1 / (sampled.std(axis=0) + 0.05)
    widths = (len(centre), *_HIDDEN, 1)
    weights = [
        (random.standard_normal((a, b)) * (1 / a) ** 0.5).astype(np.float32)
        for a, b in pairwise(widths)
    ]
    biases = [np.zeros(width, np.float32) for width in widths[1:]]
    batches = list(_batches(len(pages), random))
    optimiser = _Adam([*weights, *biases], len(batches))
    for batch in batches:
        rows = [_sample(pages[index], random) for index in batch]
        inputs = (np.concatenate([page.features for page in rows]) - centre) * scale
        inputs *= (random.random(inputs.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        optimiser.step(_gradients(weights, biases, inputs, rows))
    # The first layer absorbs the standardisation, so that it costs nothing at run time.
    weights[0] *= scale[:, None]
    biases[0] -= centre @ weights[0]
    return Network(tuple(weights), tuple(biases))


def _batches(count: int, random: np.random.Generator) -> Iterator[Array]:
    for _ in range(_EPOCHS):
        yield from np.array_split(random.permutation(count), max(count // _PAGES_A_STEP, 1))


def _sample(page: Rows, random: np.random.Generator) -> Rows:
    """Some of the lines, the heavier ones more often, weighted to stand for all of them."""
    chances = np.minimum(page.weights * _LINES_A_PAGE / page.weights.sum(), 1)
    drawn = random.random(len(chances)) < chances
    return Rows(page.features[drawn], page.labels[drawn], page.weights[drawn] / chances[drawn])


def _gradients(
    weights: list[Array], biases: list[Array], inputs: Array, pages: list[Rows]
) -> list[Array]:
    layers = [inputs]
    for table, bias in zip(weights[:-1], biases[:-1], strict=True):
        layers.append(np.maximum(layers[-1] @ table + bias, 0))
    chances = expit((layers[-1] @ weights[-1] + biases[-1]).ravel())
    by_page = np.split(chances, np.cumsum([len(page.labels) for page in pages[:-1]]))
    errors = np.concatenate(list(map(_slope, by_page, pages)), dtype=np.float32)[:, None]
    by_weight, by_bias = [], []
    for table, layer in zip(weights[::-1], layers[::-1], strict=True):
        by_weight.insert(0, layer.T @ errors)
        by_bias.insert(0, errors.sum(axis=0))
        if layer is not inputs:
            errors = (errors @ table.T) * (layer > 0)
    return [*by_weight, *by_bias]


def _slope(chances: Array, page: Rows) -> Array:
    """The slope of one page's loss at each line's logit."""
    labels, weights = page.labels, page.weights
    both = weights @ (chances + labels) + 1e-3
    f1 = 2 * (weights @ (chances * labels)) / both
    of_f1 = (f1 - 2 * labels) / both * chances * (1 - chances)
    slope: Array = weights * (chances - labels + _F1_WEIGHT * of_f1)
    return slope


class _Adam:
    """AdamW, with a rate that warms up and then falls to nothing."""

    def __init__(self, parameters: list[Array], steps: int) -> None:
        self.parameters, self.steps, self.taken = parameters, steps, 0
        self.means = [np.zeros_like(table) for table in parameters]
        self.squares = [np.zeros_like(table) for table in parameters]

    def step(self, gradients: list[Array]) -> None:
        self.taken += 1
        rate = _RATE * min(self.taken / _WARM_UP, 1) * (1 - (self.taken - 1) / self.steps)
        unbiased = rate * (1 - 0.99**self.taken) ** 0.5 / (1 - 0.9**self.taken)
        moments = zip(self.parameters, gradients, self.means, self.squares, strict=True)
        for table, gradient, mean, square in moments:
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            if table.ndim > 1:
                table *= 1 - rate * _DECAY
            table -= unbiased * mean / (np.sqrt(square) + 1e-8)
