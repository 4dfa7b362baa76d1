"""Where a run of inlines may be cut: between sentences, else words, else characters."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

import attrs

from smallprint import lazy_pattern
from smallprint.document import Inline, Label, LineBreak, Math, Media, Style, Text

Inlines = tuple[Inline, ...]

_WORDS = lazy_pattern(r"\s+|[，、：；\ufffc]")
_CHARACTERS = lazy_pattern(r"(?s).{1,4}[\u0300-\u036f\ufe0f]?")
CUTS = (None, _WORDS, _CHARACTERS)  # for `split_inlines`, which cuts sentences by default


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
