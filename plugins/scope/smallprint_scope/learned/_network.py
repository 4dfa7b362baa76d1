"""The second stage: a small perceptron."""

from __future__ import annotations

from functools import cached_property
from math import gcd

import attrs
import numpy as np

from smallprint_scope.learned._arrays import Array

# OpenBLAS gives a larger product to threads, which then spin and take cores from a batch's workers.
_LARGEST_PRODUCT = 1 << 18
_STRIP = 32  # columns


@attrs.frozen(eq=False, slots=False)
class Network:
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]

    def logits(self, features: Array) -> Array:
        """One number for each row of features."""
        size, group = len(features), max(_LARGEST_PRODUCT // self._strips[0].size, 1)
        whole = size - size % group
        groups = features[:whole].reshape(-1, group, features.shape[1])
        return np.concatenate([self._apply(groups), self._apply(features[None, whole:])])

    @cached_property
    def _strips(self) -> Array:
        """The first layer in strips of columns. Each stays in the cache while the rows pass by."""
        inputs, outputs = self.weights[0].shape
        strips = self.weights[0].reshape(inputs, -1, gcd(outputs, _STRIP)).transpose(1, 0, 2)
        return np.ascontiguousarray(strips[:, None])

    def _apply(self, groups: Array) -> Array:
        values = np.concatenate(groups @ self._strips, axis=2) + self.biases[0]
        for weights, bias in zip(self.weights[1:], self.biases[1:], strict=True):
            values = np.maximum(values, 0, out=values) @ weights
            values += bias
        logits: Array = values.ravel()
        return logits
