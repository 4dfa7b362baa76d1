"""Finds elements by a part of their class attribute, without visiting every element."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate


class ClassIndex:
    """A page has far fewer distinct class attributes than elements, so those are searched."""

    def __init__(self, classes: Sequence[str]) -> None:
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, names in enumerate(classes):
            if names:
                self._rows[names].append(row)
        self._distinct = list(self._rows)
        self._names = set(" ".join(self._distinct).split())
        lowered = [names.lower() + "\0" for names in self._distinct]
        self._joined, self._ends = "".join(lowered), list(accumulate(map(len, lowered)))

    def rows_with(self, names: Iterable[str]) -> list[int]:
        if not (present := self._names.intersection(names)):
            return []
        return self.rows(map(str.lower, present), lambda x: not present.isdisjoint(x.split()))

    def by_name(self) -> dict[str, list[int]]:
        """The rows with each class, in no order."""
        found: dict[str, list[int]] = {}
        for names, rows in self._rows.items():
            for name in names.split():
                if name in found:
                    found[name] += rows
                else:
                    found[name] = rows[:]
        return found

    def rows(self, fragments: Iterable[str], where: Callable[[str], object] | None) -> list[int]:
        found: set[str] = set()
        for fragment in fragments:
            end = 0
            while end < len(self._joined) and (at := self._joined.find(fragment, end)) >= 0:
                index = bisect_right(self._ends, at)
                found.add(self._distinct[index])
                end = self._ends[index]
        wanted = filter(where, found) if where else found
        return sorted([row for names in wanted for row in self._rows[names]])
