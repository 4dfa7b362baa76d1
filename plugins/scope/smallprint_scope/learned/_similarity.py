"""What a line has in common with other lines, and with what the page declares about itself."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import accumulate, islice, pairwise
from json import loads
from typing import NamedTuple

import numpy as np

from smallprint import Page
from smallprint_scope.learned._arrays import Array, first_alike
from smallprint_scope.learned._tokens import Tokens, digests, hash32, tokenize

BUCKETS = 1 << 16
_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w{1,40})"')
_SCHEMA_TEXT = re.compile(r'"(?:articleBody|description|text)"\s*:\s*"([^"\\]*(?:\\.[^"\\]*)*)')
_SUMMARIES = frozenset({"description", "og:description"})
_GENRES = frozenset({"og:type", "generator"})
_LONGEST_SCHEMA, _LONGEST_BODY, _LONGEST_FIELD = 30_000, 6_000, 500  # characters


class Declared(NamedTuple):
    """The hashed words of what the page says about itself."""

    title: Array
    summary: Array
    body: Array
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
    body = " ".join(_SCHEMA_TEXT.findall(schema)) if with_body else ""
    with suppress(ValueError):
        body = loads(f'"{body}"', strict=False)
    fields = title[:_LONGEST_FIELD], summary[:_LONGEST_FIELD], body[:_LONGEST_BODY], " ".join(genre)
    tokens = tokenize(fields)
    edges = accumulate(tokens.counts.tolist(), initial=0)
    return Declared(*(tokens.hashes[first:stop] for first, stop in pairwise(edges)))


def _pairs(hashes: Array) -> Array:
    """A bucket for each word together with the one before it."""
    mixed = hash32(hashes)
    mixed[1:] += hashes[:-1]
    return (mixed >> 16).astype(np.intp)


def find_originals(texts: tuple[str, ...]) -> Array:
    """For each line, the first line with the same text."""
    seen: dict[str, int] = {}
    return np.fromiter(map(seen.setdefault, texts, range(len(texts))), np.intp, len(texts))


def similarities(originals: Array, tokens: Tokens, declared: Declared) -> dict[str, Array]:
    size = len(originals)
    alike = first_alike(digests(tokens))
    facts = {
        "copies": np.log(np.bincount(originals)[originals]),
        "copy": originals != np.arange(size),
        "near_copies": np.log(np.bincount(alike)[alike]),
    }
    singles, pairs = (tokens.hashes >> 16).astype(np.intp), _pairs(tokens.hashes)
    for name, found, known in (
        ("title", singles, declared.title >> 16),
        ("summary", pairs, _pairs(declared.summary)),
        ("body", pairs, _pairs(declared.body)),
    ):
        table = np.zeros(BUCKETS, bool)
        table[known] = True
        shared = np.bincount(tokens.owners[table[found]], minlength=size)
        facts[f"from_{name}"] = shared / np.maximum(tokens.counts, 1)
        facts[f"is_{name}"] = np.minimum(shared / max(len(known), 1), 1)
    facts["is_title"] *= facts["from_title"]
    return facts
