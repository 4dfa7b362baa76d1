"""What a block holds, as we send it or as Notion lists it."""

from collections.abc import Callable, Iterable, Iterator

from smallprint.text import letters
from smallprint_exits.notion._limits import Json


def body_of(block: Json) -> Json:
    return block.get(block["type"]) or {}


def children_of(block: Json) -> list[Json]:
    return body_of(block).get("children") or []


def walk(blocks: Iterable[Json]) -> Iterator[Json]:
    for block in blocks:
        yield block
        yield from walk(children_of(block))


def rich_texts_of(block: Json) -> tuple[list[Json], ...]:
    """Its lists of items: its own text, its cells and, last, its caption."""
    body = body_of(block)
    return body.get("rich_text", []), *body.get("cells", ()), body.get("caption", [])


def text_of(items: Iterable[Json]) -> str:
    return "".join(
        item.get("text", {}).get("content")
        or item.get("equation", {}).get("expression")
        or item.get("plain_text", "")
        for item in items
    )


def link_of(item: Json) -> str | None:
    return (item.get("text", {}).get("link") or {}).get("url")


def media_url(block: Json) -> str | None:
    body = body_of(block)
    return (body.get("external") or body).get("url") or None


def looks_same(sent: Json, listed: Json) -> bool:
    """Notion may merge runs and tidy spaces, and may list a block without its body."""
    if listed.get("type", sent["type"]) != sent["type"]:
        return False
    return not listed.get(sent["type"]) or _letters(listed) == _letters(sent)


def is_same(sent: Json, listed: Json, list_children: Callable[[str], list[Json]]) -> bool:
    """Tells apart blocks that look the same, such as tables. It costs requests."""
    if sent["type"] not in listed or _details(sent) != _details(listed):
        return False
    children = children_of(sent)
    stored = list_children(listed["id"]) if listed.get("has_children", True) else []
    return len(children) == len(stored) and all(
        is_same(one, other, list_children) for one, other in zip(children, stored, strict=True)
    )


def _letters(block: Json) -> str:
    return letters("".join(map(text_of, rich_texts_of(block)[:-1])))


def _details(block: Json) -> tuple[object, ...]:
    body, texts = body_of(block), rich_texts_of(block)
    links = {link_of(item) for items in texts for item in items}
    values = media_url(block), body.get("expression"), body.get("checked")
    return *values, links, *("".join(text_of(items).split()) for items in texts)
