"""One input of a batch: what kind of file it is, and how its pages are read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from smallprint.base import Limits, lazy_pattern
from smallprint.batch._entries import PACKED_ARCHIVES, Entry, Status, digest
from smallprint.batch._storage import Storage, cause, is_remote
from smallprint.sources import (
    HEAD,
    Snapshot,
    add_resources,
    is_mhtml,
    is_warc,
    peek,
    resources_of,
    snapshot_of,
    starts_like_html,
)

if TYPE_CHECKING:
    from smallprint.sources.warc import Record

KNOWN_SUFFIX = lazy_pattern(r"\.(?:(warc)|[sx]?html?|mht(?:ml)?)(?:\.gz)?\Z", re.IGNORECASE)
NO_CAPTURES = "the WARC holds no response or resource"
_LIST_SUFFIX = lazy_pattern(r"\.(?:csv|tsv|txt|jsonl?|ndjson)\Z", re.IGNORECASE)


class Input(NamedTuple):
    """A file, one record of a WARC, or a snapshot that a caller made."""

    path: str
    kind: Literal["page", "archive", "list", "skipped", "failed"]
    reason: str | None = None
    name: str = ""
    url: str | None = None
    size: int = 0
    stamp: str = ""
    """Changes whenever the file does, or one in its resource folder."""
    resources: tuple[tuple[str, int], ...] = ()
    """The name and size of each file in its resource folder."""
    record: Record | None = None
    snapshot: Snapshot | None = None

    def entry(self, status: Status, reason: str | None = None) -> Entry:
        return Entry(
            input=self.path,
            name=self.name,
            status=status,
            reason=reason,
            url=self.url,
            record_id=self.record.id if self.record else None,
            offset=self.record.offset if self.record else None,
        )

    @property
    def early_entry(self) -> Entry | None:
        """The entry of an input that needs no worker."""
        if self.kind == "failed" or self.kind == "skipped":
            return self.entry(self.kind, self.reason)
        return None

    def load(self, storage: Storage, limits: Limits) -> Snapshot:
        if self.snapshot:
            return self.snapshot
        if self.record:
            return snapshot_of(self.record.open(limits), received=self.record.body)
        if not is_remote(self.path):
            return Snapshot.from_file(self.path, self.url, limits=limits)
        limits.check("input_bytes", self.size)
        data = storage.read(self.path, limits.input_bytes + 1) if self.size else b""
        return add_resources(
            Snapshot.from_bytes(data, self.url, limits=limits),
            resources_of(self.path),
            dict(self.resources),
            storage.read,
            limits.input_bytes - len(data),
        )

    def records(self, storage: Storage, limits: Limits, start: int = 0) -> Iterator[Input]:
        from smallprint.sources.warc import read_records  # It needs an extra.

        with storage.open(self.path) as file:
            for record in read_records(file, limits, start):
                page = self._replace(kind="page", url=record.url, record=record)
                yield (
                    page._replace(kind="skipped", reason=record.skipped) if record.skipped else page
                )


def examine(storage: Storage, path: str, *, named: bool) -> Input:
    """A file that the user `named` is always tried, and one that was found has to look right."""
    refused: Literal["failed", "skipped"] = "failed" if named else "skipped"
    suffix, info = KNOWN_SUFFIX.search(path), None
    try:
        if (info := storage.info(path)) is None:
            return Input(path, "failed", "cannot read it: No such file or directory")
        if not info.is_file:
            what = "a link to a folder" if info.is_folder else "not a regular file"
            return Input(path, refused, f"it is {what}")
        head = b"" if suffix else storage.read(path, min(info.size, HEAD))
    except OSError as error:
        kind = refused if info and info.is_link else "failed"
        return Input(path, kind, f"cannot read it: {cause(error)}")
    found = Input(path, "page", size=info.size, stamp=info.version)
    if (suffix and suffix[1]) or is_warc(head):
        return found._replace(kind="archive")
    if hint := unpacking_hint(path):
        return Input(path, refused, hint)
    if not (suffix or starts_like_html(peek(head)) or is_mhtml(peek(head))):
        if not named:
            return Input(path, "skipped", "neither its name nor its start is that of a page")
        if _LIST_SUFFIX.search(path):
            return found._replace(kind="list")
    return _with_resources(storage, found)


def _with_resources(storage: Storage, page: Input) -> Input:
    """The style sheets and images that were saved beside a page bear on its output."""
    folder = resources_of(page.path)
    with suppress(OSError):
        infos = ((name, storage.info(f"{folder}/{name}")) for name in sorted(storage.names(folder)))
        if files := {name: one for name, one in infos if one and one.is_file and not one.is_link}:
            sizes = tuple((name, one.size) for name, one in files.items())
            return page._replace(stamp=digest(page.stamp, files), resources=sizes)
    return page


def unpacking_hint(path: str) -> str | None:
    """For an archive in a form that we do not read."""
    return next((hint for end, hint in PACKED_ARCHIVES.items() if path.lower().endswith(end)), None)


def key_of(text: str) -> bytes:
    """SQLite takes no string that holds a file name's undecodable bytes."""
    return text.encode("utf-8", "surrogatepass")
