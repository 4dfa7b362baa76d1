"""Finds and downloads a page's style sheets, and the pictures in its content."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from typing import cast

import attrs
from ada_url import URL

from smallprint.base import InputError, LimitError, web_address
from smallprint.document import Media, own_inlines, reading, walk
from smallprint.fetching._archive import Part
from smallprint.fetching._client import Answer, Client, Kind
from smallprint.page import Page, imported_sheets, linked_sheets
from smallprint.pipeline import Pipeline
from smallprint.sources import Snapshot, image_type


class Resources:
    """A resource that fails is noted in `missing`, and does not fail the page."""

    def __init__(self, client: Client, page_url: str) -> None:
        self._client = client
        # Many image hosts serve only their own site's pages. A browser also names just the origin.
        self._headers = {"referer": f"{URL(page_url).origin}/"}
        self._asked: set[str] = set()
        self.parts: list[Part] = []
        self.missing: list[tuple[str, str]] = []

    async def add_sheets(self, page: Page) -> None:
        await self._add_sheets(linked_sheets(page, self._client.limits), page.base.url)

    async def add_pictures(self, pipeline: Pipeline, snapshot: Snapshot) -> None:
        await asyncio.gather(*map(self._add_picture, _content_pictures(pipeline, snapshot)))

    async def _add_sheets(self, hrefs: Iterable[str], base: str | None) -> None:
        addresses = filter(None, (web_address(href, base) for href in hrefs if href))
        await asyncio.gather(*map(self._add_sheet, addresses))

    async def _add_sheet(self, address: str) -> None:
        if answer := await self._download(address, "sheet"):
            self.parts.append(answer.as_part(address)._replace(media_type="text/css"))
            css = answer.body.decode("utf-8-sig", "replace")
            await self._add_sheets(imported_sheets(css, self._client.limits), answer.url)

    async def _add_picture(self, address: str) -> None:
        if not (answer := await self._download(address, "picture")):
            return
        part = answer.as_part(address)
        media_type = image_type(part.data) or part.media_type
        if media_type.startswith("image/"):
            self.parts.append(part._replace(media_type=media_type))
        else:
            self.missing.append((address, "it is not a picture"))

    async def _download(self, address: str, kind: Kind) -> Answer | None:
        if address in self._asked:
            return None
        self._asked.add(address)
        try:
            if not self._client.has_sheet(address):
                self._client.count_resource()
            return await self._client.get(address, kind, self._headers)
        except (InputError, LimitError) as error:
            self.missing.append((address, str(error)))
            return None


class _EveryPicture:
    """Stands in for a snapshot's images. It has a picture at every address: the address itself."""

    def get(self, address: str) -> tuple[str, bytes] | None:
        return ("", address.encode()) if web_address(address) == address else None


def _content_pictures(pipeline: Pipeline, snapshot: Snapshot) -> Iterator[str]:
    """The address under which extraction will look for each picture that it shows.

    A picture's `url` would not do, since the Document withholds a private host's.
    """
    images = cast(Mapping[str, tuple[str, bytes]], _EveryPicture())
    parts = reading(pipeline.run(attrs.evolve(snapshot, images=images)))
    notes = (block for footnote in parts.footnotes for block in footnote.blocks)
    for block in walk((*parts.blocks, *notes, *parts.notices)):
        for item in (block, *own_inlines(block)):
            if isinstance(item, Media) and item.data and item.media_type == "":
                yield item.data.decode()
