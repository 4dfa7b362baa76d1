"""The first stage: linear weights on hashed words."""

from __future__ import annotations

from functools import cached_property

import attrs
import numpy as np

from smallprint_scope.learned._arrays import Array, range_sums
from smallprint_scope.learned._inputs import Bags
from smallprint_scope.learned._tokens import SLOT_BITS


@attrs.frozen(eq=False, slots=False)
class Lexicon:
    """The word in `slots[i]` has the weights `weights[i]`, one for each role or class."""

    slots: Array
    weights: Array
    bias: Array

    @cached_property
    def _rows(self) -> Array:
        rows = np.zeros(1 << SLOT_BITS, np.min_scalar_type(len(self.slots)))
        rows[self.slots] = np.arange(1, len(self.slots) + 1)
        return rows

    @cached_property
    def _columns(self) -> Array:
        """The weights by role, after a zero for every unknown word."""
        # In any other layout, `take` would copy the whole table for each page.
        return np.ascontiguousarray(np.pad(self.weights.T, ((0, 0), (1, 0))), np.float32)

    def score_lines(self, bags: Bags, size: int) -> Array:
        """For each line and role, the summed weight of the bags that apply to the line."""
        rows, count = self._rows[bags.slots], len(bags.scales)
        known = np.flatnonzero(rows)
        owners, weights = bags.owners[known], self._columns.take(rows[known], 1)
        sums = np.array([np.bincount(owners, role, count) for role in weights])
        values = sums[bags.roles, bags.used] * bags.scales[bags.used] * bags.strengths
        offsets, roles = bags.roles * (size + 1), len(sums)
        scores = range_sums(offsets + bags.firsts, offsets + bags.stops, roles * (size + 1), values)
        shifted: Array = scores.reshape(roles, -1)[:, :size].T + self.bias / roles
        return shifted

    def classify(self, slots: Array) -> Array:
        """The probability of each class, given a set of words."""
        logits = self._columns[:, self._rows[slots]].sum(axis=1) / max(len(slots), 1) ** 0.5
        odds = np.exp(logits + self.bias)
        shares: Array = odds / odds.sum()
        return shares
