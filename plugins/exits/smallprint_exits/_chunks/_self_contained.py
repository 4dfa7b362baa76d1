"""A chunk as a model should see it: under its headings, and followed by its caveats."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import attrs

from smallprint import Caveat, Claim
from smallprint.document import (
    HIDDEN_MARK,
    Footnote,
    Label,
    Paragraph,
    Style,
    Text,
    block_text,
    is_chinese,
    mark_hidden,
)
from smallprint_exits._chunks._chunker import Part
from smallprint_exits._chunks._splitter import Blocks
from smallprint_exits.markdown import MarkdownWriter

_ENGLISH = {"heading": "Small print:", "mark": " (About: {})", "wording": " (Probably about: {})"}
_CHINESE = {"heading": "附注与声明：", "mark": "（针对：{}）", "wording": "（推测针对：{}）"}
_MOST_CLAIMS = 3
_SHORTEST_CLAIM = 20  # bytes; below this, as a cell is, it needs its context
# A space must follow, since `[hidden](x)` would be a link.
_MARK = re.compile(f"({re.escape(HIDDEN_MARK)})(?= )")
_STRUCK = re.compile("~~([^~]+)~~")


def self_contained(
    part: Part, caveats: Sequence[Caveat], notes: Mapping[int, Footnote], closing: Blocks
) -> str:
    """`closing` is what every chunk must say: the line that ends a partial content."""
    shown = set(map(id, part.blocks))
    above = (
        attrs.evolve(title.heading, inlines=_runs(title.text))
        for title in part.titles
        if title.text.strip() and id(title.heading) not in shown
    )
    writer = MarkdownWriter()
    small_print = _small_print(part, caveats, notes) if caveats else ()
    small_print = (*small_print, *(block for block in closing if block not in part.blocks))
    return "\n\n".join(filter(None, (writer.blocks(above), part.text, writer.blocks(small_print))))


def _small_print(part: Part, caveats: Sequence[Caveat], notes: Mapping[int, Footnote]) -> Blocks:
    """The caveats that the text does not already hold."""
    blocks = (*part.blocks, *(block for number in part.notes for block in notes[number].blocks))
    text = " ".join(block_text(blocks).split())
    words = _CHINESE if is_chinese(text) else _ENGLISH
    lines = [_line(caveat, words) for caveat in caveats if caveat.text not in text]
    return tuple(Paragraph(_runs(line)) for line in (words["heading"], *lines)) if lines else ()


def _line(caveat: Caveat, words: Mapping[str, str]) -> str:
    line = f"{caveat.mark} {caveat.text}" if caveat.mark else caveat.text
    line = mark_hidden(line, caveat.hidden)
    for tie in ("mark", "wording"):
        names = list(dict.fromkeys(_name(claim) for claim in caveat.claims if claim.tie == tie))
        if names:
            more = ["…"] if len(names) > _MOST_CLAIMS else []
            line += words[tie].format("; ".join(names[:_MOST_CLAIMS] + more))
    return line


def _name(claim: Claim) -> str:
    place = claim.context.split(" › ")[-2:] if len(claim.text.encode()) < _SHORTEST_CLAIM else []
    return ", ".join(filter(None, (*place, mark_hidden(f"“{claim.text}”", claim.hidden))))


def _runs(text: str) -> tuple[Text | Label, ...]:
    """Plain text spells struck words `~~so~~`. Escaped, an old price would read as the price."""
    pieces = enumerate(_STRUCK.split(" ".join(text.split())))
    return tuple(
        Label(part) if part == HIDDEN_MARK else Text(part, Style(struck=index % 2 == 1))
        for index, piece in pieces
        for part in _MARK.split(piece)
        if part
    )
