"""Finds footnotes by their shape: a short mark that links forward to a block of text."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple
from urllib.parse import unquote

from smallprint.page._columns import PageColumns
from smallprint.page._rules import BLOCKS

_MARK = re.compile(
    r"[\[(（【]?\s*((?:note|注释?)? ?\d{1,4}|[a-z]|[ivx]{1,5}|[*†‡§]{1,3})\s*[\])）】]?"
)
_NOTE_WORD = re.compile(r"foot|note|fn|ftn|edn|cite|ref", re.IGNORECASE)
_NOTE_BLOCKS = frozenset({"li", "p", "div", "aside", "dd", "section"})
_LONGEST_NOTE = 400  # atoms; anything longer is a section that happens to be linked by a number


class NoteLink(NamedTuple):
    """The `a` in row `reference` shows `mark` and points to the note in row `note`."""

    reference: int
    note: int
    mark: str


def find_footnotes(page: PageColumns) -> tuple[NoteLink, ...]:
    jumps = [row for row in page.rows("a") if "#" in (page.attribute(row, "href") or "")]
    marks = [found for row in jumps if (found := _read_mark(page, row))]
    if not marks:
        return ()
    targets: dict[str | None, int] = {}
    for row, tag in enumerate(page.nodes.tags):
        if (name := page.attribute(row, "id")) is not None or tag == "a":
            targets.setdefault(name, row)
            targets.setdefault(page.attribute(row, "name"), row)
    links = []
    for row, fragment, mark in marks:
        target = targets.get(fragment) or targets.get(unquote(fragment), 0)
        if target > row and (note := _note_around(page, target)) > row:
            links.append(NoteLink(row, note, mark))
    return tuple(links)


def _read_mark(page: PageColumns, row: int) -> tuple[int, str, str] | None:
    nodes = page.nodes
    start, end = nodes.starts[row], nodes.ends[row]
    if end - start > 7:
        return None
    label = "".join(page.atoms.prose[start:end]).strip()
    if len(label) > 12 or not (match := _MARK.fullmatch(label)):
        return None
    address, _, fragment = (page.attribute(row, "href") or "").partition("#")
    # Browsers write out the page's own address in every link when they save it.
    if not fragment or (address and address != (page.url or "").partition("#")[0]):
        return None
    raised = "sup" in (nodes.tags[nodes.parents[row]], *nodes.tags[row + 1 : nodes.stops[row]])
    hints = f"{fragment} {nodes.classes[row]} {page.attribute(row, 'role')}"
    return (row, fragment, match[1]) if raised or _NOTE_WORD.search(hints) else None


def _note_around(page: PageColumns, target: int) -> int:
    """The block that the target is or begins, or 0 if that is no note."""
    nodes, note = page.nodes, target
    while note and nodes.tags[note] not in BLOCKS:
        note = nodes.parents[note]
    start, end = nodes.starts[note], nodes.ends[note]
    if nodes.tags[note] not in _NOTE_BLOCKS or end - start > _LONGEST_NOTE:
        return 0
    if page.text(start, nodes.starts[target]) or not page.text(start, end):
        return 0
    if note != target:
        # An anchor can also open a container of many notes; then only its line is meant.
        line = page.lines[bisect_right(page.lines, start, key=lambda line: line.end)]
        if nodes.tags[note] != "li" and page.text(line.end, end):
            return 0
    return note
