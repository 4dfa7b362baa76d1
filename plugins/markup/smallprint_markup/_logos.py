"""Drawings that are a label's only values, as the logos of cards are after "Payments:"."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from smallprint import HEADINGS, Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Deferred, Replace
from smallprint_markup._icon_signs import label_of, sign_of
from smallprint_markup._remarks import after

_BOXES = ("div", "span", "svg", "i", "li")
# With one of these, the drawings are controls, or the label has a picture as its value.
_OTHER_VALUES = frozenset({"a", "button", "input", "img", "table"})
# Slides and stars are numbered, and controls are named for what they do.
_NO_NAME = lazy_pattern(r"(?i)\d|^(?:open|close|show|hide|expand|collapse|prev|next|copy|share)")
_WRAPPERS = 5  # ancestors of a drawing, one of which also holds the label
_LARGEST_GROUP = 200  # elements
_LONGEST_NAME = 30  # characters


def read_logos(tree: Structure) -> Deferred:
    rows = [row for row in tree.page.rows_with("aria-label") if tree.tags[row] in _BOXES]
    return Deferred(rows, partial(_name_logos, tree))


def _name_logos(tree: Structure, first: int) -> Iterator[Replace]:
    """Without their names, the label would seem to head whatever follows them."""
    page = tree.page
    around = (first, *tree.ancestors(first, _WRAPPERS))
    small = (row for row in around if tree.stops[row] - row <= _LARGEST_GROUP)
    group = next((row for row in small if tree.raw_prose(row).strip()), first)
    rows = range(group, tree.stops[group])
    if group == first or not _OTHER_VALUES.isdisjoint(tree.tags[group : rows.stop]):
        return
    words, logos = page.node(group).text, [x for x in rows[1:] if page.attribute(x, "aria-label")]
    last = tree.worded(tree.starts[group], tree.ends[group])[-1]
    is_label = words.endswith((":", "：")) or tree.tags[tree.owners[last]] in HEADINGS
    if (
        not is_label
        or len(words) > _LONGEST_NAME
        or logos[0] != first
        or last >= tree.starts[first]
    ):
        return
    names = list(dict.fromkeys(label_of(page, row) for row in logos))
    are_names = all(len(x) <= _LONGEST_NAME and not _NO_NAME.search(x) for x in names)
    if len(names) > 1 and are_names and not any(sign_of(page, x, in_cell=True) for x in logos):
        yield after(last, Label(", ".join(names)))
