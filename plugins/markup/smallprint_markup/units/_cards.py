"""Says what a series of like cards is: plans, a list's entries, questions or mere sections."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from smallprint import PREFORMATTED, Line, Node, Span, Structure, lazy_pattern
from smallprint.markup import Answer, ReadAs, Replace, Requires, Unit
from smallprint_markup.offer import strike_old_price
from smallprint_markup.units._fields import (
    LONGEST_LABEL,
    SAMPLE,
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
_LONGEST_ENTRY = 16  # lines; more under a linked heading make a section

_Named = list[tuple[Field, Card]]


def read_cards(tree: Structure, cards: list[Card], names: Names) -> Iterator[Answer]:
    page = tree.page
    priced = [card for card in cards if any(field.is_price for field in card.fields)]
    priced = priced if len(priced) >= max(2, len(cards) / 2) else []
    named = [(name, card) for name, card in zip(names.of_cards, cards, strict=True) if name]
    may_be_row = names.is_linked and sum(field.is_price for field in cards[0].fields) > 1
    if (names.is_marked or may_be_row) and _are_groups(tree, named[:SAMPLE]):
        return
    nodes = [page.node(card.row) for card in cards]
    kind = _kind(tree, cards, named, names, priced)
    if kind == "section":
        yield from _read_sections(tree, named, nodes)
        return
    for card, node, name in zip(cards, nodes, names.of_cards, strict=True) if kind else ():
        if name and not _may_rise(name, card, is_sure=bool(priced) or names.is_linked):
            name = None
        yield Unit(kind, node, name and name.line, nodes)
        if name:
            yield Requires(node, name.line, "unit-name")
            line = name.line
            copies = (x.line for x in card.fields if x.line.text == line.text and x is not name)
            yield from (Replace(x, "repeated-name", says=x.text, if_kept=[line]) for x in copies)
        if kind == "card" and len(card.fields) == 2 and name is card.fields[0]:
            yield from join_label(name.line, card.fields[1].line)
        for field in card.fields if priced else ():
            if field.is_price and field.heading == tree.tags[field.line.block]:
                yield ReadAs(page.node(field.line.block), "p")
        if kind == "entry" and priced:
            yield from strike_old_price(page, [x.line for x in card.fields if x.is_price], node)
        if kind == "plan":
            whole = Span(nodes[0].start, nodes[-1].end)
            yield from (Requires(whole, line, "pricing-card") for line in _terms(tree, card.row))


def _read_sections(tree: Structure, named: _Named, nodes: list[Node]) -> Iterator[Answer]:
    """Sections need no help, unless each has a picture or a short line above its heading."""
    low = [
        (name, card)
        for name, card in named
        if name.line != tree.page.lines_in(tree.starts[card.row], name.atom + 1)[0]
        and _may_rise(name, card, is_sure=False)
    ]
    for name, card in named:
        for fact in card.fields[card.fields.index(name) + 1 :][:1]:
            yield Requires(fact.line, name.line, "unit-name")
    for name, card in low if 3 * len(low) > 2 * len(nodes) else ():
        yield Unit("section", tree.page.node(card.row), name.line, nodes)


def _kind(
    tree: Structure, cards: list[Card], named: _Named, names: Names, priced: list[Card]
) -> str:
    """Empty if the siblings are only alike by their layout."""
    if named and priced:
        texts = (field.line.text for card in priced for field in card.fields[:_PLAN_OPENING])
        return "plan" if len(cards) <= _MOST_PLANS and any(map(_PERIOD.search, texts)) else "entry"
    if named and named[0][0].heading:
        if names.is_linked and all(len(card.fields) <= _LONGEST_ENTRY for card in cards):
            return "entry"
        # A quotation's source is often a heading, which would seem to head the next quotation.
        signed = sum(follows_prose(name, card) and name in card.fields[-2:] for name, card in named)
        return "card" if 2 * signed > len(cards) and _has_short_field(cards) else "section"
    if 2 * sum(name.line.text[-1] in "?？" for name, _ in named) > len(cards):
        return "question"
    last = tree.tags[cards[0].fields[-1].line.block]
    is_listed, shapes = tree.tags[cards[0].row] == "li", len(common_shapes(cards))
    if last in PREFORMATTED or (is_listed and last == "li" and shapes <= 2):
        return ""  # a label over code, or a nested list
    if names.is_marked and (shapes > 1 or (names.is_linked and len(cards) > 2)):
        return "entry"
    first, second = ([field.shape for field in card.fields] for card in cards[:2])
    is_regular = len(cards) > 2 or first == second or len(first) == len(second) == shapes
    return "card" if shapes > 1 and is_regular and not is_listed and _has_short_field(cards) else ""


def _may_rise(name: Field, card: Card, *, is_sure: bool) -> bool:
    """A heading below a sentence or a higher heading only opens what follows it.

    A price or a link makes it sure that the name is the whole card's.
    """
    lead = card.fields[: card.fields.index(name)]
    if is_sure or not lead:
        return True
    is_outranked = any(
        "" < field.heading < name.heading and field.line.text[0].isalpha() for field in lead
    )
    has_sentence = any(field.line.text[-1] in ".。!！" for field in lead)
    return not (is_outranked or has_sentence or follows_prose(name, card))


def _are_groups(tree: Structure, named: _Named) -> bool:
    """A row of cards has several names, and so is no card itself."""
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
    return 2 * groups >= len(named)


def _has_short_field(cards: list[Card]) -> bool:
    """Whether most cards have one date, source or label, which sections of prose lack."""
    counts: Counter[Shape] = Counter()
    for card in cards[-SAMPLE:]:
        shapes = Counter(field.shape for field in card.fields)
        short = (field for field in card.fields if len(field.line.text) <= LONGEST_LABEL)
        counts.update(field.shape for field in short if shapes[field.shape] == 1)
    return any(3 * count > 2 * min(len(cards), SAMPLE) for count in counts.values())


def _terms(tree: Structure, plan: int) -> Iterator[Line]:
    """Every line of a plan but its button and what it hides."""
    page = tree.page
    for line in page.lines_in(tree.starts[plan], tree.ends[plan]):
        worded = [atom for atom in range(line.start, line.end) if tree.prose[atom].strip()]
        if worded and not all(page.hidden_atoms[atom] for atom in worded):
            owner = tree.owners[worded[0]]
            is_control = {tree.tags[owner], tree.tags[tree.parents[owner]]} & {"a", "button"}
            if not is_control or len(worded) > 1:
                yield line
