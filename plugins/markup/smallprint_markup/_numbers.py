"""Numbers that the markup splits or joins: a price and its cents, a word and its mark."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal

import attrs

from smallprint import Page, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Figures, Replace, Seam, Seams
from smallprint.text import CURRENCY_SIGNS
from smallprint_markup._figures import pair_signs
from smallprint_markup._layout import is_named

_AMOUNT = lazy_pattern(
    rf"(?P<currency>[{CURRENCY_SIGNS}]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|RMB|CNY))?\s*"
    r"(?<![\d.,])(?P<whole>\d{1,3}(?:[.,]\d{3})+|\d+)(?P<point>\s*[.,])?\s*$"
)
_CENTS_CLASS = lazy_pattern(r"cents?(?![a-z])|fraction|decimal|penn(?:y|ies)|pence|minor", re.I)
_LONGEST_PRICE = 24  # characters in an element that holds a price and little else
_LARGEST_PRICE = 12  # atoms in such an element
_LARGEST_CENTS = 8  # atoms
_MARK = lazy_pattern(r"\d{1,2}(?:, ?\d{1,2})*")
_MARK_CLASS = lazy_pattern(
    r"foot-?note|(?<![a-z])(?:fn|note|ref|reference|sup|super|cite|citation|disclaimer|legal)"
    r"(?![a-z])",
    re.I,
)
_NOTE_ADDRESS = lazy_pattern(r"^#|#.{0,20}(?:note|fn|ref|legal|disclaimer)", re.I)
_COUNTER_ENDS = """data-to-value data-purecounter-end data-to data-count data-target data-end
    data-stop data-number""".split()
_COUNTER_CLASS = lazy_pattern(r"(?i)(?<![a-z])(?:count(?:er|up)?|purecounter|odometer|number)\b")
_ANIMATED_CLASS = lazy_pattern(r"(?i)counter|count-?up|odometer")
_FEWEST_COUNTERS, _MOST_COUNTERS = 3, 40  # in a row of figures, and on a page that has one
_ZERO_OR_MORE = lazy_pattern(r"0 ?[kKmM万]? ?\+")
_COUNTER_END = lazy_pattern(r"(?=.*[1-9])\d[\d.,]{0,14}")
_ZERO = lazy_pattern(r"(\D?)0(?:\.0+)?(\D{0,2})")


@attrs.frozen
class Numbers:
    """Joins a price to its cents and a table's figure to its signs, and raises a note's mark."""

    def read(self, page: Page) -> Iterator[Seams | Figures | Replace]:
        yield Seams(partial(_read_seam, Structure(page)))
        yield Figures(pair_signs)
        yield from _counters(page)


def _counters(page: Page) -> Iterator[Replace]:
    """A figure that a script counts up stands at zero in the markup."""
    for row in {row for name in _COUNTER_ENDS for row in page.rows_with(name)}:
        node = page.node(row)
        if node.end - node.start == 1 and _COUNTER_CLASS.search(page.nodes.classes[row]):
            end = next(filter(None, map(node.get, _COUNTER_ENDS)), "")
            if (zero := _ZERO.fullmatch(node.text)) and _COUNTER_END.fullmatch(end):
                yield Replace(node, "counter-start", zero[1] + end + zero[2], says=node.text)
    # Only the script has the figure. "0+ customers" would be a claim that the page never makes.
    prose, classes, starts, ends = page.atoms.prose, page.nodes.classes, *page.nodes[4:6]
    rows = [
        x for x in page.rows_by_class("count", "odometer", "number") if ends[x] - starts[x] == 1
    ]
    for row in (row for row in rows if prose[starts[row]].lstrip().startswith("0")):
        node, line = page.node(row), page.lines[page.line_index(starts[row])]
        is_unknown = _COUNTER_CLASS.search(classes[row]) and not any(map(node.get, _COUNTER_ENDS))
        if is_unknown and (_ZERO_OR_MORE.match(line.text) or _is_in_row_of_zeros(page, row, rows)):
            yield Replace(node, "counter-start", Label("[number]" + node.text[1:]), node.text)


def _is_in_row_of_zeros(page: Page, row: int, counters: list[int]) -> bool:
    """Nobody boasts of "0 members" and "0 downloads". Posts' counts of votes share one label."""
    classes, starts = page.nodes.classes, page.nodes.starts
    if len(counters) > _MOST_COUNTERS or not _ANIMATED_CLASS.search(classes[row]):
        return False
    places = [page.line_index(starts[x]) for x in counters if classes[x] == classes[row]]
    labels = {line.text for at in places for line in page.lines[at + 1 : at + 2]}
    are_zeros = all(page.lines[at].text == "0" for at in places)
    return are_zeros and len(labels) == len(places) >= _FEWEST_COUNTERS


