"""Reads Notion blocks back."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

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

# The exit writes in grey what Notion has no form for: list numbers and refused addresses.
_ADDED = "gray"
_WIDEST_TABLE = 100


def expected(parts: Reading) -> Iterator[Passage]:
    yield from passages(parts.blocks, _show, widest=_WIDEST_TABLE)
    for note in parts.footnotes:
        yield Passage(f"[{note.number}]", note.xpath)
        yield from passages(note.blocks, _show, widest=_WIDEST_TABLE)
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


def _texts(blocks: list[dict[str, Any]]) -> Iterator[str]:
    for block in blocks:
        body = block[block["type"]]
        yield body.get("expression", "")
        for items in (body.get("rich_text", []), body.get("caption", []), *body.get("cells", [])):
            yield "".join(
                item["equation"]["expression"] if "equation" in item else item["text"]["content"]
                for item in items
                if item.get("annotations", {}).get("color") != _ADDED
            )
        yield from _texts(body.get("children", []))
