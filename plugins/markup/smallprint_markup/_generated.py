"""Signs and words that only a style sheet writes, with `content` in `::before` or `::after`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Literal

from smallprint import Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Deferred, Replace
from smallprint.text import CURRENCY_SIGNS
from smallprint_markup._remarks import after, before

PARTS: tuple[Literal["::before", "::after"], ...] = ("::before", "::after")
_UNIT = lazy_pattern(rf"[{CURRENCY_SIGNS}%]|(?:/ ?|per )[a-z]{{2,8}}")
# An icon font draws a letter or a single word as a picture.
_BADGE = lazy_pattern(r"[a-z]{2,}(?: [a-z]{2,}){1,3}|[\u4e00-\u9fff]{2,6}")
_LARGEST_ELEMENT = 40  # atoms


def read_generated(tree: Structure) -> Deferred:
    return Deferred(sorted(tree.page.generating_rows), partial(_read_element, tree))


def _read_element(tree: Structure, row: int) -> Iterator[Replace]:
    """A number's unit, or a badge such as "sold out"."""
    is_small = tree.atom_count(row) <= _LARGEST_ELEMENT
    worded = tree.worded(tree.starts[row], tree.ends[row]) if is_small else []
    if not worded or tree.tags[row] in ("a", "button", "summary", "label"):
        return
    text = tree.page.node(row).text.lower()
    for part in PARTS:
        content = tree.page.computed_style(row, part) or ""
        if content in text:
            continue
        if _UNIT.fullmatch(content) and (text[0].isdigit() or text[-1].isdigit()):
            yield before(worded[0], content) if part == "::before" else after(worded[-1], content)
        elif _BADGE.fullmatch(content):
            yield after(worded[-1], Label(f"({content})"))
