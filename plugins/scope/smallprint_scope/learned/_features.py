"""The second stage's input: a table of the features that a model names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._context import GROUPS, Context, FirstScores
from smallprint_scope.learned._inputs import Inputs, Needs

FEATURES = tuple(name for group in GROUPS for name in group.names)
_MOST_ROWS = 20_000


class Features:
    """Some of the `FEATURES`, in any order. A group with none of them is never computed."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, wanted = tuple(names), set(names)
        self._groups = [group for group in GROUPS if not wanted.isdisjoint(group.names)]
        computed = tuple(name for group in self._groups for name in group.names)
        self._width = len(computed)
        self._columns = None if computed == self.names else list(map(computed.index, names))
        parts = {part for name in names for part in name.split(".")}
        self.needs = Needs(
            jumps="jump" in parts,
            body=not parts.isdisjoint(("from_body", "is_body")),
            topics=not parts.isdisjoint(("topic", "content_topic", "opening_topic")),
        )

    def tables(self, inputs: Inputs, first: FirstScores) -> Iterator[Array]:
        """One row for each line, and one column for each name. Most pages need one table."""
        size, context = len(inputs.words), Context(inputs, first)
        features = (block for group in self._groups for block in group.compute(context))
        if size > _MOST_ROWS:
            # At full precision, the features of a page at the limit of nodes would take gigabytes.
            features = (block.astype(np.float16) for block in features)
        blocks = [block if block.ndim > 1 else block[:, None] for block in features]
        for start in range(0, size, _MOST_ROWS):
            table, column = np.empty((min(size - start, _MOST_ROWS), self._width), np.float32), 0
            for block in blocks:
                rows = block[start : start + _MOST_ROWS] if len(block) > 1 else block
                table[:, column : column + block.shape[1]] = rows
                column += block.shape[1]
            yield table if self._columns is None else table.take(self._columns, 1)
