"""Finds the siblings that repeat the same fields, and the field that names them.

A field is a place in a card, such as its name or its price. The lines of one field stand in
elements of the same shapes.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from smallprint import HEADINGS, Line, Structure, lazy_pattern
from smallprint.text import CURRENCY_SIGNS
from smallprint_markup.units._bylines import is_date

_AMOUNT = lazy_pattern(
    rf"[{CURRENCY_SIGNS}](?:\s?\d|$)|\d\s?(?:[{CURRENCY_SIGNS}元円]|USD|EUR|CHF|kr\b|zł)"
    r"|(?:USD|EUR|CHF|Rs\.?) ?\d"
)
_BADGE = lazy_pattern(
    r"(?:(?:our |most |best )*(?:popular|recommended|value|seller)(?: plan| choice)?|new|sale"
    r"|sold out|from|start\w+ at)\W*$|save \W?\d|-?\d+ ?% off|推荐|热门|最受",
    re.IGNORECASE,
)
_NAME_CLASS = lazy_pattern(r"(?<!sub)(?<!sub-)(?:title|name|head(?:ing|line)|question)")
_OTHER_CLASS = lazy_pattern(r"badge|ribbon|eyebrow|author|vendor|brand|categor|user|price")
_CARD_TAGS = frozenset("div li article section a span label button aside".split())
_READ_LINES = 40  # of a card; its name and its price stand among these
_LONGEST_NAME = 160  # characters
LONGEST_LABEL = 50  # characters; a longer line needs markup that calls it a name
_LONGEST_LEAD = 100  # characters; a longer line is prose
_MOST_SERIES = 8  # in one element, with which each odd child is compared
_MARKED = 2  # the score from which markup calls a field a name

Shape = tuple[object, int]


class Field(NamedTuple):
    """One line of a card."""

    line: Line
    atom: int
    """Its first word."""
    shape: Shape
    heading: str
    """The tag of the heading that it stands in, if any."""
    is_price: bool


class Card(NamedTuple):
    row: int
    fields: list[Field]


class Names(NamedTuple):
    of_cards: Sequence[Field | None]
    is_marked: bool = False
    """Whether the markup calls them names. If not, they are only the first short lines."""
    is_linked: bool = False


class SeriesFinder:
    def __init__(self, tree: Structure) -> None:
        self._tree, self._page = tree, tree.page
        self._shapes, self._series = tree.page.siblings
        self._fields: dict[int, Field] = {}

    def holders(self) -> list[int]:
        """The elements with several children, of which a later one could have several lines."""
        tree = self._tree
        rows = enumerate(zip(tree.parents, tree.stops, tree.tags, strict=True))
        return sorted(
            {
                parent
                for row, (parent, stop, tag) in rows
                if stop > row + 1 > parent + 3 and (tag in _CARD_TAGS or "-" in tag)
            }
        )

    def series_in(self, holder: int, taken: Container[int]) -> Iterator[list[Card]]:
        """Each series among the children. A featured card has another class but the same fields."""
        tree, groups = self._tree, dict[int, list[tuple[int, Sequence[Line]]]]()
        for row in tree.children(holder):
            may_be_card = tree.tags[row] in _CARD_TAGS or "-" in tree.tags[row]
            if not may_be_card or tree.stops[row] == row + 1 or row in taken:
                continue
            if len(lines := self._page.lines_in(tree.starts[row], tree.ends[row])) > 1:
                groups.setdefault(self._series[row], []).append((row, lines))
        if sum(map(len, groups.values())) < 2:
            return
        series: list[tuple[set[Shape], list[Card]]] = []
        for group in sorted(groups.values(), key=len, reverse=True):
            cards = [card for row, lines in group if (card := self._card(row, lines)).fields]
            shapes = common_shapes(cards)
            for known, others in series[:_MOST_SERIES]:
                if 3 * len(known & shapes) >= 2 * max(len(known), len(shapes), 3):
                    others += cards
                    break
            else:
                series.append((shapes, cards))
        yield from (sorted(cards) for shapes, cards in series if len(cards) > 1 and shapes)

    def _card(self, row: int, lines: Sequence[Line]) -> Card:
        known = self._fields
        return Card(
            row, [known.get(x.start) or self._field(x) for x in lines[:_READ_LINES] if x.text]
        )

    def _field(self, line: Line) -> Field:
        tree, (atom, end, block, text) = self._tree, line
        while atom + 1 < end and not tree.prose[atom].strip():
            atom += 1
        tag = tree.tags[block] if tree.tags[block] in HEADINGS else tree.tags[tree.parents[block]]
        heading = tag if tag in HEADINGS else ""
        shape = (heading, 0) if heading else (self._shapes[block], self._shapes[tree.owners[atom]])
        field = self._fields[line.start] = Field(line, atom, shape, heading, _is_price(text))
        return field

    def names(self, cards: list[Card]) -> Names:
        """One field names all the cards, so that an odd card cannot take its badge for its name."""
        texts = Counter(text for card in cards for text in {x.line.text for x in card.fields})
        usual = {text for text, count in texts.items() if count > max(1, len(cards) // 2)}
        options = [self._candidates(card, usual) for card in cards]
        columns: dict[Shape, list[Field]] = {}
        for found in options:
            for shape, field in found.items():
                columns.setdefault(shape, []).append(field)
        scores = {shape: self._score(column[-1]) for shape, column in columns.items()}
        # Without markup, only a short line that opens its card is a name.
        opening = Counter(shape for found in options for shape in list(found)[:1])
        weights = {
            shape: len({x.line.text for x in column}) * (score + opening[shape] / len(column))
            for shape, column in columns.items()
            if (score := scores[shape]) >= _MARKED or opening[shape]
        }
        if not weights:
            return Names([None] * len(cards))
        best = max(weights, key=weights.__getitem__)
        is_marked = scores[best] >= _MARKED
        names: list[Field | None] = []
        for card, found in zip(cards, options, strict=True):
            others = (x for shape, x in found.items() if scores[shape] >= _MARKED * is_marked)
            name = (found.get(best) if is_marked else None) or next(others, None)
            names.append(name if name and (is_marked or _is_opening_label(name, card)) else None)
        if 2 * names.count(None) > len(cards):
            return Names([None] * len(cards))
        return Names(names, is_marked, self._is_linked(columns[best][-1]))

    def _candidates(self, card: Card, usual: set[str]) -> dict[Shape, Field]:
        """The first line of each shape that could be a name, which differs from card to card."""
        found: dict[Shape, Field] = {}
        hidden = self._page.hidden_atoms
        is_shown = not hidden[self._tree.starts[card.row]] or not hidden[card.fields[-1].atom]
        for field in card.fields:
            if field.shape in found or field.is_price or (is_shown and hidden[field.atom]):
                continue
            if field.line.text not in usual and _could_name(field.line.text):
                found[field.shape] = field
        return found

    def _score(self, field: Field) -> int:
        """How clearly the markup calls a line a name. HTML and schema.org count most."""
        tree, (_, _, block, text) = self._tree, field.line
        owner = tree.owners[field.atom]
        rows = [row for row in (owner, tree.parents[owner]) if row > block] + [block]
        classes = " ".join([tree.classes[row] for row in rows]).lower()
        is_named = tree.tags[block] == "header" or _NAME_CLASS.search(classes)
        score = 2 * bool(is_named) - 2 * bool(_OTHER_CLASS.search(classes))
        if field.heading:
            score += 5 if field.heading <= "h3" else 4
        if any(self._page.attribute(row, "itemprop") in ("name", "headline") for row in rows):
            score += 3
        if self._is_linked(field):
            score += 1 + (text.count(" ") > 2 and text[-1] not in ".…")
        return max(score + 2 * (text[-1] in "?？"), 0)

    def _is_linked(self, field: Field) -> bool:
        tree, owner = self._tree, self._tree.owners[field.atom]
        return any(tree.tags[row] == "a" for row in (owner, *tree.ancestors(owner, 4)))


def common_shapes(cards: list[Card]) -> set[Shape]:
    """The fields that most of the cards have."""
    counts = Counter(shape for card in cards for shape in {field.shape for field in card.fields})
    return {shape for shape, count in counts.items() if 2 * count > len(cards)}


def follows_prose(name: Field, card: Card) -> bool:
    lead = card.fields[: card.fields.index(name)]
    return any(len(field.line.text) > _LONGEST_LEAD for field in lead)


def _is_opening_label(name: Field, card: Card) -> bool:
    text = name.line.text
    return (
        len(text) <= LONGEST_LABEL and text[-1] not in ".!。！,，" and not follows_prose(name, card)
    )


def _is_price(text: str) -> bool:
    """An amount with a few words at most. A product's name can have an amount in it too."""
    if len(text) > _LONGEST_LEAD or not _AMOUNT.search(text):
        return False
    return sum(map(str.isalpha, text)) <= 20 or "price" in text.lower()


def _could_name(text: str) -> bool:
    if len(text) > _LONGEST_NAME or not any(map(str.isalpha, text)):
        return False
    return len(text) > LONGEST_LABEL or not (_BADGE.match(text) or is_date(text))
