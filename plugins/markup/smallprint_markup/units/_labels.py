"""Puts into words what only a unit's place, class or attribute says about it."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import HEADINGS, Line, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Replace
from smallprint_markup._remarks import after, before
from smallprint_markup.units._series import Card

_STATE = lazy_pattern(
    r"(?:^|\s)(?:(?!not?-|hide|show)\w+[-_]+)?(out-?of-?stock|sold-?out|sold|expired)(?!\S)"
)
_STATE_WORDS = {"outofstock": "out of stock", "soldout": "sold out"}
_MOST_COLUMNS = 6
_MOST_ROWS = 12  # below the names of their columns
_LONGEST_NAME = 40  # characters


def label_states(tree: Structure, cards: list[Card]) -> Iterator[Replace]:
    """A style sheet greys or stamps the cards that are no longer on offer."""
    states = [_STATE.search(tree.classes[card.row]) for card in cards]
    for card, state in () if all(states) else zip(cards, states, strict=True):
        if state and card.name:
            word = state[1].replace("-", "")
            word = _STATE_WORDS.get(word, word)
            if not any(word in field.text.lower() for field in card.fields):
                yield after(tree.worded(*card.name.line[:2])[-1], Label(f"({word})"))


def label_fields(tree: Structure, cards: list[Card]) -> Iterator[Replace]:
    """A table that folds into cards on a phone names each cell's column in an attribute."""
    attribute = tree.page.attribute
    if not attribute(cards[0].fields[-1].block, "data-label"):
        return
    labels = [[attribute(field.block, "data-label") for field in card.fields] for card in cards]
    # A label for analytics differs from card to card.
    for card, own in zip(cards, labels, strict=True) if labels[0] == labels[1] else ():
        for field, label in zip(card.fields, own, strict=True):
            if label and field is not card.name and label.lower() not in field.text.lower():
                yield before(tree.worded(*field.line[:2])[0], f"{label.strip(' :：')}:")


def label_columns(tree: Structure, row: int) -> Iterator[Replace]:
    """Below a row of headings, every cell of this row would stand under the last of them."""
    cells, above = tree.children(row), row
    for _ in range(_MOST_ROWS) if 1 < len(cells) <= _MOST_COLUMNS else ():
        above = tree.previous(above)
        if not above or len(tops := tree.children(above)) != len(cells):
            return
        names = _worded_lines(tree, above)
        if any(tree.tags[name.block] in HEADINGS for name in names):
            break
    else:
        return
    is_header = [_worded_lines(tree, top) for top in tops] == [[name] for name in names] and all(
        tree.tags[name.block] in HEADINGS and len(name.text) <= _LONGEST_NAME for name in names
    )
    if is_header and not any(tree.tags[x.block] in HEADINGS for x in _worded_lines(tree, row)):
        for name, cell in zip(names, cells, strict=True):
            for line in _worded_lines(tree, cell)[:1]:
                yield before(tree.worded(line.start, line.end)[0], f"{name.text}:")
                yield Replace(name, "repeated-name", says=name.text, if_kept=[line])


def _worded_lines(tree: Structure, row: int) -> list[Line]:
    return [line for line in tree.page.lines_in(tree.starts[row], tree.ends[row]) if line.text]
