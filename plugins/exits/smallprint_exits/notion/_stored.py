"""Recognises what we sent in what Notion lists."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

from smallprint_exits.notion._limits import Json


def same_block(sent: Json, listed: Json) -> bool:
    """Notion may merge runs and tidy spaces, and may list a block without its body."""
    if listed.get("type", sent["type"]) != sent["type"]:
        return False
    return not listed.get(sent["type"]) or _block_letters(listed) == _block_letters(sent)


def has_title(listed: Json, title: str) -> bool:
    """For a `child_page` block, or a page that a query found."""
    if "child_page" in listed:
        return _letters(listed["child_page"].get("title", "")) == _letters(title)
    properties = listed.get("properties", {}).values()
    return any(_letters(_text(p["title"])) == _letters(title) for p in properties if "title" in p)


def _block_letters(block: Json) -> str:
    body = block[block["type"]]
    return _letters("".join(map(_text, (body.get("rich_text", ()), *body.get("cells", ())))))


def _text(items: Iterable[Json]) -> str:
    return "".join(
        item.get("text", {}).get("content")
        or item.get("equation", {}).get("expression")
        or item.get("plain_text", "")
        for item in items
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
