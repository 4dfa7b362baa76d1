"""The first stage: linear weights on hashed words."""

from __future__ import annotations

import numpy as np

from smallprint_scope.learned._arrays import Array, grouped_range_sums, sum_columns
from smallprint_scope.learned._markup import Bags
from smallprint_scope.learned._tokens import SlotTable


class Lexicon:
    """The word in `slots[i]` has the weights `weights[i]`, one for each class or role.

    It can hold several sets of weights for the roles, side by side.
    """

    def __init__(self, slots: Array, weights: Array, bias: Array) -> None:
        self.slots, self.weights, self.bias = slots, weights, bias
        words, self.width = weights.shape
        if slots.shape != (words,) or slots.dtype.kind not in "iu":
            raise ValueError("the weights do not fit the slots")
        if weights.dtype.kind not in "fiu":
            raise ValueError("the weights are not numbers")
        self._bias = np.broadcast_to(bias.astype(float, casting="same_kind"), self.width)
        self._rows = SlotTable(slots)

    def score_lines(self, bags: Bags, size: int, roles: int) -> Array:
        """For each set of weights and each role, the sum of the bags that apply to each line."""
        known, rows = self._rows.find(bags.slots)
        weights = self.weights.take(rows, 0).T.astype(float, order="C")
        sums = sum_columns(weights, bags.owners[known], len(bags.scales))
        columns = (bags.roles + np.arange(0, self.width, roles)[:, None]).ravel()
        sets = self.width // roles
        used, firsts, stops = (
            np.concatenate([x] * sets) for x in (bags.used, bags.firsts, bags.stops)
        )
        values = sums[columns, used].reshape(sets, -1) * (bags.scales[bags.used] * bags.strengths)
        scores = grouped_range_sums(firsts, stops, size, values.ravel(), columns, self.width)
        scores += self._bias[:, None] / roles
        return scores.reshape(sets, roles, size)

    def classify(self, slots: Array) -> list[float]:
        """The probability of each class, given a set of words."""
        weights = self.weights.take(self._rows.find(slots)[1], 0).T.astype(float, order="C")
        logits = weights.sum(axis=1) * max(len(slots), 1) ** -0.5 + self._bias
        odds = np.exp(logits - logits.max())
        chances: list[float] = (odds / odds.sum()).tolist()
        return chances
