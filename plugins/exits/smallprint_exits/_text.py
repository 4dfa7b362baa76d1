"""The `text` exit."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import attrs

from smallprint import Result
from smallprint.document import (
    Block,
    CodeBlock,
    ListBlock,
    MathBlock,
    Paragraph,
    Quote,
    Table,
    inline_text,
    list_marker,
    reading,
    simplify,
)
from smallprint_exits.markdown import indent


@attrs.frozen
class TextExit:
    """Plain text, with list markers and the notices at the end."""

    suffix: ClassVar[str] = ".txt"

    def render(self, result: Result) -> str:
        parts = reading(result)
        notes = (_hang(f"[{note.number}] ", _join(note.blocks)) for note in parts.footnotes)
        return "\n\n".join((*_texts(parts.blocks), *notes, *_texts(parts.notices))) + "\n"


def _join(blocks: Iterable[Block], separator: str = "\n\n") -> str:
    return separator.join(_texts(blocks))


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph():
                yield inline_text(block.inlines, labels=True)
            case CodeBlock(text) | MathBlock(text):
                yield text
            case Quote():
                yield _hang("    ", _join(block.blocks))
            case ListBlock():
                yield "\n".join(_hang(list_marker(i), _join(i.blocks, "\n")) for i in block.items)
            case Table():
                yield _join(simplify(block), "\n")
            case _:
                yield from _texts(simplify(block))


def _hang(marker: str, text: str) -> str:
    return indent(text, marker, " " * len(marker))
