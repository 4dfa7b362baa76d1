"""The first stage: linear weights on hashed words."""

from __future__ import annotations

from math import exp
from typing import Any

from smallprint_scope.learned._markup import Bags
from smallprint_scope.learned._stored import stored
from smallprint_scope.learned._tokens import SLOT_BITS
from smallprint_scope.learned._vectors import (
    Vector,
    bincount,
    concatenate,
    grouped_range_sums,
)
from smallprint_scope.learned._weights import SlotTable, read_numbers, read_rows


class Lexicon:
    """The word in `slots[i]` has the weights `weights[i]`, one for each role or class."""

    def __init__(self, slots: Any, weights: Any, bias: Any) -> None:
        self.slots, self.weights, self.bias = stored(slots), stored(weights), stored(bias)
        words, self.width = self.weights.shape
        if self.slots.shape != (words,) or self.slots.type[0] != "i" or self.weights.type[0] == "U":
            raise ValueError("the weights do not fit the slots")
        if self.bias.shape not in ((1,), (self.width,)):
            raise ValueError("the bias does not fit the weights")
        self._bias = (read_numbers(self.bias).tolist() * self.width)[: self.width]
        self._rows = SlotTable(1 << SLOT_BITS, read_numbers(self.slots))

    def score_lines(self, bags: Bags, size: int) -> list[Vector]:
        """For each role and line, the summed weight of the bags that apply to the line."""
        known, rows = self._rows.find(bags.slots)
        owners, count = bags.owners[known], len(bags.scales)
        by_role = [bincount(owners, role, count) for role in read_rows(self.weights, rows)]
        sums = concatenate(by_role)[bags.roles * count + bags.used]
        values = sums * bags.scales[bags.used] * bags.strengths
        scores = grouped_range_sums(bags.firsts, bags.stops, size, values, bags.roles, self.width)
        return [role + bias / self.width for role, bias in zip(scores, self._bias, strict=True)]

    def classify(self, slots: Vector) -> list[float]:
        """The probability of each class, given a set of words."""
        weights = read_rows(self.weights, self._rows.find(slots)[1])
        scale = max(len(slots), 1) ** -0.5
        logits = [own.sum() * scale + bias for own, bias in zip(weights, self._bias, strict=True)]
        odds = [exp(logit - max(logits)) for logit in logits]
        return [own / sum(odds) for own in odds]
