"""Finds what a page repeats: series of like siblings, and the fields in each.

A field is a place in a card, such as its name or its price. The lines of one field stand in
elements of the same shapes.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter

from smallprint import HEADINGS, Line, Page, Structure, lazy_pattern
from smallprint.text import CURRENCY_SIGNS

_CURRENCY_WORDS = ("元", "円", "USD", "EUR", "CHF", " kr", "zł", "Rs")
_CURRENCY = rf"(?:[{CURRENCY_SIGNS}]|{'|'.join(_CURRENCY_WORDS)})"
AMOUNT = lazy_pattern(rf"{_CURRENCY}\.?\s?\d|\d\s?{_CURRENCY}(?![a-z])|^{_CURRENCY}$")
PERIOD = lazy_pattern(
    r"(?i)(?:/\s?|\b(?:per|an?|pro|par) )(?:mo\b|month|monat|mois|y(?:ea)?r|jahr|user|seat"
    r"|[月年人])|billed|每[月年]"
)
_CARD_TAGS = frozenset("div li article section a span label button aside".split())
PRICED_TAGS = frozenset({"dl", "figure", "form"})
"""These are cards only around prices, and then lose their usual form."""
_READ_LINES = 30  # of a card; its name and its price stand among these
_LONGEST_CARD = 160  # lines; a longer element is a part of the page's frame
_MOST_PRICE_LETTERS = 20  # in bytes, since a Chinese character says as much as three
_MOST_SERIES = 8  # in one element, with which each odd child is compared
SHORTEST_PROSE = 100  # characters
SAMPLE = 5  # cards, which are enough to tell what their series is like

Shape = str | tuple[int, int]


class Field:
    """One line of a card. `atom` is its first word, and `heading` the tag of its heading."""

    def __init__(self, line: Line, atom: int, shape: Shape, heading: str, is_price: bool) -> None:
        self.line, self.text, self.block, self.atom = line, line.text, line.block, atom
        self.shape, self.heading, self.is_price = shape, heading, is_price
        self.score = -1
        """How clearly the markup calls it a name, once that has been worked out."""


class Card:
    def __init__(self, row: int, fields: list[Field]) -> None:
        self.row, self.fields = row, fields
        self.name: Field | None = None


class Repeats:
    def __init__(self, tree: Structure) -> None:
        self.tree, self.page = tree, tree.page
        self.shapes, self._series = tree.page.siblings
        self.taken: set[int] = set()
        """The elements that were read as posts, tabs or their wrappers, and so are no cards."""
        self._fields: dict[int, Field] = {}
        prices = _price_lines(tree.page)
        self.priced = {self.page.enclosing(a.start, b.end) for a, b in pairwise(prices)}
        """The elements that hold one price and the next."""
        self._price_starts = {line.start for line in prices}

    def lines(self, row: int) -> tuple[Line, ...]:
        return self.page.lines_in(self.tree.starts[row], self.tree.ends[row])

    def template(self, row: int) -> tuple[object, ...]:
        """What the elements at one place of a template share, in whichever card they stand."""
        parent = self.tree.parents[row]
        outer = self.tree.parents[parent]
        around = self.tree.tags[self.tree.parents[outer]]
        return self.shapes[row], self.shapes[parent], self.shapes[outer], around

    def groups(self, rows: Iterable[int]) -> list[list[int]]:
        """Those that repeat, by their template."""
        groups: dict[tuple[object, ...], list[int]] = {}
        for row in rows:
            groups.setdefault(self.template(row), []).append(row)
        return [group for group in groups.values() if len(group) > 1]

    def alike(self, rows: Iterable[int]) -> set[int]:
        """These elements with the rest of their series."""
        firsts = {self._series[row] for row in rows}
        holders = {self.tree.parents[first] for first in firsts}
        children = [row for holder in holders for row in self.tree.children(holder)]
        return {row for row in children if self._series[row] in firsts}

    def holders(self) -> set[int]:
        """The elements with several prices, like headings, or like children that may be cards."""
        holders = set(self.priced)
        for row in range(len(self._series)):
            first = self._series[row]
            if first != row and (self._may_be_card(row) or self.tree.tags[row] in HEADINGS):
                holders.add(self.tree.parents[row])
        return holders

    def series_in(self, holder: int) -> list[list[Card]]:
        """Each series among the children. A featured card has another class but the same fields."""
        groups = self._groups_in(holder)
        if not groups or (max(map(len, groups)) < 2 and holder not in self.priced):
            return []
        ordered = sorted(groups, key=len, reverse=True)
        series: list[tuple[set[Shape], list[Card]]] = []
        for rows in ordered:
            cards = self.cards(rows)
            shapes = common_shapes(cards)
            for known, others in series[:_MOST_SERIES]:
                if 3 * len(known & shapes) >= 2 * max(len(known), len(shapes), 3):
                    others += cards
                    break
            else:
                series.append((shapes, cards))
        found = [_without_headline(cards) for shapes, cards in series if shapes]
        return [sorted(cards, key=attrgetter("row")) for cards in found if len(cards) > 1]

    def _groups_in(self, holder: int) -> list[list[int]]:
        """The children that have a few lines and are not yet taken, by their shape."""
        groups: dict[int, list[int]] = {}
        is_priced = holder in self.priced
        for row in self.tree.children(holder):
            is_card = self._may_be_card(row) or (is_priced and self.tree.tags[row] in PRICED_TAGS)
            if is_card and row not in self.taken and 1 < len(self.lines(row)) <= _LONGEST_CARD:
                groups.setdefault(self._series[row], []).append(row)
        return list(groups.values())

    def _may_be_card(self, row: int) -> bool:
        stop, tag = self.tree.stops[row], self.tree.tags[row]
        return stop > row + 1 and (tag in _CARD_TAGS or "-" in tag)

    def cards(self, rows: list[int]) -> list[Card]:
        cards = []
        for row in rows:
            lines = self.lines(row)[:_READ_LINES]
            if fields := [self._field(line) for line in lines if line.text]:
                cards.append(Card(row, fields))
        return cards

    def _field(self, line: Line) -> Field:
        tree, start, block = self.tree, line.start, line.block
        if start not in self._fields:
            atom = start
            while atom + 1 < line.end and not tree.prose[atom].strip():
                atom += 1
            if (heading := tree.tags[block]) not in HEADINGS:
                heading = tree.tags[tree.parents[block]]
                heading = heading if heading in HEADINGS else ""
            # Headings of one rank are one field, whatever their classes.
            shape = heading or (self.shapes[block], self.shapes[tree.owners[atom]])
            self._fields[start] = Field(line, atom, shape, heading, start in self._price_starts)
        return self._fields[start]


def common_shapes(cards: list[Card]) -> set[Shape]:
    """The fields that most of the cards have."""
    sample, times = cards[-SAMPLE:], dict[Shape, int]()
    for card in sample:
        for shape in {field.shape for field in card.fields}:
            times[shape] = times.get(shape, 0) + 1
    return {shape for shape in times if 2 * times[shape] > len(sample)}


def _without_headline(cards: list[Card]) -> list[Card]:
    """The section with the page's own title is no card."""
    titled = {card for card in cards for field in card.fields if field.heading == "h1"}
    return [card for card in cards if card not in titled] if len(titled) == 1 else cards


def _price_lines(page: Page) -> list[Line]:
    """An amount with a few words at most. A product's name can have an amount in it too."""
    short = [line for line in page.lines if len(line.text) <= SHORTEST_PROSE]
    # One search of all the lines for each sign rules out most pages.
    texts = "\n".join([line.text for line in short])
    signs = [sign for sign in (*CURRENCY_SIGNS, *_CURRENCY_WORDS) if sign in texts]
    return sorted(
        line
        for line in {line for sign in signs for line in short if sign in line.text}
        if AMOUNT.search(line.text)
        if len("".join(filter(str.isalpha, line.text)).encode()) <= _MOST_PRICE_LETTERS
        or "price" in line.text.lower()
    )
