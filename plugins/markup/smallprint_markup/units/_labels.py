"""Puts into words what only a unit's place, class or attribute says about it."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import HEADINGS, Line, Span, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Replace, Shown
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
                yield _beside(tree, card.name.line, Label(f"({word})"), is_after=True)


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
                yield _beside(tree, field.line, f"{label.strip(' :：')}:", is_after=False)


def label_columns(tree: Structure, row: int) -> Iterator[Replace]:
    """Below a row of headings, every cell of this row would stand under the last of them."""
    cells, above = tree.children(row), row
    for _ in range(_MOST_ROWS) if 1 < len(cells) <= _MOST_COLUMNS else ():
        above = _sibling_before(tree, above)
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
                yield _beside(tree, line, f"{name.text}:", is_after=False)
                yield Replace(name, "repeated-name", says=name.text, if_kept=[line])


def _sibling_before(tree: Structure, row: int) -> int:
    parent, before = tree.parents[row], row - 1
    while before > parent and tree.parents[before] != parent:
        before = tree.parents[before]
    return before if before > parent else 0


def _worded_lines(tree: Structure, row: int) -> list[Line]:
    return [line for line in tree.page.lines_in(tree.starts[row], tree.ends[row]) if line.text]


def _beside(tree: Structure, line: Line, shown: Shown, *, is_after: bool) -> Replace:
    worded = [atom for atom in range(line.start, line.end) if tree.prose[atom].strip()]
    edge = line.end if is_after else line.start
    return Replace(Span(edge, edge), "icon", shown, says="", beside=worded[-1 if is_after else 0])
