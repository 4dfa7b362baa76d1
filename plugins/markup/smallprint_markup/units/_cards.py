"""Says what a series of like cards is: plans, a list's entries, questions or mere sections."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from smallprint import Line, Span, Structure, lazy_pattern
from smallprint.markup import Answer, ReadAs, Requires, Unit
from smallprint_markup.units._fields import (
    LONGEST_LABEL,
    Card,
    Field,
    Names,
    Shape,
    common_shapes,
    follows_prose,
)
from smallprint_markup.units._pairs import join_label

_PERIOD = lazy_pattern(
    r"(?:/\s?|\b(?:per|an?|pro|par) )(?:mo\b|month|monat|mois|y(?:ea)?r|jahr|user|seat|[月年人])"
    r"|billed|每[月年]",
    re.IGNORECASE,
)
_MOST_PLANS = 8  # more are a shop's listing
_PLAN_OPENING = 8  # lines, among which a plan gives its period
_LONGEST_PLAN = 160  # lines


def read_cards(tree: Structure, cards: list[Card], names: Names) -> Iterator[Answer]:
    page = tree.page
    priced = [card for card in cards if any(field.is_price for field in card.fields)]
    priced = priced if len(priced) >= max(2, len(cards) / 2) else []
    if names.is_marked and _are_groups(tree, _pairs(names, cards)):
        return
    if not (kind := _kind(tree, cards, names, priced)):
        return
    nodes = [page.node(card.row) for card in cards]
    for card, node, name in zip(cards, nodes, names.of_cards, strict=True):
        # A heading below prose opens what follows it, unless it leads to the entry's own page.
        if name and not (priced or names.is_linked) and follows_prose(name, card):
            name = None
        if name:
            yield Requires(node, name.line, "unit-name")
        # A plain section needs no help, unless something stands above its heading.
        if kind != "section" or (name and name.line != page.lines_in(node.start, name.atom + 1)[0]):
            yield Unit(kind, node, name and name.line, nodes)
        if kind == "card" and name and len(card.fields) == 2 and name is card.fields[0]:
            yield from join_label(name.line, card.fields[1].line)
        for field in card.fields if priced else ():
            if field.is_price and field.heading == tree.tags[field.line.block]:
                yield ReadAs(page.node(field.line.block), "p")
        if kind == "plan":
            whole = Span(nodes[0].start, nodes[-1].end)
            yield from (Requires(whole, line, "pricing-card") for line in _terms(tree, card.row))


def _kind(tree: Structure, cards: list[Card], names: Names, priced: list[Card]) -> str | None:
    named = [name for name in names.of_cards if name]
    if named and priced:
        texts = (field.line.text for card in priced for field in card.fields[:_PLAN_OPENING])
        return "plan" if len(cards) <= _MOST_PLANS and any(map(_PERIOD.search, texts)) else "entry"
    if named and named[0].heading:
        if names.is_linked and all(len(card.fields) < 2 * _PLAN_OPENING for card in cards):
            return "entry"
        # A quotation's source is often a heading, which would seem to head the next quotation.
        signed = sum(follows_prose(name, card) for name, card in _pairs(names, cards))
        return "card" if 2 * signed > len(cards) and _has_short_field(cards) else "section"
    if 2 * sum(name.line.text[-1] in "?？" for name in named) > len(cards):
        return "question"
    has_facts = len(common_shapes(cards)) > 1
    if names.is_marked and (has_facts or (names.is_linked and len(cards) > 2)):
        return "entry"
    is_record = has_facts and _has_short_field(cards)
    return "card" if is_record and tree.tags[cards[0].row] != "li" else None


def _pairs(names: Names, cards: list[Card]) -> list[tuple[Field, Card]]:
    return [(name, card) for name, card in zip(names.of_cards, cards, strict=True) if name]


def _are_groups(tree: Structure, named: list[tuple[Field, Card]]) -> bool:
    """A row of cards has several names, and so is no card itself. Nor is the page's own title."""
    depths, groups = tree.page.nodes.depths, 0
    for name, card in named:
        block = name.line.block
        groups += depths[block] > depths[card.row] + 1 and any(
            field.shape == name.shape
            and not field.is_price
            and field.line.text != name.line.text
            and depths[field.line.block] == depths[block]
            and tree.parents[field.line.block] != tree.parents[block]
            for field in card.fields
        )
    return 2 * groups >= len(named) or sum(name.heading == "h1" for name, _ in named) == 1


def _has_short_field(cards: list[Card]) -> bool:
    """Whether most cards have one date, source or label, which sections of prose lack."""
    counts: Counter[Shape] = Counter()
    for card in cards:
        shapes = Counter(field.shape for field in card.fields)
        short = (field for field in card.fields if len(field.line.text) <= LONGEST_LABEL)
        counts.update(field.shape for field in short if shapes[field.shape] == 1)
    return any(3 * count > 2 * len(cards) for count in counts.values())


def _terms(tree: Structure, plan: int) -> Iterator[Line]:
    """Every line of a plan but its button and what it hides."""
    page = tree.page
    for line in page.lines_in(tree.starts[plan], tree.ends[plan])[:_LONGEST_PLAN]:
        worded = [atom for atom in range(line.start, line.end) if tree.prose[atom].strip()]
        if worded and not all(page.hidden_atoms[atom] for atom in worded):
            owner = tree.owners[worded[0]]
            is_control = {tree.tags[owner], tree.tags[tree.parents[owner]]} & {"a", "button"}
            if not is_control or len(worded) > 1:
                yield line
