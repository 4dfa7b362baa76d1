"""Blocks without the addresses of their links and media, which mean little to an embedding."""

from __future__ import annotations

from typing import Any, TypeVar

import attrs

from smallprint.document import Cell, Footnote, LineBreak, Media, Text

T = TypeVar("T")

_CONTENTS = ("inlines", "blocks", "items", "rows", "title", "summary", "caption", "terms")
_BYLINE = ("author", "date")


def without_addresses(values: tuple[T, ...]) -> tuple[T, ...]:
    """Media with no label have nothing left to say, and go with whatever held only them."""
    return tuple(kept for value in values if (kept := _stripped(value)) is not None)


def _stripped(value: Any) -> Any:
    match value:
        case tuple():
            return without_addresses(value)
        case Text(text, style):
            return Text(text, attrs.evolve(style, link=None)) if style.link else value
        case Media():
            return attrs.evolve(value, url=None, link=None) if value.label else None
    names = (name for name in (*_CONTENTS, *_BYLINE) if hasattr(value, name))
    changes = {name: without_addresses(getattr(value, name)) for name in names}
    if not changes:
        return value
    has_content = any(not _is_blank(item) for items in changes.values() for item in items)
    # A cell holds its column open, and a note has references.
    is_kept = has_content or isinstance(value, Cell | Footnote)
    return attrs.evolve(value, **changes) if is_kept else None


def _is_blank(item: object) -> bool:
    return isinstance(item, LineBreak) or (isinstance(item, Text) and item.text.isspace())
