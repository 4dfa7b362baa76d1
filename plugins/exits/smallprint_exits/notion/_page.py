"""Creates the page exactly once. It starts empty, so the only doubt is whether it exists."""

from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from smallprint import ConfigError, SmallprintError
from smallprint.text import letters
from smallprint_exits.notion._api import Api, Failure, Unavailable
from smallprint_exits.notion._contents import text_of
from smallprint_exits.notion._limits import TEXT_UNITS, Json, units
from smallprint_exits.notion._plan import PAGE
from smallprint_exits.notion._record import Record, RecordFile
from smallprint_exits.notion._rich_text import plain_text, portions


class _Parent(NamedTuple):
    kind: Literal["page_id", "data_source_id"]
    id: str
    title_property: str = "title"
    """The column's name. `title` is its ID, whatever it is called."""


class NewPage:
    def __init__(self, api: Api, file: RecordFile, parent_id: str, title: str) -> None:
        self._api, self._file, self._parent_id, self._title = api, file, parent_id, title

    def exists(self) -> bool:
        """Whether the page in the record is still there."""
        page_id = self._file.record.ids[PAGE]
        if (page := self._api.read_if_allowed(f"pages/{page_id}")) is not None:
            return not (page.get("in_trash") or page.get("archived"))
        return self._api.read_if_allowed(f"blocks/{page_id}/children") is not None

    def create(self) -> None:
        file, refusals = self._file, []
        for parent in self._possible_parents():
            try:
                page = self._create_under(parent)
            except Unavailable as refusal:
                refusals.append(refusal)
                file.record = Record()
                file.discard()
            else:
                url = page.get("url") or f"https://www.notion.so/{page['id'].replace('-', '')}"
                file.record.url, file.record.ids = url, {PAGE: page["id"]}
                return file.save()
        raise SmallprintError(f"cannot create a page under {self._parent_id}: {refusals[0]}")

    def twins(self) -> Iterator[str]:
        """The pages made by requests that seemed lost."""
        for parent in self._possible_parents() if self._file.record.page_resent else ():
            yield from (page["id"] for page in self._new_and_empty(self._namesakes(parent) or []))

    def _possible_parents(self) -> list[_Parent]:
        """What the ID names. A connection that may insert but not read has to try both kinds."""
        read, id = self._api.read_if_allowed, self._parent_id
        if read(f"pages/{id}") is not None:
            return [_Parent("page_id", id)]
        if (source := read(f"data_sources/{id}")) is None:
            # The link to a database holds its own ID, and not that of its data source.
            sources = (read(f"databases/{id}") or {}).get("data_sources")
            if not sources:
                return [_Parent("page_id", id), _Parent("data_source_id", id)]
            if len(sources) > 1:
                choices = ", ".join(f"{each['id']} ({each.get('name', '')})" for each in sources)
                raise ConfigError(
                    f"that database has several data sources; give one as --parent: {choices}"
                )
            id = sources[0]["id"]
            source = read(f"data_sources/{id}") or {}
        columns = source.get("properties", {})
        names = (name for name, column in columns.items() if column.get("type") == "title")
        return [_Parent("data_source_id", id, next(names, "title"))]

    def _create_under(self, parent: _Parent) -> Json:
        if self._file.record.namesakes is not None:  # an earlier run has asked for the page
            if page := self._find(parent):
                return page
        elif (namesakes := self._namesakes(parent)) is not None:
            self._file.record.namesakes = [page["id"] for page in namesakes]
            self._file.save()
        request = {
            "parent": {"type": parent.kind, parent.kind: parent.id},
            "properties": {parent.title_property: {"title": portions(plain_text(self._title))[0]}},
        }
        send = partial(self._api.send, "POST", "pages", request)
        return self._api.retry(send, partial(self._find, parent))

    def _find(self, parent: _Parent, failure: Failure | None = None) -> Json | None:
        if failure and failure.stored_id:
            return {"id": failure.stored_id}
        if self._file.record.namesakes is None or (pages := self._namesakes(parent)) is None:
            self._file.discard()
            raise SmallprintError(
                "Notion may have created the page, but does not let this connection look."
                " Delete any empty page with its title, and run the command again."
            )
        if (page := next(self._new_and_empty(pages), None)) is None:
            self._file.record.page_resent = True
            self._file.save()
        return page

    def _namesakes(self, parent: _Parent) -> list[Json] | None:
        """The parent's pages that have our title, or `None` if the connection may not look."""
        title = self._title
        test = {"equals": title} if units(title) <= TEXT_UNITS else {"starts_with": title[:100]}
        try:
            if parent.kind == "page_id":
                listed = self._api.children(parent.id)
            else:
                query = {"filter": {"property": parent.title_property, "title": test}}
                listed = self._api.listing("POST", f"data_sources/{parent.id}/query", query)
        except Unavailable:
            return None
        return [page for page in listed if letters(title) in map(letters, _titles(page))]

    def _new_and_empty(self, pages: list[Json]) -> Iterator[Json]:
        known = {*(self._file.record.namesakes or ()), self._file.record.ids.get(PAGE)}
        return (p for p in pages if p["id"] not in known and not self._api.children(p["id"]))


def _titles(listed: Json) -> list[str]:
    """Of a `child_page` block, or of a page that a query found. Any other block has none."""
    if "child_page" in listed:
        return [listed["child_page"].get("title", "")]
    return [text_of(p["title"]) for p in listed.get("properties", {}).values() if "title" in p]
