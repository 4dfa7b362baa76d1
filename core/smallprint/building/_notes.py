"""Footnotes: numbers the references, and moves each referenced note to the end."""

from __future__ import annotations

import re
from collections.abc import Iterable

from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, Part
from smallprint.document import Footnote

_BACKLINK_HINT = re.compile(r"back|reverse|return|fnref|ftnref|ednref|cite_ref", re.IGNORECASE)
_LONGEST_BACKLINK = 24


class Notes:
    def __init__(self, context: BuildContext) -> None:
        self._context = context
        self._links = {link.reference: link for link in context.page.footnotes}
        self._numbers: dict[int, int] = {}
        self._marks: dict[int, str] = {}
        self._built: dict[int, Footnote] = {}
        self._inside = range(0)

    def refer(self, row: int) -> int | None:
        """The number that this link shows, if it refers from the text to a note that is kept."""
        link = self._links.get(row)
        if link is None or row in self._inside:
            return None
        if link.note not in self._numbers:
            if not self._context.kept_prose(link.note).strip():
                return None
            self._numbers[link.note], self._marks[link.note] = len(self._numbers) + 1, link.mark
        return self._numbers[link.note]

    def frame(self, row: int) -> Frame | None:
        if row not in self._numbers or row in self._inside:
            return None
        self._inside = range(row, self._context.page.nodes.stops[row])
        self._drop_backlinks(row)
        return _NoteFrame(self._context, row, self._numbers[row], self._built)

    def footnotes(self) -> tuple[Footnote, ...]:
        """A note that turned out to lie inside another, or in code, stays where it is."""
        return tuple(
            self._built.get(number) or Footnote(number, (), self._context.page.locator(row))
            for row, number in self._numbers.items()
        )

    def _drop_backlinks(self, note: int) -> None:
        """The note's own mark and its links back to the text mean nothing once it has moved."""
        context, page = self._context, self._context.page
        for row in self._inside[1:]:
            text = context.raw_prose(row).strip() if context.atom_count(row) < 16 else None
            if text is None or len(text) > _LONGEST_BACKLINK:
                continue
            href = page.attribute(row, "href") or ""
            hints = (
                f"{page.nodes.classes[row]} {page.attribute(row, 'role')} {href.partition('#')[2]}"
            )
            leads = not "".join(
                page.atoms.prose[page.nodes.starts[note] : page.nodes.starts[row]]
            ).strip()
            is_mark = leads and text.strip("[]().:^ ") == self._marks[note]
            is_arrow = "#" in href and not any(map(str.isalnum, text))
            if (
                is_mark
                or is_arrow
                or (("#" in href or "backlink" in hints) and _BACKLINK_HINT.search(hints))
            ):
                context.set_aside(row, "footnote-backlink")


class _NoteFrame(Frame):
    def __init__(
        self, context: BuildContext, row: int, number: int, built: dict[int, Footnote]
    ) -> None:
        super().__init__(context, row)
        self._number, self._built = number, built

    def finish(self) -> Iterable[Part]:
        self._built[self._number] = Footnote(self._number, self.blocks(), self.xpath)
        return ()
