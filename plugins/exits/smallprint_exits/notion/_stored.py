"""Recognises what we sent in what Notion lists."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import takewhile

from smallprint_exits.notion._limits import Json


def same_block(sent: Json, listed: Json) -> bool:
    """Notion may merge runs and tidy spaces, and may list a block without its body."""
    if listed.get("type", sent["type"]) != sent["type"]:
        return False
    return not listed.get(sent["type"]) or _block_letters(listed) == _block_letters(sent)


def continuing(
    wanted: Sequence[Json], listed: Sequence[Json], others: Sequence[Sequence[Json]]
) -> tuple[list[str], list[Json]]:
    """The IDs of the listed blocks that are the start of `wanted`, and the blocks passed over.

    `others` are requests that may have been carried out late, in whole or in part. A listing shows
    no children, so blocks that could as well be theirs are passed over, unless they are equal.
    """
    ids: list[str] = []
    passed: list[Json] = []
    position = 0
    while position < len(listed):
        rest, missing = listed[position:], wanted[len(ids) :]
        own = _matching(missing, rest)
        rivals = [other for other in others if not own or other[:own] != missing[:own]]
        late = max((_matching(other, rest) for other in rivals), default=0)
        if own > late:
            ids += (block["id"] for block in rest[:own])
        else:
            passed += rest[: max(late, 1)]
        position += max(own, late, 1)
    return ids, passed


def _matching(sent: Sequence[Json], listed: Sequence[Json]) -> int:
    return sum(takewhile(bool, map(same_block, sent, listed)))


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
