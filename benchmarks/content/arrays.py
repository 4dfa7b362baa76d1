"""Training needs all of numpy, so it converts the model's vectors, which may be compiled ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smallprint_scope.learned._context import Column

Array = NDArray[Any]


def prefix_sums(values: Array) -> Array:
    return np.append(0.0, np.cumsum(values))


def feature_table(columns: Sequence[Column], size: int) -> Array:
    """One row for each of `size` lines."""
    table = np.empty((size, len(columns)), np.float32)
    for place, column in enumerate(columns):
        table[:, place] = column[0][column[1]] if isinstance(column, tuple) else column
    return table
