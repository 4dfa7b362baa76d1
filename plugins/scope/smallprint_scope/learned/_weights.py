"""The passes over trained weights. `_weights.pyx` is the same as typed loops."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

import numpy as np

from smallprint_scope.learned._stored import Stored
from smallprint_scope.learned._vectors import Vector

# OpenBLAS gives a larger product to threads, which then spin and take cores from a batch's workers.
_LARGEST_PRODUCT = 1 << 18
_STRIP = 32  # columns
_MOST_LINES = 4096  # in one table of features


def read_numbers(array: Stored) -> Vector:
    return np.asarray(array).ravel().astype(np.int64 if array.type[0] == "i" else np.float64)


def read_rows(table: Stored, rows: Vector) -> list[Vector]:
    """The columns of some rows of a table."""
    return list(np.asarray(table).take(rows, 0).T.astype(np.float64, order="C"))


class SlotTable:
    """Finds the place of a slot in a list of them. Of two places, the later counts."""

    def __init__(self, size: int, slots: Vector) -> None:
        self._numbers = np.zeros(size, np.min_scalar_type(len(slots)))
        self._numbers[slots] = np.arange(1, len(slots) + 1)

    def find(self, slots: Vector) -> tuple[Vector, Vector]:
        """Which of these slots are in the list, and where."""
        numbers = self._numbers.take(slots)
        known = numbers.nonzero()[0]
        return known, numbers[known].astype(np.int64) - 1


class Layers:
    """A perceptron with rectified hidden layers. The last layer has one output."""

    def __init__(self, weights: Sequence[Stored], biases: Sequence[Stored]) -> None:
        first, *self._weights = (np.asarray(table, np.float32) for table in weights)
        self._biases = [np.asarray(bias, np.float32) for bias in biases]
        # Each strip of the first layer stays in the cache while the lines pass by.
        strips = first.reshape(len(first), -1, gcd(first.shape[1], _STRIP)).transpose(1, 0, 2)
        self._strips = np.ascontiguousarray(strips[:, None])

    def logits(
        self, columns: Sequence[float | Vector | tuple[Vector, Vector]], size: int
    ) -> Vector:
        """One number for each of `size` lines.

        A feature has one value for all, one for each, or some values and each line's place in them.
        """
        group, logits = max(_LARGEST_PRODUCT // self._strips[0].size, 1), []
        for start in range(0, size, _MOST_LINES):
            count = min(size - start, _MOST_LINES)
            lines = slice(start, start + count)
            table = np.zeros((len(columns), count + -count % group), np.float32)
            for row, column in zip(table[:, :count], columns, strict=True):
                if isinstance(column, tuple):
                    row[:] = column[0][column[1][lines]]
                else:
                    row[:] = column[lines] if isinstance(column, np.ndarray) else column
            groups = np.ascontiguousarray(table.T).reshape(-1, group, len(columns))
            logits.append(self._apply(groups)[:count])
        return np.concatenate(logits, dtype=np.float64)

    def _apply(self, groups: Vector) -> Vector:
        values = np.concatenate(groups @ self._strips, axis=2) + self._biases[0]
        for weights, bias in zip(self._weights, self._biases[1:], strict=True):
            values = np.maximum(values, 0, out=values) @ weights
            values += bias
        logits: Vector = values.ravel()
        return logits
