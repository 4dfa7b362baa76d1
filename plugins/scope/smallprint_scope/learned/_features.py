"""The second stage's input: the features that a model names."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint_scope.learned._context import GROUPS, Column, Context, FirstScores
from smallprint_scope.learned._inputs import Inputs, Needs

FEATURES = tuple(group.prefix + name for group in GROUPS for name in group.names)


class Features:
    """Some of the `FEATURES`, in any order. A group with none of them is never computed."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, wanted = tuple(names), set(names)
        chosen = ((x, [name for name in x.names if x.prefix + name in wanted]) for x in GROUPS)
        self._groups = [(group, own) for group, own in chosen if own]
        computed = [group.prefix + name for group, own in self._groups for name in own]
        places = {name: place for place, name in enumerate(computed)}
        self._order = [places[name] for name in names]
        parts = {part for name in names for part in name.split(".")}
        self.needs = Needs(
            jumps="jump" in parts,
            body=not parts.isdisjoint(("from_body", "is_body")),
            topics=not parts.isdisjoint(("topic", "content_topic", "opening_topic")),
        )

    def columns(self, inputs: Inputs, first: FirstScores) -> list[Column]:
        """One for each name."""
        context, computed = Context(inputs, first), list[Column]()
        for group, names in self._groups:
            computed += map(group.compute(context, names).__getitem__, names)
        return list(map(computed.__getitem__, self._order))
