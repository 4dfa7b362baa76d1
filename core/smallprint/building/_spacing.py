"""What stands between two texts that touch in the markup, but not on the screen."""

from __future__ import annotations

import re

from smallprint.base import lazy_pattern
from smallprint.page import Page
from smallprint.text import CURRENCY_SIGNS

_AMOUNT = lazy_pattern(
    rf"(?P<currency>[{CURRENCY_SIGNS}]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|RMB|CNY))?\s*"
    r"(?<![\d.,])(?P<whole>\d{1,3}(?:[.,]\d{3})+|\d+)(?P<point>\s*[.,])?\s*$"
)
_CENTS_CLASS = lazy_pattern(r"cents?(?![a-z])|fraction|decimal|penn(?:y|ies)|pence|minor", re.I)
_RAISED_PART = lazy_pattern(rf"\s*(?:[A-Z]{{0,2}}[{CURRENCY_SIGNS}]|[.,]\d\d)\s*")
_LONGEST_PRICE = 24  # characters in an element that holds a price and little else
# Editors start a run anywhere, even inside a word, and highlighters mark part of one.
_RUN_CLASS = lazy_pattern(
    r"[a-zA-Z]\d+(?: [a-z]\d+)*$|font\d|Apple-|Mso|SpellE|GramE|ql-|ne-|bjh-|wixui-|hljs|token"
    r"|.*(?:TextRun|[Dd]rop-?[Cc]ap|[Hh]ighlight|small-?caps|has-inline-color)"
)
_FIELD_CLASS = lazy_pattern(
    r"amount|quantity|qty|unit|name|ingredient|label|value|type|badge|required|optional", re.I
)
_EMPHASIS_TAGS = frozenset({"em", "mark", "u", "font", "wbr", "sup", "sub", "abbr"})
_MARK = lazy_pattern(r"\d{1,2}(?:, ?\d{1,2})*")
_MARK_CLASS = lazy_pattern(
    r"foot-?note|(?<![a-z])(?:fn|note|ref|reference|sup|super|cite|citation|disclaimer|legal)"
    r"(?![a-z])",
    re.I,
)
_NOTE_ADDRESS = lazy_pattern(r"^#|#.{0,20}(?:note|fn|ref|legal|disclaimer)", re.I)
_DEEPEST = 8
_FIRST_CJK = "\u2e80"


def separator(page: Page, before: int, after: int) -> str:
    """What a reader sees between two neighbouring text atoms, besides their own whitespace.

    That is nothing, a space, or the decimal point before cents that have their own element.
    """
    left, right = page.atoms.prose[before], page.atoms.prose[after]
    if (point := decimal_point(page, before, after)) is not None:
        return point
    if not left or not right or not _could_fuse(left, right):
        return ""
    closed, opened, parent = _path(page, before, after)
    if not closed and not opened:
        # An empty element between them, unlike a comment, draws an icon or a divider.
        return " " if page.nodes.classes[max(page.atoms.tail_of[after], 0)] else ""
    if page.appearance(parent).arranges:
        # An animated word has an element for each letter.
        return "" if len(left) == len(right) == 1 else " "
    if any(page.appearance(row).apart for row in (*closed, *opened)):
        return "" if _is_initial(left, right) else " "
    return " " if _are_separate_items(page, left, right, closed, opened, parent) else ""


def decimal_point(page: Page, before: int, after: int) -> str | None:
    """If `after` holds the cents of a price, the point that the page only implies, or `""`."""
    prose, nodes = page.atoms.prose, page.nodes
    cents = prose[after].strip()
    if len(cents) != 2 or not cents.isdecimal():
        return None
    leading = "".join(prose[max(before - 6, 0) : before]) + " " + prose[before]
    if prose[before].strip() in (".", ","):
        leading = "".join(prose[max(before - 6, 0) : before + 1])
    amount = _AMOUNT.search(" ".join(leading.split())[-_LONGEST_PRICE:])
    closed, opened, parent = _path(page, before, after)
    if not amount or not opened or nodes.ends[opened[-1]] - nodes.starts[opened[-1]] > _DEEPEST:
        return None
    if page.node(opened[-1]).text.strip(CURRENCY_SIGNS + " *") != cents:
        return None
    following = "".join(prose[after + 1 : after + 4]).lstrip()[:1]
    trails = not amount["currency"] and following != "" and following in CURRENCY_SIGNS
    if not any(_CENTS_CLASS.search(nodes.classes[row]) for row in opened):
        raised = any(
            nodes.tags[row] in ("sup", "small") or page.appearance(row).script for row in opened
        )
        touches = after == before + 1 and not prose[before][-1].isspace()
        styled = touches and _is_price_alone(page, closed, opened, parent)
        if not (amount["currency"] or trails) or _is_reference(page, opened):
            return None
        if not raised and not styled:
            return None
    if amount["point"]:
        return ""
    return "," if "." in amount["whole"] or (trails and "," not in amount["whole"]) else "."


