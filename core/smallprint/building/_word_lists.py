"""Word's lists, which are paragraphs that start with a marker."""

from __future__ import annotations

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._frames import Frame, ItemFrame
from smallprint.document import Text

_LEVEL = lazy_pattern(r"mso-list:\s*l\d+\s+level(\d)")
_INDENT = lazy_pattern(r"margin-left:\s*(\d{0,4}\.?\d{1,4})(pt|in|cm)")
_POINTS = {"pt": 1.0, "in": 72.0, "cm": 28.35}
_LEVEL_POINTS = 36
# The Symbol, Courier and Wingdings fonts draw these letters as bullets.
_BULLET = lazy_pattern(r"[·•o§Øüvnlqu\-–\uf000-\uf0ff]")
_NUMBER = lazy_pattern(r"([0-9]{1,6})[.)、．]")
_OTHER_MARKER = lazy_pattern(r"[(（]?\w{1,4}(?:\.\d+)*[.)）、]?")


def word_item(context: BuildContext, row: int) -> Frame | None:
    """The frame for a paragraph of Word's, if it is an item."""
    page, nodes = context.page, context.page.nodes
    style = page.attribute(row, "style") or ""
    listed = _LEVEL.search(style)
    if not listed and "MsoList" not in nodes.classes[row]:
        return None
    prose = page.atoms.prose
    atoms = range(nodes.starts[row], nodes.ends[row])[:8]
    first = next((atom for atom in atoms if prose[atom].strip()), None)
    if first is None:
        return None
    marker = prose[first].strip()
    padded = first + 1 < nodes.ends[row] and prose[first + 1].isspace()
    ignored = "mso-list:Ignore" in (page.attribute(page.atoms.owners[first], "style") or "")
    marked = (padded or ignored) and (_BULLET.fullmatch(marker) or _OTHER_MARKER.fullmatch(marker))
    if not marked and not listed:
        return None
    number = _NUMBER.fullmatch(marker) if marked else None
    # A marker such as `(b)` or `2.1` stays, since the text may refer to it.
    replaced = number or (marked and _BULLET.fullmatch(marker))
    if replaced and not context.set_aside_ranges([(first, first + 1)], "list-marker", None, marker):
        number = None
    if marked and padded and not replaced:
        # One space stands for the padding.
        context.set_aside_ranges([(first + 1, first + 2)], "list-marker")
        context.after[first] = [Text(" ")]
    level = int(listed[1]) - 1 if listed else _level_of_indent(style)
    return ItemFrame(context, row, number and int(number[1]), nodes.parents[row], level)


def _level_of_indent(style: str) -> int:
    """Saved as a filtered page, an item has only its margin to show its level."""
    indent = _INDENT.search(style)
    return round(float(indent[1]) * _POINTS[indent[2]] / _LEVEL_POINTS) - 1 if indent else 0
