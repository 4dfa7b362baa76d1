"""Gives every atom exactly one fate, whatever the components said."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from smallprint.accounting._answers import Decision, NoticeKind, Scope
from smallprint.accounting._runs import Run, list_runs
from smallprint.base import lazy_pattern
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


_KEPT = bytes.maketrans(bytes([Fate.OMITTED]), bytes([Fate.NOTICE]))
_OUTSIDE = 0
# A single letter or digit is a symbol, which TeX or a footnote's mark may spell otherwise.
_WORD = lazy_pattern(r"[^\W_]{2,}")


class Fates:
    """One fate and one cause per atom. Inert atoms go to the ledger whatever stands here."""

    def __init__(self, page: Page, remainder: Cause) -> None:
        self.page = page
        self.of = bytearray(len(page.atoms.texts))
        self.causes = [remainder]
        self._cause_of = [_OUTSIDE] * len(self.of)
        self._keeps: dict[int, Decision] = {}
        """The keeps, by the index of their cause."""
        self.include_only: frozenset[str] | None = None
        """If set, the only reasons for which `include` does anything."""
        self.protected = b""
        """If set, non-zero for each atom that `omit` must leave, as if a decision kept it."""

    @classmethod
    def settle(
        cls,
        page: Page,
        scope: Scope,
        selector: str,
        decisions: list[Decision],
        verdicts: list[Decision],
    ) -> Fates:
        """Apply the precedence from weakest to strongest: scope, set aside, keep, reviewer."""
        fates = cls(page, Cause(scope.reason, selector))
        content, cause = Fate.CONTENT, Cause("in-scope", selector)
        for start, end in scope.ranges:
            fates.assign(start, end, content, cause)
        in_scope = bytes(fates.of)
        # Among equals the first component gives the reason, so it writes last. A keep with a kind
        # says more than one without.
        for decision in reversed(decisions):
            if decision.action == "set_aside":
                fates._apply(decision, bytes(decision.end - decision.start))
        for decision in sorted(decisions, key=lambda keep: keep.kind is None)[::-1]:
            if decision.action == "keep":
                fates._apply(decision, in_scope[decision.start : decision.end].translate(_KEPT))
        for verdict in sorted(verdicts, key=lambda verdict: verdict.start - verdict.end):
            fates._overrule(verdict)
        return fates

    def cause(self, atom: int) -> Cause:
        return self.causes[self._cause_of[atom]]

    def is_removed(self, atom: int) -> bool:
        """Whether a policy or a reviewer set the atom aside, and not the scope or the core."""
        decided = self._cause_of[atom] != _OUTSIDE and self.cause(atom).component != CORE
        return decided and self.of[atom] == Fate.OMITTED

    def assign(self, start: int, end: int, fate: Fate, cause: Cause) -> None:
        self.of[start:end] = bytes([fate]) * (end - start)
        self._record(start, end, cause)

    def omit(
        self, ranges: Sequence[tuple[int, int]], fate: Fate, cause: Cause, shown_as: str | None
    ) -> bool:
        """Move the atoms that have this fate to the ledger, or none if that would overrule a keep.

        `shown_as` is what the Document shows in their place, such as the TeX of a drawn formula.
        """
        if any(self._is_kept(start, end, fate, shown_as) for start, end in ranges):
            return False
        self.causes.append(cause)
        for start, end in ranges:
            for atom in range(start, end):
                if self.of[atom] == fate:
                    self.of[atom], self._cause_of[atom] = Fate.OMITTED, len(self.causes) - 1
        return True

    def include(self, start: int, end: int, cause: Cause) -> None:
        """Bring into the content the atoms that only the scope left out."""
        if self.include_only is not None and cause.reason not in self.include_only:
            return
        self.causes.append(cause)
        for atom in range(start, end):
            if self._cause_of[atom] == _OUTSIDE:
                self.of[atom], self._cause_of[atom] = Fate.CONTENT, len(self.causes) - 1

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

    def _is_kept(self, start: int, end: int, fate: Fate, shown_as: str | None) -> bool:
        """Another form of the same words satisfies a keep, unless it names just these atoms."""
        for atom in range(start, end):
            if self.protected and self.protected[atom] and self.of[atom] == fate:
                return True
            kept = self._keeps.get(self._cause_of[atom])
            if kept is None or self.of[atom] != fate:
                continue
            text = self.page.atoms.prose[atom].strip()
            if not text and self.page.atoms.kinds[atom] != AtomKind.MEDIA:
                continue
            if shown_as is None or (start <= kept.start and kept.end <= end):
                return True
            if any(word not in shown_as for word in _WORD.findall(text)):
                return True
        return False

    def _apply(self, decision: Decision, fates: bytes | bytearray) -> None:
        self.of[decision.start : decision.end] = fates
        if decision.action == "keep":
            self._keeps[len(self.causes)] = decision
        cause = Cause(decision.reason, decision.component, decision.node, decision.kind)
        self._record(decision.start, decision.end, cause)

    def _overrule(self, verdict: Decision) -> None:
        """A reviewer's keep makes content or, with a kind, a notice of whatever was left out."""
        start, end = verdict.start, verdict.end
        if verdict.action == "set_aside":
            self._apply(verdict, bytes(end - start))
        elif verdict.action == "keep" and start < end:
            content = bytes([Fate.CONTENT]) * (end - start)
            self.of[start:end] = self.of[start:end].translate(_KEPT) if verdict.kind else content
            kind = verdict.kind or self.cause(start).kind
            self._keeps[len(self.causes)] = verdict
            self._record(start, end, Cause(verdict.reason, verdict.component, verdict.node, kind))

    def _record(self, start: int, end: int, cause: Cause) -> None:
        self._cause_of[start:end] = [len(self.causes)] * (end - start)
        self.causes.append(cause)
