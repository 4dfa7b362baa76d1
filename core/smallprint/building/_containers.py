"""Which frame an element opens, and those of quotations, definitions, figures and the like."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from smallprint.building._context import BuildContext
from smallprint.building._frames import Entry, Frame, HeadingFrame, ItemFrame, ListFrame, Part, Slot
from smallprint.building._tables import TableFrame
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
from smallprint.markup import CalloutRole, ItemRole, Role
from smallprint.page import HEADINGS, LISTS, collapse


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
        is_term = self.context.tags[self.row] == "dt"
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
        return Slot(self.context, row, self.title) if tag == "figcaption" else None

    def finish(self) -> Iterable[Part]:
        if not self.title or not (blocks := self.blocks()):
            return (*self.blocks(), *self.title)
        return (Figure(blocks, fold(self.title), self.xpath),)


class CalloutFrame(TitledFrame):
    def __init__(self, context: BuildContext, row: int, role: CalloutRole) -> None:
        super().__init__(context, row)
        self._role = role

    def child(self, row: int, tag: str) -> Frame | None:
        is_title = self._role.title and self._role.title.index == row and not self.parts
        return Slot(self.context, row, self.title) if is_title else None

    def finish(self) -> Iterable[Part]:
        if not (blocks := self.blocks()):
            return self.title
        title = one_line(fold(self.title))
        first, label = blocks[0], collapse(self._role.label)
        says_so = (
            isinstance(first, Paragraph | Heading)
            and label.lower() in block_text([first])[:30].lower()
        )
        if not title and label and not says_so:
            # The page showed its kind by colour, which no exit has.
            title = (Label(label, bold=True),)
        return (Callout(self._role.kind, title, blocks, self.xpath),)


FRAMED: dict[str, Callable[[BuildContext, int], Frame]] = {
    **dict.fromkeys(HEADINGS, HeadingFrame),
    **dict.fromkeys(LISTS, ListFrame),
    "li": lambda context, row: ItemFrame(context, row, None, context.parents[row]),
    "dl": Frame,
    "dt": EntryFrame,
    "dd": EntryFrame,
    "blockquote": QuoteFrame,
    "details": DetailsFrame,
    "figure": FigureFrame,
    "table": TableFrame,
}


def open_frame(context: BuildContext, row: int, tag: str, role: Role | None) -> Frame | None:
    if isinstance(role, CalloutRole):
        return CalloutFrame(context, row, role)
    if isinstance(role, ItemRole):
        return ItemFrame(context, row, role.number, context.parents[row], role.level or 0)
    make = FRAMED.get(tag)
    return make(context, row) if make else None
