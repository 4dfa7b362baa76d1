"""Short lines that a page sets side by side: a label and its value, a quantity and its thing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from smallprint import AtomKind, Line, Page, Span, lazy_pattern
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
_PRICE = lazy_pattern(
    rf"[A-Z]{{0,3}}[{CURRENCY_SIGNS}]\s?\d[\d.,]*\*?|\d[\d.,]*\s?[{CURRENCY_SIGNS}元]"
)
_PERIOD = lazy_pattern(r"/\s?\w|per \w|(?:an?|each) (?:month|year|week|user)|每[月年人]", re.I)
_LABEL_CLASS = lazy_pattern(r"label|(?<![a-z])(?:key|term|name|title)(?![a-z])", re.I)
_VALUE_CLASS = lazy_pattern(r"value|(?<![a-z])(?:val|data|amount|quantity|unit)(?![a-z])", re.I)
_MOST_PARTS = 4
_LOOSE = ("div", "p")
_LARGEST_PAIR = 40  # atoms
_SPACE, _COLON = " ", Label(":")

_Joint = str | Label | None


def read_pairs(page: Page) -> Deferred:
    """Puts a label and its value, or the parts of a price, on one line, and keeps them together."""
    pairs = [
        Span(label.start, value.end)
        for label, value in pairwise(page.lines)
        if 0 < len(label.text) <= _LONGEST_LABEL and 0 < len(value.text) <= _LONGEST_VALUE
    ]
    return Deferred(pairs, lambda span: _read_pair(page, page.line_index(span.start)))


def join_label(label: Line, value: Line) -> Iterator[Join]:
    """For two lines that are known to be a label and its value."""
    if len(value.text) <= _LONGEST_LABEL and label.text[0].isalpha():
        yield Join(label, [_SPACE if label.text[-1] in ":：" else _COLON])


def _read_pair(page: Page, first: int) -> Iterator[Join | Requires]:
    lines, joints = page.lines, list[str | Label]()
    for last in range(first + 1, min(first + _MOST_PARTS, len(lines))):
        if (between := _joint(page, first, last)) is None:
            break
        joints.append(between)
    if joints:
        yield Join(lines[first], joints)
        yield from _keep_together(page, lines[first], lines[first + 1])


def _keep_together(page: Page, label: Line, value: Line) -> Iterator[Requires]:
    """The scope judges line by line. An item, a cell or a heading can stand by itself."""
    is_loose = page.role_tags[label.block] in _LOOSE and page.role_tags[value.block] in _LOOSE
    start, end = label.start, value.end
    if is_loose and page.hidden_atoms.find(1, start, end) < 0:
        yield Requires(Span(start, end), Span(start, end), "label-or-value")


def _joint(page: Page, first: int, last: int) -> _Joint:
    """What joins line `last` to the lines from `first` up to it, or `None` if they are apart."""
    lines = page.lines
    previous, line = lines[last - 1], lines[last]
    are_short = 0 < len(previous.text) <= _LONGEST_LABEL and 0 < len(line.text) <= _LONGEST_VALUE
    if not are_short or line.text[-1] in ":：":
        return None
    if (within_price := _within_price(page, first, last)) is not None:
        return within_price
    container = page.enclosing(lines[first].start, line.end)
    together = _line_count(page, container)
    if last - first > 1:
        # A quantity, its unit and its ingredient.
        is_measure = together == 3 and previous.text.rstrip(".").isalpha()
        return _SPACE if is_measure and _QUANTITY.fullmatch(lines[first].text) else None
    if previous.text[-1] in ":：":
        # A picture after the colon is the label's value.
        if page.atoms.kinds.find(AtomKind.MEDIA, _worded(page, previous)[-1], previous.end) >= 0:
            return None
        return _SPACE if together == 2 or _alternates(page, container, last) else None
    if _QUANTITY.fullmatch(previous.text) and not _DATE.search(previous.text):
        is_unit = together == 3 and len(line.text) < 12 and line.text.rstrip(".").isalpha()
        is_unit = is_unit and (line.text.islower() or not line.text.isascii())
        is_unit = is_unit and previous.text[0] not in CURRENCY_SIGNS
        # Another figure would run into it, and after a price a new phrase is not what it buys.
        clashes = (_FIGURE.match(line.text) and previous.text[-1] != ".") or (
            previous.text[0] in CURRENCY_SIGNS and line.text[0].isupper()
        )
        fits = (together == 2 or is_unit) and not clashes
        return _SPACE if fits else None
    return _COLON if together == 2 and _is_label_and_value(page, previous, line) else None


def _within_price(page: Page, first: int, last: int) -> _Joint:
    """A sign, an amount, its cents and its period, each in a block of its own."""
    previous, line = page.lines[last - 1], page.lines[last]
    if previous.text in CURRENCY_SIGNS:
        return "" if line.text[0].isdigit() else None
    if not previous.text[-1].isdigit() and previous.text[-1] not in CURRENCY_SIGNS:
        return None
    if len(line.text) == 2:
        before, after = _worded(page, previous)[-1], _worded(page, line)[0]
        if point := decimal_point(page, before, after):
            return point
    price = "".join(part.text for part in page.lines[first:last])
    return _SPACE if _PERIOD.match(line.text) and _PRICE.search(price) else None


def _worded(page: Page, line: Line) -> list[int]:
    return [atom for atom in range(line.start, line.end) if page.atoms.prose[atom].strip()]


def _line_count(page: Page, container: int) -> int:
    start, end = page.nodes.starts[container], page.nodes.ends[container]
    if end - start > _LARGEST_PAIR:
        return _LARGEST_PAIR
    return len([line for line in page.lines_in(start, end) if line.text])


def _alternates(page: Page, container: int, value: int) -> bool:
    """Labels and values that take turns. A label above several lines heads them all."""
    lines = page.lines
    if value + 1 < len(lines) and lines[value + 1].start < page.nodes.ends[container]:
        return lines[value + 1].text.endswith((":", "："))
    return value >= 3 and lines[value - 3].text.endswith((":", "："))


def _is_label_and_value(page: Page, label: Line, value: Line) -> bool:
    if label.text[-1] in ".!?。！？,，" or ":" in label.text or _FIGURE.match(label.text):
        return False
    if _FIGURE.match(value.text) and len(value.text) <= 24 and len(label.text) <= 30:
        return not _DATE.search(value.text)
    return _has_class(page, label, _LABEL_CLASS) and _has_class(page, value, _VALUE_CLASS)


def _has_class(page: Page, line: Line, wanted: re.Pattern[str]) -> bool:
    classes, owner = page.nodes.classes, page.atoms.owners[_worded(page, line)[0]]
    return wanted.search(f"{classes[line.block]} {classes[owner]}") is not None
