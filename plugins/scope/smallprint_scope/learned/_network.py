"""The second stage: a perceptron whose lines tell each other what they have found."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._units import HEARD, NEIGHBOURHOODS, Neighbourhoods

MOST_LINES = 4096
"""Lines in one table, so that a huge page does not hold all its features at once."""
# OpenBLAS gives a product with more multiplications to threads, which then spin and take cores from
# the rest of the program. So a layer is multiplied in tiles of a few lines.
_LARGEST_PRODUCT = 1 << 18
_LANES = 4  # OpenBLAS multiplies this many lines at once, and any left over more slowly.


class Layer:
    def __init__(self, weights: Array, bias: Array) -> None:
        self.weights = weights.astype(np.float32, order="C", casting="same_kind")
        self.bias = bias.astype(np.float32, casting="same_kind")
        self.inputs, self.outputs = weights.shape
        if not weights.size or bias.shape != (self.outputs,):
            raise ValueError("the bias does not fit the weights")
        self._tile = max(_LARGEST_PRODUCT // weights.size // _LANES * _LANES, 1)

    def __call__(self, values: Array) -> Array:
        """`values` and the result have a row for each line."""
        result = np.empty((len(values), self.outputs), np.float32)
        tiled = len(values) - len(values) % self._tile
        tiles = values[:tiled].reshape(-1, self._tile, self.inputs)
        np.matmul(tiles, self.weights, out=result[:tiled].reshape(-1, self._tile, self.outputs))
        np.matmul(values[tiled:], self.weights, out=result[tiled:])
        result += self.bias
        return result


class Round(NamedTuple):
    """Each line sends a short message, and hears the mean of those in each neighbourhood."""

    send: Layer
    hear: Layer
    own: Layer

    def update(self, states: Array, order: Array, firsts: Array, stops: Array) -> None:
        """The neighbourhoods are ranges of `order`, with a row for each line."""
        # Single precision is several times faster, but the sums of a huge page would outgrow it.
        precision = np.float32 if len(states) <= MOST_LINES else np.float64
        sums: Array = np.zeros((len(order) + 1, self.send.outputs), precision)
        sums[1:] = self.send(states).take(order, 0)
        # Each step of a running sum waits for the last, so complex numbers do two columns at once.
        pairs = sums if self.send.outputs % 2 else sums.view(np.result_type(precision, 1j))
        pairs.cumsum(0, out=pairs)
        for start in range(0, len(states), MOST_LINES):
            lines = slice(start, start + MOST_LINES)
            means = sums.take(stops[lines], 0)
            means -= sums.take(firsts[lines], 0)
            # Repeating the sizes is quicker than broadcasting them over so short an axis.
            sizes = np.maximum(stops[lines] - firsts[lines], 1, dtype=np.float32)
            means /= sizes.repeat(self.send.outputs).reshape(means.shape)
            heard = self.hear(means.reshape(len(means), -1).astype(np.float32, copy=False))
            heard += self.own(states[lines])
            states[lines] += heard.clip(0, np.inf, out=heard)


class Network:
    """Rectified layers, of which the last has one output. The rounds follow the first layer."""

    def __init__(self, layers: Sequence[Layer], rounds: Sequence[Round] = ()) -> None:
        self.layers, self.rounds, width = tuple(layers), tuple(rounds), layers[0].outputs
        fits = [x.outputs for x in layers] == [*(x.inputs for x in layers[1:]), 1]
        for send, hear, own in rounds:
            fits &= send.inputs == hear.outputs == own.inputs == own.outputs == width
            fits &= hear.inputs == send.outputs * len(NEIGHBOURHOODS[HEARD])
        if not fits:
            raise ValueError("the layers do not fit each other")

    def logits(self, tables: Iterable[Array], around: Neighbourhoods) -> Array:
        """One number for each line. A table has a row for each feature and a column for a line."""
        first, *others = self.layers
        values = np.concatenate([first(table.T) for table in tables])
        firsts, stops = around.firsts[HEARD].T.copy(), around.stops[HEARD].T.copy()
        for each in self.rounds:
            each.update(values.clip(0, np.inf, out=values), around.order, firsts, stops)
        for layer in others:
            values = layer(values.clip(0, np.inf, out=values))
        return values.ravel().astype(float)
