"""A trained weight for each word, which catches small print that no phrase foresaw."""

from __future__ import annotations

import json
from functools import lru_cache
from itertools import repeat
from math import sqrt
from pathlib import Path

import attrs

from smallprint import ConfigError

FORMAT_VERSION = 1
BUILT_IN = Path(__file__).with_name("vocabulary.json")
UNIT = 100
"""Weights are whole hundredths, so that their sum does not depend on the order of a set."""


def damping(key_count: int) -> float:
    """What a passage's summed weights are divided by, so that length alone decides nothing."""
    return sqrt(key_count + 5)


@attrs.frozen
class Vocabulary:
    """A logistic regression over the keys of a passage."""

    bias: int
    weights: dict[str, int]

    def log_odds(self, keys: frozenset[str]) -> float:
        total = sum(map(self.weights.get, keys, repeat(0)))
        return (self.bias + total / damping(len(keys))) / UNIT

    def save(self, path: Path) -> None:
        stored = {"version": FORMAT_VERSION, "bias": self.bias, "weights": self.weights}
        text = json.dumps(stored, ensure_ascii=False, indent=0, sort_keys=True)
        path.write_text(text + "\n", "utf-8")


@lru_cache(maxsize=8)
def load_vocabulary(path: str | None) -> Vocabulary:
    file = Path(path).expanduser() if path else BUILT_IN
    try:
        stored = json.loads(file.read_bytes())
    except OSError as error:
        raise ConfigError(f"cannot read the small-print model {file}: {error.strerror}") from None
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"version": version, "bias": int(bias), "weights": dict(weights)} if (
            version == FORMAT_VERSION and set(map(type, weights.values())) <= {int}
        ):
            return Vocabulary(bias, weights)
    raise ConfigError(f"{file} is not a small-print model of format version {FORMAT_VERSION}")
