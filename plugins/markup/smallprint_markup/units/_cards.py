"""Says what a series of like cards is: plans, a list's entries, questions or mere sections."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import HEADINGS, PREFORMATTED, Line, Node, Span, Structure
from smallprint.markup import Answer, Move, ReadAs, Replace, Requires, Unit
from smallprint_markup.units._labels import label_fields, label_states
from smallprint_markup.units._names import BADGE, LONGEST_LABEL, Naming, follows_prose, name_cards
from smallprint_markup.units._old_prices import strike_old_price
from smallprint_markup.units._pairs import join_label
from smallprint_markup.units._series import (
    PERIOD,
    PRICED_TAGS,
    SAMPLE,
    Card,
    Field,
    Repeats,
    common_shapes,
)

_MOST_PLANS = 8  # more are a shop's listing
_PLAN_OPENING = 8  # lines, among which a plan gives its period
_SHORTEST_COPY = 20  # characters; a shorter start of a name may be its brand
_FEWEST_LOOSE_CARDS = 3
_HEADED_LINES = 3  # below a section's heading, any of which brings it
_LONGEST_ENTRY = 16  # lines; more under a linked heading make a section

_Named = list[tuple[Field, Card]]


def read_cards(repeats: Repeats, cards: list[Card]) -> Iterator[Answer]:
    tree, page = repeats.tree, repeats.page
    naming = name_cards(tree, cards)
    named = [(card.name, card) for card in cards if card.name]
    priced = [card for card in cards if _prices(card)]
    priced = priced if len(priced) >= max(2, len(cards) / 2) else []
    may_be_row = naming.is_linked and len(_prices(cards[0])) > 1
    if (naming.is_marked or may_be_row) and _are_groups(tree, named[:SAMPLE]):
        return
    kind = _kind(tree, cards, named, naming, priced)
    if tree.tags[cards[0].row] in PRICED_TAGS and not (naming.is_marked and priced):
        return
    for card in priced:
        yield from strike_old_price(tree, card, is_plan=kind == "plan")
    nodes = [page.node(card.row) for card in cards] if kind else []
    if kind:
        yield from label_states(tree, cards)
        yield from label_fields(tree, cards)
    if kind == "section":
        yield from _read_sections(tree, named, nodes)
        return
    firsts: dict[tuple[str, ...], Node] = {}
    for card, node in zip(cards, nodes, strict=False):
        # A carousel clones its cards, and a page for two screens has each of them twice.
        first = firsts.setdefault(tuple([field.text for field in card.fields]), node)
        if first is not node and card.name and _content(tree, first) == _content(tree, node):
            yield Replace(node, "repeated-card", says=node.text, if_kept=[first])
        name = card.name
        is_title = name and naming.is_linked and not _closes_text(name, card)
        if name and not (priced or is_title or _may_rise(name, card)):
            name = None
        yield Unit(kind, node, name.line if name else None, nodes)
        if name:
            yield Requires(node, name.line, "unit-name")
            for copy in [x for x in card.fields if x is not name and _repeats_name(x, name)]:
                yield Replace(copy.line, "repeated-name", says=copy.text, if_kept=[name.line])
        if kind == "card" and len(card.fields) == 2 and name is card.fields[0]:
            yield from join_label(name.line, card.fields[1].line)
        yield from _as_plain_boxes(tree, card) if priced else ()
        if kind == "plan":
            whole = Span(nodes[0].start, nodes[-1].end)
            yield from (Requires(whole, line, "pricing-card") for line in _terms(repeats, card.row))


def read_loose_cards(repeats: Repeats, holder: int) -> Iterator[Move]:
    """Where cards have no element, a date above each heading would end the card before."""
    tree, node = repeats.tree, repeats.page.node
    rows = tree.children(holder)
    places = [place for place, row in enumerate(rows[:-1]) if tree.tags[row] in HEADINGS]
    if len(places) < _FEWEST_LOOSE_CARDS or not places[0]:
        return
    # The same field stands above every heading, the first included, and nowhere else.
    leads, shape = [rows[place - 1] for place in places], repeats.shapes[rows[places[0] - 1]]
    if tree.tags[shape] in HEADINGS or leads != [x for x in rows if repeats.shapes[x] == shape]:
        return
    if all(0 < len(node(lead).text) <= LONGEST_LABEL for lead in leads):
        for lead, place in zip(leads, places, strict=True):
            # What moves keeps only its words, and so would lose a link or a strike.
            if all(tree.tags[x] == "time" for x in range(lead + 1, tree.stops[lead])):
                yield Move(node(lead), node(rows[place + 1]))


def _as_plain_boxes(tree: Structure, card: Card) -> Iterator[ReadAs]:
    """A price is no heading, and a product's card is no list of definitions and no figure."""
    node = tree.page.node
    for price in _prices(card):
        if price.heading == tree.tags[price.block]:
            yield ReadAs(node(price.block), "p")
    if tree.tags[card.row] in PRICED_TAGS:
        terms = [row for row in tree.children(card.row) if tree.tags[row] in ("dt", "dd")]
        yield from (ReadAs(node(row), "div") for row in (card.row, *terms))


