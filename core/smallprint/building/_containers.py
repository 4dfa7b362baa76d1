"""The frames of quotations, definitions, details, figures and callouts."""

from __future__ import annotations

from collections.abc import Iterable

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._frames import Entry, Frame, Part, Slot
from smallprint.document import (
    Block,
    Callout,
    Details,
    Figure,
    Heading,
    Label,
    Paragraph,
    Quote,
    block_text,
    fold,
    one_line,
)

_CALLOUT_TITLE = lazy_pattern(r"(?:^|[-_\s])(?:title|heading|label)\b|admonitionHeading")


class QuoteFrame(Frame):
    def child(self, row: int, tag: str) -> Frame | None:
        # A forum's quotation wraps its attribution and a `blockquote`; that is one quote.
        wrapper = self.context.page.nodes.tags[self.row] != "blockquote"
        return Frame(self.context, row) if wrapper and tag == "blockquote" else None

    def finish(self) -> Iterable[Part]:
        return (Quote(blocks, self.xpath),) if (blocks := self.blocks()) else ()


class EntryFrame(Frame):
    def finish(self) -> Iterable[Part]:
        # With its end tag left out, lxml lets an entry adopt those that follow it.
        own = next(
            (i for i, part in enumerate(self.parts) if isinstance(part, Entry)), len(self.parts)
        )
        self.parts, following = self.parts[:own], self.parts[own:]
        page = self.context.page
        is_term = page.nodes.tags[self.row] == "dt"
        term, blocks = self.title_and_rest() if is_term else ((), self.blocks())
        entry = Entry(term, blocks, page.locator(page.nodes.parents[self.row]))
        return (entry, *following) if term or blocks else following


class TitledFrame(Frame):
    def __init__(self, context: BuildContext, row: int) -> None:
        super().__init__(context, row)
        self.title: list[Block] = []


class DetailsFrame(TitledFrame):
    def child(self, row: int, tag: str) -> Frame | None:
        return Slot(self.context, row, self.title) if tag == "summary" and not self.title else None

    def finish(self) -> Iterable[Part]:
        if not self.title or not (blocks := self.blocks()):
            return (*self.title, *self.blocks())
        return (Details(one_line(fold(self.title)), blocks, self.xpath),)


class FigureFrame(TitledFrame):
    def child(self, row: int, tag: str) -> Frame | None:
        if tag == "figcaption" or "wp-caption-text" in self.context.page.nodes.classes[row]:
            return Slot(self.context, row, self.title)
        return None

    def finish(self) -> Iterable[Part]:
        if not self.title or not (blocks := self.blocks()):
            return (*self.blocks(), *self.title)
        return (Figure(blocks, fold(self.title), self.xpath),)


class CalloutFrame(TitledFrame):
    def __init__(self, context: BuildContext, row: int, kind: str, word: str) -> None:
        """`word` is the class that named the kind, if one did."""
        super().__init__(context, row)
        self._kind, self._word = kind, word

    def child(self, row: int, tag: str) -> Frame | None:
        if self.title or self.parts or tag == "span" or self.context.atom_count(row) > 12:
            return None
        titled = _CALLOUT_TITLE.search(self.context.page.nodes.classes[row])
        return Slot(self.context, row, self.title) if titled else None

    def finish(self) -> Iterable[Part]:
        if not (blocks := self.blocks()):
            return self.title
        title = one_line(fold(self.title))
        first = blocks[0]
        says_so = (
            isinstance(first, Paragraph | Heading)
            and self._word in block_text([first])[:30].lower()
        )
        if not title and self._word and not says_so:
            # The page showed its kind by colour, which no exit has.
            title = (Label(self._word.capitalize(), bold=True),)
        return (Callout(self._kind, title, blocks, self.xpath),)
