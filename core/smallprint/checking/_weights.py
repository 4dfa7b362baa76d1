"""The weights of the check's linear models. `python -m benchmarks.check.train` fits them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from operator import mul
from pathlib import Path

FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, list[float]] = json.loads(FILE.read_bytes())
Row = Sequence[float]


def score(model: str, row: Row) -> float:
    """A row has one signal for each weight, so a change to the signals needs new weights."""
    total: float = sum(map(mul, WEIGHTS[model], row))
    return total
