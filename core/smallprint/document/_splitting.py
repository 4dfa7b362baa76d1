"""Cuts a run of inlines into lines, sentences or smaller parts, each with its styles."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from smallprint.base import lazy_pattern
from smallprint.document._model import Inline, Label, LineBreak, NoteReference, Text
from smallprint.text import split_sentences

Inlines = tuple[Inline, ...]

# Before a small letter, a line break only wraps the text.
LINE_END = lazy_pattern(r"\n(?![a-z\n])")
_STAND_INS: dict[type, str] = {LineBreak: "\n", NoteReference: "*", Label: "["}
_OBJECT = "\ufffc"
_NOT_SPACE = lazy_pattern(r"\S")


def split_inlines(inlines: Sequence[Inline], after: re.Pattern[str] | None = None) -> list[Inlines]:
    """Cuts after each line and sentence, or else after each match of a pattern. Nothing is lost.

    The pattern sees a line break as a newline, and a formula or a picture as U+FFFC.
    """
    if after is None:
        return split_at_sentences(inlines)
    shown = list(map(_stand_in, inlines))
    return _cut(inlines, shown, (match.end() for match in after.finditer("".join(shown))))


def split_at_sentences(inlines: Sequence[Inline], longest: int | None = None) -> list[Inlines]:
    shown = list(map(_stand_in, inlines))
    text = "".join(shown)
    lines = pairwise((0, *(match.end() for match in LINE_END.finditer(text)), len(text)))
    starts = [
        at + start for at, end in lines for start, _ in split_sentences(text[at:end], longest)
    ]
    return _cut(inlines, shown, starts[1:]) if starts[1:] else [tuple(inlines)]


def _stand_in(inline: Inline) -> str:
    """A run's text at its own length, or one character for any other inline."""
    if not isinstance(inline, Text):
        return _STAND_INS.get(type(inline), _OBJECT)
    # Raised text after a full stop is a mark, and belongs to the sentence that it follows.
    return _NOT_SPACE.sub("*", inline.text) if inline.style.script == "sup" else inline.text


def _cut(inlines: Sequence[Inline], shown: Sequence[str], places: Iterable[int]) -> list[Inlines]:
    """A note's reference and a line break stay with the words before them."""
    cuts = iter(places)
    parts: list[list[Inline]] = [[]]
    cut, start = next(cuts, None), 0
    for inline, text in zip(inlines, shown, strict=True):
        taken = 0
        while cut is not None and cut < start + len(text):
            if isinstance(inline, Text) and cut - start > taken:
                parts[-1].append(Text(inline.text[taken : cut - start], inline.style))
                taken = cut - start
            if not isinstance(inline, NoteReference | LineBreak):
                parts.append([])
            cut = next(cuts, None)
        if taken and isinstance(inline, Text):
            inline = Text(inline.text[taken:], inline.style)
        parts[-1].append(inline)
        start += len(text)
    return [tuple(part) for part in parts if part]
