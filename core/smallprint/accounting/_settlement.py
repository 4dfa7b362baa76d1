"""Gives every atom exactly one fate, whatever the components said."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from smallprint.accounting._answers import Decision, NoticeKind, Scope
from smallprint.accounting._fates import OUTSIDE, Cause, Fate, Fates
from smallprint.accounting._reviewer import REVIEWER
from smallprint.base import lazy_pattern
from smallprint.markup import Extent, Span
from smallprint.page import AtomKind, Page

_CONTENT = bytes([Fate.CONTENT])
_AT_LEAST_NOTICE = bytes.maketrans(bytes([Fate.OMITTED]), bytes([Fate.NOTICE]))
_IS_KEPT = bytes.maketrans(bytes([Fate.NOTICE]), b"\1")
# A single letter or digit is a symbol, which TeX or a footnote's mark may spell otherwise.
_WORD = lazy_pattern(r"[^\W_]{2,}")


class Need(NamedTuple):
    """Text that is kept if other text is, because that cannot be understood without it."""

    when: Sequence[Extent]
    """Any content in one of these brings the target."""
    target: Span
    cause: Cause
    """With a kind, the target is small print, and is kept as if a policy had kept it. Without one,
    it becomes content, but only where the scope alone left it out."""
    on_notices: bool = False
    """Whether a notice in `when` brings it too."""


class Settlement:
    """Fates while they are being settled. Each step is stronger than the one before."""

    def __init__(self, page: Page, scope: Scope, selector: str, decisions: list[Decision]) -> None:
        """Apply the scope, then what the policies set aside, then what they keep."""
        self.page, self.of = page, bytearray(len(page.atoms.texts))
        self._causes = [Cause(scope.reason, selector), Cause("in-scope", selector)]
        self._cause_of = [OUTSIDE] * len(self.of)
        self._keeps: dict[int, Span] = {}  # the target of each keep, by the index of its cause
        for start, end in scope.ranges:
            self.of[start:end] = _CONTENT * (end - start)
            self._cause_of[start:end] = [OUTSIDE + 1] * (end - start)
        self._if_kept = self.of.translate(_AT_LEAST_NOTICE)
        for keep in (decision for decision in decisions if decision.as_content):
            self._if_kept[keep.start : keep.end] = _CONTENT * (keep.end - keep.start)
        # Among equals the first component gives the reason, so it writes last. A keep with a kind
        # says more than one without.
        for decision in reversed(decisions):
            if decision.action == "set_aside":
                self._apply(decision, bytes(decision.end - decision.start))
        for decision in sorted(decisions, key=lambda keep: keep.kind is None)[::-1]:
            if decision.action == "keep":
                self._apply(decision, self._if_kept[decision.start : decision.end])
        self._unreviewed = self.of.copy()
        self.proposal = self.fates()
        """What the scope and the policies proposed, before anything else had a say."""

    def fates(self) -> Fates:
        """A read-only copy of the present state."""
        return Fates(self.page, tuple(self._causes), bytes(self.of), tuple(self._cause_of))

    def kept(self) -> bytearray:
        """A new mask with a 1 for each atom of the content and the notices."""
        return self.of.translate(_IS_KEPT)

    def overrule(self, verdicts: Iterable[Decision]) -> None:
        """Apply a reviewer's decisions, of which the narrower wins.

        A keep makes content or, with a kind, a notice of whatever was left out.
        """
        for verdict in sorted(verdicts, key=lambda verdict: verdict.start - verdict.end):
            start, end = verdict.start, verdict.end
            if verdict.action == "set_aside":
                self._apply(verdict, bytes(end - start))
            elif verdict.action == "keep" and start < end:
                content = _CONTENT * (end - start)
                fates = self.of[start:end].translate(_AT_LEAST_NOTICE) if verdict.kind else content
                self._apply(verdict, fates, self._causes[self._cause_of[start]].kind)

    def is_due(self, need: Need) -> bool:
        """Whether some of the target is left out, and the text that needs it is kept."""
        if not self.shows([need.target], Fate.OMITTED):
            return False
        return self.shows(need.when) or (need.on_notices and self.shows(need.when, Fate.NOTICE))

    def bring(self, need: Need) -> None:
        index = len(self._causes)
        self._causes.append(need.cause)
        if need.cause.kind:
            self._keeps[index] = need.target
        for atom in range(*need.target):
            if fate := self.fate_if_brought(need, atom):
                self.of[atom] = self._unreviewed[atom] = fate
                self._cause_of[atom] = index

    def fate_if_brought(self, need: Need, atom: int) -> int | None:
        """`None` if something stronger than the need has decided on the atom."""
        if self._cause_of[atom] == OUTSIDE:
            return self._if_kept[atom] if need.cause.kind else Fate.CONTENT
        cause = self._causes[self._cause_of[atom]]
        is_stronger = need.cause.kind and not cause.kind and cause.component != REVIEWER
        return self._if_kept[atom] if is_stronger else None

    def shows(
        self, extents: Iterable[Extent], fate: Fate = Fate.CONTENT, *, unreviewed: bool = False
    ) -> bool:
        """Whether a word or picture in one of these has this fate, or had it before the review."""
        fates = self._unreviewed if unreviewed else self.of
        for extent in extents:
            atom, end = extent.start - 1, extent.end
            while (atom := fates.find(fate, atom + 1, end)) >= 0:
                if self.is_visible(atom):
                    return True
        return False

    def is_removed(self, atom: int) -> bool:
        """Whether a policy or a reviewer set the atom aside."""
        cause = self._cause_of[atom]
        return not self.of[atom] and cause != OUTSIDE and not self._causes[cause].by_markup

    def is_visible(self, atom: int) -> bool:
        atoms = self.page.atoms
        return bool(atoms.prose[atom].strip()) or atoms.kinds[atom] == AtomKind.MEDIA

    def omit(self, atoms: Sequence[int], target: Extent, cause: Cause, says: str | None) -> bool:
        """Move these atoms of the target to the ledger, or none if that would overrule a keep.

        `says` has the words that the Document shows in their place, such as a formula's TeX.
        """
        if self._keeps and any(self._must_stay(atom, target, says) for atom in atoms):
            return False
        for atom in atoms:
            self.of[atom], self._cause_of[atom] = Fate.OMITTED, len(self._causes)
        self._causes.append(cause)
        return True

    def assign(self, start: int, end: int, fate: Fate, cause: Cause) -> None:
        """Set a fate, whatever was decided before."""
        self._write(start, bytes([fate]) * (end - start), cause)

    def _must_stay(self, atom: int, target: Extent, says: str | None) -> bool:
        """Another form of the same words satisfies a keep, unless it names just this target."""
        kept = self._keeps.get(self._cause_of[atom])
        if kept is None or not self.is_visible(atom):
            return False
        if says is None or (target.start <= kept.start and kept.end <= target.end):
            return True
        return any(word not in says for word in _WORD.findall(self.page.atoms.prose[atom]))

    def _apply(
        self, decision: Decision, fates: bytes | bytearray, kind: NoticeKind | None = None
    ) -> None:
        if decision.action == "keep":
            self._keeps[len(self._causes)] = Span(decision.start, decision.end)
        cause = Cause(decision.reason, decision.component, decision.node, decision.kind or kind)
        self._write(decision.start, fates, cause)

    def _write(self, start: int, fates: bytes | bytearray, cause: Cause) -> None:
        end = start + len(fates)
        self.of[start:end], self._cause_of[start:end] = fates, [len(self._causes)] * len(fates)
        self._causes.append(cause)
