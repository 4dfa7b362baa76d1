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
from smallprint_scope.learned._tokens import HASH_MASK, Tokens, hash32

_SCHEMA_TYPE = lazy_pattern(r'"@type"\s*:\s*\[?\s*"(\w{1,40})"')
_SCHEMA_TEXT = lazy_pattern(r'"(?:articleBody|description|text)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)')
_SUMMARIES = frozenset({"description", "og:description"})
_GENRES = frozenset({"og:type", "generator"})
# A page can declare any amount, so only this many characters are read.
_LONGEST_SCHEMA = 30_000
_LONGEST_BODY = 6_000
_LONGEST_FIELD = 500
_BUCKETS = 1 << 16  # Words are compared by the high half of their hash.


class Declared(NamedTuple):
    """The hashed words of what the page says about itself."""

    title: Array
    summary: Array
    body: Array | None
    genre: Array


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
    body = _schema_text(schema) if with_body else ""
    fields = title[:_LONGEST_FIELD], summary[:_LONGEST_FIELD], body[:_LONGEST_BODY], " ".join(genre)
    tokens = Tokens(fields)
    edges = accumulate(tokens.counts.tolist(), initial=0)
    words = [tokens.hashes[first:stop] for first, stop in pairwise(edges)]
    return Declared(words[0], words[1], words[2] if with_body else None, words[3])


def _schema_text(schema: str) -> str:
    text = " ".join(_SCHEMA_TEXT.findall(schema))
    with suppress(ValueError):
        text = loads(f'"{text}"', strict=False)
    return text


def _pairs(hashes: Array) -> Array:
    """A bucket for each word together with the one before it."""
    buckets: Array = ((hash32(hashes) + np.concatenate([[0], hashes])[:-1]) & HASH_MASK) >> 16
    return buckets


def similarities(
    originals: Array, tokens: Tokens, digests: Array, declared: Declared
) -> Iterator[tuple[str, Array]]:
    yield "copies", np.log(count_alike(originals))
    yield "copy", originals != np.arange(len(originals))
    yield "near_copies", np.log(count_alike(first_alike(digests)))
    from_title, of_title = _overlap(tokens, tokens.hashes >> 16, declared.title >> 16)
    yield from (("from_title", from_title), ("is_title", of_title * from_title))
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
