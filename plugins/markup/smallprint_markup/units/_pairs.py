"""Short lines that a page sets side by side: a label and its value, a quantity and its thing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from smallprint import AtomKind, Line, Span, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Deferred, Join, Requires
from smallprint.text import CURRENCY_SIGNS
from smallprint_markup._numbers import decimal_point

_LONGEST_LABEL = 40  # characters; a longer line is a sentence
_LONGEST_VALUE = 80  # characters
_NUMBER = r"[\d¼-¾⅐-⅞]"
_QUANTITY = lazy_pattern(
    rf"[~<>+{CURRENCY_SIGNS}]?\s?{_NUMBER}(?:{_NUMBER}|[ .,/⁄–-])*"
    rf"(?:[%+×{CURRENCY_SIGNS}]|[^\W\d]{{1,5}}[.+]?)?"
)
_FIGURE = lazy_pattern(rf"[~<>+{CURRENCY_SIGNS}]?\s?{_NUMBER}")
_DATE = lazy_pattern(r"\b(?:19|20)\d\d\b|\d:\d\d|\bago\b|\d/\d+/\d|[前年]")
_PRICE = lazy_pattern(rf"[{CURRENCY_SIGNS}]\s?\d|\d\s?[{CURRENCY_SIGNS}元]")
_PERIOD = lazy_pattern(r"/\s?\w|per \w|(?:an?|each) (?:month|year|week|user)|每[月年人]", re.I)
_LABEL_CLASS = lazy_pattern(r"label|(?<![a-z])(?:key|term|name|title)(?![a-z])", re.I)
_VALUE_CLASS = lazy_pattern(r"value|(?<![a-z])(?:val|data|amount|quantity|unit)(?![a-z])", re.I)
_MOST_PARTS = 4
_RUN = 8  # lines, which are read together if any of them is kept
_LOOSE = ("div", "p")
_LARGEST_PAIR = 40  # atoms
_SPACE, _COLON = " ", Label(":")

_Joint = str | Label | None


def read_pairs(tree: Structure) -> Deferred:
    """Puts a label and its value, or the parts of a price, on one line, and keeps them together."""
    lines = tree.page.lines
    runs = [lines[first : first + _RUN + 1] for first in range(0, len(lines) - 1, _RUN)]
    return Deferred([Span(run[0].start, run[-1].end) for run in runs], partial(_read_run, tree))


def join_label(label: Line, value: Line) -> Iterator[Join]:
    """For two lines that are known to be a label and its value."""
    if len(value.text) <= _LONGEST_LABEL and label.text[0].isalpha():
        yield Join(label, [_SPACE if label.text[-1] in ":：" else _COLON])


def _are_short(label: str, value: str) -> bool:
    return 0 < len(label) <= _LONGEST_LABEL and 0 < len(value) <= _LONGEST_VALUE


def _read_run(tree: Structure, run: Span) -> list[Join | Requires]:
    page, answers = tree.page, list[Join | Requires]()
    lines, start = page.lines, page.line_index(run.start)
    for first in range(start, min(start + _RUN, len(lines) - 1)):
        if not _are_short(lines[first].text, lines[first + 1].text):
            continue
        joints: list[str | Label] = []
        for last in range(first + 1, min(first + _MOST_PARTS, len(lines))):
            if (between := _joint(tree, lines, first, last)) is None:
                break
            joints.append(between)
        if joints:
            label, value = lines[first], lines[first + 1]
            answers.append(Join(label, joints))
            # The scope judges line by line. An item, a cell or a heading can stand by itself.
            is_loose = tree.tags[label.block] in _LOOSE and tree.tags[value.block] in _LOOSE
            pair = Span(label.start, lines[first + len(joints)].end)
            if is_loose and page.hidden_atoms.find(1, pair.start, pair.end) < 0:
                answers.append(Requires(pair, pair, "label-or-value"))
    return answers


def _lines_around(tree: Structure, start: int, end: int) -> int:
    """How many lines of text the element with these atoms has, or 0 if it is large."""
    row = tree.owners[start]
    while tree.atom_count(row) <= _LARGEST_PAIR:
        reached = tree.ends[row]
        if reached >= end:
            return len([x for x in tree.page.lines_in(tree.starts[row], reached) if x.text])
        row = tree.parents[row]
    return 0


def _joint(tree: Structure, lines: tuple[Line, ...], first: int, last: int) -> _Joint:
    """What joins line `last` to the lines from `first` up to it, or `None` if they are apart."""
    previous, line = lines[last - 1], lines[last]
    label, value = previous.text, line.text
    if not _are_short(label, value) or value[-1] in ":：":
        return None
    if label in CURRENCY_SIGNS:
        return "" if value[0].isdigit() else None
    is_amount = label[-1].isdigit() or label[-1] in CURRENCY_SIGNS
    if is_amount and (within_price := _within_price(tree, lines[first : last + 1])):
        return within_price
    together = _lines_around(tree, lines[first].start, line.end)
    if together not in (2, 3) and label[-1] not in ":：":
        return _COLON if last - first == 1 and _are_named_siblings(tree, previous, line) else None
    if last - first > 1:
        # A quantity, its unit and its ingredient.
        is_measure = together == 3 and label.rstrip(".").isalpha()
        return _SPACE if is_measure and _QUANTITY.fullmatch(lines[first].text) else None
    if label[-1] in ":：":
        # A picture after the colon is the label's value.
        if (
            tree.page.atoms.kinds.find(AtomKind.MEDIA, _worded(tree, previous)[-1], previous.end)
            >= 0
        ):
            return None
        return _SPACE if together == 2 or _alternates(tree, last) else None
    if _QUANTITY.fullmatch(label) and not _DATE.search(label):
        is_price = label[0] in CURRENCY_SIGNS
        is_word = len(value) < 12 and value.rstrip(".").isalpha()
        is_unit = together == 3 and is_word and (value.islower() or not value.isascii())
        # Another figure would run into it, and after a price a new phrase is not what it buys.
        clashes = (_FIGURE.match(value) and label[-1] != ".") or (is_price and value[0].isupper())
        return _SPACE if (together == 2 or (is_unit and not is_price)) and not clashes else None
    return _COLON if together == 2 and _is_label_and_value(tree, previous, line) else None


def _within_price(tree: Structure, parts: tuple[Line, ...]) -> _Joint:
    """An amount, its cents and its period, each in a block of its own."""
    previous, line = parts[-2:]
    if len(line.text) == 2:
        return decimal_point(tree.page, _worded(tree, previous)[-1], _worded(tree, line)[0])
    price = "".join([part.text for part in parts[:-1]])
    return _SPACE if _PERIOD.match(line.text) and _PRICE.search(price) else None


def _worded(tree: Structure, line: Line) -> list[int]:
    return [atom for atom in range(line.start, line.end) if tree.prose[atom].strip()]


def _alternates(tree: Structure, value: int) -> bool:
    """Labels and values that take turns. A label above several lines heads them all."""
    lines = tree.page.lines
    holder = tree.page.enclosing(lines[value - 1].start, lines[value].end)
    if value + 1 < len(lines) and lines[value + 1].start < tree.ends[holder]:
        return lines[value + 1].text.endswith((":", "："))
    return value >= 3 and lines[value - 3].text.endswith((":", "："))


def _is_label_and_value(tree: Structure, label: Line, value: Line) -> bool:
    if label.text[-1] in ".!?。！？,，" or ":" in label.text or _FIGURE.match(label.text):
        return False
    if label.text[0] in "(（":
        return False  # a clause's marker
    if _FIGURE.match(value.text) and len(value.text) <= 24 and len(label.text) <= 30:
        return not _DATE.search(value.text)
    return _has_class(tree, value, _VALUE_CLASS) and _has_class(tree, label, _LABEL_CLASS)


def _are_named_siblings(tree: Structure, label: Line, value: Line) -> bool:
    """In a flat list of specifications, no element holds a pair, and only classes show it."""
    if tree.stops[label.block] != value.block or "value" not in tree.classes[value.block]:
        return False
    classes = tree.classes[label.block]
    return "value" not in classes and _LABEL_CLASS.search(classes) is not None


def _has_class(tree: Structure, line: Line, wanted: re.Pattern[str]) -> bool:
    owner = tree.owners[_worded(tree, line)[0]]
    return wanted.search(f"{tree.classes[line.block]} {tree.classes[owner]}") is not None
