"""Ties a note to the words before its mark."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import ClassVar

import attrs

from smallprint import Mark, Page, PageText, Span, Tie


@attrs.frozen
class ByMark:
    """Ties each asterisk, dagger or raised number to the nearest following note that has it."""

    tie: ClassVar[str] = "mark"
    keep_together: bool = True
    """Whether a kept claim brings its note, and a kept note its claim."""

    def find_ties(self, page: Page, text: PageText) -> Iterator[Tie]:
        if not (marks := _marks(page, text)):
            return
        from smallprint_ties._claims import claims_of
        from smallprint_ties._notes import Notes

        notes = Notes(page, text)
        for line, group in groupby(marks, lambda mark: text.line_at(mark.range.start)):
            in_line = list(group)
            # `page.footnotes` already leads to a citation.
            wanted = [m for m in in_line if not (m.is_footnote and notes.only_cites(m.notes[0]))]
            places = list(dict.fromkeys(mark.range for mark in in_line))
            claims = claims_of(page, text, line, places) if wanted else {}
            for mark in wanted:
                if (claim := claims[mark.range]) is None:
                    continue
                note = notes.choose(mark, claim)
                if note or (mark.is_sure and not mark.notes):
                    yield Tie(
                        note,
                        claim,
                        mark=mark.label,
                        marker=mark.range,
                        keep_together=self.keep_together,
                        qualifies=not (note and notes.only_cites(note)),
                    )


def _marks(page: Page, text: PageText) -> list[Mark]:
    """With those that only a markup reader knows, such as the marks of notes in the margin."""
    known = {(span.start, span.end) for span in page.note_spans.values()}
    added, skipped = [], set[int]()
    for note in page.markup.notes:
        if (note.target.start, note.target.end) not in known:
            place = text.strip(text.range_of(note.mark))
            words = text.strip(text.range_of(Span(note.body, note.target.end)))
            if place and words:
                added.append(Mark(place, note.label, (words,), is_sure=True))
                skipped.update(
                    range(note.mark.start, note.mark.end), range(note.target.start, note.body)
                )
    # A mark in a dormant state is not shown, so it has no claim.
    skipped.update(atom for x in page.markup.dormant for atom in range(x.start, x.end))
    others = (mark for mark in page.marks if text.atom_at(mark.range.start) not in skipped)
    return sorted([*added, *others], key=lambda mark: mark.range) if skipped else list(page.marks)
