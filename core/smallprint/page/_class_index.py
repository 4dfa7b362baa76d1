"""Finds elements by their classes, or by a part of them, without visiting every element."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any


class Groups:
    """Values by their keys. A list for each key would keep the cycle collector busy."""

    def __init__(self) -> None:
        self.latest: dict[str, int] = {}
        """The place of each key's last value. `_earlier` leads from there to the one before."""
        self._values: list[Any] = []
        self._earlier: list[int] = []

    def add(self, key: str, value: object) -> None:
        self._earlier.append(self.latest.get(key, -1))
        self.latest[key] = len(self._values)
        self._values.append(value)

    def get(self, key: str) -> list[Any]:
        """The last comes first."""
        found, place = [], self.latest.get(key, -1)
        while place >= 0:
            found.append(self._values[place])
            place = self._earlier[place]
        return found


class ClassIndex:
    """A page has far fewer distinct class names than elements, so those are searched."""

    def __init__(self, classes: tuple[str, ...]) -> None:
        self._rows, self._by_name = Groups(), Groups()
        self._group(classes)
        self.distinct = list(self._rows.latest)
        """Each class attribute once, as it was written."""
        self._names = list(self._by_name.latest)
        self._joined = " ".join(self._names).lower()

    def _group(self, classes: tuple[str, ...]) -> None:
        for row, names in enumerate(classes):
            if names and names not in self._rows.latest:
                for name in names.split():
                    self._by_name.add(name, names)
            if names:
                self._rows.add(names, row)

    def names(self) -> set[str]:
        return set(self._by_name.latest)

    def rows_with(self, names: Iterable[str]) -> list[int]:
        found: set[str] = set()
        for name in names:
            found.update(self._by_name.get(name))
        return self._rows_of(found)

    def rows(self, fragments: Iterable[str], where: Callable[[str], object] | None) -> list[int]:
        found: set[str] = set()
        for fragment in fragments:
            index = start = 0  # a name's place among them all, and where it starts
            while (at := self._joined.find(fragment, start)) >= 0 and index < len(self._names):
                index += self._joined.count(" ", start, at)
                found.update(self._by_name.get(self._names[index]))
                index, start = index + 1, self._joined.find(" ", at) + 1 or len(self._joined)
        return self._rows_of(filter(where, found) if where else found)

    def _rows_of(self, attributes: Iterable[str]) -> list[int]:
        rows: list[int] = []
        for names in attributes:
            rows += self._rows.get(names)
        rows.sort()
        return rows
