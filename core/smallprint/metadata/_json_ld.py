"""Reads the JSON-LD entities that describe the page itself."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from smallprint.metadata._candidates import Candidate, clean
from smallprint.page import Page

_LONGEST_SCRIPT = 1_000_000
_MOST_ENTITIES = 200
_MOST_VALUES = 20
_WORK_ENDINGS = (
    "Article",
    "Posting",
    "Report",
    "Recipe",
    "Question",
    "HowTo",
    "Episode",
    "Dataset",
)
_WORK, _PAGE, _OTHER_WORK = range(3)


class Entity(NamedTuple):
    row: int
    types: tuple[str, ...]
    facts: dict[str, Any]

    @property
    def rank(self) -> int | None:
        """How surely it is the page's subject, or `None` if it is something else."""
        if any(name.endswith(_WORK_ENDINGS) for name in self.types):
            return _WORK
        if any(name.endswith("Page") for name in self.types):
            return _PAGE
        others = ("Review", "CreativeWork", "Blog")
        return _OTHER_WORK if any(name in others for name in self.types) else None


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _parse(source: str) -> object:
    # Old templates wrap the script in a comment or a CDATA section, or end it with a semicolon.
    source = source.replace("<![CDATA[", "", 1)
    start = min((at for at in map(source.find, "{[") if at >= 0), default=0)
    try:
        return json.JSONDecoder(strict=False).raw_decode(source, start)[0]
    except (ValueError, RecursionError):
        return None


def read_entities(page: Page, containing: str = "") -> list[Entity]:
    """The top-level entities. A script without the text `containing` is not parsed."""
    found: list[Entity] = []
    for row in page.rows("script"):
        if "ld+json" not in (page.attribute(row, "type") or "").lower():
            continue
        if len(source := page.node(row).raw_text) > _LONGEST_SCRIPT or containing not in source:
            continue
        pending = listed(_parse(source))[:_MOST_ENTITIES]
        for facts in pending:
            if isinstance(facts, dict) and len(found) < _MOST_ENTITIES:
                names = (name for name in listed(facts.get("@type")) if isinstance(name, str))
                types = tuple(name.rpartition("/")[2] for name in names)
                found.append(Entity(row, types, facts))
                pending += listed(facts.get("@graph"))[:_MOST_ENTITIES]
                if "FAQPage" not in types:
                    pending += listed(facts.get("mainEntity"))[:1]
    return found


class JsonLd:
    def __init__(self, page: Page) -> None:
        self._entities = entities = read_entities(page)
        self._by_id = {
            name: entity.facts
            for entity in entities
            if isinstance(name := entity.facts.get("@id"), str) and "name" in entity.facts
        }
        ranked = sorted((rank, i) for i, e in enumerate(entities) if (rank := e.rank) is not None)
        self.has_work = bool(ranked) and ranked[0][0] == _WORK
        """Whether the page calls itself an article, a post or the like."""
        self._subjects = [entities[index] for _, index in ranked]

    def candidates(self, key: str) -> Iterator[Candidate]:
        """What each entity about the page says, the likeliest first. A list is joined."""
        for entity in self._subjects:
            if key in entity.facts and (texts := self._texts(entity.facts[key])):
                yield Candidate(clean(", ".join(texts)), "json-ld", entity.row)

    def organisations(self, key: str) -> Iterator[Candidate]:
        """Those values of a key that are one organisation."""
        for entity in self._subjects:
            values = listed(entity.facts.get(key))
            kind = (
                values[0].get("@type") if len(values) == 1 and isinstance(values[0], dict) else ""
            )
            if isinstance(kind, str) and kind.endswith("Organization"):
                yield Candidate(self._text(values[0]), "json-ld", entity.row)

    def names(self, *types: str) -> Iterator[Candidate]:
        """The names of the entities of these types."""
        for entity in self._entities:
            if any(name in types for name in entity.types) and (texts := self._texts(entity.facts)):
                yield Candidate(texts[0], "json-ld", entity.row)

    def _texts(self, value: object) -> list[str]:
        texts = (self._text(item) for item in listed(value)[:_MOST_VALUES])
        return list(dict.fromkeys(filter(None, texts)))

    def _text(self, value: object) -> str:
        if isinstance(value, dict):
            if "name" not in value and isinstance(name := value.get("@id"), str):
                value = self._by_id.get(name, value)
            value = value.get("name") or value.get("@value") or value.get("url")
            value = value[0] if isinstance(value, list) and value else value
        return clean(html.unescape(clean(value))) if isinstance(value, str) else ""
