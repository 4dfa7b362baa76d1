"""All that the markup readers said about one page."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from smallprint.markup._answers import Answer, Deferred, Dormant, Note, Offered, Unit
from smallprint.markup._extents import Extent
from smallprint.markup._questions import Question

# An icon has no text, and a few atoms of whitespace can part it from the words that it belongs to.
_NEARBY_ATOMS = 4


class Markup:
    """The readers' answers, in the order of the readers. Components find it at `page.markup`."""

    def __init__(
        self,
        answers: Iterable[tuple[str, Answer | Deferred | Question]] = (),
        starts: tuple[int, ...] = (),
        ends: tuple[int, ...] = (),
    ) -> None:
        """Each answer comes with its reader's name. `starts` and `ends` are the page's columns."""
        self._starts, self._ends = starts, ends
        self._answers: list[tuple[str, Answer | Deferred]] = []
        self._judges: dict[type, list[Callable[..., Any]]] = {}
        self._worked_out: dict[int, dict[int, Sequence[Answer]]] = {}
        for reader, answer in answers:
            if isinstance(answer, Question):
                self._judges.setdefault(type(answer), []).append(answer.read)
            else:
                self._answers.append((reader, answer))

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The units that were not deferred, in document order, an outer one before those in it."""
        units = (answer for _, answer in self._answers if isinstance(answer, Unit))
        return tuple(sorted(units, key=lambda unit: (unit.target.start, -unit.target.end)))

    def units_in(self, extents: Iterable[Extent]) -> list[Unit]:
        """The units that overlap any of these. Only their deferred answers are worked out."""
        wanted = bytearray(self._ends[0] if self._ends else 0)
        for extent in extents:
            wanted[extent.start : extent.end] = b"\1" * (extent.end - extent.start)
        units = (answer for _, answer in self.answers(wanted) if isinstance(answer, Unit))
        return [unit for unit in units if wanted.find(1, unit.target.start, unit.target.end) >= 0]

    @property
    def notes(self) -> list[Note]:
        """The footnotes that were not deferred."""
        return [answer for _, answer in self._answers if isinstance(answer, Note)]

    @cached_property
    def dormant(self) -> tuple[Extent, ...]:
        """The targets of the `Dormant` answers that were not deferred."""
        return tuple([answer.target for _, answer in self._answers if isinstance(answer, Dormant)])

    @cached_property
    def offer(self) -> Offered | None:
        """What the page sells, according to the first reader that found one product."""
        return next((answer for _, answer in self._answers if isinstance(answer, Offered)), None)

    def ask(self, question: type[Question], *arguments: Any) -> Any:
        """The first reply of the readers that take such questions, or `None`."""
        for read in self._judges.get(question, ()):
            if (reply := read(*arguments)) is not None:
                return reply
        return None

    def answers(self, kept: bytes | bytearray | None = None) -> Iterator[tuple[str, Answer]]:
        """Each answer with its reader's name.

        `kept` has a 1 for each atom of interest, and spares the deferred answers about all others.
        """
        for position, (reader, answer) in enumerate(self._answers):
            if not isinstance(answer, Deferred):
                yield reader, answer
                continue
            known, (targets, read) = self._worked_out.setdefault(position, {}), answer
            for index in _near(targets, self._starts, self._ends, kept):
                if index not in known:
                    known[index] = tuple(read(targets[index]))
                for found in known[index]:
                    yield reader, found


def _near(
    targets: Sequence[Any],
    starts: tuple[int, ...],
    ends: tuple[int, ...],
    kept: bytes | bytearray | None,
) -> Sequence[int]:
    """The places of the rows or extents that have a kept atom in or beside them."""
    if kept is None:
        return range(len(targets))
    places = []
    # The first kept atom from `searched` on. Targets are mostly in order, and so share a search.
    searched = found = -1
    for place, target in enumerate(targets):
        if type(target) is int:
            start, end = starts[target], ends[target]
        else:
            start, end = target.start, target.end
        start = max(start - _NEARBY_ATOMS, 0)
        if searched < 0 or start < searched or 0 <= found < start:
            searched, found = start, kept.find(1, start)
        if 0 <= found < end + _NEARBY_ATOMS:
            places.append(place)
    return places
