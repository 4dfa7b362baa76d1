"""All that the markup readers said about one page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from smallprint.markup._answers import Answer, Deferred, Note, Offered, Unit

# An icon has no text, and a few atoms of whitespace can part it from the words that it belongs to.
_NEARBY_ATOMS = 4


class Markup:
    """The readers' answers, in the order of the readers. Components find it at `page.markup`."""

    def __init__(
        self,
        answers: Iterable[tuple[str, Answer | Deferred]] = (),
        starts: tuple[int, ...] = (),
        ends: tuple[int, ...] = (),
    ) -> None:
        """Each answer comes with its reader's name. `starts` and `ends` are the page's columns."""
        self._answers, self._starts, self._ends = list(answers), starts, ends
        self._worked_out: dict[int, dict[int, Sequence[Answer]]] = {}

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The units that were not deferred, in document order, an outer one before those in it."""
        units = (answer for _, answer in self._answers if isinstance(answer, Unit))
        return tuple(sorted(units, key=lambda unit: (unit.target.start, -unit.target.end)))

    @property
    def notes(self) -> list[Note]:
        """The footnotes that were not deferred."""
        return [answer for _, answer in self._answers if isinstance(answer, Note)]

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
                known = self._worked_out.setdefault(position, {})
                for index, target in enumerate(answer.targets):
                    if kept is None or _is_near(target, self._starts, self._ends, kept):
                        if index not in known:
                            known[index] = tuple(answer.read(target))
                        for found in known[index]:
                            yield reader, found
            else:
                yield reader, answer


def _is_near(
    target: Any, starts: tuple[int, ...], ends: tuple[int, ...], kept: bytes | bytearray
) -> bool:
    """Whether a row or an extent has a kept atom in it or beside it."""
    if type(target) is int:
        start, end = starts[target], ends[target]
    else:
        start, end = target.start, target.end
    return kept.find(1, max(start - _NEARBY_ATOMS, 0), end + _NEARBY_ATOMS) >= 0
