"""Frames: open containers that collect the blocks inside an element, and shape them at its end."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple

import attrs

from smallprint.building._context import BuildContext
from smallprint.document import (
    Block,
    Callout,
    Definition,
    DefinitionList,
    Details,
    Figure,
    Heading,
    Inline,
    Label,
    ListBlock,
    ListItem,
    Paragraph,
    Quote,
    Text,
    block_text,
    children,
    fold,
    one_line,
    restyle,
    simplify,
)

LISTS = frozenset({"ul", "ol", "menu", "dir"})
# More than this in a heading or a term means that its end tag is missing.
_LONGEST_TITLE = 300
# How many nodes before a heading, and inside it, are searched for its anchors.
_ANCHOR_ROWS = 4
# Markdown can count from 0 to this. Any other number is written out.
_LARGEST_NUMBER = 999_999_999
# Google Docs' and Quill's.
_LEVEL_CLASS = re.compile(r"(?:lst-kix_\w+|ql-indent)-([0-9])")
_DEEPEST_LEVEL = 8
_SHORTEST_STEP = 40  # characters
_CALLOUT_TITLE = re.compile(r"(?:^|[-_\s])(?:title|heading|label)\b|admonitionHeading")


class Item(NamedTuple):
    item: ListItem
    xpath: str
    level: int = 0
    """How deep it lies in a list that an editor wrote flat, with each item's level beside it."""


class Entry(NamedTuple):
    """A term, or the description of the terms before it."""

    term: tuple[Inline, ...]
    blocks: tuple[Block, ...]
    xpath: str


Part = Block | Item | Entry


class Frame:
    """A container that adds no structure of its own."""

    def __init__(self, context: BuildContext, row: int) -> None:
        self.context, self.row = context, row
        self.parts: list[Part] = []

    def child(self, row: int, tag: str) -> Frame | None:
        """The frame for an element that has a meaning only in this container."""
        return None

    def finish(self) -> Iterable[Part]:
        return self.blocks()

    @property
    def xpath(self) -> str:
        return self.context.page.locator(self.row)

    def blocks(self) -> tuple[Block, ...]:
        """The parts, with neighbouring items and entries gathered into their lists."""
        blocks: list[Block] = []
        parts: list[Any] = self.parts
        for kind, group in groupby(parts, type):
            if kind is Item:
                blocks += _lists(list(group))
            elif kind is Entry:
                blocks.append(_definitions(list(group)))
            else:
                blocks += group
        return tuple(blocks)

    def title_and_rest(self) -> tuple[tuple[Inline, ...], tuple[Block, ...]]:
        blocks = self.blocks()
        if len(blocks) > 1 and len(block_text(blocks)) > _LONGEST_TITLE:
            return one_line(fold(blocks[:1])), blocks[1:]
        return one_line(fold(blocks)), ()


def _lists(items: list[Item]) -> list[ListBlock]:
    """Deeper items go inside the item before them. Bullets and numbers make separate lists."""
    groups: list[tuple[Item, list[Item]]] = []
    for item in items:
        if groups and item.level > groups[-1][0].level:
            groups[-1][1].append(item)
        else:
            groups.append((item, []))
    lists = []
    for _, alike in groupby(groups, lambda group: group[0].item.number is None):
        same = list(alike)
        nested = (
            attrs.evolve(item, blocks=(*item.blocks, *_lists(deeper))) if deeper else item
            for (item, _, _), deeper in same
        )
        lists.append(ListBlock(tuple(nested), same[0][0].xpath))
    return lists


def _definitions(entries: list[Entry]) -> DefinitionList:
    items: list[tuple[list[tuple[Inline, ...]], list[Block]]] = []
    for entry in entries:
        if not items or (entry.term and items[-1][1]):
            items.append(([], []))
        items[-1][0].extend([entry.term] if entry.term else [])
        items[-1][1].extend(entry.blocks)
    definitions = tuple(Definition(tuple(terms), tuple(blocks)) for terms, blocks in items)
    return DefinitionList(definitions, entries[0].xpath)


class Slot(Frame):
    """Collects into a part of its container, such as a caption, and not into the flow."""

    def __init__(self, context: BuildContext, row: int, target: list[Block]) -> None:
        super().__init__(context, row)
        self._target = target

    def finish(self) -> Iterable[Part]:
        self._target += self.blocks()
        return ()


class HeadingFrame(Frame):
    def finish(self) -> Iterable[Part]:
        inlines, rest = self.title_and_rest()
        if not any(isinstance(inline, Text) for inline in inlines):
            return self.blocks()
        if all(inline.style.bold for inline in inlines if isinstance(inline, Text)):
            inlines = restyle(inlines, bold=False)
        level = int(self.context.tags[self.row][1])
        return (Heading(level, inlines, self.xpath, self._anchors()), *rest)

    def _anchors(self) -> tuple[str, ...]:
        """Its own, those inside it, and those of a section or an empty element just before it."""
        page = self.context.page
        starts, texts, first = page.nodes.starts, page.atoms.texts, self.row
        while first > max(1, self.row - _ANCHOR_ROWS) and not any(
            map(str.strip, texts[starts[first - 1] : starts[first]])
        ):
            first -= 1
        rows = range(first, min(page.nodes.stops[self.row], self.row + _ANCHOR_ROWS))
        names = (page.attribute(row, name) for row in rows for name in ("id", "name"))
        return tuple(dict.fromkeys(filter(None, names)))


