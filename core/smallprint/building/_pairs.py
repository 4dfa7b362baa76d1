"""Short lines that a page sets side by side: a label and its value, a quantity and its thing."""

from __future__ import annotations

import re
from bisect import bisect_left
from operator import itemgetter

from smallprint.accounting import CORE, Cause
from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._spacing import CURRENCIES, decimal_point
from smallprint.document import Inline, Label, LineBreak, Paragraph, Text, restyle
from smallprint.page import Line, Page

_LONGEST_LABEL, _LONGEST_VALUE = 40, 80
_NUMBER = r"[\d¼-¾⅐-⅞]"
_QUANTITY = lazy_pattern(
    rf"[~<>+{CURRENCIES}]?\s?{_NUMBER}(?:{_NUMBER}|[ .,/⁄–-])*"
    rf"(?:[%+×{CURRENCIES}]|[^\W\d]{{1,5}}[.+]?)?"
)
_FIGURE = lazy_pattern(rf"[~<>+{CURRENCIES}]?\s?{_NUMBER}")
_DATE = lazy_pattern(r"\b(?:19|20)\d\d\b|\d:\d\d|\bago\b|\d/\d+/\d|[前年]")
_PRICE = lazy_pattern(rf"[A-Z]{{0,3}}[{CURRENCIES}]\s?\d[\d.,]*\*?|\d[\d.,]*\s?[{CURRENCIES}元]")
_PERIOD = lazy_pattern(r"/\s?\w|per \w|(?:an?|each) (?:month|year|week|user)|每[月年人]", re.I)
_LABEL_CLASS = lazy_pattern(r"label|(?<![a-z])(?:key|term|name|title)(?![a-z])", re.I)
_VALUE_CLASS = lazy_pattern(r"value|(?<![a-z])(?:val|data|amount|quantity|unit)(?![a-z])", re.I)
_MOST_PARTS = 4
_LOOSE = ("div", "p")
_LARGEST_PAIR = 40  # atoms
_SPACE, _COLON = (Text(" "),), (Label(":"), Text(" "))


def join_pair(
    page: Page, last: Paragraph, inlines: tuple[Inline, ...], first_line: int, line: int
) -> Paragraph | None:
    """The paragraph that began at `first_line` with the next line's inlines, if they are a pair."""
    lines = page.lines
    if len(lines[line - 1].text) > _LONGEST_LABEL or len(lines[line].text) > _LONGEST_VALUE:
        return None
    if not _is_plain(last.inlines, inlines) or (between := _joint(page, first_line, line)) is None:
        return None
    container = page.enclosing(lines[first_line].start, lines[line].end)
    return Paragraph(restyle(last.inlines + between + inlines), page.locator(container))


def complete_pairs(context: BuildContext, root: int) -> None:
    """The scope judges line by line, and may have kept only one of a pair."""
    page, fates, fate = context.page, context.fates.of, context.fate.value
    lines, nodes = page.lines, page.nodes
    first = bisect_left(lines, nodes.starts[root], key=itemgetter(0))
    for index in range(first + 1, bisect_left(lines, nodes.ends[root], key=itemgetter(0))):
        label, value = lines[index - 1], lines[index]
        kept = fates[label.start] == fate
        if kept == (fates[value.start] == fate):
            continue
        if len(label.text) > _LONGEST_LABEL or len(value.text) > _LONGEST_VALUE:
            continue
        if page.hidden_atoms.find(1, label.start, value.end) >= 0:
            continue
        # An item or a cell stands by itself, and so does a heading.
        loose = context.tags[label.block] in _LOOSE and context.tags[value.block] in _LOOSE
        if loose and _joint(page, index - 1, index) is not None:
            start, end, _, _ = value if kept else label
            context.fates.include(start, end, Cause("label-or-value", CORE))


def _is_plain(first: tuple[Inline, ...], second: tuple[Inline, ...]) -> bool:
    """Whether two paragraphs each have one line, and meet with words."""
    last, following = first[-1], second[0]
    if not isinstance(last, Text) or not isinstance(following, Text):
        return False
    # A number that is a link of its own leads to a page or a note.
    alone = last.style.link not in (None, following.style.link) and last.text.isdigit()
    return not alone and LineBreak not in map(type, first + second)


def _joint(page: Page, first: int, last: int) -> tuple[Inline, ...] | None:
    """What joins line `last` to the lines from `first` up to it, or `None` if they are apart."""
    lines = page.lines
    previous, line = lines[last - 1], lines[last]
    if not previous.text or not line.text or line.text[-1] in ":：" or last - first >= _MOST_PARTS:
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
        return _SPACE if together == 2 or _alternates(page, container, last) else None
    if _QUANTITY.fullmatch(previous.text) and not _DATE.search(previous.text):
        is_unit = together == 3 and len(line.text) < 12 and line.text.rstrip(".").isalpha()
        is_unit = is_unit and (line.text.islower() or not line.text.isascii())
        # Another figure would run into it, and after a price a new phrase is not what it buys.
        clashes = (_FIGURE.match(line.text) and previous.text[-1] != ".") or (
            previous.text[0] in CURRENCIES and line.text[0].isupper()
        )
        fits = (together == 2 or is_unit) and not clashes
        return _SPACE if fits else None
    return _COLON if together == 2 and _is_label_and_value(page, previous, line) else None


def _within_price(page: Page, first: int, last: int) -> tuple[Inline, ...] | None:
    """A sign, an amount, its cents and its period, each in a block of its own."""
    previous, line = page.lines[last - 1], page.lines[last]
    if previous.text in CURRENCIES:
        return () if line.text[0].isdigit() else None
    if not previous.text[-1].isdigit() and previous.text[-1] not in CURRENCIES:
        return None
    if len(line.text) == 2:
        before, after = _worded(page, previous)[-1], _worded(page, line)[0]
        if point := decimal_point(page, before, after):
            return (Text(point),)
    price = "".join(part.text for part in page.lines[first:last])
    return _SPACE if _PERIOD.match(line.text) and _PRICE.search(price) else None


def _worded(page: Page, line: Line) -> list[int]:
    return [atom for atom in range(line.start, line.end) if page.atoms.prose[atom].strip()]


def _line_count(page: Page, container: int) -> int:
    start, end = page.nodes.starts[container], page.nodes.ends[container]
    if end - start > _LARGEST_PAIR:
        return _LARGEST_PAIR
    return sum(bool(line.text) for line in page.lines_in(start, end))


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
