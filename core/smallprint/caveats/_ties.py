"""Keeps claims and notes together, and turns ties and small print into caveats."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from smallprint.accounting import (
    REVIEWER,
    Cause,
    Decision,
    Fate,
    Fates,
    Need,
    NoticeKind,
    ReviewItem,
    Scope,
    Span,
)
from smallprint.caveats._model import Caveat, Claim, Place, SmallPrint, Tie, TieKind
from smallprint.caveats._text import PageText
from smallprint.document import ContentPassage, Document, PassageFinder, mark_hidden, read_passages
from smallprint.page import TextRange

_LONGEST_OPENING = 12  # characters of a note's own mark, with its brackets and spaces
_FEWEST_LETTERS = 10  # for what is left of a passage to be a caveat of its own
_FURNITURE = frozenset({"nav", "footer", "dialog", "select"})
_MOST_ANCESTORS = 40


class Placed(NamedTuple):
    """A caveat with its position in the page, and that of each claim."""

    caveat: Caveat
    range: TextRange
    claims: tuple[TextRange, ...]
    span: Span
    """The same in atoms."""
    claim_spans: tuple[Span, ...]


class Ties:
    """The ties of one run. `fates` is first the proposal, and then the settled fates."""

    def __init__(self, fates: Fates) -> None:
        self.text, self._page = PageText(fates), fates.page
        self.document = Document()
        """Set once it is built. Claims take their context from it."""
        self.marked: list[Tie] = []
        """Every tie by mark, also those whose note is no caveat."""
        self._stated: list[tuple[str, Tie]] = []
        self._inferred: list[Tie] = []
        self._claims: dict[tuple[TextRange, TieKind], Claim] = {}

    @property
    def fates(self) -> Fates:
        return self.text._fates

    @fates.setter
    def fates(self, fates: Fates) -> None:
        self.text._fates = fates

    def state(self, component: str, ties: Sequence[Tie]) -> None:
        self.marked += ties
        self._stated += ((component, tie) for tie in ties if tie.qualifies)

    def infer(self, ties: Iterable[Tie]) -> None:
        """An inferred tie changes no fate, so both its ends must have been kept."""
        text = self.text
        for tie in ties:
            if tie.caveat and text.is_kept(tie.caveat) and text.is_content(tie.claim):
                marked = any(any(_overlapping(self._notes, end)) for end in (tie.caveat, tie.claim))
                if not marked and text.is_content(tie.caveat) == text.in_content:
                    self._inferred.append(tie)

    def ask_about(self, passages: Iterable[SmallPrint], *, in_content: bool) -> None:
        """Set what the finders by wording will see."""
        self.text._in_content = in_content
        self.text._small_print = tuple(
            SmallPrint(rest, passage.kind)
            for passage in passages
            for rest in self._remainder(passage.range, self._notes)
        )

    def needs(self, scope: Scope) -> list[Need]:
        """A kept claim brings its note, and then a kept note brings its claim."""
        text = self.text
        together = [
            (component, tie.caveat, tie.claim, tie.kind)
            for component, tie in self._stated
            if tie.caveat and tie.keep_together
        ]
        notes: dict[TextRange, tuple[Cause, list[Span]]] = {}
        claims: dict[int, tuple[Cause, list[Span]]] = {}
        for component, note, claim, kind in together:
            cause = Cause("marked-note", component, kind=kind)
            notes.setdefault(note, (cause, []))[1].append(text.atoms_of(claim))
            if not text.is_kept(claim):
                cause = Cause("marked-claim", component)
                for line in range(text.line_at(claim.start), text.line_at(claim.end - 1) + 1):
                    claims.setdefault(line, (cause, []))[1].append(text.atoms_of(note))
        needs = []
        for note, (cause, when) in sorted(notes.items()):
            needs.append(Need(when, Span(self._opening(note), text.atoms_of(note).end), cause))
        return needs + self._claim_needs(scope, claims)

    def marked_under(self, fates: Fates) -> list[Placed]:
        """The notes that marks would tie if the fates were these."""
        ties = Ties(fates)
        ties._stated, ties.marked, ties.document = self._stated, self.marked, self.document
        return ties.tied(in_content=True)

    def _opening(self, note: TextRange) -> int:
        """The atom at which a note begins with its own mark."""
        start = self.text.row_start(note.start)
        label = self.text.strip(TextRange(start, note.start))
        is_mark = label is None or label.end - label.start <= _LONGEST_OPENING
        return self.text.atom_at(start if is_mark else note.start)

    def _claim_needs(self, scope: Scope, claims: dict[int, tuple[Cause, list[Span]]]) -> list[Need]:
        """Pages repeat a banner for each size of screen, so only one copy of a line is brought."""
        said = {line.text for line in self.text.content_lines()} if claims else set()
        copies: dict[str, tuple[Span, Cause, list[Span]]] = {}
        for index, (cause, when) in sorted(claims.items()):
            start, end, _, words = self._page.lines[index]
            if words not in said and self._in_region(scope, start, end):
                copies.setdefault(words, (Span(start, end), cause, []))[2].extend(when)
        return [Need(when, line, cause, on_notices=True) for line, cause, when in copies.values()]

    def _in_region(self, scope: Scope, start: int, end: int) -> bool:
        page, root = self._page, scope.root
        if not root.start <= start < end <= root.end or page.hidden_atoms[start]:
            return False
        inside = page.node(page.atoms.owners[start])
        tags = [n.tag for n in islice(inside.ancestors(), _MOST_ANCESTORS) if root.contains(n)]
        is_masthead = "header" in tags and not {"main", "article"} & {root.tag, *tags}
        return not is_masthead and _FURNITURE.isdisjoint(tags)

    def unmatched(self) -> Iterator[ReviewItem]:
        """One item for each mark in the content whose note is missing, at its first use."""
        lost: dict[str | None, list[Tie]] = {}
        for _, tie in self._stated:
            if tie.caveat is None and self.text.is_content(tie.claim):
                lost.setdefault(tie.mark, []).append(tie)
        for mark, (first, *others) in lost.items():
            more = f" and {len(others):,} more" if others else ""
            claim = mark_hidden(self._read_claim(first.claim), self.text.is_hidden(first.claim))
            message = f"The note for the mark {mark} is not in this snapshot: “{claim}”{more}"
            yield ReviewItem("unmatched-mark", message, self._xpath(first.claim))

    def small_print_in_content(self, decisions: Sequence[Decision]) -> list[SmallPrint]:
        """A keep may name the sentences of its passage that are the small print."""
        fates = self.fates
        found: list[SmallPrint] = []
        named = {(keep.start, keep.end): keep.words for keep in decisions if keep.words}
        spans = sorted(named)
        keeps = (keep for keep in decisions if keep.kind)
        is_reviewed = any(cause.kind and cause.component == REVIEWER for cause in fates.causes)
        if not is_reviewed and all(fates.of.find(Fate.CONTENT, k.start, k.end) < 0 for k in keeps):
            return []
        for index, group in groupby(fates.runs([Fate.CONTENT]), lambda run: run.cause):
            if kind := fates.causes[index].kind:
                runs = list(group)
                whole = self.text.range_of(Span(runs[0].start, runs[-1].end))
                at = bisect_right(spans, runs[0].start, key=lambda span: span[0]) - 1
                words = named[spans[at]] if at >= 0 and runs[-1].end <= spans[at][1] else ()
                parts = self._in_runs(self.text.find(words, whole)) if words else []
                found += (SmallPrint(part, kind) for part in parts or [whole])
        return found

    def _in_runs(self, sentences: Iterable[TextRange]) -> list[TextRange]:
        """Sentences of small print that follow one another are one caveat."""
        runs: list[TextRange] = []
        for start, end in sentences:
            goes_on = runs and not self.text.string[runs[-1].end : start].strip()
            runs.append(TextRange(runs.pop().start if goes_on else start, end))
        return runs

    def tied(self, footnotes: Container[str] = (), *, in_content: bool) -> list[Placed]:
        """The caveats that have claims, in the content or in the notices."""
        text = self.text
        found: dict[TextRange, dict[TextRange, tuple[Tie, TieKind]]] = {}
        ties: list[tuple[Tie, TieKind]] = [(tie, "mark") for _, tie in self._stated]
        ties += [(tie, "wording") for tie in self._inferred]
        for tie, how in ties:
            if tie.caveat and self._may_name(tie.claim):
                found.setdefault(tie.caveat, {}).setdefault(tie.claim, (tie, how))
        return [
            placed
            for note, claims in sorted(found.items())
            if text.is_kept(note) and text.is_content(note) == in_content
            if (placed := self._place(note, claims, footnotes)).caveat.text
        ]

    def untied(self, passages: Iterable[SmallPrint], tied: Sequence[Placed]) -> Iterator[Placed]:
        """What the tied caveats leave of these passages."""
        notes = _merged(placed.range for placed in tied)
        claims = _merged(claim for placed in tied for claim in placed.claims)
        for whole, kind in passages:
            # An offer that was kept only for the sake of its terms has no kind of its own.
            has_kind = self.fates.cause(self.text.atom_at(whole.start)).kind is not None
            for rest in self._remainder(whole, notes):
                # What is left of a paragraph that holds a claim and its caveat is the claim.
                if (rest == whole and has_kind) or not next(_overlapping(claims, rest), None):
                    place: Place = "content" if self.text.is_content(rest) else "notice"
                    if words := self.text.read(rest):
                        hidden = self.text.is_hidden(rest)
                        caveat = Caveat(words, self._xpath(rest), kind, place, hidden=hidden)
                        yield self._placed(caveat, rest, ())

    def _remainder(self, whole: TextRange, notes: Sequence[TextRange]) -> Iterator[TextRange]:
        inside = list(_overlapping(notes, whole))
        starts = (whole.start, *(note.end for note in inside))
        for start, end in zip(starts, (*(note.start for note in inside), whole.end), strict=True):
            if not inside or sum(map(str.isalpha, self.text.string[start:end])) >= _FEWEST_LETTERS:
                yield TextRange(start, end)

    @cached_property
    def _notes(self) -> list[TextRange]:
        ties = (tie for _, tie in self._stated if self._may_name(tie.claim))
        return _merged(tie.caveat for tie in ties if tie.caveat)

    def _may_name(self, claim: TextRange) -> bool:
        """Words that a reviewer or a policy removed are no claim. Those outside the scope are."""
        atom = self.text.atom_at(claim.start)
        return self.text.is_kept(claim) or self.fates.cause(atom) is self.fates.causes[0]

    def _place(
        self,
        note: TextRange,
        ties: dict[TextRange, tuple[Tie, TieKind]],
        footnotes: Container[str],
    ) -> Placed:
        first = next(iter(ties.values()))[0]
        atom = self.text.atom_at(note.start)
        kind: NoticeKind = self.fates.cause(atom).kind or first.kind
        place: Place = "content" if self.text.is_content(note) else "notice"
        if footnotes and place == "content":
            owner = self._page.node(self._page.atoms.owners[atom])
            if any(node.xpath in footnotes for node in (owner, *islice(owner.ancestors(), 8))):
                place = "footnote"
        # Pages repeat a banner for each size of screen. The copy that was kept stands for all.
        kept = {where for where in ties if self.text.is_kept(where)}
        said = {self._claim(where, ties[where][1]).text for where in kept}
        claims = {}
        for where, (_, how) in sorted(ties.items()):
            claim = self._claim(where, how)
            if claim.text and (where in kept or claim.text not in said):
                said.add(claim.text)
                claims[where] = claim
        words, xpath, hidden = self.text.read(note), self._xpath(note), self.text.is_hidden(note)
        caveat = Caveat(words, xpath, kind, place, first.mark, tuple(claims.values()), hidden)
        return self._placed(caveat, note, tuple(claims))

    def _placed(self, caveat: Caveat, words: TextRange, claims: tuple[TextRange, ...]) -> Placed:
        atoms = self.text.atoms_of
        return Placed(caveat, words, claims, atoms(words), tuple(map(atoms, claims)))

    def _claim(self, where: TextRange, how: TieKind) -> Claim:
        if (where, how) not in self._claims:
            words, xpath = self._read_claim(where), self._xpath(where)
            context = self.context(words, xpath) if self.text.is_content(where) else ""
            self._claims[where, how] = Claim(words, xpath, context, how, self.text.is_hidden(where))
        return self._claims[where, how]

    def _read_claim(self, where: TextRange) -> str:
        return self.text.read(where, _overlapping(self._markers, where))

    @cached_property
    def _markers(self) -> list[TextRange]:
        return _merged(tie.marker for _, tie in self._stated if tie.marker)

    def context(self, words: str, xpath: str) -> str:
        """What a reader needs to place these words of the content."""
        passages, finder = self._passages
        found = finder.find(words, xpath)
        return " › ".join(passages[found[0]].context) if found else ""

    @cached_property
    def _passages(self) -> tuple[list[ContentPassage], PassageFinder]:
        passages = read_passages(self.document.blocks, {t.mark for t in self.marked if t.mark})
        return passages, PassageFinder(passages)

    def _xpath(self, words: TextRange) -> str:
        return self._page.origin(*self.text.atoms_of(words))[0]


def _merged(ranges: Iterable[TextRange]) -> list[TextRange]:
    merged: list[TextRange] = []
    for start, end in sorted(set(ranges)):
        if merged and start < merged[-1].end:
            merged[-1] = TextRange(merged[-1].start, max(end, merged[-1].end))
        else:
            merged.append(TextRange(start, end))
    return merged


def _overlapping(merged: Sequence[TextRange], words: TextRange) -> Iterator[TextRange]:
    first = bisect_right(merged, words.start, key=lambda other: other.end)
    return iter(merged[first : bisect_left(merged, words.end, key=lambda other: other.start)])
