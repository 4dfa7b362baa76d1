"""What a page declares about itself, and what each line has in common with that."""

from __future__ import annotations

from contextlib import suppress
from json import loads
from re import Pattern
from typing import NamedTuple

import numpy as np

from smallprint import Page, lazy_pattern
from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._tokens import Words

_SCHEMA_TYPE = lazy_pattern(r'"@type"\s*:\s*\[?\s*"(\w{1,40})"')
_SCHEMA_NAME = lazy_pattern(r'"(?:name|headline|reviewBody)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)')
_TYPES = {
    "product": {"product", "productgroup", "og:product", "product.item"},
    "article": {"article", "newsarticle", "blogposting", "techarticle"},
    "recipe": {"recipe"},
    "list": {"itemlist", "collectionpage", "searchresultspage", "product.group"},
    "thread": {"discussionforumposting", "qapage", "socialmediaposting"},
    "questions": {"faqpage"},
    "reviews": {"review", "aggregaterating"},
    "place": {"localbusiness", "openinghoursspecification", "geocoordinates"},
}
DECLARED_FACTS = (
    *(f"declares.{name}" for name in (*_TYPES, "offer", "sold_out")),
    *("offer.price", "offer.stock", "offer.near"),
)
# A page can declare any amount, so only this many characters are read.
_LONGEST_SCHEMA = 30_000
_LONGEST_FIELD = 500
_LONGEST_NAMES = 3_000
_MOST_ITEMS = 50
_BUCKET_BITS = 16  # Words are compared by the high half of their hash.


class Declared(NamedTuple):
    title: str
    summary: str
    names: str
    """Those of its subject, its entries and its authors, and the text of its reviews."""
    genre: str
    """The words that tell what kind of page it is."""
    types: set[str]


def read_declared(page: Page) -> Declared:
    title = "".join(page.node(row).raw_text for row in page.rows("title")[:1])
    summary = "".join(_metas(page, "description", "og:description")[-1:])
    path = (page.url or "").partition("//")[2].partition("/")[2][:_LONGEST_FIELD]
    schema = read_schema(page)
    types = [*_metas(page, "og:type", "generator"), *set(_SCHEMA_TYPE.findall(schema))]
    items = [page.attribute(x, "itemtype") or "" for x in page.rows_with("itemtype")[:_MOST_ITEMS]]
    return Declared(
        title[:_LONGEST_FIELD],
        summary,
        schema_text(schema, _SCHEMA_NAME)[:_LONGEST_NAMES],
        " ".join([path, *types]),
        {name.rpartition("/")[2].lower() for name in (*types, *items)},
    )


def _metas(page: Page, *names: str) -> list[str]:
    rows = sorted(row for name in names for row in page.meta_rows.get(name, ()))[:_MOST_ITEMS]
    return [text[:_LONGEST_FIELD] for row in rows if (text := page.attribute(row, "content"))]


def read_schema(page: Page) -> str:
    return "".join(x[:_LONGEST_SCHEMA] for x in page.json_ld_sources.values())[:_LONGEST_SCHEMA]


def schema_text(schema: str, strings: Pattern[str]) -> str:
    """The JSON strings that a pattern finds, at any depth, as one text."""
    text = " ".join(strings.findall(schema))
    with suppress(ValueError):
        text = loads(f'"{text}"', strict=False)
    return text


def declared_facts(outline: Outline, declared: Declared) -> Array:
    """The page's declared types, and the offer that a markup reader found."""
    table = np.zeros((len(DECLARED_FACTS), outline.size), np.float32)
    table[[row for row, types in enumerate(_TYPES.values()) if declared.types & types]] = 1
    if offer := outline.page.markup.offer:
        has_offer, sold_out, price, stock, near = table[len(_TYPES) :]
        has_offer[:], sold_out[:] = True, offer.availability == "out-of-stock"
        for flags, at in ((price, offer.price_at), (stock, offer.stock_at)):
            flags[:] = (outline.starts < at.end) & (outline.ends > at.start) if at else False
        near[:] = price.any() / np.sqrt(1 + abs(np.arange(outline.size) - price.argmax()))
    return table


def overlap(lines: Words, hashes: Array, known: Array) -> tuple[Array, Array]:
    """How many of each line's hashes are known ones, as a share of the line and of the known."""
    is_known = np.zeros(1 << _BUCKET_BITS, bool)
    is_known[known >> _BUCKET_BITS] = True
    shared = np.bincount(lines.owners[is_known[hashes >> _BUCKET_BITS]], None, len(lines.counts))
    return shared / np.maximum(lines.counts, 1), np.minimum(shared / max(len(known), 1), 1)
