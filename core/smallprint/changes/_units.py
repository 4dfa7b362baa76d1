"""The parts of a page that give words their meaning: sections, plans, rows, questions and steps."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Self

import attrs

from smallprint.changes._words import words_of
from smallprint.document import Block, ContentPassage, Enclosure, Label, Text, walk
from smallprint.text import find_amounts, without_marks

LISTED = ("item", "row", "column")
_STATEMENT = re.compile(r"[:：].|[.!。！]$")
_MOST_WORDS = 200  # of a unit, which is enough to recognise it by
_LONGEST_LABEL = 100  # characters


@attrs.define(eq=False, kw_only=True)
class Paired:
    words: tuple[str, ...] = ()
    partner: Self | None = None
    """What it is in the other snapshot."""
    is_settled: bool = False
    """Whether it has a partner, or needs none."""


@attrs.define(eq=False, kw_only=True)
class Unit(Paired):
    """Its `words` are the first ones of all that stands in it."""

    kind: str = "page"
    name: str = ""
    """What a report calls it, if anything."""
    title_words: tuple[str, ...] = ()
    step: str = ""
    """Its number or letter in an ordered list."""
    checked: bool | None = None
    above: tuple[Unit, ...] = ()
    """The units that it stands in, the outermost first."""
    children: list[Unit] = attrs.Factory(list)

    def add(self, words: tuple[str, ...]) -> None:
        for unit in (*self.above, self):
            if len(unit.words) < _MOST_WORDS:
                unit.words += words

    def descendants(self) -> Iterator[Unit]:
        for child in self.children:
            yield child
            yield from child.descendants()


class Units:
    """Builds the tree from the passages of one snapshot, given in reading order.

    Beside what the Document encloses, each list or table is a unit, named by the line before it.
    So is all that follows a bold line or a question.
    """

    def __init__(self, blocks: Sequence[Block], marks: frozenset[str]) -> None:
        self.root, self._marks = Unit(), marks
        self._bounded = {block.xpath for block in walk(blocks) if getattr(block, "unit", None)}
        self._units: dict[Enclosure, Unit] = {}
        self._labels: dict[Unit, Unit] = {}
        self._lists: dict[Unit, tuple[str, Unit]] = {}
        self._lead_in = ""

    def place(self, passage: ContentPassage) -> tuple[Unit, Unit | None, bool]:
        """The unit and the column that a passage stands in, and whether it is that unit's title."""
        unit, column, outer = self.root, None, self.root
        for part in (*passage.within, *filter(None, [passage.opens])):
            if part.kind == "column":
                column = self._unit(part, outer if unit.kind == "row" else unit)
            else:
                outer, unit = unit, self._unit(part, unit)
        if column and passage.opens and passage.opens.kind == "column":
            return column, None, True
        if unit.kind == "row":
            return (unit, None, True) if passage.opens else (unit, column, False)
        text = without_marks(passage.text, self._marks)
        is_name = len(text) <= _LONGEST_LABEL and any(map(str.isalpha, text))
        has_price = len(text) <= _LONGEST_LABEL and any(find_amounts(text))
        self._lead_in = self._lead_in if has_price else text
        is_label = is_name and not has_price and _stands_out(passage)
        if unit.kind == "item" and not unit.words:
            unit.name, unit.title_words = text if is_name else "", words_of(text)
            if isinstance(letter := passage.inlines[0], Label) and letter.text.endswith(". "):
                unit.step = letter.text
            return unit, column, True
        if passage.opens:
            self._lists.pop(outer, None)
            # The Document ends a card after its price if the page does not say where it ends.
            if is_label and unit.kind == "card" and passage.xpath not in self._bounded:
                self._labels[outer] = unit
            return unit, column, True
        self._lists.pop(unit, None)
        if is_label:
            self._labels[unit] = _child(unit, "label", text, text)
        return self._labels.get(unit, unit), column, is_label

    def _unit(self, part: Enclosure, parent: Unit) -> Unit:
        if part not in self._units:
            if part.kind in LISTED:
                xpath, last = self._lists.get(parent, (None, None))
                if last is None or xpath != part.xpath:
                    lead = self._lead_in
                    is_name = len(lead) <= _LONGEST_LABEL and lead.endswith((":", "："))
                    # Lists side by side share the line that leads in to the first.
                    name, lead = (last.name, last.name) if last else (lead if is_name else "", lead)
                    last = _child(self._labels.get(parent, parent), "list", name, lead)
                    self._lists[parent] = part.xpath, last
                parent = last
            title = part.name or (str(part.number) if part.kind == "column" else "")
            unit = self._units[part] = _child(parent, part.kind, part.name, title)
            unit.checked = part.checked
            if part.kind == "item" and part.number is not None:
                unit.step = f"{part.number}. "
        return self._units[part]


def _stands_out(passage: ContentPassage) -> bool:
    runs = [run for run in passage.inlines if isinstance(run, Text) and run.text.strip()]
    # A bold sentence, or a pair such as "Updated: 1 May", names nothing.
    is_bold = all(run.style.bold for run in runs) and not _STATEMENT.search(passage.text)
    return passage.role == "text" and (is_bold or passage.text.endswith(("?", "？")))


def _child(parent: Unit, kind: str, name: str, title: str) -> Unit:
    unit = Unit(kind=kind, name=name, title_words=words_of(title))
    unit.above = (*parent.above, parent)
    parent.children.append(unit)
    return unit