def _repeats_name(field: Field, name: Field) -> bool:
    """A link that covers its card can add the price to the name."""
    is_most = len(field.text) > max(_SHORTEST_COPY, len(name.text) // 2)
    return field.text == name.text or (is_most and name.text.startswith(field.text))


def _content(tree: Structure, card: Node) -> list[str | None]:
    """Two products can differ only in where they lead, or in their pictures."""
    rows = range(card.index, tree.stops[card.index])
    return [card.text, *(tree.page.attribute(x, name) for x in rows for name in ("href", "src"))]


def _prices(card: Card) -> list[Field]:
    return [field for field in card.fields if field.is_price]


def _read_sections(tree: Structure, named: _Named, nodes: list[Node]) -> Iterator[Answer]:
    """Sections need no help, unless each has a short line above its heading, or some a badge."""
    low, badged = [], False
    for name, card in named:
        if name is not card.fields[-1]:
            below = card.fields[card.fields.index(name) + 1 :][:_HEADED_LINES]
            yield Requires(Span(below[0].line.start, below[-1].line.end), name.line, "unit-name")
        is_first = len(tree.page.lines_in(tree.starts[card.row], name.atom + 1)) == 1
        if not is_first and _may_rise(name, card):
            low.append(Unit("section", tree.page.node(card.row), name.line, nodes))
            badged = badged or BADGE.match(card.fields[0].text) is not None
    if badged or 3 * len(low) > 2 * len(nodes):
        yield from low


def _kind(
    tree: Structure, cards: list[Card], named: _Named, naming: Naming, priced: list[Card]
) -> str:
    """Empty if the siblings are only alike by their layout."""
    if named and priced:
        texts = (field.text for card in priced for field in card.fields[:_PLAN_OPENING])
        return "plan" if len(cards) <= _MOST_PLANS and any(map(PERIOD.search, texts)) else "entry"
    if named and named[0][0].heading:
        if naming.is_linked and all(len(card.fields) <= _LONGEST_ENTRY for card in cards):
            return "entry"
        # A quotation's source is often a heading, which would seem to head the next quotation.
        signed = sum(name in card.fields[-2:] and follows_prose(name, card) for name, card in named)
        return "card" if 2 * signed > len(cards) else "section"
    if 2 * sum(name.text[-1] in "?？" for name, _ in named) > len(cards):
        return "question"
    last = tree.tags[cards[0].fields[-1].block]
    is_listed, shapes = tree.tags[cards[0].row] == "li", len(common_shapes(cards))
    if last in PREFORMATTED or (is_listed and last == "li" and shapes <= 2):
        return ""  # a label over code, or a nested list
    is_clear = naming.is_marked and naming.is_linked and len(cards) > 2
    if is_clear or (shapes > 1 and (naming.is_marked or (naming.is_linked and is_listed))):
        return "entry"
    first, second = ([field.shape for field in card.fields] for card in cards[:2])
    is_regular = len(cards) > 2 or first == second or len(first) == len(second) == shapes
    return "card" if shapes > 1 and is_regular and not is_listed and _has_short_field(cards) else ""


def _may_rise(name: Field, card: Card) -> bool:
    """A heading below a sentence or a higher heading only opens what follows it."""
    for field in card.fields[: card.fields.index(name)]:
        is_higher = "" < field.heading < name.heading and field.text[0].isalpha()
        if is_higher or field.text[-1] in ".。!！":
            return False
    return not follows_prose(name, card)


def _closes_text(name: Field, card: Card) -> bool:
    """A link that ends a card's text leads on to the rest of it, and names nothing."""
    return name is card.fields[-1] and not name.heading and follows_prose(name, card)


def _are_groups(tree: Structure, named: _Named) -> bool:
    """A row of cards has several names, and so is no card itself."""
    depths, groups = tree.page.nodes.depths, 0
    for name, card in named:
        groups += depths[name.block] > depths[card.row] + 1 and any(
            not field.is_price
            and field.text != name.text
            and depths[field.block] == depths[name.block]
            and tree.parents[field.block] != tree.parents[name.block]
            for field in card.fields
            if field.shape == name.shape
        )
    return 2 * groups >= len(named)


def _has_short_field(cards: list[Card]) -> bool:
    """Whether most cards have one date, source or label, which sections of prose lack."""
    short = []
    for card in cards[-SAMPLE:]:
        shapes = [field.shape for field in card.fields]
        lone = [field for field in card.fields if shapes.count(field.shape) == 1]
        short += [field.shape for field in lone if len(field.text) <= LONGEST_LABEL]
    return any(3 * short.count(shape) > 2 * min(len(cards), SAMPLE) for shape in short)


def _terms(repeats: Repeats, plan: int) -> Iterator[Line]:
    """Every line of a plan but its button and what it hides."""
    tree = repeats.tree
    for line in repeats.lines(plan):
        worded = tree.worded(line.start, line.end)
        if worded and not all(tree.page.hidden_atoms[atom] for atom in worded):
            owner = tree.owners[worded[0]]
            is_control = {tree.tags[owner], tree.tags[tree.parents[owner]]} & {"a", "button"}
            if not is_control or len(worded) > 1:
                yield line
