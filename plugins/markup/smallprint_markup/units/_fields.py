"""Finds the siblings that repeat the same fields, and the field that names them.

A field is a place in a card, such as its name or its price. The lines of one field stand in
elements of the same shapes.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress, count, pairwise
from operator import ne
from typing import NamedTuple

from smallprint import HEADINGS, Line, Page, Structure, lazy_pattern
from smallprint.text import CURRENCY_SIGNS
from smallprint_markup.units._bylines import is_date

_CURRENCY_WORDS = ("元", "円", "USD", "EUR", "CHF", " kr", "zł", "Rs")
_CURRENCY = rf"(?:[{CURRENCY_SIGNS}]|{'|'.join(_CURRENCY_WORDS)})"
_AMOUNT = lazy_pattern(rf"{_CURRENCY}\.?\s?\d|\d\s?{_CURRENCY}(?![a-z])|^{_CURRENCY}$")
_BADGE = lazy_pattern(
    r"(?:(?:our |most |best )*(?:popular|recommended|value|seller)(?: plan| choice)?|new|sale"
    r"|sold out|from|start\w+ at)\W*$|save \W?\d|-?\d+ ?% off|推荐|热门|最受",
    re.IGNORECASE,
)
_NAME_CLASS = lazy_pattern(r"(?<!sub)(?<!sub-)(?:title|name|head(?:ing|line)|question)")
_OTHER_CLASS = lazy_pattern(r"badge|ribbon|eyebrow|author|vendor|brand|categor|user|price")
_CARD_TAGS = frozenset("div li article section a span label button aside".split())
_READ_LINES = 30  # of a card; its name and its price stand among these
_LONGEST_NAME = 160  # characters
LONGEST_LABEL = 50  # characters; a longer line needs markup that calls it a name
_LONGEST_LEAD = 100  # characters; a longer line is prose
_MOST_PRICE_LETTERS = 20  # in bytes, since a Chinese character says as much as three
LONGEST_CARD = 160  # lines; a longer element is a part of the page's frame
SAMPLE = 5  # cards, which are enough to tell what their series is like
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
        self._declared_names = {
            row
            for row in tree.page.rows_with("itemprop")
            if tree.page.attribute(row, "itemprop") in ("name", "headline")
        }
        self._declared_names.update(
            row
            for row in tree.page.rows_with("aria-level")
            if tree.page.attribute(row, "role") == "heading"
        )
        prices = _price_lines(tree.page)
        self._priced = {self._page.enclosing(a.start, b.end) for a, b in pairwise(prices)}
        self._price_starts = {line.start for line in prices}

    def holders(self) -> list[int]:
        """The elements that have like children with children of their own, or several prices."""
        tree = self._tree
        later = compress(count(), map(ne, self._series, count()))
        rows = [row for row in later if tree.stops[row] > row + 1 and _may_be_card(tree.tags[row])]
        return sorted({*map(tree.parents.__getitem__, rows), *self._priced})

    def series_in(self, holder: int, taken: Container[int]) -> Iterator[list[Card]]:
        """Each series among the children. A featured card has another class but the same fields."""
        tree, groups = self._tree, dict[int, list[tuple[int, Sequence[Line]]]]()
        for row in tree.children(holder):
            if tree.stops[row] > row + 1 and _may_be_card(tree.tags[row]) and row not in taken:
                lines = self._page.lines_in(tree.starts[row], tree.ends[row])
                if 1 < len(lines) <= LONGEST_CARD:
                    groups.setdefault(self._series[row], []).append((row, lines))
        ordered = sorted(groups.values(), key=len, reverse=True)
        if not ordered or len(ordered[0]) + (len(ordered) - 1) * (holder in self._priced) < 2:
            return
        series: list[tuple[set[Shape], list[Card]]] = []
        for group in ordered:
            cards = [card for row, lines in group if (card := self._card(row, lines)).fields]
            shapes = common_shapes(cards)
            for known, others in series[:_MOST_SERIES]:
                if 3 * len(known & shapes) >= 2 * max(len(known), len(shapes), 3):
                    others += cards
                    break
            else:
                series.append((shapes, cards))
        for shapes, cards in series:
            # The section with the page's own title is no card.
            titled = [card for card in cards if "h1" in [field.heading for field in card.fields]]
            if len(titled) == 1:
                cards.remove(titled[0])
            if len(cards) > 1 and shapes:
                yield sorted(cards)

    def _card(self, row: int, lines: Sequence[Line]) -> Card:
        known = self._fields.get
        return Card(row, [known(x.start) or self._field(x) for x in lines[:_READ_LINES] if x.text])

    def _field(self, line: Line) -> Field:
        tree, shapes, (atom, end, block, _) = self._tree, self._shapes, line
        while atom + 1 < end and not tree.prose[atom].strip():
            atom += 1
        if (heading := tree.tags[block]) not in HEADINGS:
            heading = tree.tags[tree.parents[block]]
            heading = heading if heading in HEADINGS else ""
        shape = (heading, 0) if heading else (shapes[block], shapes[tree.owners[atom]])
        field = Field(line, atom, shape, heading, line.start in self._price_starts)
        self._fields[line.start] = field
        return field

    def names(self, cards: list[Card]) -> Names:
        """One field names all the cards, so that an odd card cannot take its badge for its name."""
        voters, nameless = cards[:: -(len(cards) // SAMPLE or 1)], Names([None] * len(cards))
        texts = Counter([text for card in voters for text in {x.line.text for x in card.fields}])
        usual = {text for text, times in texts.items() if times > max(1, len(voters) // 2)}
        columns: dict[Shape, set[str]] = {}
        scores: dict[Shape, int] = {}
        opening: Counter[Shape] = Counter()
        for card in voters:
            seen: set[Shape] = set()
            for field in self._candidates(card, usual, seen):
                if field.shape not in scores:
                    scores[field.shape] = self._score(field)
                if not seen:
                    opening[field.shape] += 1
                seen.add(field.shape)
                columns.setdefault(field.shape, set()).add(field.line.text)
        # Without markup, only a short line that opens its card is a name.
        weights = {
            shape: len(column) * scores[shape] + min(len(column), opening[shape])
            for shape, column in columns.items()
            if scores[shape] >= _MARKED or opening[shape]
        }
        if not weights:
            return nameless
        best = max(weights, key=weights.__getitem__)
        is_marked = scores[best] >= _MARKED
        names = [self._name(card, usual, best, is_marked) for card in cards]
        if 2 * names.count(None) > len(cards):
            return nameless
        return Names(names, is_marked, self._is_linked(next(filter(None, reversed(names)))))

    def _name(self, card: Card, usual: set[str], shape: Shape, is_marked: bool) -> Field | None:
        """The line of this shape, or else another that is marked, or with no marks the first."""
        alike = Card(card.row, [field for field in card.fields if field.shape == shape])
        name, others = next(self._candidates(alike, usual), None), self._candidates(card, usual)
        if is_marked:
            return name or next((x for x in others if self._score(x) >= _MARKED), None)
        if (first := next(others, None)) is None:
            return None
        # A badge just above the name has a shape of its own, but so may a linked title.
        is_below = name in card.fields[card.fields.index(first) + 1 :][:1]
        if name is None or not is_below or self._score(name) < self._score(first):
            name = first
        return name if self._score(name) >= _MARKED or _is_opening_label(name, card) else None

    def _candidates(
        self, card: Card, usual: set[str], done: Container[Shape] = ()
    ) -> Iterator[Field]:
        """The lines that could be a name, which differs from card to card."""
        hidden = self._page.hidden_atoms
        is_shown = not hidden[self._tree.starts[card.row]]
        fields = card.fields
        # After a name, a price and a description, a last link only invites a purchase.
        if len(fields) > 3 and not fields[-1].heading and any(x.is_price for x in fields[1:-2]):
            fields = fields[:-1]
        for field in fields:
            is_other = field.is_price or field.shape in done or (is_shown and hidden[field.atom])
            is_other = is_other or self._tree.owners[field.atom] in self._sizeless
            if not is_other and field.line.text not in usual and _could_name(field.line.text):
                yield field

    @cached_property
    def _sizeless(self) -> set[int]:
        """A link that covers its card often repeats the name in type of size zero."""
        return {node.index for node in self._page.zero_size(self._page.root)}

    def _score(self, field: Field) -> int:
        """How clearly the markup calls a line a name. HTML and schema.org count most."""
        tree, (_, _, block, text) = self._tree, field.line
        owner = tree.owners[field.atom]
        rows = [row for row in (owner, tree.parents[owner]) if row > block] + [block]
        classes = " ".join([tree.classes[row] for row in rows])
        score = _class_score(classes) or 2 * (tree.tags[block] == "header")
        if field.heading:
            score += 5 if field.heading <= "h3" else 4
        if not self._declared_names.isdisjoint(rows):
            score += 3
        if self._is_linked(field):
            score += 1 + (text.count(" ") > 2 and text[-1] not in ".…")
        return max(score + 2 * (text[-1] in "?？"), 0)

    def _is_linked(self, field: Field) -> bool:
        tree, owner = self._tree, self._tree.owners[field.atom]
        return "a" in [tree.tags[row] for row in (owner, *tree.ancestors(owner, 4))]


def common_shapes(cards: list[Card]) -> set[Shape]:
    """The fields that most of the cards have."""
    sample = cards[-SAMPLE:]
    shapes = [shape for card in sample for shape in {field.shape for field in card.fields}]
    if len(sample) == 1:
        return set(shapes)
    return {shape for shape, times in Counter(shapes).items() if 2 * times > len(sample)}


@lru_cache(maxsize=1024)
def _class_score(classes: str) -> int:
    names = classes.lower()
    return 2 * bool(_NAME_CLASS.search(names)) - 2 * bool(_OTHER_CLASS.search(names))


def _may_be_card(tag: str) -> bool:
    return tag in _CARD_TAGS or "-" in tag


def follows_prose(name: Field, card: Card) -> bool:
    lead = card.fields[: card.fields.index(name)]
    return any(len(field.line.text) > _LONGEST_LEAD for field in lead)


def _is_opening_label(name: Field, card: Card) -> bool:
    text = name.line.text
    return (
        len(text) <= LONGEST_LABEL and text[-1] not in ".!。！,，" and not follows_prose(name, card)
    )


def _price_lines(page: Page) -> list[Line]:
    """An amount with a few words at most. A product's name can have an amount in it too."""
    short = [line for line in page.lines if len(line.text) <= _LONGEST_LEAD]
    # One search of all the lines for each sign rules out most pages.
    texts = "\n".join([line.text for line in short])
    signs = [sign for sign in (*CURRENCY_SIGNS, *_CURRENCY_WORDS) if sign in texts]
    return sorted(
        line
        for line in {line for sign in signs for line in short if sign in line.text}
        if _AMOUNT.search(line.text)
        if len("".join(filter(str.isalpha, line.text)).encode()) <= _MOST_PRICE_LETTERS
        or "price" in line.text.lower()
    )


def _could_name(text: str) -> bool:
    if len(text) > LONGEST_LABEL:
        return len(text) <= _LONGEST_NAME
    return any(map(str.isalpha, text)) and not _BADGE.match(text) and not is_date(text)
