"""Turns an address that Notion refuses into text, leaving the number of blocks as it is."""

from collections.abc import Collection, Iterator
from copy import deepcopy
from itertools import groupby

from smallprint_exits.notion._contents import link_of, media_url, rich_texts_of, text_of, walk
from smallprint_exits.notion._limits import ARRAY_ITEMS, Json
from smallprint_exits.notion._rich_text import added_text


def addresses(tree: Json) -> Iterator[str]:
    """Each as `KIND URL`, since Notion may take as a link what it refuses as an image."""
    for block in walk([tree]):
        if url := media_url(block):
            yield f"{block['type']} {url}"
        for items in rich_texts_of(block):
            yield from (f"link {url}" for url in map(link_of, items) if url)


def as_text(tree: Json, refused: Collection[str]) -> Json:
    """A copy of the block, with those of its `addresses` written out."""
    tree = deepcopy(tree) if refused else tree
    for block in walk([tree] if refused else ()):
        for items in rich_texts_of(block):
            runs = [(url, list(run)) for url, run in groupby(items, link_of)]
            for url, run in runs:
                if url and f"link {url}" in refused:
                    for item in run:
                        del item["text"]["link"]
                    if text_of(run).strip() != url:
                        _add_address(run, url, sum(len(run) for _, run in runs))
            items[:] = (item for _, run in runs for item in run)
        if (url := media_url(block)) and f"{block['type']} {url}" in refused:
            if caption := block.pop(block["type"])["caption"]:
                _add_address(caption, url, len(caption))
            block.update(type="paragraph", paragraph={"rich_text": caption or added_text(url)})
    return tree


def _add_address(items: list[Json], url: str, total: int) -> None:
    """In grey, unless the block's `total` items leave no room for another."""
    address = added_text(f" ({url})")
    if total + len(address) <= ARRAY_ITEMS:
        items += address
    else:
        items[-1]["text"]["content"] += f" ({url})"
