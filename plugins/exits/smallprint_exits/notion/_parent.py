"""The page or data source that a new page goes under."""

from __future__ import annotations

from typing import Literal

import attrs

from smallprint import ConfigError
from smallprint_exits.notion._api import Api, Unavailable
from smallprint_exits.notion._limits import TEXT_UNITS, Json, units
from smallprint_exits.notion._rich_text import plain_text, portions
from smallprint_exits.notion._stored import has_title


@attrs.frozen
class Parent:
    kind: Literal["page_id", "data_source_id"]
    id: str
    title_property: str = "title"
    """The column's name. `title` is its ID, whatever it is called."""

    def new_page(self, title: str) -> Json:
        return {
            "parent": {"type": self.kind, self.kind: self.id},
            "properties": {self.title_property: {"title": portions(plain_text(title))[0]}},
        }

    def pages_titled(self, api: Api, title: str) -> list[Json] | None:
        """`None` if the connection may not look."""
        test = {"equals": title} if units(title) <= TEXT_UNITS else {"starts_with": title[:100]}
        try:
            if self.kind == "page_id":
                listed = api.children(self.id)
            else:
                listed = api.query(self.id, {"property": self.title_property, "title": test})
        except Unavailable:
            return None
        return [page for page in listed if has_title(page, title)]


def possible_parents(api: Api, parent_id: str) -> list[Parent]:
    """What the ID names. A connection that may insert but not read has to try both kinds."""
    if api.read_if_allowed(f"pages/{parent_id}") is not None:
        return [Parent("page_id", parent_id)]
    if (source := api.read_if_allowed(f"data_sources/{parent_id}")) is not None:
        return [_data_source(parent_id, source)]
    # The link to a database holds its own ID, and not that of its data source.
    sources = (api.read_if_allowed(f"databases/{parent_id}") or {}).get("data_sources", [])
    if len(sources) > 1:
        choices = ", ".join(f"{source['id']} ({source.get('name', '')})" for source in sources)
        raise ConfigError(
            f"that database has several data sources; give one as --parent: {choices}"
        )
    if sources:
        source_id = sources[0]["id"]
        return [_data_source(source_id, api.read(f"data_sources/{source_id}"))]
    return [Parent("page_id", parent_id), Parent("data_source_id", parent_id)]


def _data_source(source_id: str, source: Json) -> Parent:
    columns = source.get("properties", {})
    names = (name for name, column in columns.items() if column.get("type") == "title")
    return Parent("data_source_id", source_id, next(names, "title"))