def spell_prices(page: Page, start: int, end: int) -> str | None:
    """The text of some atoms with its prices as the page shows them, if the markup differs."""
    prose, parts, before, differs = page.atoms.prose, [], -1, False
    for atom in range(start, end):
        if not (words := (text := prose[atom]).strip()):
            parts.append(text)
            continue
        if before >= 0 and len(words) == 2 and words.isdecimal():
            if (point := decimal_point(page, before, atom)) is not None:
                parts, text, differs = ["".join(parts).rstrip()], point + text.lstrip(), True
        elif (
            before == atom - 1 >= 0 and text[0] in CURRENCY_SIGNS and separator(page, before, atom)
        ):
            text, differs = f" {text}", True
        parts.append(text)
        before = atom
    return " ".join("".join(parts).split()) if differs else None


def has_own_line(page: Page, row: int, line: int) -> bool:
    """A block by CSS breaks no line inside a flex container, or in a box within a sentence."""
    nodes, prose, (first, last, _, _) = page.nodes, page.atoms.prose, page.lines[line]
    parent = nodes.parents[row]
    start, end = nodes.starts[parent], nodes.ends[parent]
    beside = prose[max(first, start - 4) : start] + prose[end : min(last, end + 4)]
    if any(map(str.strip, beside)) or page.appearance(parent).arranges:
        return False
    return any(map(str.strip, prose[nodes.starts[row] : nodes.ends[row]][:_DEEPEST]))


def is_part_of_price(text: str) -> bool:
    """Whether raised text is a currency's sign, or cents with their point: raised only for show."""
    return _RAISED_PART.fullmatch(text) is not None


def is_note_mark(page: Page, before: int, after: int) -> bool:
    """Whether a number that touches the text before it is a mark, which a style sheet raises."""
    if not _MARK.fullmatch(page.atoms.prose[after].strip()):
        return False
    if not page.atoms.prose[before][-1].isalnum() and page.atoms.prose[before][-1] not in ".%)":
        return False
    closed, opened, _ = _path(page, before, after)
    in_a_row_of_links = any(page.nodes.tags[row] == "a" for row in closed)
    return not in_a_row_of_links and _is_reference(page, opened)


def _is_reference(page: Page, rows: list[int]) -> bool:
    for row in rows:
        named = _MARK_CLASS.search(page.nodes.classes[row])
        if (named and not named[0].lower().startswith("sup")) or (
            page.nodes.tags[row] == "a" and _NOTE_ADDRESS.search(page.attribute(row, "href") or "")
        ):
            return True
    return False


def _is_price_alone(page: Page, closed: list[int], opened: list[int], parent: int) -> bool:
    """A word processor also splits numbers, but in a sentence, and with no class of note."""
    nodes = page.nodes
    if nodes.ends[parent] - nodes.starts[parent] > 12:
        return False
    named = _is_named(page, opened) or (bool(closed) and _is_named(page, [parent]))
    laid_out = page.appearance(parent).arranges is not None
    return (named or laid_out) and len(page.node(parent).text) <= _LONGEST_PRICE


def _path(page: Page, before: int, after: int) -> tuple[list[int], list[int], int]:
    """The elements that end between two atoms, those that start, and the one around both."""
    parents, starts, ends = page.nodes.parents, page.nodes.starts, page.nodes.ends
    closed: list[int] = []
    opened: list[int] = []
    row = page.atoms.owners[before]
    while ends[row] <= after and len(closed) < _DEEPEST:
        closed.append(row)
        row = parents[row]
    row = page.atoms.owners[after]
    while starts[row] > before and len(opened) < _DEEPEST:
        opened.append(row)
        row = parents[row]
    return closed, opened, row


