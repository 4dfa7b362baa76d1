"""Frames: open containers that collect the blocks inside an element, and shape them at its end."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import attrs

from smallprint.building._context import BuildContext
from smallprint.building._counters import is_counted, item_marker
from smallprint.document import (
    Block,
    Definition,
    DefinitionList,
    Heading,
    Inline,
    Label,
    ListBlock,
    ListItem,
    Paragraph,
    Post,
    Rule,
    Text,
    block_text,
    children,
    fold,
    one_line,
    restyle,
    simplify,
)
from smallprint.markup import ItemRole
from smallprint.page import LISTS

# More than this in a heading or a term means that its end tag is missing.
_LONGEST_TITLE = 300
# How many nodes before a heading, and inside it, are searched for its anchors.
_ANCHOR_ROWS = 4
# Markdown can count from 0 to this. Any other number is written out.
_LARGEST_NUMBER = 999_999_999
_DEEPEST_LEVEL = 8


class Item:
    """`level` is how deep it lies in a list that an editor wrote flat."""

    def __init__(self, item: ListItem, xpath: str, level: int) -> None:
        self.item, self.xpath, self.level = item, xpath, level


class Entry(NamedTuple):
    """A term, or the description of the terms before it."""

    term: tuple[Inline, ...]
    blocks: tuple[Block, ...]
    xpath: str


class Group:
    """Parts whose form depends on their neighbours, and so is chosen by the frame around them."""

    def take(self, following: Part) -> bool:
        """Add the next part to this group, if it belongs there."""
        raise NotImplementedError

    def parts(self, following: Part | None) -> Iterable[Part]:
        raise NotImplementedError


Part = Block | Item | Entry | Group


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
        gathered: list[Any] = []
        parts: list[Any] = _ungrouped(self.parts) if self.context.meanings.units else self.parts
        for index, part in enumerate(parts, 1):
            kind = type(part)
            if kind is Post:
                if blocks and type(blocks[-1]) is Rule:
                    blocks.pop()  # every exit parts the posts already
            elif blocks and type(blocks[-1]) is Post and kind is not Heading and kind is not Rule:
                blocks.append(Rule(self.xpath))  # What follows a post is not its author's.
            if kind is not Item and kind is not Entry:
                blocks.append(part)
                continue
            gathered.append(part)
            if index == len(parts) or type(parts[index]) is not kind:
                blocks += _lists(gathered) if kind is Item else [_definitions(gathered)]
                gathered = []
        return tuple(blocks)

    def title_and_rest(self) -> tuple[tuple[Inline, ...], tuple[Block, ...]]:
        blocks = self.blocks()
        if len(blocks) == 1 and type(only := blocks[0]) is Paragraph and len(only.inlines) == 1:
            return only.inlines, ()
        if len(blocks) > 1 and (len(block_text(blocks)) > _LONGEST_TITLE or _explains(blocks[1])):
            return one_line(fold(blocks[:1])), blocks[1:]
        return one_line(fold(blocks)), ()


def _ungrouped(parts: list[Part]) -> list[Part]:
    done: list[Part] = []
    group: Group | None = None
    for part in parts:
        if group is not None:
            if group.take(part):
                continue
            done += group.parts(part)
        if isinstance(part, Group):
            group = part
        else:
            group = None
            done.append(part)
    return done if group is None else [*done, *group.parts(None)]


def _explains(block: Block) -> bool:
    """A sentence in a block of its own, such as a tooltip's, is no part of a title."""
    text = block_text([block])
    return text.endswith((".", "。")) and len(text.encode()) > 60


def _lists(flat: list[Item]) -> list[ListBlock]:
    """Deeper items go inside the item before them. Bullets and numbers make separate lists."""
    lists: list[ListBlock] = []
    items: list[ListItem] = []
    index, first = 0, flat[0]
    while index < len(flat):
        current, end = flat[index], index + 1
        while end < len(flat) and flat[end].level > current.level:
            end += 1
        item, deeper = current.item, flat[index + 1 : end]
        if (item.number is None) != (first.item.number is None):
            lists.append(ListBlock(tuple(items), first.xpath))
            items, first = [], current
        items.append(attrs.evolve(item, blocks=(*item.blocks, *_lists(deeper))) if deeper else item)
        index = end
    return [*lists, ListBlock(tuple(items), first.xpath)]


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
        Frame.__init__(self, context, row)
        self._target = target

    def finish(self) -> Iterable[Part]:
        self._target += self.blocks()
        return ()


