"""Reads Notion blocks back."""

from __future__ import annotations

import json
from collections.abc import Iterator

from smallprint.document import (
    Inline,
    LineBreak,
    Math,
    Media,
    NoteReference,
    Passage,
    Reading,
    Text,
    level_text,
    media_name,
    passages,
)
from smallprint_exits.notion._limits import ARRAY_ITEMS, Json
from smallprint_exits.notion._rich_text import rich_texts_of, text_of

# The exit writes in grey what Notion has no form for: list numbers and refused addresses.
_ADDED = "gray"


def expected(parts: Reading) -> Iterator[Passage]:
    yield from passages(parts.blocks, _show, widest=ARRAY_ITEMS)
    for note in parts.footnotes:
        yield Passage(f"[{note.number}]", note.xpath)
        yield from passages(note.blocks, _show, widest=ARRAY_ITEMS)
    yield from passages(parts.notices, _show)


def _show(inline: Inline) -> str:
    match inline:
        case Text():
            return level_text(inline)
        case LineBreak():
            return " "
        case Math():
            return inline.tex
        case NoteReference():
            return f"[{inline.number}]"
        case Media():
            return inline.label if inline.kind == "image" and inline.url else media_name(inline)
    return inline.text


def shown(output: str) -> str:
    return " ".join(_texts(json.loads(output)["children"]))


def _texts(blocks: list[Json]) -> Iterator[str]:
    for block in blocks:
        body = block[block["type"]]
        yield body.get("expression", "")
        for items in rich_texts_of(body):
            yield text_of(i for i in items if i.get("annotations", {}).get("color") != _ADDED)
        yield from _texts(body.get("children", []))
