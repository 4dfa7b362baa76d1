"""What the next extraction will give: its fates under each scope, and what depends on what."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import attrs

from smallprint.accounting import (
    CORE,
    FATE_NAMES,
    REVIEWER,
    Cause,
    Decisions,
    Fate,
    Fates,
    Hold,
    Need,
    NoticeKind,
    Scope,
    Settlement,
    Span,
    need_of,
    reviewer_decisions,
)
from smallprint.base import Limits, SmallprintError
from smallprint.caveats import Placed
from smallprint.hooks import Component, LinkResolver
from smallprint.markup import Answer, Requires
from smallprint.page import AtomKind, Page
from smallprint.pipeline._assembly import Parts, assemble, held, media_readers
from smallprint.pipeline._links import Links
from smallprint.pipeline._settling import Findings, replace, settle, whole_table
from smallprint.result.candidates import ScopeCandidate
from smallprint.result.pieces import Piece, read_pieces
from smallprint.result.preview import Dependency, PieceOutcome, Preview, ScopePreview

_START = itemgetter(0)
_Answers = Sequence[tuple[str, Answer]]


class Trial(NamedTuple):
    """An extraction with one scope, and no other decision."""

    findings: Findings
    parts: Parts


@attrs.frozen
class PreviewRunner:
    page: Page
    decisions: Decisions | None
    examine: Callable[[Page, Decisions | None, int], Findings]
    resolvers: list[Component[LinkResolver]]
    images: Mapping[str, tuple[str, bytes]]
    limits: Limits

    def __call__(self, run: Trial, candidates: Sequence[ScopeCandidate]) -> Preview:
        page, answers = self.page, list(self.page.markup.answers())
        chosen = (self.decisions and self.decisions.scope) or None
        rows: dict[str | None, int] = {None: 0}
        rows.update((candidate.xpath, candidate.row) for candidate in candidates)
        rows.setdefault(chosen, 0)
        known = {chosen: self._try(chosen, 0, build=True) if self.decisions else run}
        # Building changes no fate, so it is needed only to see whether tables pass their limit.
        # If those of the widest scope do not, none do.
        build = False
        if candidates and self._may_have_too_many_cells():
            widest = max(candidates, key=lambda each: each.characters).xpath
            known[widest] = known.get(widest) or self._try(widest, rows[widest], build=True)
            build = bool(known[widest].parts.holds)
        trials = {at: known.get(at) or self._try(at, row, build=build) for at, row in rows.items()}
        required = [(reader, each) for reader, each in answers if isinstance(each, Requires)]
        needs = {xpath: _needs(trial, required) for xpath, trial in trials.items()}
        # What becomes of each atom if the whole page is kept.
        whole = self._replace(Settlement(page, Scope(page.root), "", []), answers)
        cuts = {*self._decided_edges(), *map(_START, whole.runs())}
        for xpath, trial in trials.items():
            cuts.update(map(_START, trial.parts.fates.runs()), *(n.target for n in needs[xpath]))
        pieces = read_pieces(run.parts.fates, cuts)
        # Each piece has the fate of one of its atoms.
        atoms = {at: _first_visible(page, p) for at, p in enumerate(pieces) if not p.inert}
        scopes = (
            ScopePreview(
                xpath,
                Span(scope.root.start, scope.root.end) if (scope := trial.findings.scope) else None,
                trial.parts.holds,
                _outcomes(trial, pieces, atoms),
                tuple(self._dependencies(trial.findings, needs[xpath], atoms, answers, whole)),
            )
            for xpath, trial in trials.items()
        )
        unshowable = frozenset(
            at
            for at in range(len(pieces))
            if (atom := atoms.get(at)) is None
            or (not whole.of[atom] and whole.cause(atom).component == CORE)
        )
        return Preview(pieces, tuple(scopes), unshowable, _caveats(trials[chosen].parts, whole))

    def _may_have_too_many_cells(self) -> bool:
        """Without spans, no table is wider than the page has cells."""
        count = self.page.role_tags.count
        most = count("tr") * (count("td") + count("th"))
        spans = self.page.rows_with("colspan") or self.page.rows_with("rowspan")
        return bool(most and spans) or most > self.limits.table_cells

    def _try(self, xpath: str | None, row: int, *, build: bool) -> Trial:
        """Without `build`, a scope that keeps some words gets its fates but no document."""
        page, images, limits = self.page, self.images, self.limits
        decisions = Decisions(sha256="", parser="", reviewer=REVIEWER, scope=xpath)
        try:
            findings = self.examine(page, decisions, row)
            links = Links(page, self.resolvers, limits)
            if findings.scope and not findings.holds and not build:
                media = media_readers(page, links, images, limits)
                settled = settle(page, findings.scope, findings, media)
                content = compress(page.atoms.prose, map(Fate.CONTENT.__eq__, settled.fates.of))
                if any(map(str.strip, content)):
                    return Trial(findings, Parts(settled.fates, (), settled=settled))
            return Trial(findings, assemble(page, findings, links, images, limits))
        except SmallprintError as error:
            return Trial(Findings(), held(page, [Hold("failed", str(error))]))

    def _dependencies(
        self,
        findings: Findings,
        needs: Sequence[Need],
        atoms: dict[int, int],
        answers: _Answers,
        whole: Fates,
    ) -> Iterator[Dependency]:
        """Each need, for each piece that it would bring and that no reader would then replace."""
        if findings.scope is None or not needs:
            return
        settlement = Settlement(self.page, findings.scope, findings.selector, findings.decisions)
        settlement.overrule(findings.verdicts)
        indices, positions = list(atoms), list(atoms.values())
        found = [
            (need, at, fate)
            for need in needs
            if settlement.of.find(Fate.OMITTED, *need.target) >= 0
            if any(settlement.shows(need.when, fate) for fate in Fate)
            for at in range(*(bisect_left(positions, edge) for edge in need.target))
            if not settlement.of[positions[at]]
            if (fate := settlement.fate_if_brought(need, positions[at]))
        ]
        # What no reader replaces in the whole page is not replaced in a part of it.
        if not all(whole.of[positions[at]] for _, at, _ in found):
            for need in {id(need): need for need, _, _ in found}.values():
                settlement.bring(need)
            whole = self._replace(settlement, answers)
        for need, at, fate in found:
            if whole.of[positions[at]]:
                on = tuple(Span(extent.start, extent.end) for extent in need.when)
                yield Dependency(indices[at], on, need.on_notices, _outcome(fate, need.cause))

    def _replace(self, settlement: Settlement, answers: _Answers) -> Fates:
        # These fates are never built, so what they would repeat is not held to the limit.
        limits = attrs.evolve(self.limits, repeated_characters=2**62)
        links = Links(self.page, self.resolvers, limits)
        replace(settlement, answers, media_readers(self.page, links, self.images, limits))
        return settlement.fates()

    def _decided_edges(self) -> Iterator[int]:
        """A held page's fates do not show where its decisions begin and end."""
        try:
            made = reviewer_decisions(self.page, Scope(self.page.root), [], self.decisions, ())
        except SmallprintError:  # the hold came before they were checked
            return
        for decision in made:
            yield from (decision.start, decision.end)


