"""Pricing cards: each plan keeps its name, its price and its features, under one heading."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from smallprint import HEADINGS, Line, Page, Span, Structure, lazy_pattern
from smallprint.markup import Answer, Move, ReadAs, Requires, Unit
from smallprint.text import CURRENCY_SIGNS

_PRICE = lazy_pattern(rf"[{CURRENCY_SIGNS}]\s?\d|\d\s?[{CURRENCY_SIGNS}元]|^[{CURRENCY_SIGNS}]$")
_PERIOD = lazy_pattern(
    r"(?:/\s?|\b(?:per|an?|pro|par) )(?:mo\b|month|monat|mois|y(?:ea)?r|jahr|user|seat|[月年人])"
    r"|billed|每[月年]",
    re.IGNORECASE,
)
_BADGE = lazy_pattern(
    r"popular|best |recommended|\bsave\b|\boff\b|^new\b|推荐|热门|最受", re.IGNORECASE
)
_NO_NAME = lazy_pattern(
    rf"[{CURRENCY_SIGNS}]|\d\s?元|price|价格|[:：]$|^(?:from|start\w+ at)$", re.I
)
_LONGEST_LINE, _LONGEST_NAME = 60, 40
_MOST_PRICES = 80  # more are a shop's listing
_MOST_CARDS = 8
_FEWEST_LINES, _MOST_LINES = 3, 80
_FARTHEST_CARD = 8  # ancestors of its price
_PLAIN_BLOCKS = ("div", "p")


@attrs.frozen
class Cards:
    """Keeps each plan of a pricing page whole, under its name as a heading."""

    def read(self, page: Page) -> Iterator[Answer]:
        tree = Structure(page)
        for rows in _rows_of_cards(tree):
            cards, level = list(map(page.node, rows)), _level_after(tree, rows[0])
            series = Span(cards[0].start, cards[-1].end)
            for card in cards:
                yield Unit("plan", card, _name(_lines(tree, card.index)), cards)
                for line in _essential_lines(tree, card.index):
                    yield Requires(series, line, "pricing-card")
                yield from _head(tree, card.index, level)


def _rows_of_cards(tree: Structure) -> Iterator[list[int]]:
    """Siblings that each open with a name and hold a price, with a period in one of them."""
    page, nodes = tree.page, tree.page.nodes
    short = [line for line in page.lines if len(line.text) <= _LONGEST_LINE]
    # One search of all the lines rules out most pages.
    texts = "\n".join([line.text for line in short])
    signs = [sign for sign in f"{CURRENCY_SIGNS}元" if sign in texts]
    signed = {line for sign in signs for line in short if sign in line.text}
    prices = [line for line in signed if _PRICE.search(line.text)]
    if not 2 <= len(prices) <= _MOST_PRICES:
        return
    holders: dict[int, set[int]] = {}
    for line in prices:
        for row in tree.ancestors(line.block, _FARTHEST_CARD):
            if tree.tags[row] not in ("td", "tr", "tbody"):
                holders.setdefault(nodes.parents[row], set()).add(row)
    found = len(nodes.tags)
    for parent in sorted(holders, reverse=True):
        # What holds a row of cards is a section, and no card itself.
        if len(holders[parent]) < 2 or any(
            row < found < nodes.stops[row] for row in holders[parent]
        ):
            continue
        priced = [row for row in holders[parent] if _is_card(tree, row)]
        openings = (line.text for row in priced for line in _lines(tree, row)[:8])
        if 2 <= len(priced) <= _MOST_CARDS and any(map(_PERIOD.search, openings)):
            # A plan whose price is "Free" or "Talk to us" looks like the others.
            looks = {(nodes.tags[row], *nodes.classes[row].split()[:1]) for row in priced}
            alike = [c for c in page.node(parent).children if (c.tag, *c.classes[:1]) in looks]
            cards = [node.index for node in alike if _is_card(tree, node.index)]
            if len(looks) <= 2 and len(cards) <= _MOST_CARDS:
                found = cards[0]
                yield cards


def _lines(tree: Structure, row: int) -> list[Line]:
    page = tree.page
    lines = page.lines_in(page.nodes.starts[row], page.nodes.ends[row])
    return [line for line in lines[: 2 * _MOST_LINES] if line.text]


def _is_card(tree: Structure, row: int) -> bool:
    lines = _lines(tree, row)
    return _FEWEST_LINES <= len(lines) <= _MOST_LINES and _name(lines) is not None


def _name(lines: list[Line]) -> Line | None:
    line = next((line for line in lines[:3] if not _BADGE.search(line.text)), None)
    fits = line and len(line.text) <= _LONGEST_NAME and not _NO_NAME.search(line.text)
    return line if fits else None


def _essential_lines(tree: Structure, card: int) -> Iterator[Line]:
    """The scope judges line by line. Only a card's button and its hidden lines may stay out."""
    page = tree.page
    for line in _lines(tree, card):
        worded = [a for a in range(line.start, line.end) if page.atoms.prose[a].strip()]
        owner = page.atoms.owners[worded[0]]
        near = (owner, page.nodes.parents[owner])
        pressed = any(tree.tags[row] in ("a", "button") for row in near)
        hidden = all(page.hidden_atoms[atom] for atom in worded)
        if not hidden and not (pressed and len(worded) == 1 and tree.tags[line.block] != "li"):
            yield line


def _head(tree: Structure, card: int, level: int) -> Iterator[ReadAs | Move]:
    """The name is the card's heading and comes first. A price is no heading."""
    page, lines = tree.page, _lines(tree, card)
    headings = [line for line in lines[:6] if tree.tags[line.block] in HEADINGS]
    prices = [line for line in headings if _PRICE.match(line.text)]
    yield from (ReadAs(page.node(line.block), "p") for line in prices)
    name = _name(lines)
    if name is None or _lines(tree, name.block) != [name]:
        return
    element, tag = page.node(name.block), tree.tags[name.block]
    is_headed = any(x in headings and x not in prices for x in lines[: lines.index(name) + 2])
    if tag in _PLAIN_BLOCKS and not is_headed:
        yield ReadAs(element, tag := f"h{level}")
    # Above the heading, a badge would seem to belong to the card before.
    if tag in HEADINGS and name is not lines[0] and not page.hidden_atoms[name.start]:
        yield Move(element, page.node(card), int(tag[1]))


def _level_after(tree: Structure, row: int) -> int:
    """One below the level of the heading that the cards stand under."""
    rows = (found for tag in HEADINGS for found in tree.page.rows(tag) if found < row)
    heading = max(rows, default=None)
    return 2 if heading is None else min(int(tree.page.nodes.tags[heading][1]) + 1, 6)
