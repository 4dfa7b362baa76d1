"""Previews a reviewer's choices by running them, so that no rule has a second copy."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import attrs

from smallprint.accounting import (
    CORE,
    FATE_NAMES,
    REVIEWER,
    Cause,
    Decision,
    Decisions,
    Extent,
    Fate,
    Fates,
    Hold,
    NoticeKind,
    Scope,
    Span,
    reviewer_decisions,
)
from smallprint.base import Limits, SmallprintError
from smallprint.caveats import Placed
from smallprint.hooks import Component, LinkResolver
from smallprint.page import AtomKind, Page
from smallprint.pipeline._additions import (
    DEPENDENT_REASONS,
    MARKED_CLAIM,
    MARKED_NOTE,
    TABLE_HEADER,
)
from smallprint.pipeline._assembly import Findings, assemble
from smallprint.pipeline._links import Links
from smallprint.result.candidates import ScopeCandidate
from smallprint.result.pieces import Piece, read_pieces
from smallprint.result.preview import Dependency, PieceOutcome, Preview, ScopePreview


@attrs.frozen
class _Trial:
    """One extraction of the page."""

    findings: Findings
    fates: Fates
    holds: tuple[Hold, ...] = ()
    caveats: Callable[[], Sequence[Placed]] = tuple

    def outcome(self, atom: int, kind: NoticeKind | None = None) -> PieceOutcome:
        reason, component, _, own_kind = self.fates.cause(atom)
        fate = FATE_NAMES[self.fates.of[atom]]
        return PieceOutcome(fate=fate, reason=reason, component=component, kind=own_kind or kind)

    def is_brought(self, atom: int) -> bool:
        return bool(self.fates.of[atom]) and self.fates.cause(atom).reason in DEPENDENT_REASONS

    def is_outside(self, atom: int) -> bool:
        return self.fates.cause(atom) is self.fates.causes[0]


@attrs.frozen
class PreviewRunner:
    page: Page
    decisions: Decisions | None
    examine: Callable[[Page, Decisions | None], Findings]
    resolvers: list[Component[LinkResolver]]
    images: Mapping[str, tuple[str, bytes]]
    limits: Limits

    def __call__(self, fates: Fates, candidates: Sequence[ScopeCandidate]) -> Preview:
        chosen = (self.decisions and self.decisions.scope) or None
        xpaths = dict.fromkeys([None, *(candidate.xpath for candidate in candidates), chosen])
        trials = {xpath: self._with_scope(xpath) for xpath in xpaths}
        # With no policy in its way, the builder shows all that it would ever leave out.
        unfiltered = self.run(Findings(scope=Scope(self.page.root)))
        cuts = {run.start for trial in (*trials.values(), unfiltered) for run in trial.fates.runs()}
        pieces = read_pieces(fates, cuts.union(self._decided_edges()))
        finders = next((t.findings.finders for t in trials.values() if t.findings.finders), ())
        probes = _Probes(self, pieces, Findings(finders=finders))
        caveats = trials[chosen].caveats()
        tied = {placed.span for placed in caveats if placed.claims}
        return Preview(
            pieces=pieces,
            scopes=tuple(probes.preview(xpath, trial) for xpath, trial in trials.items()),
            unshowable=frozenset(range(len(pieces))).difference(probes.showable),
            caveats=(*caveats, *(placed for placed in probes.marked if placed.span not in tied)),
        )

    def run(self, findings: Findings) -> _Trial:
        """A wider scope may pass a limit that the present one did not."""
        try:
            links = Links(self.page, self.resolvers, self.limits)
            parts = assemble(self.page, findings, links, self.images, self.limits)
        except SmallprintError as error:
            return self._failed(error)
        evidence = parts.evidence
        return _Trial(findings, parts.fates, evidence.holds, lambda: evidence.placed_caveats)

    def _with_scope(self, xpath: str | None) -> _Trial:
        decisions = Decisions(sha256="", parser="", reviewer=REVIEWER, scope=xpath)
        try:
            return self.run(self.examine(self.page, decisions))
        except SmallprintError as error:
            return self._failed(error)

    def _failed(self, error: SmallprintError) -> _Trial:
        fates = Fates(self.page, Cause("held", CORE))
        return _Trial(Findings(), fates, holds=(Hold("failed", str(error)),))

    def _decided_edges(self) -> Iterator[int]:
        """A held page's fates do not show where its decisions begin and end."""
        try:
            made = reviewer_decisions(self.page, Scope(self.page.root), [], self.decisions, ())
        except SmallprintError:  # the hold came before they were checked
            return
        for decision in made:
            yield from (decision.start, decision.end)


