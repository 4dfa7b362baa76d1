"""Pricing cards: each plan keeps its name, its price and its features, under one heading."""

from __future__ import annotations

import re
from collections.abc import Iterator

from smallprint.accounting import CORE, Cause
from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._scans import short_lines_with
from smallprint.building._spacing import CURRENCIES
from smallprint.document import Heading, Text
from smallprint.page import HEADINGS, AtomKind, Line

_PRICE = lazy_pattern(rf"[{CURRENCIES}]\s?\d|\d\s?[{CURRENCIES}元]|^[{CURRENCIES}]$")
_PERIOD = lazy_pattern(
    r"(?:/\s?|\b(?:per|an?|pro|par) )(?:mo\b|month|monat|mois|y(?:ea)?r|jahr|user|seat|[月年人])"
    r"|billed|每[月年]",
    re.IGNORECASE,
)
_BADGE = lazy_pattern(
    r"popular|best |recommended|\bsave\b|\boff\b|^new\b|推荐|热门|最受", re.IGNORECASE
)
_NO_NAME = lazy_pattern(rf"[{CURRENCIES}]|\d\s?元|price|价格|[:：]$|^(?:from|start\w+ at)$", re.I)
_LONGEST_LINE, _LONGEST_NAME = 60, 40
_MOST_PRICES = 80  # more are a shop's listing
_MOST_CARDS = 8
_FEWEST_LINES, _MOST_LINES = 3, 80
_FARTHEST_CARD = 8  # ancestors of its price
_PLAIN_BLOCKS = ("div", "p")


def read_cards(context: BuildContext, root: int) -> None:
    for cards in _rows_of_cards(context, root):
        nodes = context.page.nodes
        start, end = nodes.starts[cards[0]], nodes.ends[cards[-1]]
        if context.fates.of.find(context.fate, start, end) >= 0:
            level = _level_after(context, cards[0])
            for card in cards:
                _complete(context, card)
                _head(context, card, level)


def _rows_of_cards(context: BuildContext, root: int) -> Iterator[list[int]]:
    """Siblings that each open with a name and hold a price, with a period in one of them."""
    page, nodes = context.page, context.page.nodes
    lines = page.lines_in(nodes.starts[root], nodes.ends[root])
    signed = (lines[index] for index in short_lines_with(lines, _LONGEST_LINE, f"{CURRENCIES}元"))
    prices = [line for line in signed if _PRICE.search(line.text)]
    if not 2 <= len(prices) <= _MOST_PRICES:
        return
    holders: dict[int, set[int]] = {}
    for line in prices:
        for row in context.ancestors(line.block, _FARTHEST_CARD):
            if row > root and context.tags[row] not in ("td", "tr", "tbody"):
                holders.setdefault(nodes.parents[row], set()).add(row)
    found = len(nodes.tags)
    for parent in sorted(holders, reverse=True):
        # What holds a row of cards is a section, and no card itself.
        if len(holders[parent]) < 2 or any(
            row < found < nodes.stops[row] for row in holders[parent]
        ):
            continue
        priced = [row for row in holders[parent] if _is_card(context, row)]
        texts = (line.text for row in priced for line in _lines(context, row)[:8])
        if 2 <= len(priced) <= _MOST_CARDS and any(map(_PERIOD.search, texts)):
            # A plan whose price is "Free" or "Talk to us" looks like the others.
            looks = {(nodes.tags[row], *nodes.classes[row].split()[:1]) for row in priced}
            alike = [c for c in page.node(parent).children if (c.tag, *c.classes[:1]) in looks]
            cards = [node.index for node in alike if _is_card(context, node.index)]
            if len(looks) <= 2 and len(cards) <= _MOST_CARDS:
                found = cards[0]
                yield cards


def _lines(context: BuildContext, row: int) -> list[Line]:
    page = context.page
    lines = page.lines_in(page.nodes.starts[row], page.nodes.ends[row])
    return [line for line in lines[: 2 * _MOST_LINES] if line.text]


def _is_card(context: BuildContext, row: int) -> bool:
    lines = _lines(context, row)
    return _FEWEST_LINES <= len(lines) <= _MOST_LINES and _name(lines) is not None


def _name(lines: list[Line]) -> Line | None:
    line = next((line for line in lines[:3] if not _BADGE.search(line.text)), None)
    fits = line and len(line.text) <= _LONGEST_NAME and not _NO_NAME.search(line.text)
    return line if fits else None


def _complete(context: BuildContext, card: int) -> None:
    """The scope judges line by line. Only a card's button and its hidden lines may stay out."""
    page = context.page
    for line in _lines(context, card):
        worded = [a for a in range(line.start, line.end) if page.atoms.prose[a].strip()]
        owner = page.atoms.owners[worded[0]]
        near = (owner, page.nodes.parents[owner])
        pressed = any(context.tags[row] in ("a", "button") for row in near)
        hidden = all(page.hidden_atoms[atom] for atom in worded)
        if not hidden and not (pressed and len(worded) == 1 and context.tags[line.block] != "li"):
            context.fates.include(line.start, line.end, Cause("pricing-card", CORE))


def _head(context: BuildContext, card: int, level: int) -> None:
    """The name is the card's heading and comes first. A price is no heading."""
    page, lines = context.page, _lines(context, card)
    for line in lines[:6]:
        if context.tags[line.block] in HEADINGS and _PRICE.match(line.text):
            context.retag(line.block, "p")
    name = _name(lines)
    if name is None or _lines(context, name.block) != [name]:
        return
    row, tag = name.block, context.tags[name.block]
    if tag in _PLAIN_BLOCKS and not any(
        context.tags[line.block] in HEADINGS for line in lines[: lines.index(name) + 2]
    ):
        context.retag(row, tag := f"h{level}")
    # Above the heading, a badge would seem to belong to the card before.
    atoms = slice(page.nodes.starts[row], page.nodes.ends[row])
    movable = AtomKind.MEDIA not in page.atoms.kinds[atoms] and not page.hidden_atoms[name.start]
    words = " ".join(context.kept_prose(row).split())
    if (
        tag in HEADINGS
        and name is not lines[0]
        and movable
        and words
        and card not in context.titles
    ):
        context.titles[card] = Heading(int(tag[1]), (Text(words),), page.locator(row))
        context.moved.add(row)


def _level_after(context: BuildContext, row: int) -> int:
    """One below the level of the heading that the cards stand under."""
    rows = (found for tag in HEADINGS for found in context.page.rows(tag) if found < row)
    heading = max(rows, default=None)
    return 2 if heading is None else min(int(context.page.nodes.tags[heading][1]) + 1, 6)
