"""Finds elements by a part of their class attribute, without visiting every element."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate


class ClassIndex:
    """A page has far fewer distinct class attributes than elements, so those are searched."""

    def __init__(self, classes: tuple[str, ...]) -> None:
        self.by_attribute: dict[str, list[int]] = {}
        """The rows with each class attribute, as it was written."""
        for row, names in enumerate(classes):
            if not names:
                continue
            if (rows := self.by_attribute.get(names)) is None:
                self.by_attribute[names] = [row]
            else:
                rows.append(row)
        self._by_name: dict[str, list[int]] = {}
        self._distinct = list(self.by_attribute)
        lowered = [names.lower() + "\0" for names in self._distinct]
        self._joined, self._ends = "".join(lowered), list(accumulate(map(len, lowered)))

    def rows_with(self, names: Iterable[str]) -> list[int]:
        by_name = self.by_name()
        return sorted({row for name in names for row in by_name.get(name, ())})

    def by_name(self) -> dict[str, list[int]]:
        """The rows with each class, in no order."""
        found = self._by_name
        for names, rows in () if found else self.by_attribute.items():
            for name in names.split():
                if (known := found.get(name)) is None:
                    found[name] = rows[:]
                else:
                    known.extend(rows)
        return found

    def rows(self, fragments: Iterable[str], where: Callable[[str], object] | None) -> list[int]:
        found: set[str] = set()
        for fragment in fragments:
            end = 0
            while end < len(self._joined) and (at := self._joined.find(fragment, end)) >= 0:
                index = bisect_right(self._ends, at)
                found.add(self._distinct[index])
                end = self._ends[index]
        rows: list[int] = []
        for names in filter(where, found) if where else found:
            rows += self.by_attribute[names]
        return sorted(rows)
