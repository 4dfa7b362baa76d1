"""What a line has in common with other lines, and with what the page declares about itself."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice, pairwise
from json import loads
from typing import NamedTuple

import numpy as np

from smallprint import Page, lazy_pattern
from smallprint_scope.learned._arrays import Array, count_alike, first_alike
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._tokens import HASH_MASK, Tokens, hash32

_SCHEMA_TYPE = lazy_pattern(r'"@type"\s*:\s*\[?\s*"(\w{1,40})"')
_SCHEMA_TEXT = lazy_pattern(r'"(?:articleBody|description|text)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)')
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
    *("offer.price", "offer.stock", "offer.near", "from_names"),
)
_SUMMARIES = frozenset({"description", "og:description"})
_GENRES = frozenset({"og:type", "generator"})
# A page can declare any amount, so only this many characters are read.
_LONGEST_SCHEMA = 30_000
_LONGEST_BODY = 6_000
_LONGEST_FIELD = 500
_LONGEST_NAMES = 3_000
_BUCKETS = 1 << 16  # Words are compared by the high half of their hash.


Fact = tuple[str, Array]


class Declared(NamedTuple):
    """What the page says about itself. The arrays hold hashed words."""

    title: Array
    summary: Array
    body: Array | None
    genre: Array
    names: Array
    """Those of its subject, its entries and its authors, and the text of its reviews."""
    types: set[str]


def declared_facts(outline: Outline, declared: Declared) -> Iterator[Fact]:
    """The page's declared types, and the offer that a markup reader found."""
    offer, lines = outline.page.markup.offer, np.arange(outline.size)
    flags = {name: not declared.types.isdisjoint(types) for name, types in _TYPES.items()}
    flags["offer"] = offer is not None
    flags["sold_out"] = offer is not None and offer.availability == "out-of-stock"
    table = np.array([*flags.values()], np.float32)[:, None].repeat(outline.size, 1)
    yield from zip((f"declares.{name}" for name in flags), table, strict=True)
    price, stock = (
        (outline.starts < at.end) & (outline.ends > at.start) if at else lines < 0
        for at in ((offer.price_at, offer.stock_at) if offer else (None, None))
    )
    yield from (("offer.price", price), ("offer.stock", stock))
    yield "offer.near", price.any() / np.sqrt(1 + abs(lines - price.argmax()))


def read_declared(page: Page, *, with_body: bool) -> Declared:
    title = "".join(page.node(row).raw_text for row in page.rows("title")[:1])
    summary, genre = "", [(page.url or "").partition("//")[2].partition("/")[2][:_LONGEST_FIELD]]
    for row in islice(page.rows("meta"), 100):
        name = page.attribute(row, "property") or page.attribute(row, "name")
        if name in _SUMMARIES:
            summary = page.attribute(row, "content") or summary
        elif name in _GENRES:
            genre.append((page.attribute(row, "content") or "")[:_LONGEST_FIELD])
    schema = "".join(
        page.node(row).raw_text[:_LONGEST_SCHEMA]
        for row in islice(page.rows("script"), 300)
        if page.attribute(row, "type") == "application/ld+json"
    )[:_LONGEST_SCHEMA]
    genre += set(_SCHEMA_TYPE.findall(schema))
    body = _schema_text(_SCHEMA_TEXT.findall(schema)) if with_body else ""
    fields = title[:_LONGEST_FIELD], summary[:_LONGEST_FIELD], body[:_LONGEST_BODY], " ".join(genre)
    tokens = Tokens([*fields, _schema_text(_SCHEMA_NAME.findall(schema))[:_LONGEST_NAMES]])
    edges = accumulate(tokens.counts.tolist(), initial=0)
    words = [tokens.hashes[first:stop] for first, stop in pairwise(edges)]
    items = (page.attribute(row, "itemtype") or "" for row in page.rows_with("itemtype")[:50])
    return Declared(
        *(words[0], words[1], words[2] if with_body else None, words[3], words[4]),
        types={name.rpartition("/")[2].lower() for name in (*genre[1:], *items)},
    )


def _schema_text(strings: list[str]) -> str:
    text = " ".join(strings)
    with suppress(ValueError):
        text = loads(f'"{text}"', strict=False)
    return text


def _pairs(hashes: Array) -> Array:
    """A bucket for each word together with the one before it."""
    buckets: Array = ((hash32(hashes) + np.concatenate([[0], hashes])[:-1]) & HASH_MASK) >> 16
    return buckets


def similarities(
    originals: Array, tokens: Tokens, digests: Array, declared: Declared
) -> Iterator[Fact]:
    yield "copies", np.log(count_alike(originals))
    yield "copy", originals != np.arange(len(originals))
    yield "near_copies", np.log(count_alike(first_alike(digests)))
    buckets = tokens.hashes >> 16
    from_title, of_title = _overlap(tokens, buckets, declared.title >> 16)
    yield from (("from_title", from_title), ("is_title", of_title * from_title))
    yield "from_names", _overlap(tokens, buckets, declared.names >> 16)[0]
    pairs = _pairs(tokens.hashes)
    for name, words in (("summary", declared.summary), ("body", declared.body)):
        if words is not None:
            shares = _overlap(tokens, pairs, _pairs(words))
            yield from zip((f"from_{name}", f"is_{name}"), shares, strict=True)


def _overlap(tokens: Tokens, buckets: Array, known: Array) -> tuple[Array, Array]:
    """The words that each line shares with a text, as a share of the line and of the text."""
    is_known = np.zeros(_BUCKETS, bool)
    is_known[known] = True
    shared = np.bincount(tokens.owners[is_known[buckets]], None, len(tokens.counts))
    return shared / np.maximum(tokens.counts, 1), np.minimum(shared / max(len(known), 1), 1)
