"""What an element's tag and classes make it in the Document."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from smallprint.building._code import CODE_CLASSES, names_gutter
from smallprint.building._containers import (
    CalloutFrame,
    DetailsFrame,
    EntryFrame,
    FigureFrame,
    QuoteFrame,
)
from smallprint.building._context import BuildContext
from smallprint.building._frames import LISTS, Frame, HeadingFrame, ItemFrame, ListFrame
from smallprint.building._masked import MASK_CLASS
from smallprint.building._math import MATH_TAGS, names_math
from smallprint.building._tables import TableFrame
from smallprint.building._word_lists import word_item
from smallprint.page import HEADINGS, PREFORMATTED

FrameMaker = Callable[[BuildContext, int], Frame | None]

_TAG_FRAMES: dict[str, FrameMaker] = {
    **dict.fromkeys(HEADINGS, HeadingFrame),
    **dict.fromkeys(LISTS, ListFrame),
    "li": lambda context, row: ItemFrame(context, row, None, context.page.nodes.parents[row]),
    "dl": Frame,
    "dt": EntryFrame,
    "dd": EntryFrame,
    "blockquote": QuoteFrame,
    "details": DetailsFrame,
    "figure": FigureFrame,
    "table": TableFrame,
}
_CALLOUT_KINDS = {
    "note": "note",
    "info": "note",
    "seealso": "note",
    "tip": "tip",
    "hint": "tip",
    "important": "important",
    "attention": "important",
    "warning": "warning",
    "caution": "warning",
    "deprecated": "warning",
    "danger": "danger",
    "error": "danger",
}
_CALLOUT_TAGS = frozenset({"div", "aside", "section", "blockquote", "p"})
_CALLOUT_CLASSES = frozenset(
    """admonition admonitionblock theme-admonition callout alert markdown-alert notecard
    custom-block starlight-aside note tip important warning caution danger
    NOTE TIP IMPORTANT WARNING CAUTION""".split()
)
_LARGEST_CALLOUT = 300  # atoms; past that the class styles a whole page


class Role(NamedTuple):
    frame: FrameMaker | None = None
    capture: str | None = None
    """The name of a reader that may take the whole element in place of the walk."""


_NO_ROLE = Role()


@lru_cache(maxsize=4096)
def role_of(tag: str, classes: str) -> Role:
    tokens = frozenset(classes.split())
    frame, capture = _frame(tag, tokens), _capture(tag, classes, tokens)
    return Role(frame, capture) if frame or capture else _NO_ROLE


def _frame(tag: str, tokens: frozenset[str]) -> FrameMaker | None:
    if tag == "aside" and tokens & {"quote", "onebox"}:
        return QuoteFrame
    if tag == "div" and "wp-caption" in tokens:
        return FigureFrame
    if tag == "p" and any(token.startswith(("Mso", "ListParagraph")) for token in tokens):
        return word_item
    if tag in _CALLOUT_TAGS and tokens & _CALLOUT_CLASSES:
        words = {word for token in tokens for word in re.split("[-_]+", token.lower())}
        word = next((word for word in reversed(_CALLOUT_KINDS) if word in words), "")
        return lambda context, row: (
            CalloutFrame(context, row, _CALLOUT_KINDS.get(word, "note"), word)
            if context.atom_count(row) <= _LARGEST_CALLOUT
            else None
        )
    return _TAG_FRAMES.get(tag)


def _capture(tag: str, classes: str, tokens: frozenset[str]) -> str | None:
    if tag in PREFORMATTED or (tag in ("div", "table") and tokens & CODE_CLASSES):
        return "code"
    if tag in MATH_TAGS or (tag != "img" and names_math(classes)):
        return "math"
    if MASK_CLASS in tokens:
        return "masked"
    if tag == "a":
        return "attachment" if "attachment" in tokens else None
    if "meta" in tokens:
        return "image_meta"
    if tag != "code" and names_gutter(classes):
        return "gutter"
    return {"code": "loose_code", "rp": "ruby_bracket"}.get(tag)
