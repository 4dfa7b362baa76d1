"""Turns an address that Notion refuses into text, leaving the number of blocks as it is."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from smallprint_exits.notion._limits import ARRAY_ITEMS, Json
from smallprint_exits.notion._rich_text import added_text, link_of, rich_texts_of


def addresses(block: Json) -> Iterator[str]:
    """Each as `KIND URL`, since Notion may take as a link what it refuses as an image."""
    body = block[block["type"]]
    if url := _media_url(body):
        yield f"{block['type']} {url}"
    for items in rich_texts_of(body):
        yield from (f"link {url}" for url in map(link_of, items) if url)
    for child in body.get("children", ()):
        yield from addresses(child)


def as_text(block: Json, refused: Collection[str]) -> Json:
    """The block with those of its `addresses` written out."""
    if not refused:
        return block
    kind = block["type"]
    body = dict(block[kind])
    if (url := _media_url(body)) and f"{kind} {url}" in refused:
        caption = _unlinked(body["caption"], refused)
        items = _followed_by(caption, url, len(caption)) if caption else added_text(url)
        return {"object": "block", "type": "paragraph", "paragraph": {"rich_text": items}}
    for key in body.keys() & {"rich_text", "caption"}:
        body[key] = _unlinked(body[key], refused)
    if "cells" in body:
        body["cells"] = [_unlinked(cell, refused) for cell in body["cells"]]
    if "children" in body:
        body["children"] = [as_text(child, refused) for child in body["children"]]
    return block | {kind: body}


def _media_url(body: Json) -> str | None:
    url: str | None = body.get("external", body).get("url")
    return url


def _unlinked(items: list[Json], refused: Collection[str]) -> list[Json]:
    written: list[Json] = []
    for after, item in enumerate(items, 1):
        url = link_of(item)
        if not url or f"link {url}" not in refused:
            written.append(item)
            continue
        label = item["text"]["content"]
        written.append(item | {"text": {"content": label}})
        link_ends = after == len(items) or link_of(items[after]) != url
        if link_ends and label.strip() != url:
            written = _followed_by(written, url, len(written) + len(items) - after)
    return written


def _followed_by(items: list[Json], url: str, total: int) -> list[Json]:
    """In grey, unless the block's `total` items leave no room for another."""
    address = added_text(f" ({url})")
    if total + len(address) <= ARRAY_ITEMS:
        return items + address
    *others, last = items
    return [*others, last | {"text": {"content": f"{last['text']['content']} ({url})"}}]
