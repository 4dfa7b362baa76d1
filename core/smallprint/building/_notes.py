"""Footnotes: numbers the marks, and moves each note that has one to the end."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

import attrs

from smallprint.accounting import REVIEWER, Run
from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._runs import split_runs
from smallprint.document import (
    Block,
    Footnote,
    Inline,
    NoteReference,
    Paragraph,
    Style,
    Text,
)
from smallprint.markup import Note
from smallprint.page import PREFORMATTED, NoteSpan
from smallprint.text import split_marks

ReadRuns = Callable[[Sequence[Run], int], tuple[Block, ...]]
"""Builds the blocks of some runs, which lie inside the element in a row."""

_LONGEST_MARK = 100  # characters, enough for a long series of numbers
_AFTER_LABEL = lazy_pattern(r"^[\])）】]?[.:：．、]?(?:\s+|(?=[^\x00-\x7f]))")
# A note that is one of these is shown as one.
_SHOWN_WHOLE = PREFORMATTED | {"ul", "ol", "blockquote", "figure", "table"}
_RAISED = Style(script="sup")


class _Note(NamedTuple):
    row: int
    span: NoteSpan
    number: int


class Notes:
    """`marks` holds the rows that `refer` reads in place of the walk."""

    def __init__(self, context: BuildContext) -> None:
        self._context, self._page = context, context.page
        self.marks: dict[int, dict[str, _Note]] = {}
        self._runs: dict[int, list[Run]] = {}
        self._notes: dict[int, _Note] = {}
        self._referred: set[int] = set()

    def take(self, runs: list[Run]) -> list[Run]:
        """The runs that stay in the text, once the notes have been taken out."""
        links = self._links()
        if not links:
            return runs
        numbers = _number(links)
        for mark, label, element, target, body in links:
            if not self._is_kept(mark.start, mark.end):
                continue
            span = NoteSpan(target.start, body, target.end)
            note = _Note(element.index, span, numbers[span.start])
            if self._is_kept(body, span.end):
                self._notes[note.number] = note
            elif self._is_outside_scope(span):
                continue
            self.marks.setdefault(mark.index, {})[label] = note
        notes = sorted(self._notes.values(), key=lambda note: note.span)
        rest, taken = split_runs(runs, [(note.span.start, note.span.end) for note in notes])
        self._runs = {note.number: own for note, own in zip(notes, taken, strict=True)}
        # A sidenote with no mark of its own is met where it stands.
        rest += [own[0] for note, own in zip(notes, taken, strict=True) if note.row in self.marks]
        return sorted(rest)

    def refer(self, row: int) -> list[Inline]:
        """What a mark shows. That of a removed note stays as raised text, and links nowhere."""
        context, notes = self._context, self.marks[row]
        label = context.kept_prose(row)
        is_sidenote = any(note.row == row for note in notes.values())
        marks = list(notes) if is_sidenote else split_marks(label) or list(notes)
        shown: list[Inline] = []
        for mark in marks:
            if (note := notes.get(mark)) and note.number in self._notes:
                self._referred.add(note.number)
                shown.append(NoteReference(note.number))
            elif shown and isinstance(last := shown[-1], Text):
                shown[-1] = Text(f"{last.text},{mark}", _RAISED)
            else:
                shown.append(Text(mark, _RAISED))
        return shown

    def finish(self, read: ReadRuns) -> tuple[tuple[Block, ...], tuple[Footnote, ...]]:
        """The blocks of the notes whose mark was never shown, as in code, and the footnotes."""
        unmarked: list[Block] = []
        footnotes = []
        for number, note in sorted(self._notes.items()):
            blocks = _without_punctuation(read(self._runs[number], self._outer(note)), note.span)
            if number in self._referred:
                footnotes.append(Footnote(number, blocks, self._page.locator(note.row)))
            else:
                unmarked += blocks
        return tuple(unmarked), tuple(footnotes)

    def _links(self) -> list[Note]:
        """The marks outside notes that are kept, or were until a reviewer removed them."""
        answers, fates, links = self._context.meanings.notes, self._context.fates, []
        apart: list[tuple[int, int]] = []
        for span in sorted({(link.target.start, link.target.end) for link in answers}):
            if not apart or span[0] >= apart[-1][1]:
                apart.append(span)
        for link in answers:
            mark, start, last = link.mark, link.mark.start, len(fates.of)
            around = apart[bisect_right(apart, (start, last)) - 1]
            own = apart[bisect_right(apart, (link.target.start, last)) - 1]
            is_sidenote = mark.index == link.element.index
            in_a_note = around[0] <= start < around[1] and not is_sidenote
            is_apart = own == (link.target.start, link.target.end)
            # Only the label of a mark is shown, so it must have no other words to lose.
            is_mark = is_sidenote or len(self._page.text(start, mark.end)) <= _LONGEST_MARK
            if is_apart and is_mark and not in_a_note and start < mark.end:
                was_removed = fates.is_removed(start) and fates.cause(start).component == REVIEWER
                if was_removed or self._is_kept(start, mark.end):
                    links.append(link)
        return links

    def _is_kept(self, start: int, end: int) -> bool:
        context, prose = self._context, self._page.atoms.prose
        fates = context.fates.of
        return any(fates[a] == context.fate and prose[a].strip() for a in range(start, end))

    def _is_outside_scope(self, span: NoteSpan) -> bool:
        """Then nobody removed the note, and the mark's link still leads a reader to it."""
        fates, atoms = self._context.fates, range(span.body, span.end)
        return bool(atoms) and not any(fates.of[a] or fates.is_removed(a) for a in atoms)

    def _outer(self, note: _Note) -> int:
        """The element whose inside is the note's text."""
        page, (_, body, end) = self._page, note.span
        runs, fates = self._runs[note.number], self._context.fates.of
        atoms = [a for run in runs for a in range(run.start, run.end) if fates[a]]
        shown = [atom for atom in atoms if not page.atoms.texts[atom].isspace()]
        row = page.enclosing(shown[0], shown[-1] + 1) if shown else page.enclosing(body, end)
        nodes = page.nodes
        holder = row
        while holder > note.row:
            if (
                nodes.tags[holder] in ("td", "dd")
                and nodes.starts[holder] >= body > note.span.start
            ):
                return holder
            holder = nodes.parents[holder]
        outer = min(row, holder)
        return nodes.parents[outer] if nodes.tags[outer] in _SHOWN_WHOLE else outer


def _number(links: Sequence[Note]) -> dict[int, int]:
    """Each note's number, by its first atom: the page's own, or else the next that is free."""
    numbers: dict[int, int] = {}
    taken = {0}
    for link in links:
        own = int(link.label) if link.label.isdecimal() else 0
        if link.target.start not in numbers and own not in taken:
            numbers[link.target.start] = own
            taken.add(own)
    last = max(taken)
    for link in links:
        if link.target.start not in numbers:
            numbers[link.target.start] = last = last + 1
    return numbers


def _without_punctuation(blocks: tuple[Block, ...], span: NoteSpan) -> tuple[Block, ...]:
    """The full stop or bracket after a note's own mark goes with the mark."""
    if span.start < span.body and blocks and isinstance(first := blocks[0], Paragraph):
        run, *rest = first.inlines
        if isinstance(run, Text) and (text := _AFTER_LABEL.sub("", run.text)):
            return (attrs.evolve(first, inlines=(Text(text, run.style), *rest)), *blocks[1:])
    return blocks
