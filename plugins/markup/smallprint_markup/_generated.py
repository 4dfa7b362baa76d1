"""Signs and words that only a style sheet writes, with `content` in `::before` or `::after`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Literal

from smallprint import Structure, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Deferred, Replace, Span
from smallprint.text import CURRENCY_SIGNS

PARTS: tuple[Literal["::before", "::after"], ...] = ("::before", "::after")
_UNIT = lazy_pattern(rf"[{CURRENCY_SIGNS}%]|(?:/ ?|per )[a-z]{{2,8}}")
# An icon font draws a letter or a single word as a picture.
_BADGE = lazy_pattern(r"[a-z]{2,}(?: [a-z]{2,}){1,3}|[\u4e00-\u9fff]{2,6}")
_LARGEST_ELEMENT = 40  # atoms


def read_generated(tree: Structure) -> Deferred:
    return Deferred(sorted(tree.page.generating_rows), partial(_read_element, tree))


def _read_element(tree: Structure, row: int) -> Iterator[Replace]:
    """A number's unit, or a badge such as "sold out"."""
    atoms = range(tree.starts[row], tree.ends[row])
    worded = [x for x in atoms if tree.prose[x].strip()] if len(atoms) <= _LARGEST_ELEMENT else []
    if not worded or tree.tags[row] in ("a", "button", "summary", "label"):
        return
    text = tree.page.node(row).text.lower()
    places = (worded[0], worded[0]), (worded[-1] + 1, worded[-1])
    for part, (edge, atom) in zip(PARTS, places, strict=True):
        content = tree.page.computed_style(row, part) or ""
        if content in text:
            continue
        if _UNIT.fullmatch(content) and (text[0].isdigit() or text[-1].isdigit()):
            yield Replace(Span(edge, edge), "drawn", content, beside=atom)
        elif _BADGE.fullmatch(content):
            last = Span(atoms.stop, atoms.stop)
            yield Replace(last, "drawn", Label(f"({content})"), beside=worded[-1])
