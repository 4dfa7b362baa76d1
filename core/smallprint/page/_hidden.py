"""Which elements are out of a reader's reach, and which only wait for a click."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._appearance import IN_SIGHT, Appearances
from smallprint.page._columns import PageColumns
from smallprint.page._rules import BLOCKS, HEADINGS
from smallprint.page._views import EVERY_VIEW, OPENED

_PANEL = lazy_pattern(
    r"(?<![a-z])tabs?(?![a-z])|tab(?:bed|pane|content|item)|accordi[oa]n|collaps|faq|spoiler"
    r"|expand|toggle|(?:read|show|see)[-_]?more|more[-_]?(?:text|content)|carousel|slide"
)
_CAMEL = lazy_pattern("(?<=[a-z])(?=[A-Z])")
_QUESTION = lazy_pattern(r"question|title|head|toggle|trigger|(?<![a-z])q(?![a-z])")
# React sends the late parts of a page hidden, each with a script that moves it into place.
_STREAMED = lazy_pattern("S:[0-9a-f]+")
# A question that has one of these is a title to click on, and not a sentence of the text.
_TITLE_TAGS = HEADINGS | {"button", "summary", "dt", "svg"}
_LARGEST_TITLE = 16  # elements
_LONGEST_NAMES = 300
# Text for screen readers names a control or a figure. More bytes than this are prose, out of sight.
_LONGEST_LABEL = 60


class Concealed(NamedTuple):
    hidden: list[int]
    offscreen: list[int]
    phone_only: list[int]
    hidden_atoms: bytes


class _Around(NamedTuple):
    """An element that may be out of sight, and the views in which it is, with all that it holds."""

    stop: int
    gone: int
    invisible: int


def find_concealed(page: PageColumns, appearances: Appearances) -> Concealed:
    """Text is hidden if no view shows it, even where different ancestors hide it in each."""
    nodes, mask = page.nodes, bytearray(len(page.atoms.texts))
    controls = (
        page.attribute(row, "aria-controls") or "" for row in page.rows_with("aria-controls")
    )
    controlled = set(" ".join(controls).split())
    hidden, offscreen, phone_only, stack = [], [], [], [_Around(len(nodes.tags), 0, 0)]
    for row in sorted(appearances.concealing_rows()):
        start, end = nodes.starts[row], nodes.ends[row]
        if start == end and page.attribute(row, "hidden") is None:
            continue
        while stack[-1].stop <= row:
            stack.pop()
        _, outer_gone, outer_invisible = stack[-1]
        if outer_gone == EVERY_VIEW or (own := appearances.concealment(row)) is IN_SIGHT:
            continue
        gone = own.undisplayed | own.moved
        if own.is_phone_only:
            phone_only.append(row)
        if own.is_offscreen and start < end:
            offscreen.append(row)
            words = "".join(page.atoms.prose[start : min(end, start + _LONGEST_LABEL)]).split()
            if len(" ".join(words).encode()) > _LONGEST_LABEL:
                gone |= own.offscreen
        gone, invisible = outer_gone | gone, outer_invisible & ~own.visible | own.invisible
        was_hidden = outer_gone | outer_invisible == EVERY_VIEW
        if gone | invisible == EVERY_VIEW and not was_hidden:
            if _opens(page, row, controlled):
                gone = outer_gone | gone & ~OPENED
                invisible = outer_invisible | invisible & ~OPENED
            else:
                hidden.append(row)
        stack.append(_Around(nodes.stops[row], gone, invisible))
        if (is_hidden := gone | invisible == EVERY_VIEW) != was_hidden:
            end = _own_end(page, row)
            mask[start:end] = bytes([is_hidden]) * (end - start)
    whole, reached = list[int](), 0
    for row in hidden:
        if row >= reached:
            whole += _hidden_parts(page, row, mask)
            reached = nodes.stops[row]
    return Concealed(sorted(whole), offscreen, phone_only, bytes(mask))


def _children(page: PageColumns, row: int) -> Iterator[int]:
    child, stops = row + 1, page.nodes.stops
    while child < stops[row]:
        yield child
        child = stops[child]


def _own_end(page: PageColumns, row: int) -> int:
    """Browsers close a paragraph at any block; lxml lets it adopt the newer ones."""
    nodes = page.nodes
    inside = _children(page, row) if nodes.tags[row] == "p" else ()
    return next((nodes.starts[c] for c in inside if nodes.tags[c] in BLOCKS), nodes.ends[row])


def _hidden_parts(page: PageColumns, top: int, mask: bytearray) -> Iterator[int]:
    """An element, or, if something in it is visible again, the largest parts that are not."""
    rows, nodes = [top], page.nodes
    while rows:
        row = rows.pop()
        if mask.find(0, nodes.starts[row], _own_end(page, row)) < 0:
            yield row
        else:
            inside = _children(page, row)
            rows += [c for c in inside if mask.find(1, nodes.starts[c], nodes.ends[c]) >= 0]


def _opens(page: PageColumns, row: int, controlled: set[str]) -> bool:
    role = page.attribute(row, "role")
    if page.nodes.tags[row] == "dialog" or role in ("dialog", "alertdialog", "menu"):
        return False
    if page.attribute(row, "hidden") == "until-found" or page.attribute(row, "id") in controlled:
        return True
    if role == "tabpanel" or (role == "region" and page.attribute(row, "aria-labelledby")):
        return True
    if _PANEL.search(_names(page, row)) or _STREAMED.fullmatch(page.attribute(row, "id") or ""):
        return True
    if _follows_a_question(page, row):
        return True
    # An accordion's item is often named where its body is not, and holds only a title beside it.
    nodes = page.nodes
    parent = nodes.parents[row]
    in_link = nodes.tags[parent] == "a" and nodes.starts[row] < nodes.ends[row]
    if in_link and page.atoms.prose[nodes.starts[parent]].startswith(("http://", "https://")):
        return True  # the ends of a long address, which is cut to fit
    is_body = nodes.stops[row] == nodes.stops[parent] and nodes.tags[row] in ("div", "dd", "p")
    title_size = nodes.starts[row] - nodes.starts[parent]
    return is_body and title_size < 16 and _PANEL.search(_names(page, parent)) is not None


def _follows_a_question(page: PageColumns, row: int) -> bool:
    """Whether it comes straight after a control that expands something, or after a question."""
    nodes, title = page.nodes, row - 1
    for _ in range(_LARGEST_TITLE):
        if title <= nodes.parents[row] or nodes.parents[title] == nodes.parents[row]:
            break
        title = nodes.parents[title]
    is_sibling = nodes.parents[title] == nodes.parents[row]
    if not is_sibling or row - title > _LARGEST_TITLE or nodes.tags[row] not in BLOCKS:
        return False
    # One that names what it controls has been asked already.
    names = (page.attribute_names(part) for part in range(title, row))
    if any("aria-expanded" in own and "aria-controls" not in own for own in names):
        return True
    # A question in a paragraph is prose. Nobody can open what follows it.
    words = "".join(page.atoms.prose[nodes.starts[title] : nodes.starts[row]])
    is_control = not _TITLE_TAGS.isdisjoint(nodes.tags[title:row])
    is_title = is_control or _QUESTION.search(_names(page, title)) is not None
    return is_title and words.rstrip(" \t\r\n+").endswith(("?", "？"))


def _names(page: PageColumns, row: int) -> str:
    given = (page.attribute(row, name) for name in ("id", "data-testid", "class"))
    names = " ".join(filter(None, given))[:_LONGEST_NAMES]
    return names if names.islower() else _CAMEL.sub("-", names).lower()
