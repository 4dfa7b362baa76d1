"""Callouts: the boxes in which documentation sets a note or a warning apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal

import attrs

from smallprint import BLOCKS, Page, lazy_pattern
from smallprint.markup import CalloutRole, Deferred, ReadAs

# Where the classes have several of these words, the later one wins.
_KINDS: dict[str, Literal["note", "tip", "important", "warning", "danger"]] = {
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
_TAGS = frozenset({"div", "aside", "section", "blockquote", "p"})
_CLASSES = frozenset(
    """admonition admonitionblock theme-admonition callout alert markdown-alert notecard
    custom-block starlight-aside note tip important warning caution danger
    NOTE TIP IMPORTANT WARNING CAUTION""".split()
)
_TITLE = lazy_pattern(r"(?:^|[-_\s])(?:title|heading|label)\b|admonitionHeading")
_LARGEST_CALLOUT = 300  # atoms; past that the class styles a whole page
_LARGEST_TITLE = 12  # atoms


@attrs.frozen
class Callouts:
    """Reads the notes, tips and warnings of documentation generators as callouts."""

    def read(self, page: Page) -> Iterator[Deferred]:
        yield Deferred(page.rows_with_class(_CLASSES), partial(_read_callout, page))


def _read_callout(page: Page, row: int) -> Iterator[ReadAs]:
    box = page.node(row)
    if page.role_tags[row] not in _TAGS or box.end - box.start > _LARGEST_CALLOUT:
        return
    words = set(re.split(r"[-_\s]+", page.nodes.classes[row].lower()))
    word = next((word for word in reversed(_KINDS) if word in words), "")
    titles = (
        node
        for node in box.descendants()
        if node.tag in BLOCKS and 0 < node.end - node.start <= _LARGEST_TITLE
        if _TITLE.search(page.nodes.classes[node.index])
    )
    yield ReadAs(box, CalloutRole(_KINDS.get(word, "note"), word.capitalize(), next(titles, None)))
