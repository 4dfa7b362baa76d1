"""The second stage: a small perceptron."""

from __future__ import annotations

import attrs
import numpy as np

from smallprint_scope.learned._arrays import Array

# OpenBLAS gives a larger product to threads, which then spin and take cores from a batch's workers.
_LARGEST_PRODUCT = 1 << 18


@attrs.frozen(eq=False)
class Network:
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]

    def logits(self, features: Array) -> Array:
        """One number for each row of features."""
        size, group = len(features), max(_LARGEST_PRODUCT // self.weights[0].size, 1)
        whole = size - size % group
        groups = features[:whole].reshape(-1, group, features.shape[1])
        return np.concatenate([self._apply(groups), self._apply(features[whole:])])

    def _apply(self, values: Array) -> Array:
        for layer, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (np.maximum(values, 0, out=values) if layer else values) @ weights
            values += bias
        return values.ravel()
