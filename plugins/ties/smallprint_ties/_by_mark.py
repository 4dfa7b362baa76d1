"""Ties a note to the words before its mark."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import ClassVar

import attrs

from smallprint import Page, PageText, Tie


@attrs.frozen
class ByMark:
    """Ties each asterisk, dagger or raised number to the nearest following note that has it."""

    tie: ClassVar[str] = "mark"
    keep_together: bool = True
    """Whether a kept claim brings its note, and a kept note its claim."""

    def find_ties(self, page: Page, text: PageText) -> Iterator[Tie]:
        from smallprint_ties._marks import Marks

        marks = Marks(page, text)
        if not marks.references:
            return
        from smallprint_ties._claims import claims_of, surely_refers
        from smallprint_ties._notes import Notes

        notes = Notes(page, text, marks)
        for _, group in groupby(marks.references, lambda mark: mark.line):
            in_line = list(group)
            pairs = [
                (index, label, note)
                for index, mark in enumerate(in_line)
                for label in mark.labels
                if (note := notes.find(mark, label)) or surely_refers(text, mark, label)
                # `page.footnotes` already leads to a linked citation.
                if not (note and mark.links and notes.qualifies_nothing(note))
            ]
            claims = claims_of(page, text, in_line) if pairs else []
            for index, label, note in pairs:
                if claim := claims[index]:
                    marker, together = in_line[index].range, self.keep_together
                    caveat = notes.by_title(label, note, claim)
                    qualifies = not (note and notes.qualifies_nothing(note))
                    yield Tie(
                        caveat,
                        claim,
                        mark=label,
                        marker=marker,
                        keep_together=together,
                        qualifies=qualifies,
                    )
