"""Tooltips, in which pricing pages keep the limits of what they offer."""

from __future__ import annotations

import html
from collections.abc import Iterator
from functools import partial

import attrs

from smallprint import Page, Structure, collapse, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Deferred, Replace
from smallprint.text import find_amounts, utf8_length
from smallprint_markup._remarks import after, before

# Those of Bootstrap, Tippy and their like.
_ATTRIBUTES = """data-tooltip data-tooltip-text data-tooltip-content data-tooltip-html data-tip
    data-tippy-content data-original-title data-bs-original-title data-bs-title data-bs-content
    title""".split()
_CONTROLS = frozenset({"a", "button", "input"})
_HELP = lazy_pattern(r"(?i)tip(?!le)|info(?!rm)|help|hint|question|popover")
_BODY = lazy_pattern(r"(?i)tool-?tip[-_]*(?:text|content|body|box|inner)")
_TAG = lazy_pattern(r"<[^<>]*>")
# These tell how to work a control or spell out a post's date, and say nothing of the subject.
_IDLE = lazy_pattern(
    r"(?i)\b(?:click|tap|press|toggle|learn more|more info)|点[击赞]|^[{\[]|\d{4}.{0,12}\d:\d\d"
)
_OPENING = "(tooltip:"
_SHORTEST = 16  # bytes; a shorter tooltip only names a control
_LONGEST = 600  # bytes
_LARGEST_TRIGGER = 12  # atoms


@attrs.frozen
class Tooltips:
    """Shows a tooltip in brackets after the words that it explains."""

    def read(self, page: Page) -> Iterator[Deferred]:
        tree = Structure(page)
        rows = {row for name in _ATTRIBUTES for row in page.rows_with(name)}
        # A link's or a picture's tooltip describes where it leads or what it shows.
        triggers = [x for x in sorted(rows) if tree.tags[x] != "img" and not _leads_away(page, x)]
        yield Deferred(triggers, partial(_read_attribute, tree))
        bodies = {row for row in page.rows_with("role") if page.attribute(row, "role") == "tooltip"}
        bodies.update(page.rows_by_class("tip", where=_BODY.search))
        yield Deferred(sorted(bodies), partial(_read_element, tree))


def _leads_away(page: Page, row: int) -> bool:
    return not (page.attribute(row, "href") or "#").startswith(("#", "javascript:"))


def _read_attribute(tree: Structure, row: int) -> Iterator[Replace]:
    page, start, end = tree.page, tree.starts[row], tree.ends[row]
    name = next((name for name in _ATTRIBUTES if page.attribute(row, name)), "")
    written = page.attribute(row, name) or ""
    is_small = end - start <= _LARGEST_TRIGGER and _SHORTEST <= utf8_length(written) <= _LONGEST
    if not (is_small and _explains(tree, row, name)):
        return
    words = collapse(html.unescape(_TAG.sub(" ", written)))
    # It goes after the element's own words, or else after those that the element follows.
    first = max(tree.starts[tree.parents[tree.parents[row]]], start - _LARGEST_TRIGGER)
    worded = tree.worded(first, end)
    if not worded or _IDLE.search(words) or (words.isascii() and " " not in words):
        return
    if words.casefold() not in page.lines[page.line_index(worded[-1])].text.casefold():
        yield after(worded[-1], Label(f"{_OPENING} {words})"))


def _explains(tree: Structure, row: int, attribute: str) -> bool:
    """A control's tooltip says what it does, and templates give a `title` to anything."""
    page = tree.page
    toggle = page.attribute(row, "data-toggle") or page.attribute(row, "data-bs-toggle") or ""
    if tree.tags[row] in _CONTROLS:
        return _HELP.search(tree.classes[row]) is not None
    text = page.node(row).text
    is_icon = len(text) <= len("(?)") and _HELP.search(tree.classes[row])
    return attribute != "title" or bool(is_icon or _HELP.search(toggle)) or any(find_amounts(text))


def _read_element(tree: Structure, row: int) -> Iterator[Replace]:
    """Within a line, its words would run into the sentence around it."""
    page, atoms = tree.page, range(tree.starts[row], tree.ends[row])
    lines = page.lines_in(atoms.start, atoms.stop)
    if len(lines) != 1 or tree.tags[lines[0].block] == "pre" or page.hidden_atoms[atoms.start]:
        return
    worded = tree.worded(atoms.start, atoms.stop)
    if worded and page.text(lines[0].start, atoms.start) and " " in page.node(row).text:
        yield before(worded[0], Label(_OPENING))
        yield after(worded[-1], Label(")"))