class HeadingFrame(Frame):
    def finish(self) -> Iterable[Part]:
        inlines, rest = self.title_and_rest()
        has_words, is_bold = False, True
        for inline in inlines:
            if isinstance(inline, Text):
                has_words, is_bold = True, is_bold and inline.style.bold
        if not has_words:
            return self.blocks()
        if is_bold:
            inlines = restyle(inlines, bold=False)
        level = self.context.heading_level = int(self.context.tags[self.row][1])
        return (Heading(level, inlines, self.xpath, self._anchors()), *rest)

    def _anchors(self) -> tuple[str, ...]:
        """Its own, those inside it, and those of a section or an empty element just before it."""
        context, first, names = self.context, self.row, []
        texts, attribute = context.page.atoms.texts, context.page.attribute
        while first > max(1, self.row - _ANCHOR_ROWS):
            if "".join(texts[context.starts[first - 1] : context.starts[first]]).strip():
                break
            first -= 1
        for row in range(first, min(context.stops[self.row], self.row + _ANCHOR_ROWS)):
            for name in (attribute(row, "id"), attribute(row, "name")):
                if name and name not in names:
                    names.append(name)
        return tuple(names)


class ListFrame(Frame):
    def __init__(self, context: BuildContext, row: int) -> None:
        Frame.__init__(self, context, row)
        # Every item is numbered, kept or not, so that a partly kept list keeps its numbers.
        self._numbers = context.numbers_of(row) if is_counted(context, row) else {}
        self._flat = False

    def child(self, row: int, tag: str) -> Frame | None:
        if tag != "li":
            return None
        role, number = self.context.roles.get(row), self._numbers.get(row)
        if not isinstance(role, ItemRole):
            return ItemFrame(self.context, row, number, self.row)
        self._flat = self._flat or role.level is not None
        number = number if role.number is None else role.number
        return ItemFrame(self.context, row, number, self.row, role.level or 0)

    def finish(self) -> Iterable[Part]:
        # A list directly inside a list shows as part of the item before it.
        parts: list[Part] = []
        nested: dict[int, list[Block]] = {}
        for part in _ungrouped(self.parts):
            if type(part) is ListBlock and parts and isinstance(parts[-1], Item):
                nested.setdefault(len(parts) - 1, []).append(part)
            else:
                parts.append(part)
        for index, lists in nested.items():
            if isinstance(host := parts[index], Item):
                host.item = attrs.evolve(host.item, blocks=(*host.item.blocks, *lists))
        self.parts = parts
        # A flat list goes on in the next element, so its items are left for the parent to gather.
        return parts if self._flat else self.blocks()


def _after_label(label: Label, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    first: Any = blocks[0]
    if isinstance(first, Paragraph | Heading):
        return (attrs.evolve(first, inlines=(label, *first.inlines)), *blocks[1:])
    return (Paragraph((Label(label.text.rstrip()),), first.xpath), *blocks)


class ItemFrame(Frame):
    def __init__(
        self, context: BuildContext, row: int, number: int | None, list_row: int, level: int = 0
    ) -> None:
        Frame.__init__(self, context, row)
        self._number, self._list_row, self._level = number, list_row, level

    def finish(self) -> Iterable[Part]:
        blocks = self.blocks()
        if not blocks or (len(blocks) == 1 and type(blocks[0]) is Rule):
            return ()  # an item that only draws a line parts its neighbours, as bullets do
        item = ListItem(blocks, self._number, self._checked())
        if marker := item_marker(self.context, self.row, self._list_row, item.number):
            # No exit counts in letters, and the text cites the marker, so it is written out.
            item = ListItem(_after_label(Label(marker), blocks), None, item.checked)
        elif item.number is not None and not 0 <= item.number <= _LARGEST_NUMBER:
            numbered = simplify(ListBlock((item,), self.xpath))
            item = ListItem(numbered)
        # Only an item that holds no container is moved deeper, which bounds the Document's depth.
        movable = self._level > 0 and not any(map(children, blocks))
        level = min(self._level, _DEEPEST_LEVEL) if movable else 0
        return (Item(item, self.context.page.locator(self._list_row), level),)

    def _checked(self) -> bool | None:
        """The state of a checkbox that stands before the item's first word."""
        context = self.context
        tags, attribute = context.page.nodes.tags, context.page.attribute
        for row in range(self.row + 1, min(context.stops[self.row], self.row + 5)):
            if tags[row] in LISTS:
                break
            if tags[row] == "input" and (attribute(row, "type") or "").lower() == "checkbox":
                before = context.prose[context.starts[self.row] : context.starts[row]]
                return None if "".join(before).strip() else attribute(row, "checked") is not None
        return None
