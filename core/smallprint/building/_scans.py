"""Passes over a page's columns, which find the few rows and lines that need a closer look."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.building._context import BuildContext
from smallprint.building._icon_names import sign_of_name
from smallprint.page import Line

_ICON_NAMED_BY = frozenset({"aria-label", "title", "data-icon", "data-lucide"})
_NEAR = 4  # atoms


def icon_rows(context: BuildContext, root: int) -> list[int]:
    """The wordless elements near kept text that may be icons."""
    tags, classes, _, _, starts, ends, stops = context.page.nodes
    prose, fates, fate = context.page.atoms.prose, context.fates.of, context.fate
    names_of, rows = context.page.attribute_names, []
    for row in range(root + 1, stops[root]):
        tag, start, end = tags[row], starts[row], ends[row]
        if end - start > 1 and tag != "svg":
            continue
        names = classes[row]
        is_ligature = names != "" and "material-" in names
        if start < end and not is_ligature and prose[start] and not prose[start].isspace():
            continue
        if not is_near(fates, fate, start, end):
            continue
        is_drawn = is_ligature or tag in ("svg", "img") or "icon" in tag
        is_named = is_drawn or not _ICON_NAMED_BY.isdisjoint(names_of(row))
        if is_named or (names and sign_of_name(names, False)):
            rows.append(row)
    return rows


def is_near(fates: bytearray, fate: int, start: int, end: int) -> bool:
    """Whether one of the atoms `start:end`, or of the few on either side, has this fate."""
    atom, stop = max(start - _NEAR, 0), min(end + _NEAR, len(fates))
    while atom < stop and fates[atom] != fate:
        atom += 1
    return atom < stop


def short_lines_with(lines: Sequence[Line], longest: int, marks: Sequence[str]) -> list[int]:
    """The index of each line of at most `longest` characters that has one of the marks."""
    texts = [line.text for line in lines]
    # One search of all the lines rules out most marks.
    joined = "\n".join([text for text in texts if len(text) <= longest])
    present = [mark for mark in marks if mark in joined]
    found = []
    for index, text in enumerate(texts):
        if len(text) <= longest:
            for mark in present:
                if mark in text:
                    found.append(index)
                    break
    return found
