"""What a page declares for machines, in JSON-LD and in meta tags."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from smallprint.page._columns import PageColumns

_DECODER = json.JSONDecoder(strict=False)


class Entity(NamedTuple):
    """An object at the top of a JSON-LD script, in its graph, or under one that is."""

    row: int
    """The script."""
    types: tuple[str, ...]
    """Without a namespace, as in `NewsArticle`."""
    facts: dict[str, Any]
    is_part: bool
    """Whether it is one of several things in the page, as a question in a list of them is."""

    def listed(self, key: str) -> list[Any]:
        """The values of a key, of which JSON-LD allows none, one or a list."""
        return listed(self.facts.get(key))


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def find_json_ld(page: PageColumns) -> Iterator[tuple[int, str]]:
    for row in page.rows("script"):
        if "ld+json" in (page.attribute(row, "type") or "").lower():
            yield row, "".join(page.atoms.texts[page.nodes.starts[row] : page.nodes.ends[row]])


def read_entities(row: int, source: str) -> Iterator[Entity]:
    pending = [(facts, False) for facts in listed(_parse(source))]
    for facts, is_part in pending:
        if not isinstance(facts, dict):
            continue
        kinds = [kind for kind in listed(facts.get("@type")) if isinstance(kind, str)]
        entity = Entity(row, tuple([kind.rpartition("/")[2] for kind in kinds]), facts, is_part)
        yield entity
        pending += [(inner, is_part) for inner in entity.listed("@graph")]
        for place, inner in enumerate(entity.listed("mainEntity")):
            pending.append((inner, is_part or place > 0 or "FAQPage" in entity.types))
        pending += [(inner, True) for inner in entity.listed("hasPart")]


def _parse(source: str) -> object:
    # Old templates wrap the script in a comment or a CDATA section, or end it with a semicolon.
    source = source.replace("<![CDATA[", "", 1)
    start = min((at for at in map(source.find, "{[") if at >= 0), default=0)
    try:
        return _DECODER.raw_decode(source, start)[0]
    except (ValueError, RecursionError):
        return None


def index_meta(page: PageColumns) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    attribute = page.attribute
    for row in page.rows("meta"):
        name, kind = attribute(row, "name"), attribute(row, "property")
        if not (name or kind):
            name = attribute(row, "http-equiv")
            kind = (item := attribute(row, "itemprop")) and f"itemprop:{item}"
        if name:
            rows.setdefault(name.strip().lower(), []).append(row)
        if kind and kind != name:
            rows.setdefault(kind.strip().lower(), []).append(row)
    return rows
