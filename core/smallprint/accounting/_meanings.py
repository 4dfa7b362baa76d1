"""Resolves the markup readers' answers against the decisions, so that the builder only builds."""

from __future__ import annotations

from collections.abc import Iterable

from smallprint.accounting._fates import CORE, Cause, Fate
from smallprint.accounting._settlement import Need, Settlement
from smallprint.document import Label
from smallprint.markup import (
    Answer,
    Doubt,
    Extent,
    Join,
    Move,
    Note,
    ReadAs,
    Replace,
    Requires,
    Role,
    Shown,
    Span,
    Unit,
)
from smallprint.page import BLOCKS, Node, visible_text

_FARTHEST_WORD = 20  # atoms between an empty element and the words of its line


def need_of(answer: Requires, reader: str, region: Extent) -> Need:
    """A reader brings nothing from outside the region that was chosen as the content.

    Only a reviewer can make content elsewhere, and that brings no more than the rest of its whole.
    """
    kept, needs = answer.kept, answer.needs
    bounds = kept if kept.end <= region.start or region.end <= kept.start else region
    start = max(needs.start, bounds.start)
    target = Span(start, max(start, min(needs.end, bounds.end)))
    return Need((answer.kept,), target, Cause(answer.reason, reader))


def bring_required(settlement: Settlement, region: Extent) -> list[tuple[str, Answer]]:
    """Meet the readers' `Requires` in order, and give all their answers about what is kept."""
    markup, kept = settlement.page.markup, settlement.kept()
    answers, has_grown = [], False
    for reader, answer in markup.answers(kept):
        answers.append((reader, answer))
        if type(answer) is not Requires or kept.find(0, answer.needs.start, answer.needs.end) < 0:
            continue
        if settlement.is_due(need := need_of(answer, reader, region)):
            settlement.bring(need)
            start, end = need.target
            kept[start:end], has_grown = map(bool, settlement.of[start:end]), True
    return list(markup.answers(kept)) if has_grown else answers


def _printable(shown: Shown | None) -> Shown | None:
    """A reader may take these words from an attribute, which nothing has cleaned."""
    if isinstance(shown, Label):
        return Label(" ".join(visible_text(shown.text).splitlines()), shown.bold)
    return shown and visible_text(shown)


