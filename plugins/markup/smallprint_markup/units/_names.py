"""Chooses the field that names the cards of a series."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from smallprint import Structure, lazy_pattern
from smallprint_markup.units._dates import is_date
from smallprint_markup.units._series import SAMPLE, SHORTEST_PROSE, Card, Field, Shape

BADGE = lazy_pattern(
    r"(?:(?:our |most |best )*(?:popular|recommended|value|seller)(?: plan| choice)?|new|sale"
    r"|sold out|from|start\w+ at)\W*$|save \W?\d|-?\d+ ?% off|推荐|热门|最受",
    re.IGNORECASE,
)
_NAME_CLASS = lazy_pattern(r"(?<!sub)(?<!sub-)(?:title|name|head(?:ing|line)|question)")
_OTHER_CLASS = lazy_pattern(r"badge|ribbon|eyebrow|author|vendor|brand|categor|user|price")
_LONGEST_NAME = 160  # characters
LONGEST_LABEL = 50  # characters; a longer line needs markup that calls it a name
_MARKED = 2  # the score from which markup calls a field a name


class Naming(NamedTuple):
    is_marked: bool = False
    """Whether the markup calls them names. If not, they are only the first short lines."""
    is_linked: bool = False


def name_cards(tree: Structure, cards: list[Card]) -> Naming:
    """One field names all the cards, so that an odd card cannot take its badge for its name."""
    if _is_index([card.fields[0].text for card in cards if not card.fields[0].heading]):
        for card in cards:
            card.name = card.fields[0]
        return Naming(is_marked=True)
    voters = cards[:: -(len(cards) // SAMPLE or 1)]
    usual = _usual_texts(voters)
    if (elected := _elect(tree, voters, usual)) is None:
        return Naming()
    is_marked = _score(tree, elected) >= _MARKED
    names = [_name(tree, _candidates(card, usual), card, elected, is_marked) for card in cards]
    if shared := _shared_names(tree, names, cards):
        usual |= shared
        names = [_name(tree, _candidates(card, usual), card, elected, is_marked) for card in cards]
    if 2 * names.count(None) > len(cards):
        return Naming()
    for card, name in zip(cards, names, strict=True):
        card.name = name
    return Naming(is_marked, _is_linked(tree, next(filter(None, reversed(names)))))


def follows_prose(name: Field, card: Card) -> bool:
    lead = card.fields[: card.fields.index(name)]
    return any(len(field.text) > SHORTEST_PROSE for field in lead)


def _is_index(openings: list[str]) -> bool:
    """Letters in their order name the parts of an index. An avatar's initials have no order."""
    letters = [text for text in openings if len(text) == 1 and text.isalpha()]
    return len(letters) > max(2, len(openings) / 2) and letters == sorted(set(letters))


def _shared_names(tree: Structure, names: list[Field | None], cards: list[Card]) -> set[str]:
    """Unmarked texts, such as a link to the FAQ, that would name two unlike cards."""
    openings: dict[str, set[str]] = {}
    for name, card in zip(names, cards, strict=True):
        if name and _score(tree, name) < _MARKED:
            openings.setdefault(name.text, set()).add(card.fields[0].text)
    return {text for text in openings if len(openings[text]) > 1}


