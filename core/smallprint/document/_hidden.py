"""The mark on text that the page hides from its readers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import attrs

from smallprint.document._model import Block, CodeBlock, Label, Paragraph, Text
from smallprint.document._walk import own_inlines, walk

HIDDEN_MARK = "[hidden]"
# The fields that hold inlines or blocks, in reading order. A figure's caption is the exception.
_CONTENTS = (
    *("title", "summary", "author", "date", "terms", "caption"),
    *("inlines", "blocks", "items", "rows"),
)


def mark_hidden(text: str, hidden: bool) -> str:
    """The text, with `[hidden]` before it if `hidden` is true."""
    return f"{HIDDEN_MARK} {text}" if hidden else text


def has_hidden_text(blocks: Iterable[Block]) -> bool:
    return any(
        _is_hidden(block) or any(map(_is_hidden, own_inlines(block))) for block in walk(blocks)
    )


def with_hidden_marks(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The blocks, with `[hidden]` before each run of hidden text that lacks it.

    A Document marks a run once, so blocks that are shown apart from the others need this.
    """
    return _Marker().mark(blocks)


def _is_hidden(part: object) -> bool:
    if isinstance(part, Text):
        return part.style.hidden
    return isinstance(part, CodeBlock) and part.hidden


class _Marker:
    def __init__(self) -> None:
        self._in_marked_run = False

    def mark(self, parts: tuple[Any, ...]) -> tuple[Any, ...]:
        marked: list[Any] = []
        for part in parts:
            if isinstance(part, Label) and part.text.startswith(HIDDEN_MARK):
                self._in_marked_run = True
            elif isinstance(part, Text | CodeBlock) and not part.text.isspace():
                if _is_hidden(part) and not self._in_marked_run:
                    marked.append(_mark_for(part))
                self._in_marked_run = _is_hidden(part)
            marked.append(self._mark_inside(part))
        return tuple(marked)

    def _mark_inside(self, part: Any) -> Any:
        if isinstance(part, tuple):
            return self.mark(part)
        old = {name: getattr(part, name) for name in _CONTENTS if hasattr(part, name)}
        new = {name: self.mark(value) for name, value in old.items()}
        return part if new == old else attrs.evolve(part, **new)


def _mark_for(part: Text | CodeBlock) -> Label | Paragraph:
    if isinstance(part, Text):
        return Label(f"{HIDDEN_MARK} ")
    return Paragraph((Label(HIDDEN_MARK),), part.xpath)
