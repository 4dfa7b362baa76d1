"""Footnotes: numbers the marks, and moves each note that has one to the end."""

from __future__ import annotations

import re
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
from smallprint.page import PREFORMATTED, NoteLink, NoteSpan, split_marks

ReadRuns = Callable[[Sequence[Run], int], tuple[Block, ...]]
"""Builds the blocks of some runs, which lie inside the element in a row."""

_BACKLINK_HINT = lazy_pattern(r"back|reverse|return|fnref|ftnref|ednref|cite_ref", re.IGNORECASE)
_BACKLINK_CLASS = lazy_pattern(
    r"backlink|backref|__back|back-?(?:to|cta|btn|button)", re.IGNORECASE
)
_LONGEST_BACKLINK = 24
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
        for span, mark in sorted({span: link.mark for link, span in links.items()}.items()):
            self._drop_backlinks(span, mark)
        links = {link: span for link, span in links.items() if self._has_kept_mark(link)}
        for link, span in links.items():
            note = _Note(link.note, span, numbers[span.start])
            if self._is_kept(span.body, span.end):
                self._notes[note.number] = note
                if span.copy:
                    self._context.set_aside(span.copy, "duplicate-note", self._text(span))
            elif self._is_outside_scope(span):
                continue
            self.marks.setdefault(self._mark_row(link), {})[link.mark] = note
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
        if not is_sidenote and len(label.strip()) > 8:
            self._drop_spoken_label(row)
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

    def _links(self) -> dict[NoteLink, NoteSpan]:
        """The marks outside notes that are kept, or were until a reviewer removed them."""
        nodes, links = self._page.nodes, {}
        spans, fates = self._page.note_spans, self._context.fates
        apart: list[tuple[int, int]] = []
        for span in sorted(spans.values()):
            if not apart or span.start >= apart[-1][1]:
                apart.append((span.start, span.end))
        for link, span in spans.items():
            row = self._mark_row(link)
            start = nodes.starts[row]
            around = apart[bisect_right(apart, (start, nodes.ends[0])) - 1]
            own = apart[bisect_right(apart, (span.start, nodes.ends[0])) - 1]
            in_a_note = around[0] <= start < around[1] and row != link.note
            is_apart = own == (span.start, span.end)
            was_removed = fates.is_removed(start) and fates.cause(start).component == REVIEWER
            if is_apart and not in_a_note and (was_removed or self._has_kept_mark(link)):
                links[link] = span
        return links

    def _has_kept_mark(self, link: NoteLink) -> bool:
        nodes, row = self._page.nodes, self._mark_row(link)
        return self._is_kept(nodes.starts[row], nodes.ends[row])

    def _mark_row(self, link: NoteLink) -> int:
        """The element that shows the mark, with the brackets and commas around it."""
        context, row = self._context, link.reference
        if not context.atom_count(row):
            return link.note
        parent = self._page.nodes.parents[row]
        if self._page.nodes.tags[parent] == "sup" and context.atom_count(parent) < 24:
            marks = split_marks(context.raw_prose(parent))
            if marks.count(link.mark) == 1:
                return parent
        return row

    def _is_kept(self, start: int, end: int) -> bool:
        context, prose = self._context, self._page.atoms.prose
        fates = context.fates.of
        return any(fates[a] == context.fate and prose[a].strip() for a in range(start, end))

    def _is_outside_scope(self, span: NoteSpan) -> bool:
        """Then nobody removed the note, and the mark's link still leads a reader to it."""
        fates, atoms = self._context.fates, range(span.body, span.end)
        return bool(atoms) and not any(fates.of[a] or fates.is_removed(a) for a in atoms)

    def _text(self, span: NoteSpan) -> str:
        return self._page.text(span.start, span.end)

    def _outer(self, note: _Note) -> int:
        """The element whose inside is the note's text."""
        page, (_, body, end, _) = self._page, note.span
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

    def _drop_spoken_label(self, row: int) -> None:
        """The word "Footnote", which stands in a mark for screen readers."""
        nodes, prose = self._page.nodes, self._page.atoms.prose
        for atom in range(nodes.starts[row], nodes.ends[row]):
            if (word := prose[atom].strip()).isalpha() and not split_marks(word):
                self._context.set_aside_ranges([(atom, atom + 1)], "footnote-backlink", None, word)

    def _drop_backlinks(self, span: NoteSpan, mark: str) -> None:
        """The note's own mark and its links back to the text mean nothing once it has moved."""
        context, page, nodes = self._context, self._page, self._page.nodes
        start, body, end, _ = span
        if start < body:
            label = page.text(start, body)
            context.set_aside_ranges([(start, body)], "footnote-backlink", None, label)
        for row in sorted({up for a in range(body, end) for up in self._inline_owners(a, body)}):
            if nodes.ends[row] <= end and _is_backlink(context, row):
                context.set_aside(row, "footnote-backlink", mark)

    def _inline_owners(self, atom: int, first: int) -> list[int]:
        owner = self._page.atoms.owners[atom]
        rows = (owner, *self._context.ancestors(owner, 2))
        return [row for row in rows if self._page.nodes.starts[row] >= first]


def _is_backlink(context: BuildContext, row: int) -> bool:
    page = context.page
    tag, classes = page.nodes.tags[row], page.nodes.classes[row]
    if tag in ("a", "span", "button") and classes and _BACKLINK_CLASS.search(classes):
        return all(len(word) < 10 for word in context.raw_prose(row).split()) and (
            len(context.raw_prose(row).split()) < context.atom_count(row) + 4
        )
    href = page.attribute(row, "href") or ""
    if "#" not in href or len(text := context.raw_prose(row).strip()) > _LONGEST_BACKLINK:
        return False
    hints = f"{classes} {page.attribute(row, 'role')} {href.partition('#')[2]}"
    return not any(map(str.isalnum, text)) or _BACKLINK_HINT.search(hints) is not None


def _number(links: dict[NoteLink, NoteSpan]) -> dict[int, int]:
    """Each note's number, by its first atom: the page's own, or else the next that is free."""
    numbers: dict[int, int] = {}
    taken = {0}
    for link, span in links.items():
        if span.start not in numbers and link.mark.isdecimal() and int(link.mark) not in taken:
            numbers[span.start] = int(link.mark)
            taken.add(int(link.mark))
    last = max(taken)
    for span in links.values():
        if span.start not in numbers:
            numbers[span.start] = last = last + 1
    return numbers


def _without_punctuation(blocks: tuple[Block, ...], span: NoteSpan) -> tuple[Block, ...]:
    """The full stop or bracket after a note's own mark goes with the mark."""
    if span.start < span.body and blocks and isinstance(first := blocks[0], Paragraph):
        run, *rest = first.inlines
        if isinstance(run, Text) and (text := _AFTER_LABEL.sub("", run.text)):
            return (attrs.evolve(first, inlines=(Text(text, run.style), *rest)), *blocks[1:])
    return blocks