def _read_seam(tree: Structure, before: int, after: int) -> Seam | None:
    if not tree.prose[after].lstrip()[:1].isdecimal():
        return None
    if (point := decimal_point(tree.page, before, after)) is not None:
        return Seam("cents", point)
    return Seam("mark") if _is_note_mark(tree, before, after) else None


def decimal_point(page: Page, before: int, after: int) -> Literal["", ".", ","] | None:
    """If `after` holds the cents of a price, the point that the page only implies, or `""`."""
    cents = page.atoms.prose[after].strip()
    if len(cents) != 2 or not cents.isdecimal():
        return None
    tree, prose = Structure(page), page.atoms.prose
    gap = "" if prose[before].strip() in (".", ",") else " "
    leading = "".join(prose[max(before - 6, 0) : before]) + gap + prose[before]
    amount = _AMOUNT.search(" ".join(leading.split())[-_LONGEST_PRICE:])
    closed, opened, parent = tree.between(before, after)
    if not amount or not opened or tree.atom_count(opened[-1]) > _LARGEST_CENTS:
        return None
    if page.node(opened[-1]).text.strip(CURRENCY_SIGNS + " *") != cents:
        return None
    following = "".join(prose[after + 1 : after + 4]).lstrip()[:1]
    trails = not amount["currency"] and following != "" and following in CURRENCY_SIGNS
    if not any(_CENTS_CLASS.search(tree.classes[row]) for row in opened):
        if not (amount["currency"] or trails) or _is_reference(tree, opened):
            return None
        raised = any(tree.tags[x] in ("sup", "small") or page.appearance(x).script for x in opened)
        touches = after == before + 1 and not prose[before][-1].isspace()
        if not raised and not (touches and _is_price_alone(tree, closed, opened, parent)):
            return None
    if amount["point"]:
        return ""
    return "," if "." in amount["whole"] or (trails and "," not in amount["whole"]) else "."


def _is_price_alone(tree: Structure, closed: list[int], opened: list[int], parent: int) -> bool:
    """A word processor also splits numbers, but in a sentence, and with no class of note."""
    if tree.atom_count(parent) > _LARGEST_PRICE:
        return False
    named = is_named(tree, opened) or (bool(closed) and is_named(tree, [parent]))
    laid_out = tree.page.appearance(parent).arranges is not None
    return (named or laid_out) and len(tree.page.node(parent).text) <= _LONGEST_PRICE


def _is_note_mark(tree: Structure, before: int, after: int) -> bool:
    """Whether a number that touches the text before it is a mark, which a style sheet raises."""
    last = tree.prose[before][-1]
    if not (last.isalnum() or last in ".%)") or not _MARK.fullmatch(tree.prose[after].rstrip()):
        return False
    closed, opened, _ = tree.between(before, after)
    in_a_row_of_links = any(tree.tags[row] == "a" for row in closed)
    return not in_a_row_of_links and _is_reference(tree, opened)


def _is_reference(tree: Structure, rows: list[int]) -> bool:
    for row in rows:
        named = _MARK_CLASS.search(tree.classes[row])
        if named and not named[0].lower().startswith("sup"):
            return True
        if tree.tags[row] == "a" and _NOTE_ADDRESS.search(tree.page.attribute(row, "href") or ""):
            return True
    return False