def _could_fuse(left: str, right: str) -> bool:
    last, first = left[-1], right[0]
    if first in CURRENCY_SIGNS:
        # After a number, a lone sign is that number's currency.
        return (last.isalnum() or last in ".!?:;,%)") and not (last.isdigit() and len(right) == 1)
    if not first.isalnum():
        return first == "(" and last.isalnum()
    if last in ".,:":
        return not (first.isdigit() and (len(left) == 1 or left[-2].isdigit()))
    if last in CURRENCY_SIGNS:
        return (len(left) > 1 and left[-2:].strip()[:1].isdigit()) or not first.isdigit()
    return last.isalnum() or last in "!?;%)+"


def _is_initial(left: str, right: str) -> bool:
    """A drop capital floats, and is still part of its word."""
    return len(left.strip("“‘\"' ")) == 1 and left[-1].isalpha() and right[0].isalpha()


def _is_named(page: Page, rows: list[int]) -> bool:
    nodes = page.nodes
    return any(nodes.classes[row] and not _RUN_CLASS.match(nodes.classes[row]) for row in rows)


def _are_separate_items(
    page: Page, left: str, right: str, closed: list[int], opened: list[int], parent: int
) -> bool:
    """With the style sheet missing, whether the texts themselves show that they are two things."""
    tags, last, first = page.nodes.tags, left[-1], right[0]
    if any(tags[row] in _EMPHASIS_TAGS for row in (*closed[-1:], *opened[-1:])) or first == "(":
        return False
    if first in CURRENCY_SIGNS and last.isdigit():
        return True
    siblings = bool(closed and opened)
    in_prose = tags[parent] == "p"
    if siblings and first.isalpha() and _are_fields(page, closed[-1], opened[-1], parent):
        return not (last.isdigit() and len(right.strip()) <= 2)
    named = _is_named(page, closed + opened)
    if not named and not (siblings and not in_prose and _is_named(page, [parent])):
        return False
    if max(last, first) >= _FIRST_CJK:
        return siblings and not in_prose and _are_chinese_items(left, right)
    if last in ".!?":
        # A sentence has ended. A dotted name, as in `os.path`, has not.
        is_marker = siblings and in_prose and len(left) == 2
        return is_marker or (" " in left.strip() and (siblings or first.isupper()))
    if not last.isalnum():
        return siblings or first.isupper() or last == ":"
    if last.isdigit():
        # A unit, as in `9.5x`, stays with its number.
        unit = first.isalpha() and len(right.strip()) <= 2
        return siblings and not unit and (named or first.isalpha()) and len(left + right) > 2
    if first.isdigit() or first in CURRENCY_SIGNS:
        return left[-3:].isalpha() and len(left) > 2 and (siblings or last.islower())
    if first.isupper():
        return len(left) > 1 and (last.islower() or siblings)
    # The lines of a headline, each in its own element.
    return named and siblings and not in_prose and " " in left[:-2] and " " in right[2:]


def _are_fields(page: Page, one: int, other: int, parent: int) -> bool:
    """Elements that are named as fields, or that follow a quantity in an element of its own."""
    nodes = page.nodes
    classes = nodes.classes[one], nodes.classes[other]
    if classes[0] != classes[1] and all(map(_FIELD_CLASS.search, classes)):
        return page.atoms.prose[nodes.ends[one] - 1][-1:].isalnum()
    leading = page.atoms.prose[nodes.starts[parent]]
    own = page.atoms.owners[nodes.starts[parent]] != parent
    return (
        nodes.tags[parent] == "li" and own and leading.isdigit() and not page.attribute_names(other)
    )


def _are_chinese_items(left: str, right: str) -> bool:
    """Short phrases in elements of their own. A number keeps its measure word, as in 第3章."""
    is_date = right[:4].isdecimal() and right[4:5] in ("-", "/", "年") and len(right) <= 20
    return 1 < len(left) <= 12 and (1 < len(right) <= 12 or is_date) and left[-1].isalnum()
