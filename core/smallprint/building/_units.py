"""Shows each unit with its name first, and with a clear boundary before the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import attrs

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, Group, Item, ItemFrame, Part
from smallprint.document import (
    Block,
    Heading,
    Inline,
    ListBlock,
    ListItem,
    Media,
    Paragraph,
    Rule,
    Text,
    block_text,
    children,
    inline_text,
    one_line,
    restyle,
    simplify,
)
from smallprint.markup import Unit

_MOST_LINES = 10  # in a card that is shown as a list's item
_MOST_CHARACTERS = 600
_LOWEST_HEADING = 6
_STEP = lazy_pattern(r"#? ?(\d{1,3})\.?")


class UnitFrame(Frame):
    def __init__(self, context: BuildContext, row: int, unit: Unit, item: Frame | None) -> None:
        """`item` is the frame that the element would have had, as an `li` has."""
        super().__init__(context, row)
        self._unit, self._item, self._level = unit, item, context.heading_level

    def finish(self) -> Iterable[Part]:
        # The headings inside a card say nothing about the rank of what follows it.
        self.context.heading_level = self._level
        # A rule parts the units, so one inside a unit would seem to end it.
        self.parts = [_with_space(part) for part in self.parts if not isinstance(part, Rule)]
        blocks, item = self.blocks(), None
        if self._item and blocks:
            self._item.parts = list(blocks)
            (item,) = (part for part in self._item.finish() if isinstance(part, Item))
            blocks = item.item.blocks
        name = self._find_name(blocks)
        card = _Card(name, tuple(block for block in blocks if block is not name), self.xpath, item)
        return (_Series(self.context, self.row, self._unit, card),) if blocks else ()

    def _find_name(self, blocks: Sequence[Block]) -> Paragraph | Heading | None:
        context, name = self.context, self._unit.name
        kept = map(str.split, context.kept_texts(name.start, name.end) if name else ())
        if name is None or not (words := next(filter(None, kept), None)):
            return None
        xpath = context.page.locator(context.page.enclosing(name.start, name.end)) + "/"
        for block in blocks:
            if isinstance(block, Paragraph | Heading):
                is_there = xpath.startswith(f"{block.xpath}/")
                if is_there and words[0] in inline_text(block.inlines):
                    return block
        return None


def open_unit(context: BuildContext, row: int, frame: Frame | None) -> Frame | None:
    """An element with a form of its own, such as a quotation or a cell, already has a boundary."""
    unit = context.meanings.units[row]
    if unit.kind not in ("post", "tab") and (frame is None or isinstance(frame, ItemFrame)):
        return UnitFrame(context, row, unit, frame)
    return frame


class _Card(NamedTuple):
    name: Paragraph | Heading | None
    facts: tuple[Block, ...]
    xpath: str
    item: Item | None


class _Series(Group):
    """Neighbouring units, which all take the same form."""

    def __init__(self, context: BuildContext, row: int, unit: Unit, card: _Card) -> None:
        self._kind, self._first, self._cards = unit.kind, unit.siblings[:1], [card]
        self._xpath = context.page.locator(context.parents[row])
        self._level = min(context.heading_level + 1, _LOWEST_HEADING)

    def take(self, following: Part) -> bool:
        if isinstance(following, _Series) and following._first == self._first:
            self._cards += following._cards
            return True
        return False

    def parts(self, following: Part | None) -> Iterator[Part]:
        cards = _with_step_numbers(self._cards)
        is_alone = len(cards) == 1
        is_headed = self._kind in ("plan", "question") or self._has_headings()
        is_small = 4 * sum(map(_is_small, cards)) > 3 * len(cards)
        is_listed = is_small and not is_alone and (self._kind in ("entry", "card") or not is_headed)
        for index, card in enumerate(cards):
            if card.item or is_listed:
                yield self._as_item(card, is_listed=is_listed)
                continue
            name = card.name
            if isinstance(name, Paragraph) and is_headed and card.facts:
                inlines = restyle(one_line(name.inlines), bold=False)
                name = Heading(self._heading_level(), inlines, name.xpath)
            elif isinstance(name, Paragraph) and self._kind == "entry" and card.facts:
                name = attrs.evolve(name, inlines=restyle(name.inlines, bold=True))
            blocks = (attrs.evolve(name, unit=card.xpath), *card.facts) if name else card.facts
            if index and not isinstance(name, Heading):
                yield Rule(card.xpath)
            yield from blocks
        # Without a rule, the text after the last unit would seem to be a part of it.
        is_open = not (is_alone or is_listed or cards[-1].item or self._kind == "question")
        if is_open and following is not None and not isinstance(following, Heading | Rule | Group):
            yield Rule(self._xpath)

    def _has_headings(self) -> bool:
        return any(isinstance(card.name, Heading) for card in self._cards)

    def _heading_level(self) -> int:
        names = (card.name for card in self._cards)
        return next((name.level for name in names if isinstance(name, Heading)), self._level)

    def _as_item(self, card: _Card, *, is_listed: bool) -> Item:
        name, facts = card.name, card.facts
        if is_listed:
            facts = tuple(_without_heading(block) for block in facts)
            if name and (isinstance(name, Heading) or (self._kind != "card" and facts)):
                name = Paragraph(restyle(name.inlines, bold=True), name.xpath)
        blocks = (attrs.evolve(name, unit=card.xpath), *facts) if name else facts
        if card.item:
            # An empty box on a product is for comparing it, and is no task.
            checked = card.item.item.checked
            checked = (checked or None) if self._kind == "entry" else checked
            item = attrs.evolve(card.item.item, blocks=blocks, checked=checked)
            return Item(item, card.item.xpath, 0)
        return Item(ListItem(blocks), self._xpath, 0)


def _with_space(part: Part) -> Part:
    """A badge that is drawn over a card's picture has no space before it in the markup."""
    if isinstance(part, Paragraph) and len(part.inlines) == 2:
        picture, badge = part.inlines
        if isinstance(picture, Media) and isinstance(badge, Text) and badge.text[:1].isalnum():
            return attrs.evolve(part, inlines=restyle((picture, Text(" "), badge)))
    return part


def _is_small(card: _Card) -> bool:
    lines = [block for block in card.facts if not _is_decoration(block)]
    is_flat = all(isinstance(block, Paragraph | Heading | ListBlock) for block in lines)
    count = sum(len(children(block)) or 1 for block in lines)
    return is_flat and count <= _MOST_LINES and len(block_text(lines)) <= _MOST_CHARACTERS


def _is_decoration(block: Block) -> bool:
    parts = children(block) if isinstance(block, ListBlock) else (block,)
    return all(isinstance(part, Media) for part in parts)


def _without_heading(block: Block) -> Block:
    return simplify(block)[0] if isinstance(block, Heading) else block


def _with_step_numbers(cards: list[_Card]) -> list[_Card]:
    """Where the units are numbered in a row, each number stays before its name."""
    numbered, starts = [], set()
    for place, card in enumerate(cards):
        first = next((block for block in card.facts if not isinstance(block, Media)), None)
        if card.name is None or not isinstance(first, Paragraph | Heading):
            return cards
        if not (number := _STEP.fullmatch(inline_text(first.inlines))):
            return cards
        starts.add(int(number[1]) - place)
        inlines: tuple[Inline, ...] = (*first.inlines, Text(" "), *card.name.inlines)
        name = attrs.evolve(card.name, inlines=restyle(inlines), xpath=card.xpath)
        facts = tuple(block for block in card.facts if block is not first)
        numbered.append(card._replace(name=name, facts=facts))
    return numbered if starts == {1} or (len(starts) == 1 and len(cards) > 2) else cards