def _usual_texts(cards: list[Card]) -> set[str]:
    times: dict[str, int] = {}
    for card in cards:
        for text in {field.text for field in card.fields}:
            times[text] = times.get(text, 0) + 1
    return {text for text in times if times[text] > max(1, len(cards) // 2)}


def _elect(tree: Structure, voters: list[Card], usual: set[str]) -> Field | None:
    """A line of the field that is most clearly marked, and differs most from card to card."""
    columns: dict[Shape, list[Field]] = {}
    scores: dict[Shape, int] = {}
    openings: list[Shape] = []
    for card in voters:
        seen: set[Shape] = set()
        for field in _candidates(card, usual):
            shape = field.shape
            # Without markup, only a short line that opens its card is a name.
            is_out = seen and scores.get(shape, _MARKED) < _MARKED and shape not in openings
            if not is_out and shape not in seen and _could_name(tree, field, card):
                if shape not in scores:
                    scores[shape] = _score(tree, field)
                if not seen:
                    openings.append(shape)
                seen.add(shape)
                columns.setdefault(shape, []).append(field)
    best, most = None, 0
    for shape, column in columns.items():
        score, variety = scores[shape], len({field.text for field in column})
        weight = variety * score + min(variety, openings.count(shape))
        if weight > most and (score >= _MARKED or shape in openings):
            best, most = column[0], weight
    return best


def _name(
    tree: Structure, fields: list[Field], card: Card, elected: Field, is_marked: bool
) -> Field | None:
    """The line of the elected field, or else another that is marked, or with no marks the first."""
    name = _first(tree, [field for field in fields if field.shape == elected.shape], card)
    if is_marked:
        return name or _first(tree, [x for x in fields if _score(tree, x) >= _MARKED], card)
    if (first := _first(tree, fields, card)) is None:
        return None
    # A badge just above the name has a shape of its own, but so may a linked title.
    is_below = name in card.fields[card.fields.index(first) + 1 :][:1]
    if name is None or _score(tree, name) + is_below <= _score(tree, first):
        name = first
    is_label = len(name.text) <= LONGEST_LABEL and name.text[-1] not in ".!。！,，"
    is_opening_label = is_label and not follows_prose(name, card)
    return name if is_opening_label or _score(tree, name) >= _MARKED else None


def _candidates(card: Card, usual: set[str]) -> list[Field]:
    """A name is no price, and differs from card to card."""
    fields = card.fields
    # After a name, a price and a description, a last link only invites a purchase.
    if not fields[-1].heading and True in [field.is_price for field in fields[1:-2]]:
        fields = fields[:-1]
    return [field for field in fields if not field.is_price and field.text not in usual]


def _first(tree: Structure, fields: list[Field], card: Card) -> Field | None:
    for field in fields:
        if _could_name(tree, field, card):
            return field
    return None


def _could_name(tree: Structure, field: Field, card: Card) -> bool:
    page, text = tree.page, field.text
    if len(text) > _LONGEST_NAME:
        return False
    if page.hidden_atoms[field.atom] and not page.hidden_atoms[tree.starts[card.row]]:
        return False
    # A link that covers its card often repeats the name in type of size zero.
    for other in card.fields:
        if other is not field and other.text == text:
            if page.appearance(tree.owners[field.atom]).zero_size:
                return False
            break
    if len(text) > LONGEST_LABEL:
        return True
    is_initial = len(text) == 1 and text.isascii() and not field.heading  # as in an avatar
    is_worded = not is_initial and (text[0].isalpha() or any(map(str.isalpha, text)))
    return is_worded and not BADGE.match(text) and not is_date(text)


def _score(tree: Structure, field: Field) -> int:
    """How clearly the markup calls a line a name. HTML and schema.org count most."""
    if field.score < 0:
        owner, block, text = tree.owners[field.atom], field.block, field.text
        rows = [row for row in (owner, tree.parents[owner]) if row > block] + [block]
        score = _class_score(" ".join([tree.classes[row] for row in rows]))
        if field.heading:
            score += 5 if field.heading <= "h3" else 4
        if True in [_is_declared(tree, row) for row in rows]:
            score += 3
        if _is_linked(tree, field):
            score += 1 + (text.count(" ") > 2 and text[-1] not in ".…")
        field.score = max(score + 2 * (text[-1] in "?？"), 0)
    return field.score


def _is_declared(tree: Structure, row: int) -> bool:
    attribute = tree.page.attribute
    return attribute(row, "itemprop") in ("name", "headline") or attribute(row, "role") == "heading"


def _is_linked(tree: Structure, field: Field) -> bool:
    owner = tree.owners[field.atom]
    return "a" in [tree.tags[row] for row in [owner, *tree.ancestors(owner, 4)]]


@lru_cache(maxsize=1024)
def _class_score(classes: str) -> int:
    names = classes.lower()
    return 2 * bool(_NAME_CLASS.search(names)) - 2 * bool(_OTHER_CLASS.search(names))