class _Probes:
    """Finds out what follows from a mark, by extractions that keep chosen pieces."""

    def __init__(self, runner: PreviewRunner, pieces: Sequence[Piece], blank: Findings) -> None:
        self._runner, self._page, self._pieces, self._blank = runner, runner.page, pieces, blank
        prose = {index: piece for index, piece in enumerate(pieces) if not piece.inert}
        self._atoms = {index: _first_visible(self._page, piece) for index, piece in prose.items()}
        whole = self._only((), _keeps(prose.values()))
        self.showable = [
            i for i, atom in self._atoms.items() if whole.holds or whole.fates.of[atom]
        ]
        self._positions = [self._atoms[index] for index in self.showable]
        self.marked = [
            placed
            for placed in whole.caveats()
            if any(claim.tie == "mark" for claim in placed.caveat.claims)
        ]
        self._ties = [
            (claim_span, placed.span)
            for placed in self.marked
            for claim, claim_span in zip(placed.caveat.claims, placed.claim_spans, strict=True)
            if claim.tie == "mark"
        ]
        self._notes = list(self._find_notes())
        self._headers = list(self._find_headers())

    def preview(self, xpath: str | None, trial: _Trial) -> ScopePreview:
        scope = trial.findings.scope
        proposed: list[NoticeKind | None] = [None] * len(trial.fates.of)
        for decision in reversed(trial.findings.decisions):
            if decision.kind:
                size = decision.end - decision.start
                proposed[decision.start : decision.end] = [decision.kind] * size
        outcomes = (
            PieceOutcome(fate="omitted", reason=piece.reason, component=CORE)
            if (atom := self._atoms.get(index)) is None
            else trial.outcome(atom, proposed[atom])
            for index, piece in enumerate(self._pieces)
        )
        return ScopePreview(
            xpath=xpath,
            root=Span(scope.root.start, scope.root.end) if scope else None,
            holds=trial.holds,
            outcomes=tuple(outcomes),
            dependencies=() if trial.holds else tuple(self._dependencies(trial)),
        )

    def _dependencies(self, trial: _Trial) -> Iterator[Dependency]:
        """Those that apply under this scope, and that agree with its own extraction."""
        kept = bytearray(len(trial.fates.of))
        for index, atom in self._atoms.items():
            if not trial.is_brought(atom):
                _fill(kept, self._pieces[index], trial.fates.of[atom])
        for found in (*self._notes, *self._find_claims(trial), *self._headers):
            atom = self._atoms[found.piece]
            sought = (Fate.CONTENT, Fate.NOTICE) if found.on_notices else (Fate.CONTENT,)
            due = any(kept.find(fate, *span) >= 0 for span in found.on for fate in sought)
            if due and trial.is_brought(atom):
                _fill(kept, self._pieces[found.piece], trial.fates.of[atom])
                yield attrs.evolve(found, outcome=trial.outcome(atom))
            elif not due and not trial.fates.of[atom]:
                # A note is kept against a policy. The others fill only what the scope left out.
                excluded = trial.fates.cause(atom).component == REVIEWER
                if trial.is_outside(atom) or (found.outcome.reason == MARKED_NOTE and not excluded):
                    yield found

    def _find_notes(self) -> Iterator[Dependency]:
        if self._ties:
            probe = self._only(
                line for claim, _ in self._ties for line in self._page.lines_in(*claim)
            )
            yield from self._brought(
                probe, ((note, claim) for claim, note in self._ties), MARKED_NOTE
            )

    def _find_claims(self, trial: _Trial) -> Iterator[Dependency]:
        """Whether a note brings its claim depends on the scope."""
        if any(trial.is_outside(c.start) or trial.is_brought(c.start) for c, _ in self._ties):
            findings = trial.findings
            notes = _keeps({note for _, note in self._ties}, "limitation")
            probe = self._runner.run(
                attrs.evolve(
                    findings, decisions=[*findings.decisions], verdicts=findings.verdicts + notes
                )
            )
            yield from self._brought(probe, self._ties, MARKED_CLAIM)

    def _find_headers(self) -> Iterator[Dependency]:
        """Keep only the last piece of each table, and see what else the builder takes."""
        spans = [Span(table.start, table.end) for table in self._page.find("table")]
        inside = {span: indices for span in spans if (indices := self._inside(span))}
        if not inside:
            return
        probe = self._only(self._pieces[indices[-1]] for indices in inside.values())
        # Inner tables come later, and the innermost owns a piece.
        owners = {index: span for span, indices in inside.items() for index in indices}
        for index, span in owners.items():
            outcome = probe.outcome(self._atoms[index])
            if outcome.fate == "content" and outcome.reason == TABLE_HEADER:
                yield Dependency(piece=index, on=(span,), on_notices=False, outcome=outcome)

    def _brought(
        self, probe: _Trial, pairs: Iterable[tuple[Span, Span]], reason: str
    ) -> Iterator[Dependency]:
        """The pieces at the first of each pair that the probe kept for the sake of the second."""
        sources: dict[int, list[Span]] = defaultdict(list)
        for target, source in pairs:
            # What is brought may be wider than the tie's words, as a note is by its own mark.
            atoms = (target.start, *(self._atoms[index] for index in self._inside(target)))
            for key in {id(probe.fates.cause(atom)) for atom in atoms}:
                sources[key].append(source)
        for index in self.showable:
            cause = probe.fates.cause(atom := self._atoms[index])
            if cause.reason == reason and probe.fates.of[atom] and id(cause) in sources:
                on, outcome = tuple(sources[id(cause)]), probe.outcome(atom)
                yield Dependency(
                    piece=index, on=on, on_notices=reason == MARKED_CLAIM, outcome=outcome
                )

    def _only(self, content: Iterable[Extent], verdicts: Iterable[Decision] = ()) -> _Trial:
        scope = Scope(self._page.root, content)
        return self._runner.run(
            attrs.evolve(self._blank, scope=scope, decisions=[], verdicts=list(verdicts))
        )

    def _inside(self, span: Span) -> list[int]:
        first, stop = (bisect_left(self._positions, edge) for edge in span)
        return self.showable[first:stop]


def _fill(fates: bytearray, piece: Piece, fate: int) -> None:
    fates[piece.start : piece.end] = bytes([fate]) * (piece.end - piece.start)


def _keeps(targets: Iterable[Extent], kind: NoticeKind | None = None) -> list[Decision]:
    return [
        Decision("keep", target.start, target.end, "reviewer-kept", kind=kind, component=REVIEWER)
        for target in targets
    ]


def _first_visible(page: Page, piece: Piece) -> int:
    """The atom whose fate is the piece's."""
    prose, kinds = page.atoms.prose, page.atoms.kinds
    atoms = range(piece.start, piece.end)
    if piece.media:
        return next(atom for atom in atoms if kinds[atom] == AtomKind.MEDIA)
    return next(atom for atom in atoms if prose[atom].strip())
