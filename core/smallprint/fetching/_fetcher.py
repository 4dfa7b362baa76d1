"""Fetches a page, and keeps its snapshot in a new file."""

import os
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from threading import Lock
from urllib.parse import unquote

import attrs
from ada_url import URL
from anyio.from_thread import start_blocking_portal
from platformdirs import user_data_path

from smallprint.base import (
    InputError,
    LimitError,
    SmallprintError,
    clean_address,
    lazy_pattern,
    missing_extra,
    parse_address,
    secrets_of,
    write_atomically,
)
from smallprint.fetching._archive import write_archive
from smallprint.fetching._client import Client, host_and_port
from smallprint.fetching._guard import Guard
from smallprint.fetching._manners import Manners
from smallprint.fetching._resources import Resources
from smallprint.pipeline import Pipeline
from smallprint.sources import Snapshot

_WORD = lazy_pattern(r"\w+")
_NAME_BYTES = 100  # This leaves room for the time, and for a deep folder on Windows.


def fetch(
    url: str,
    *,
    images: bool = False,
    render: bool = False,
    allow_private: bool = False,
    folder: str | os.PathLike[str] | None = None,
    pipeline: Pipeline | None = None,
) -> Snapshot:
    """Save a page with its style sheets as MHTML, and return it. Its `path` names the file.

    `images` adds the content's pictures, and `render` runs the page's scripts in Chromium. The file
    goes to `folder`, or else to the user's data folder. `pipeline` gives the limits, and says what
    the content is. Raises a `SmallprintError` that names the cause, and then leaves no file.
    """
    pipeline = pipeline or Pipeline()
    fetcher = Fetcher(pipeline, images=images, render=render, allow_private=allow_private)
    return fetcher.save(url, folder=Path(folder).expanduser() if folder else None)


@attrs.define
class Fetcher:
    """Saves pages one at a time, from however many threads it is called."""

    pipeline: Pipeline
    images: bool = False
    render: bool = False
    allow_private: bool = False
    typed: bool = False
    """Whether a person typed the URLs, so that each may lead to the private address in it."""
    polite: bool = False
    """Whether to obey `robots.txt` and `Retry-After`, as any unattended program should."""
    _manners: Manners = attrs.field(factory=Manners, init=False)
    _lock: Lock = attrs.field(factory=Lock, init=False)

    def save(self, url: str, *, folder: Path | None = None, file: Path | None = None) -> Snapshot:
        """Save the page as `file`, or under a new name in `folder`. No file is ever replaced."""
        if self.render and find_spec("playwright") is None:
            raise missing_extra("--render", "browser")
        try:
            address = parse_address(url) or ""
            if not address.startswith(("http://", "https://")):
                raise InputError("it is not an http or https URL")
            # In a thread of its own, the event loop also works where one is running already.
            with self._lock, start_blocking_portal() as portal:
                data = portal.call(self._download, address)
            snapshot = Snapshot.from_bytes(data, limits=self.pipeline.config.limits)
        except (InputError, LimitError) as error:
            raise type(error)(f"cannot fetch {clean_address(url)}: {error}") from None
        folder = folder or user_data_path("smallprint", appauthor=False) / "snapshots"
        try:
            if file:
                write_atomically(file, data, replace=False)
            return attrs.evolve(snapshot, path=file or _keep(data, folder, address))
        except OSError as error:
            raise SmallprintError(f"cannot write {file or folder}: {error.strerror}") from None

    async def _download(self, url: str) -> bytes:
        guard = Guard.for_typed(*host_and_port(url)) if self.typed else Guard()
        limits, manners = self.pipeline.config.limits, self._manners if self.polite else None
        client = Client(url, limits, None if self.allow_private else guard, manners)
        async with aclosing(client):
            answer = await client.get(url, "page")
            resources = Resources(client, answer.url)
            page = answer.as_part(answer.url.partition("#")[0])
            if self.render:
                from smallprint.fetching._browser import render  # needs the extra

                page = await render(client, answer, resources.missing)
            secrets = [pair for one in (url, answer.url, page.address) for pair in secrets_of(one)]
            page = page._replace(
                address=clean_address(page.address), media_type=page.media_type or "text/html"
            )
            content_type = f"text/html; charset={page.charset or ''}"
            snapshot = Snapshot(page.data, page.address, content_type=content_type)
            await resources.add_sheets(self.pipeline.parse(snapshot))
            if self.images:
                # The sheets bear on what the content is.
                styled = Snapshot.from_bytes(write_archive([page, *resources.parts]), limits=limits)
                await resources.add_pictures(self.pipeline, styled)
        parts = [page, *sorted(resources.parts)]
        return write_archive(parts, sorted(resources.missing), secrets, rendered=self.render)


def _keep(data: bytes, folder: Path, url: str) -> Path:
    """The names of one page's snapshots sort by their time."""
    parsed = URL(clean_address(url))
    words = "-".join(_WORD.findall(unquote(parsed.host + parsed.pathname)))
    page = words.encode()[:_NAME_BYTES].decode(errors="ignore")
    stem = f"{page}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    folder.mkdir(parents=True, exist_ok=True)
    names = (f"{stem}_{number}.mhtml" if number > 1 else f"{stem}.mhtml" for number in count(1))
    while True:
        with suppress(FileExistsError):
            write_atomically(path := folder / next(names), data, replace=False)
            return path
