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
            for mark, claim in zip(in_line, claims_of(page, text, in_line), strict=True):
                if claim is None:
                    continue
                for label in mark.labels:
                    note = notes.find(mark, label, claim)
                    cites = note is not None and notes.qualifies_nothing(note)
                    # `page.footnotes` already leads to a linked citation.
                    if (note or surely_refers(text, mark, label)) and not (cites and mark.links):
                        yield Tie(
                            note,
                            claim,
                            mark=label,
                            marker=mark.range,
                            keep_together=self.keep_together,
                            qualifies=not cites,
                        )