class QuoteFrame(Frame):
    def child(self, row: int, tag: str) -> Frame | None:
        # A forum's quotation wraps its attribution and a `blockquote`; that is one quote.
        wrapper = self.context.page.nodes.tags[self.row] != "blockquote"
        return Frame(self.context, row) if wrapper and tag == "blockquote" else None

    def finish(self) -> Iterable[Part]:
        return (Quote(blocks, self.xpath),) if (blocks := self.blocks()) else ()


class ListFrame(Frame):
    def __init__(self, context: BuildContext, row: int) -> None:
        super().__init__(context, row)
        self._numbers = item_numbers(context, row) if context.tags[row] == "ol" else {}
        self._flat, self._count = False, 0

    def child(self, row: int, tag: str) -> Frame | None:
        if tag != "li":
            return None
        level = self._level(row)
        self._flat = self._flat or level is not None
        self._count += 1
        number = self._numbers.get(row)
        if self._takes_written_number(row, number or self._count):
            number = number or self._count
        return ItemFrame(self.context, row, number, self.row, level or 0)

    def _takes_written_number(self, item: int, number: int) -> bool:
        """A step often starts with its number in an element of its own. A quantity is no such."""
        page, start = self.context.page, self.context.page.nodes.starts[item]
        if self.context.atom_count(item) < 2:
            return False
        for atom in range(start, page.nodes.ends[item] - 1)[:6]:
            if text := page.atoms.prose[atom].strip():
                break
        if text.lstrip("#0").rstrip(".)") != str(number) or page.atoms.owners[atom] == item:
            return False
        lines = page.lines_in(atom, page.nodes.ends[item])
        alone = (
            lines[0].text == text and sum(len(line.text) for line in lines[1:4]) > _SHORTEST_STEP
        )
        pointed = not text.isdigit() and not page.atoms.prose[atom + 1][:1].isdigit()
        if not (alone or pointed) or self.context.fates.of[atom] != self.context.fate:
            return False
        return self.context.set_aside_ranges([(atom, atom + 1)], "list-marker", None, text)

    def _level(self, item: int) -> int | None:
        page = self.context.page
        if level := self.context.number(item, "data-aria-level"):  # Word for the web
            return level - 1
        classes = page.nodes.classes[self.row] + page.nodes.classes[item]
        match = classes and _LEVEL_CLASS.search(classes)
        return int(match[1]) if match else None

    def finish(self) -> Iterable[Part]:
        # A list directly inside a list shows as part of the item before it.
        parts: list[Part] = []
        nested: dict[int, list[Block]] = {}
        for part in self.parts:
            if isinstance(part, ListBlock) and parts and isinstance(parts[-1], Item):
                nested.setdefault(len(parts) - 1, []).append(part)
            else:
                parts.append(part)
        for index, lists in nested.items():
            if isinstance(host := parts[index], Item):
                item = attrs.evolve(host.item, blocks=(*host.item.blocks, *lists))
                parts[index] = host._replace(item=item)
        self.parts = parts
        # A flat list goes on in the next element, so its items are left for the parent to gather.
        return parts if self._flat else self.blocks()


def item_numbers(context: BuildContext, ordered: int) -> dict[int, int]:
    """Number every item, kept or not, so that a partly kept list keeps its numbers."""
    rows = list(context.outermost(ordered, {"li"}, LISTS))
    step = -1 if context.page.attribute(ordered, "reversed") is not None else 1
    start = context.number(ordered, "start")
    number = start if start is not None else len(rows) if step < 0 else 1
    numbers = {}
    for row in rows:
        value = context.number(row, "value")
        numbers[row] = number if value is None else value
        number = numbers[row] + step
    return numbers


class ItemFrame(Frame):
    def __init__(
        self, context: BuildContext, row: int, number: int | None, list_row: int, level: int = 0
    ) -> None:
        super().__init__(context, row)
        self._number, self._list_row, self._level = number, list_row, level

    def finish(self) -> Iterable[Part]:
        if not (blocks := self.blocks()):
            return ()
        item = ListItem(blocks, self._number, self._checked())
        if item.number is not None and not 0 <= item.number <= _LARGEST_NUMBER:
            numbered = simplify(ListBlock((item,), self.xpath))
            item = ListItem(numbered)
        # Only an item that holds no container is moved deeper, which bounds the Document's depth.
        movable = self._level > 0 and not any(map(children, blocks))
        level = min(self._level, _DEEPEST_LEVEL) if movable else 0
        return (Item(item, self.context.page.locator(self._list_row), level),)

    def _checked(self) -> bool | None:
        """The state of a checkbox that stands before the item's first word."""
        page = self.context.page
        nodes = page.nodes
        for row in range(self.row + 1, min(nodes.stops[self.row], self.row + 5)):
            if nodes.tags[row] in LISTS:
                break
            if (
                nodes.tags[row] == "input"
                and (page.attribute(row, "type") or "").lower() == "checkbox"
            ):
                before = page.atoms.prose[nodes.starts[self.row] : nodes.starts[row]]
                return (
                    None if "".join(before).strip() else page.attribute(row, "checked") is not None
                )
        return None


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
