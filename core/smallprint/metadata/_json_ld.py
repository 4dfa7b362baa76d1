"""Reads the JSON-LD entities that describe the page itself."""

from __future__ import annotations

import html
from collections.abc import Iterator

from smallprint.metadata._candidates import Candidate, clean
from smallprint.page import Entity, Page, listed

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


def _rank(entity: Entity) -> int | None:
    """How surely it is the page's subject, or `None` if it is something else."""
    if any(name.endswith(_WORK_ENDINGS) for name in entity.types):
        return _WORK
    if any(name.endswith("Page") for name in entity.types):
        return _PAGE
    others = ("Review", "CreativeWork", "Blog")
    return _OTHER_WORK if any(name in others for name in entity.types) else None


class JsonLd:
    def __init__(self, page: Page) -> None:
        self._entities = entities = [x for x in page.json_ld if not x.is_part][:_MOST_ENTITIES]
        self._by_id = {
            name: entity.facts
            for entity in entities
            if isinstance(name := entity.facts.get("@id"), str) and "name" in entity.facts
        }
        ranked = sorted((rank, i) for i, e in enumerate(entities) if (rank := _rank(e)) is not None)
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
