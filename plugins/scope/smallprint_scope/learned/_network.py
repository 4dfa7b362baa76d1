"""The second stage: a small perceptron."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from math import gcd

import numpy as np

from smallprint_scope.learned._arrays import Array

# OpenBLAS gives a product with more multiplications to threads, which then spin and take cores from
# the rest of the program. So the first layer is multiplied in tiles of a few lines and outputs.
_LARGEST_PRODUCT = 1 << 18
_TILE_OUTPUTS = 32


class Network:
    """A perceptron with rectified hidden layers. The last layer has one output."""

    def __init__(self, weights: Iterable[Array], biases: Iterable[Array]) -> None:
        self.weights = tuple(x.astype(np.float32, order="C", casting="same_kind") for x in weights)
        self.biases = tuple(x.astype(np.float32, casting="same_kind") for x in biases)
        first = self.weights[0]
        widths = [len(first), *map(len, self.biases)]
        shapes = [*pairwise(widths), *zip(widths[1:])]
        if [x.shape for x in self.weights + self.biases] != shapes or 0 in widths or widths[-1] > 1:
            raise ValueError("the layers do not fit each other")
        strips = first.reshape(len(first), -1, gcd(widths[1], _TILE_OUTPUTS)).transpose(1, 0, 2)
        self._strips = np.ascontiguousarray(strips[:, None])

    def logits(self, table: Array) -> Array:
        """One number for each line, given a row for each feature and a column for each line."""
        features, size = table.shape
        tile_lines = max(_LARGEST_PRODUCT // self._strips[0].size, 1)
        padded = np.zeros((features, size + -size % tile_lines), np.float32)
        padded[:, :size] = table
        tiles = padded.reshape(features, -1, tile_lines).transpose(1, 2, 0)
        values = np.concatenate(tiles @ self._strips, axis=2)
        values += self.biases[0]
        for weights, bias in zip(self.weights[1:], self.biases[1:], strict=True):
            values = np.maximum(values, 0, out=values) @ weights
            values += bias
        logits: Array = values.ravel()[:size].astype(float)
        return logits
