"""All that the markup readers said about one page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from smallprint.markup._answers import Answer, Deferred, Offered, Unit

# An icon has no text, and a few atoms of whitespace can part it from the words that it belongs to.
_NEARBY_ATOMS = 4


class Markup:
    """The readers' answers, in the order of the readers. Components find it at `page.markup`."""

    def __init__(
        self,
        answers: Iterable[tuple[str, Answer | Deferred]] = (),
        starts: Sequence[int] = (),
        ends: Sequence[int] = (),
    ) -> None:
        """Each answer comes with its reader's name. `starts` and `ends` are the page's columns."""
        self._answers, self._starts, self._ends = list(answers), starts, ends
        self._worked_out: dict[int, dict[int, Sequence[Answer]]] = {}

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The units that were not deferred, in document order, an outer one before those in it."""
        units = (answer for _, answer in self._answers if isinstance(answer, Unit))
        return tuple(sorted(units, key=lambda unit: (unit.target.start, -unit.target.end)))

    @cached_property
    def offer(self) -> Offered | None:
        """What the page sells, according to the first reader that found one product."""
        return next((answer for _, answer in self._answers if isinstance(answer, Offered)), None)

    def answers(self, kept: bytes | bytearray | None = None) -> Iterator[tuple[str, Answer]]:
        """Each answer with its reader's name.

        `kept` has a 1 for each atom of interest, and spares the deferred answers about all others.
        """
        for position, (reader, answer) in enumerate(self._answers):
            if isinstance(answer, Deferred):
                for found in self._work_out(position, answer, kept):
                    yield reader, found
            else:
                yield reader, answer

    def _work_out(
        self, position: int, deferred: Deferred, kept: bytes | bytearray | None
    ) -> Iterator[Answer]:
        known, starts, ends = self._worked_out.setdefault(position, {}), self._starts, self._ends
        target: Any
        for index, target in enumerate(deferred.targets):
            if kept is not None:
                if type(target) is int:
                    start, end = starts[target], ends[target]
                else:
                    start, end = target.start, target.end
                start = start - _NEARBY_ATOMS if start > _NEARBY_ATOMS else 0
                if kept.find(1, start, end + _NEARBY_ATOMS) < 0:
                    continue
            if (found := known.get(index)) is None:
                found = known[index] = tuple(deferred.read(target))
            if found:
                yield from found
