"""What a line has in common with other lines, and with what the page declares about itself."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice, pairwise
from json import loads
from typing import NamedTuple

from smallprint import Page, lazy_pattern
from smallprint_scope.learned._arrays import count_alike
from smallprint_scope.learned._tokens import HASH_MASK, Tokens
from smallprint_scope.learned._vectors import (
    Vector,
    arange,
    bincount,
    concatenate,
    first_alike,
    isin,
    log,
    maximum,
    minimum,
)
from smallprint_scope.learned._words import hash32

_SCHEMA_TYPE = lazy_pattern(r'"@type"\s*:\s*\[?\s*"(\w{1,40})"')
_SCHEMA_TEXT = lazy_pattern(r'"(?:articleBody|description|text)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)')
_SUMMARIES = frozenset({"description", "og:description"})
_GENRES = frozenset({"og:type", "generator"})
_LONGEST_SCHEMA, _LONGEST_BODY, _LONGEST_FIELD = 30_000, 6_000, 500  # characters


class Declared(NamedTuple):
    """The hashed words of what the page says about itself."""

    title: Vector
    summary: Vector
    body: Vector | None
    genre: Vector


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


def _pairs(hashes: Vector) -> Vector:
    """A bucket for each word together with the one before it."""
    buckets: Vector = ((hash32(hashes) + concatenate([[0], hashes])[:-1]) & HASH_MASK) >> 16
    return buckets


def similarities(
    originals: Vector, tokens: Tokens, digests: Vector, declared: Declared
) -> Iterator[tuple[str, Vector]]:
    yield "copies", log(count_alike(originals))
    yield "copy", originals != arange(len(originals))
    yield "near_copies", log(count_alike(first_alike(digests)))
    from_title, of_title = _overlap(tokens, tokens.hashes >> 16, declared.title >> 16)
    yield from (("from_title", from_title), ("is_title", of_title * from_title))
    pairs = _pairs(tokens.hashes)
    for name, words in (("summary", declared.summary), ("body", declared.body)):
        if words is not None:
            shares = _overlap(tokens, pairs, _pairs(words))
            yield from zip((f"from_{name}", f"is_{name}"), shares, strict=True)


def _overlap(tokens: Tokens, buckets: Vector, known: Vector) -> tuple[Vector, Vector]:
    """The words that each line shares with a text, as a share of the line and of the text."""
    shared = bincount(tokens.owners[isin(buckets, known)], None, len(tokens.counts))
    return shared / maximum(tokens.counts, 1), minimum(shared / max(len(known), 1), 1)
