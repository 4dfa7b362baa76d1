"""Previews a reviewer's choices by running them, so that no rule has a second copy."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from smallprint.accounting import (
    CORE,
    FATE_NAMES,
    REVIEWER,
    Cause,
    Decision,
    Decisions,
    Fate,
    Fates,
    Hold,
    NoticeKind,
    Scope,
    Span,
    reviewer_decisions,
)
from smallprint.base import Limits, SmallprintError
from smallprint.document import Document, Post, walk
from smallprint.hooks import Component, LinkResolver
from smallprint.page import AtomKind, Page
from smallprint.pipeline._assembly import Findings, assemble
from smallprint.pipeline._links import Links
from smallprint.result import Outcome, Piece, Preview, ScopeCandidate, ScopePreview, read_pieces


@attrs.frozen
class _Trial:
    findings: Findings
    fates: Fates
    document: Document
    holds: tuple[Hold, ...]


@attrs.frozen
class PreviewRunner:
    page: Page
    decisions: Decisions | None
    examine: Callable[[Page, Decisions | None], Findings]
    resolvers: list[Component[LinkResolver]]
    images: Mapping[str, tuple[str, bytes]]
    limits: Limits

    def __call__(self, fates: Fates, candidates: Sequence[ScopeCandidate]) -> Preview:
        xpaths = [None, *(candidate.xpath for candidate in candidates)]
        xpaths.append((self.decisions and self.decisions.scope) or None)
        trials = {xpath: self._with_scope(xpath) for xpath in dict.fromkeys(xpaths)}
        cuts = {run.start for trial in trials.values() for run in trial.fates.runs()}
        pieces = read_pieces(fates, cuts.union(self._decided_edges()))
        prose = {index: piece for index, piece in enumerate(pieces) if not piece.inert}
        atoms = {index: _first_visible(self.page, piece) for index, piece in prose.items()}
        keeps = [
            Decision("keep", piece.start, piece.end, "reviewer-kept", component=REVIEWER)
            for piece in prose.values()
        ]
        kept = self._run(lambda: Findings(scope=Scope(self.page.root, ()), verdicts=keeps))
        shown = {index for index in prose if kept.holds or kept.fates.of[atoms[index]]}
        return Preview(
            pieces=pieces,
            scopes=tuple(_scope_preview(*each, pieces, atoms) for each in trials.items()),
            unshowable=frozenset(range(len(pieces))) - shown,
            companions=tuple(self._companions(kept.document, pieces, atoms, sorted(shown))),
        )

    def _with_scope(self, xpath: str | None) -> _Trial:
        decisions = Decisions(sha256="", parser="", reviewer=REVIEWER, scope=xpath)
        return self._run(lambda: self.examine(self.page, decisions))

    def _run(self, examine: Callable[[], Findings]) -> _Trial:
        """A wider scope may pass a limit that the present one did not."""
        try:
            findings, links = examine(), Links(self.page, self.resolvers, self.limits)
            parts = assemble(self.page, findings, links, self.images, self.limits)
        except SmallprintError as error:
            fates = Fates(self.page, Cause("held", CORE))
            return _Trial(Findings(), fates, Document(), (Hold("failed", str(error)),))
        return _Trial(findings, parts.fates, parts.document, parts.evidence.holds)

    def _decided_edges(self) -> Iterator[int]:
        """A held page's fates do not show where its decisions begin and end."""
        try:
            made = reviewer_decisions(self.page, Scope(self.page.root), [], self.decisions, ())
        except SmallprintError:  # the hold came before they were checked
            return
        for decision in made:
            yield from (decision.start, decision.end)

    def _companions(
        self, whole: Document, pieces: Sequence[Piece], atoms: dict[int, int], shown: list[int]
    ) -> Iterator[tuple[Span, tuple[int, ...]]]:
        """Keep only the last piece of each table and post, and see what else the builder takes."""
        page, starts = self.page, [pieces[index].start for index in shown]
        posts = {block.xpath for block in walk(whole.blocks) if isinstance(block, Post)}
        rows = list(page.rows("table"))
        if posts:
            rows += (row for row in range(len(page.nodes.tags)) if page.locator(row) in posts)
        spans = [Span(page.nodes.starts[row], page.nodes.ends[row]) for row in sorted(rows)]
        inside = {span: range(*(bisect_left(starts, edge) for edge in span)) for span in spans}
        lasts = [pieces[shown[places[-1]]] for places in inside.values() if places]
        if not lasts:
            return
        fates = self._run(lambda: Findings(scope=Scope(page.root, lasts))).fates
        brought = [index for index in shown if _is_included(fates, atoms[index])]
        # The innermost element owns a piece, and inner ones come later.
        positions = [pieces[index].start for index in brought]
        owners: list[Span | None] = [None] * len(brought)
        for span in spans:
            first, stop = (bisect_left(positions, edge) for edge in span)
            owners[first:stop] = [span] * (stop - first)
        by_owner: dict[Span, list[int]] = {}
        for index, owner in zip(brought, owners, strict=True):
            if owner:
                by_owner.setdefault(owner, []).append(index)
        yield from ((span, tuple(indices)) for span, indices in by_owner.items())


def _first_visible(page: Page, piece: Piece) -> int:
    """The atom whose fate is the piece's."""
    prose, kinds = page.atoms.prose, page.atoms.kinds
    atoms = range(piece.start, piece.end)
    if piece.media:
        return next(atom for atom in atoms if kinds[atom] == AtomKind.MEDIA)
    return next(atom for atom in atoms if prose[atom].strip())


def _is_included(fates: Fates, atom: int) -> bool:
    return fates.of[atom] == Fate.CONTENT and fates.cause(atom).component == CORE


def _scope_preview(
    xpath: str | None, trial: _Trial, pieces: Sequence[Piece], atoms: dict[int, int]
) -> ScopePreview:
    fates, scope = trial.fates, trial.findings.scope
    proposed: list[NoticeKind | None] = [None] * len(fates.of)
    for decision in reversed(trial.findings.decisions):
        if decision.kind:
            size = decision.end - decision.start
            proposed[decision.start : decision.end] = [decision.kind] * size

    def outcome(index: int, piece: Piece) -> Outcome:
        if (atom := atoms.get(index)) is None:
            return Outcome(fate="omitted", reason=piece.reason, component=CORE)
        cause = fates.cause(atom)
        return Outcome(
            fate=FATE_NAMES[fates.of[atom]],
            reason=cause.reason,
            component=cause.component,
            kind=cause.kind or proposed[atom],
            includable=cause is fates.causes[0] or _is_included(fates, atom),
        )

    return ScopePreview(
        xpath=xpath,
        root=Span(scope.root.start, scope.root.end) if scope else None,
        holds=trial.holds,
        outcomes=tuple(outcome(*each) for each in enumerate(pieces)),
    )