def _needs(trial: Trial, required: Sequence[tuple[str, Requires]]) -> list[Need]:
    scope, settled = trial.findings.scope, trial.parts.settled
    if scope is None or settled is None:
        return []
    table = whole_table(scope.root)
    region = Span(table.start, table.end)
    return [*(need_of(each, reader, region) for reader, each in required), *settled.tie_needs]


def _outcomes(
    trial: Trial, pieces: Sequence[Piece], atoms: dict[int, int]
) -> tuple[PieceOutcome, ...]:
    fates, outcome = trial.parts.fates, cache(_outcome)  # A page has few different ones.
    proposed: list[NoticeKind | None] = [None] * len(fates.of)
    for decision in reversed(trial.findings.decisions):
        if decision.kind:
            size = decision.end - decision.start
            proposed[decision.start : decision.end] = [decision.kind] * size
    return tuple(
        PieceOutcome("omitted", piece.reason, CORE, None, True)
        if (atom := atoms.get(index)) is None
        else outcome(fates.of[atom], fates.cause(atom), proposed[atom])
        for index, piece in enumerate(pieces)
    )


def _outcome(fate: int, cause: Cause, kind: NoticeKind | None = None) -> PieceOutcome:
    reason, component, _, own_kind, by_markup = cause
    return PieceOutcome(FATE_NAMES[fate], reason, component, own_kind or kind, by_markup)


def _caveats(parts: Parts, whole: Fates) -> tuple[Placed, ...]:
    """The extraction's own, and the marked notes that it left out."""
    own = parts.placed_caveats()
    tied = {placed.span for placed in own if placed.claims}
    marked = parts.settled.tying.ties.marked_under(whole) if parts.settled else ()
    return (*own, *(placed for placed in marked if placed.span not in tied))


def _first_visible(page: Page, piece: Piece) -> int:
    prose, kinds = page.atoms.prose, page.atoms.kinds
    atoms = range(piece.start, piece.end)
    if piece.media:
        return next(atom for atom in atoms if kinds[atom] == AtomKind.MEDIA)
    return next(atom for atom in atoms if prose[atom].strip())
