"""The first stage: linear weights on hashed words."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array, range_sums
from smallprint_scope.learned._inputs import KINDS, TEXT_ROLES, Inputs
from smallprint_scope.learned._markup import MARKUP_ROLES, Bags
from smallprint_scope.learned._tokens import slot_table

WEIGHT_UNIT = 1 / 1024
"""What 1 stands for in weights that are whole numbers. numpy converts those far faster."""
# The names of more elements than this around a line add up to a score that no page has taught.
_DEEPEST = 100


class Lexicon:
    """The word in `slots[i]` has the weights `weights[i]`, one for each class or role."""

    def __init__(self, slots: Array, weights: Array, bias: Array) -> None:
        self.slots, self.weights, self.bias = slots, weights, bias
        words, self.width = weights.shape
        if slots.shape != (words,) or slots.dtype.kind not in "iu":
            raise ValueError("the weights do not fit the slots")
        if weights.dtype.kind not in "fi":
            raise ValueError("the weights are not numbers")
        self._bias = np.broadcast_to(bias.astype(float, casting="same_kind"), self.width)
        self._unit = WEIGHT_UNIT if weights.dtype.kind == "i" else 1
        self._rows = slot_table(slots, np.arange(1, words + 1))
        # Every unknown word has the first row, of zeros.
        self._table = np.concatenate([np.zeros((1, self.width), weights.dtype), weights])

    def _weights_of(self, slots: Array) -> Array:
        """A row for each class or role, and a column for each slot."""
        return self._table.take(self._rows.take(slots), 0).T.astype(float, order="C")

    def score_lines(self, bags: Bags, size: int) -> Array:
        """For each role, the sum of the bags that apply to each line."""
        rows = self._weights_of(bags.slots)
        sums = np.array([np.bincount(bags.owners, row, len(bags.scales)) for row in rows])
        values = (
            sums[bags.roles, bags.used] * bags.scales[bags.used] * (bags.strengths * self._unit)
        )
        scores = range_sums(bags.firsts, bags.stops, values, bags.roles, self.width, size)
        scores += self._bias[:, None] / self.width
        return scores

    def classify(self, slots: Array) -> Array:
        """The probability of each class, given a set of words."""
        sums = self._weights_of(slots).sum(axis=1)
        logits = sums * (self._unit * max(len(slots), 1) ** -0.5) + self._bias
        odds = np.exp(logits - logits.max())
        chances: Array = odds / odds.sum()
        return chances


class Scores(NamedTuple):
    markup: Array
    """A row for each role, and a column for each line."""
    text: Array
    kinds: Array
    """How likely the page is to be of each of the `KINDS`."""


class Lexicons(NamedTuple):
    markup: Lexicon
    text: Lexicon
    genre: Lexicon

    @property
    def fit_roles(self) -> bool:
        return [x.width for x in self] == [len(MARKUP_ROLES), len(TEXT_ROLES), len(KINDS)]

    def score(self, inputs: Inputs) -> Scores:
        size, bags = len(inputs.words), inputs.markup
        markup = self.markup.score_lines(bags, size)
        opened, closed = (np.bincount(x, None, size + 1) for x in (bags.firsts, bags.stops))
        markup *= (_DEEPEST / np.maximum((opened - closed)[:size].cumsum(), _DEEPEST)) ** 2
        text = self.text.score_lines(inputs.text, size)
        return Scores(markup, text, self.genre.classify(inputs.genre))