class Meanings:
    """The answers that apply. Making it moves whatever they replace to the ledger."""

    def __init__(self, settlement: Settlement, answers: Iterable[tuple[str, Answer]]) -> None:
        self.tags: dict[int, str] = {}
        self.roles: dict[int, Role] = {}
        # What stands in the place of each element that was replaced whole, and of other atoms.
        self.replaced_rows: dict[int, Shown | None] = {}
        self.replaced_atoms: dict[int, Shown] = {}
        # What stands before and after a text atom.
        self.before: dict[int, list[Shown]] = {}
        self.after: dict[int, list[Shown]] = {}
        self.alone: dict[int, Shown] = {}  # in each empty element that has no words in its line
        self.joins: dict[int, Join] = {}  # by the first atom of the first line
        self.units: dict[int, Unit] = {}
        self.moves: list[Move] = []
        self.notes: list[Note] = []
        self.doubts: list[Doubt] = []
        for reader, answer in answers:
            if isinstance(answer, ReadAs):
                self._read_as(settlement, answer, reader)
            elif isinstance(answer, Replace):
                self._replace(settlement, answer, reader)
            elif isinstance(answer, Join):
                self.joins.setdefault(answer.first.start, answer)
            elif isinstance(answer, Unit) and isinstance(answer.target, Node):
                self.units.setdefault(answer.target.index, answer)
            elif isinstance(answer, Move):
                self.moves.append(answer)
            elif isinstance(answer, Note):
                self.notes.append(answer)
            elif isinstance(answer, Doubt) and settlement.shows([answer.element]):
                self.doubts.append(answer)
        # A ruby reading gets brackets of ours, whether or not the page supplied any.
        for bracket in settlement.page.find("rp"):
            if not any(map(str.isalnum, bracket.text)):
                self._replace(settlement, Replace(bracket, "ruby-bracket", says="()"), CORE)

    def _read_as(self, settlement: Settlement, answer: ReadAs, reader: str) -> None:
        element, role, if_kept, replacing = answer
        if element.index in (self.tags if isinstance(role, str) else self.roles):
            return
        if if_kept and not settlement.shows(if_kept):
            return
        if replacing and not self._replace(settlement, replacing, reader):
            return
        if replacing and replacing.target == element:
            self.replaced_rows.pop(element.index, None)  # the role says what stands there
        if isinstance(role, str):
            self.tags[element.index] = role
        else:
            self.roles[element.index] = role

    def _replace(self, settlement: Settlement, answer: Replace, reader: str) -> bool:
        """False if it does not apply, or if a keep stops it."""
        target, reason, shown, says, if_kept, sparing, beside, unless_kept = answer
        # A reviewer who removes a picture does not want its repeat to take its place.
        if unless_kept and settlement.shows(unless_kept, unreviewed=True):
            return False
        if if_kept and not settlement.shows(if_kept, unreviewed=True):
            return False
        fates, start, end = settlement.of, target.start, target.end
        was_removed = start < end and settlement.is_removed(start)
        spared = range(sparing.start, sparing.end) if sparing else ()
        wanted = (Fate.CONTENT,) if if_kept or beside is not None else (Fate.CONTENT, Fate.NOTICE)
        atoms = [atom for atom in range(start, end) if fates[atom] in wanted and atom not in spared]
        row = target.index if isinstance(target, Node) else None
        says = shown if says is None and isinstance(shown, str) else says
        if not settlement.omit(atoms, target, Cause(reason, reader, row, by_markup=True), says):
            return False
        shown = _printable(shown)
        if shown and beside is None and not any(map(settlement.is_visible, range(start, end))):
            beside = self._place_empty(settlement, target, row, shown)
            if beside is None:
                return True
        if shown is not None and beside is not None:
            if fates[beside] == Fate.CONTENT and not was_removed:
                (self.after if beside < start else self.before).setdefault(beside, []).append(shown)
        elif shown is not None and atoms:
            self.replaced_atoms[next(filter(settlement.is_visible, atoms), atoms[0])] = shown
        is_whole = start < end and not sparing and beside is None and not any(fates[start:end])
        if row is not None and is_whole:
            self.replaced_rows.setdefault(row, shown if atoms else None)
        return True

    def _place_empty(
        self, settlement: Settlement, target: Extent, row: int | None, shown: Shown
    ) -> int | None:
        """The nearest worded atom in a wordless target's line. With none, `shown` stands alone."""
        page, nodes, block, start = settlement.page, settlement.page.nodes, row, target.start
        if row and page.appearance(row).hidden:
            return None
        while block and nodes.tags[block] not in BLOCKS:
            block = nodes.parents[block]
        worded = [
            atom
            for first, end, holder, _ in page.lines_in(start - 1, start + 1)
            if block in (None, holder)
            for atom in range(max(first, start - _FARTHEST_WORD), min(end, start + _FARTHEST_WORD))
            if page.atoms.prose[atom].strip()
        ]
        if worded or not row:
            return max((atom for atom in worded if atom < start), default=next(iter(worded), None))
        before, after, host = page.line_index(start) - 1, page.line_index(target.end), row
        near = page.lines[max(before, 0) : after + 2]
        beside = [x for x in near if x.end <= start][-1:]
        beside += [x for x in near if x.start >= target.end][:1]
        while host and not any(nodes.starts[host] <= x.start < nodes.ends[host] for x in beside):
            host = nodes.parents[host]
        if settlement.shows(x for x in beside if nodes.starts[host] <= x.start < nodes.ends[host]):
            self.alone.setdefault(row, shown)
        return None
