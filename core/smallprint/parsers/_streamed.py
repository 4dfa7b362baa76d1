"""Puts the late parts of a streamed page in their places, as its scripts do.

React sends a page's outline first, with a `template` for each part that is not ready. The parts
follow at the end, hidden and in any order, so in the tree a price can stand under another heading.
"""

from __future__ import annotations

from itertools import islice
from typing import Any

from smallprint.base import lazy_pattern
from smallprint.page import Page, PageEdit
from smallprint.parsers._slots import take_contents
from smallprint.parsers._storable import storable

# The part `S:1` replaces the placeholder `P:1`, or the boundary `B:1` and what stands in for it.
_PLACE = lazy_pattern(r"[BP](:[0-9a-f]+)")
# Moving an element takes time in proportion to its depth, which each move can add to. Any later
# parts are read where they stand.
_MOST_PARTS = 2_000
_LONGEST_STAND_IN = 200  # nodes side by side


def streamed_parts(page: Page) -> list[tuple[int, int]]:
    """The row of each part that has arrived, after the row of its place."""
    ids = (
        (_PLACE.fullmatch(page.attribute(row, "id") or ""), row) for row in page.rows("template")
    )
    places = {f"S{found[1]}": row for found, row in ids if found}
    parts = []
    for row in page.rows_with("id") if places else ():
        if (place := places.pop(page.attribute(row, "id") or "", row)) < row:
            parts.append((place, row))
    return parts[:_MOST_PARTS]


def place_parts(edit: PageEdit, parts: list[tuple[int, int]]) -> None:
    for place_row, row in parts:
        place = edit.element(place_row)
        if place.get("id").startswith("B"):
            _set_aside_stand_in(edit, place_row)
        for node in take_contents(edit, row):
            place.addprevious(node)


def _set_aside_stand_in(edit: PageEdit, row: int) -> None:
    """What is shown while a part loads ends at a comment. A `template` puts it in the ledger."""
    place, nodes, depth = edit.element(row), list[Any](), 1
    for node in islice(place.itersiblings(), _LONGEST_STAND_IN):
        nodes.append(node)
        if not isinstance(node.tag, str):
            depth += (node.text or "").startswith("$") - (node.text == "/$")
        if not depth:
            holder = edit.new_element("template", edit.source.nodes.parents[row])
            holder.text, place.tail = storable(place.tail or ""), None
            holder.extend(nodes[:-1])
            place.addnext(holder)
            return
