"""Tells which passages are shaped like notes, and keeps a run of them whole.

A note that the content cites is brought by the tie finders, whatever it says.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from smallprint import Page, lazy_pattern
from smallprint.text import MARK_SIGNS, RAISED_DIGITS
from smallprint_exclusion.small_print._passages import PagePassage

_SYMBOLS = MARK_SIGNS.replace("♦", "") + "∆Δ±^"  # A line that opens with ♦ is mostly a list's item.
_MARK = lazy_pattern(rf"[(（]?(?:[{_SYMBOLS}]{{1,4}}(?![{_SYMBOLS}])|[{RAISED_DIGITS}])")
_NUMBER = lazy_pattern(r"[(（\[]?\d{1,2}(?:[.)\]、．）] ?\D| [A-Z])")
_OPENINGS = frozenset(f"{_SYMBOLS}{RAISED_DIGITS}0123456789(（[")
_DEEPEST_IN_ITEM = 3  # elements
_FEWEST_FOUND, _LEAST_SHARE = 2, 1 / 3


def marked(page: Page, passages: Sequence[PagePassage]) -> set[int]:
    """The places of the passages that open with a symbol or a raised number."""
    openings = _OPENINGS if page.rows("sup") else _OPENINGS.difference("0123456789")
    return {
        index
        for index, passage in enumerate(passages)
        if passage.text[0] in openings and has_mark(page, passage)
    }


def has_mark(page: Page, passage: PagePassage) -> bool:
    if not passage.text[0].isdecimal():
        return _MARK.match(passage.text) is not None
    atoms, nodes = page.atoms, page.nodes
    first = next(a for a in range(passage.start, passage.end) if atoms.prose[a].strip())
    owner = atoms.owners[first]
    return "sup" in (nodes.tags[owner], nodes.tags[nodes.parents[owner]])


def runs(page: Page, passages: Sequence[PagePassage], found: set[int]) -> Iterator[tuple[int, int]]:
    """The place and the parent of each passage in a run of notes that is largely `found`."""
    if len(found) < _FEWEST_FOUND or not any(_note(page, passages[index]) for index in found):
        return
    by_parent: dict[int, dict[int, int]] = defaultdict(dict)
    for index, passage in enumerate(passages):
        if row := _note(page, passage):
            is_item = page.nodes.tags[row] == "li"
            by_parent[page.nodes.parents[row]][index] = row if is_item else -index
    for parent, run in by_parent.items():
        notes = set(run.values())
        found_notes = {note for index, note in run.items() if index in found}
        if len(found_notes) >= max(_FEWEST_FOUND, _LEAST_SHARE * len(notes)):
            yield from ((index, parent) for index in run)


def _note(page: Page, passage: PagePassage) -> int:
    """The row of the numbered item or marked block that the passage is in, or 0."""
    row, parents, tags = passage.block, page.nodes.parents, page.nodes.tags
    for _ in range(_DEEPEST_IN_ITEM):
        parent = max(parents[row], 0)
        if tags[row] == "li" and tags[parent] == "ol":
            return row
        row = parent
    text = passage.text
    opens = text[0] in _OPENINGS and (_NUMBER.match(text) or has_mark(page, passage))
    return passage.block if opens and not passage.linked else 0
