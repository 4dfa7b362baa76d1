"""Every atom's one fate, and its cause. Once settled, they are read-only."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple

import attrs

from smallprint.accounting._answers import NoticeKind
from smallprint.accounting._runs import Run, list_runs
from smallprint.page import AtomKind, Page, collapse

CORE = "core"


class Fate(IntEnum):
    OMITTED = 0
    CONTENT = 1
    NOTICE = 2


FATE_NAMES: tuple[Literal["omitted", "content", "notice"], ...] = ("omitted", "content", "notice")


class Cause(NamedTuple):
    reason: str
    component: str
    node: int | None = None
    kind: NoticeKind | None = None
    by_markup: bool = False
    """Whether the text was left out because it only draws something, as a line's number does."""


OUTSIDE = 0
"""The index of the cause of whatever the scope left out and nothing else decided on."""


@attrs.frozen(eq=False, repr=False)
class Fates:
    """One fate and one cause per atom. Inert atoms go to the ledger whatever stands here."""

    page: Page
    causes: tuple[Cause, ...]
    of: bytes
    _cause_of: tuple[int, ...]

    @classmethod
    def all_omitted(cls, page: Page, cause: Cause) -> Fates:
        size = len(page.atoms.texts)
        return cls(page, (cause,), bytes(size), (OUTSIDE,) * size)

    def cause(self, atom: int) -> Cause:
        return self.causes[self._cause_of[atom]]

    def is_removed(self, atom: int) -> bool:
        """Whether a policy or a reviewer set the atom aside, and not the scope or its markup."""
        decided = self._cause_of[atom] != OUTSIDE and not self.cause(atom).by_markup
        return decided and self.of[atom] == Fate.OMITTED

    def runs(self, wanted: Iterable[Fate] = tuple(Fate)) -> list[Run]:
        """The runs of every line that have one of these fates, in document order."""
        return list_runs(self.page.lines, self.of, self._cause_of, bytes(wanted))

    def text(self, run: Run) -> str | None:
        """A run's words, or else its media's alternative text; `None` if it shows neither."""
        page, (start, end) = self.page, run[:2]
        line = page.lines[run.line]
        whole = end - start == line.end - line.start
        if text := line.text if whole else " ".join("".join(page.atoms.prose[start:end]).split()):
            return text
        kinds, owners = page.atoms.kinds, page.atoms.owners
        media = [owners[atom] for atom in range(start, end) if kinds[atom] == AtomKind.MEDIA]
        if not media:
            return None
        return collapse(" ".join(page.attribute(node, "alt") or "" for node in media))
