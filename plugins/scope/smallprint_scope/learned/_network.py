"""The second stage: a small perceptron."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from smallprint_scope.learned._stored import stored
from smallprint_scope.learned._weights import Layers


class Network:
    def __init__(self, weights: Iterable[Any], biases: Iterable[Any]) -> None:
        self.weights, self.biases = tuple(map(stored, weights)), tuple(map(stored, biases))
        widths = [self.weights[0].shape[0], *(bias.shape[0] for bias in self.biases)]
        shapes = [*pairwise(widths), *zip(widths[1:])]
        if [x.shape for x in self.weights + self.biases] != shapes or 0 in widths or widths[-1] > 1:
            raise ValueError("the layers do not fit each other")
        self.logits = Layers(self.weights, self.biases).logits
