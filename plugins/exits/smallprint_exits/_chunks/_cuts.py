"""Where a run of inlines may be cut: between sentences, else words, else characters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import attrs

from smallprint.document import Inline, Label, LineBreak, Math, Media, Style, Text

Inlines = tuple[Inline, ...]

SENTENCES = re.compile(r"[.!?][”’\")]?\s+|[。！？；][”’」』）]?")
WORDS = re.compile(r"\s+|[，、：]")
CHARACTERS = re.compile(r".{1,4}[\u0300-\u036f\ufe0f]?", re.DOTALL)
CUTS = (SENTENCES, WORDS, CHARACTERS)


def cut(inlines: Sequence[Inline], after: re.Pattern[str]) -> list[Inlines]:
    """Cut after each match and line break. A note's reference stays with the words before it."""
    units: list[list[Inline]] = []
    closed = True
    for inline, closes in _fragments(inlines, after):
        if not units or (closed and isinstance(inline, Text | Label | Math | Media)):
            units.append([])
        units[-1].append(inline)
        closed = closes or not isinstance(inline, Text | Label)
    return [tuple(unit) for unit in units]


def _fragments(inlines: Iterable[Inline], after: re.Pattern[str]) -> Iterator[tuple[Inline, bool]]:
    for inline in inlines:
        if not isinstance(inline, Text):
            yield inline, False
            continue
        start = 0
        for match in after.finditer(inline.text):
            yield Text(inline.text[start : match.end()], inline.style), True
            start = match.end()
        if start < len(inline.text):
            yield Text(inline.text[start:], inline.style), after is not SENTENCES


def join(units: Iterable[Inlines]) -> Inlines:
    """Units as one run again, with no line break at an edge."""
    joined: list[Inline] = []
    inlines = (inline for unit in units for inline in unit)
    for style, group in groupby(inlines, lambda run: run.style if isinstance(run, Text) else None):
        if style is None:
            joined += group
        else:
            joined.append(Text("".join(run.text for run in group if isinstance(run, Text)), style))
    shown = [index for index, inline in enumerate(joined) if not isinstance(inline, LineBreak)]
    return tuple(joined[shown[0] : shown[-1] + 1]) if shown else ()


def spell_out(inline: Inline) -> Inlines:
    """An inline as text that can be cut anywhere, its address written out after it."""
    match inline:
        case Text(text, Style(link=str(link)) as style):
            return Text(text, attrs.evolve(style, link=None)), Text(f" ({link})")
        case Label(text):
            return (Text(text),)
        case Math(tex):
            return (Text(tex, Style(code=True)),)
        case Media():
            words = " ".join(filter(None, (inline.label, inline.url, inline.link)))
            return (Text(words),) if words else ()
    return (inline,)
