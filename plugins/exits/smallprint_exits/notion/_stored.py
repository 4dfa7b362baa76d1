"""Recognises what we sent in what Notion lists."""

from __future__ import annotations

from collections.abc import Callable

from smallprint.text import letters
from smallprint_exits.notion._limits import Json
from smallprint_exits.notion._rich_text import link_of, rich_texts_of, text_of


def same_block(sent: Json, listed: Json) -> bool:
    """Notion may merge runs and tidy spaces, and may list a block without its body."""
    if listed.get("type", sent["type"]) != sent["type"]:
        return False
    return not listed.get(sent["type"]) or _block_letters(listed) == _block_letters(sent)


def exactly_same(sent: Json, listed: Json, children_of: Callable[[str], list[Json]]) -> bool:
    """Tells apart blocks that `same_block` does not, such as tables. It costs requests."""
    if not same_block(sent, listed) or sent["type"] not in listed:
        return False
    if _details(sent) != _details(listed):
        return False
    children = sent[sent["type"]].get("children", [])
    stored = children_of(listed["id"]) if listed.get("has_children", True) else []
    return len(children) == len(stored) and all(
        exactly_same(one, other, children_of) for one, other in zip(children, stored, strict=True)
    )


def _details(block: Json) -> tuple[object, ...]:
    body = block[block["type"]]
    texts = rich_texts_of(body)
    links = {link_of(item) for items in texts for item in items}
    values = body.get("external", body).get("url"), body.get("expression"), body.get("checked")
    return *values, links, *("".join(text_of(items).split()) for items in texts)


def has_title(listed: Json, title: str) -> bool:
    """For a `child_page` block, or a page that a query found."""
    if "child_page" in listed:
        return letters(listed["child_page"].get("title", "")) == letters(title)
    properties = listed.get("properties", {}).values()
    return any(letters(text_of(p["title"])) == letters(title) for p in properties if "title" in p)


def _block_letters(block: Json) -> str:
    body = block[block["type"]]
    return letters("".join(map(text_of, (body.get("rich_text", ()), *body.get("cells", ())))))
