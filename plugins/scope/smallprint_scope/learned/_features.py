"""The second stage's input: the features that a model names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._context import GROUPS, Context, FirstScores, Names
from smallprint_scope.learned._inputs import REPEATS, Inputs, Needs
from smallprint_scope.learned._network import MOST_LINES

FEATURES = tuple(group.prefix + name for group in GROUPS for name in group.names)


class Features:
    """Some of the `FEATURES`, in any order. A group with none of them is never computed."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self._rows = {name: row for row, name in enumerate(names)}
        if len(self._rows) < len(names):
            raise ValueError("a feature is named twice")
        self._groups = [x for x in GROUPS if any(x.prefix + name in self._rows for name in x.names)]
        self._rows_for = cache(self._find_rows)
        parts = {part for name in names for part in name.split(".")}
        self.needs = Needs(
            jumps="jump" in parts,
            body=not parts.isdisjoint(("from_body", "is_body")),
            topics=not parts.isdisjoint(("topic", "content_topic", "opening_topic")),
            repeats=not set(REPEATS).isdisjoint(names),
        )

    def tables(self, inputs: Inputs, first: FirstScores) -> Iterator[Array]:
        """For each run of lines, a table with a row for each name and a column for each line."""
        context, size = Context(inputs, first), len(inputs.words)
        computed = [
            (self._rows_for(group.prefix, key), values)
            for group in self._groups
            for key, values in group.compute(context).items()
        ]
        for start in range(0, size, MOST_LINES):
            lines = slice(start, min(start + MOST_LINES, size))
            table = np.empty((len(self.names) + 1, lines.stop - start), np.float32)
            for rows, values in computed:
                if isinstance(values, tuple):
                    table[rows] = values[0].take(values[1][lines], -1)
                elif size > MOST_LINES and isinstance(values, np.ndarray):
                    table[rows] = values[..., lines]
                else:
                    table[rows] = values
            yield table[:-1]

    def _find_rows(self, prefix: str, key: str | Names) -> int | Array:
        """A feature that the model does not name goes to a spare row at the table's end."""
        if isinstance(key, str):
            return self._rows.get(prefix + key, -1)
        return np.array([self._rows.get(prefix + name, -1) for name in key])
