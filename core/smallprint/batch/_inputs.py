"""One input of a batch, and what kind of file it is."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from smallprint.base import SmallprintError, lazy_pattern
from smallprint.batch._entries import PACKED_ARCHIVES, Entry, Status
from smallprint.batch._job import digest
from smallprint.batch._storage import cause, filesystem, open_input
from smallprint.batch._url_list import LIST_SUFFIX
from smallprint.sources import HEAD, is_mhtml, is_warc, peek, resources_of, starts_like_html

Details = Mapping[str, Any]
"""What fsspec says of a file."""
Kind = Literal["page", "archive", "list", "skipped", "failed"]

KNOWN_SUFFIX = lazy_pattern(r"\.(?:(warc)|[sx]?html?|mht(?:ml)?)(?:\.gz)?\Z", re.IGNORECASE)
# Stores report a file's version under different names.
_VERSION_KEYS = ("size", "ETag", "etag", "generation", "mtime", "LastModified", "last_modified")


@attrs.frozen
class Input:
    path: str
    kind: Kind
    stamp: str = ""
    """Changes whenever the file does, or one in its resource folder."""
    reason: str | None = None
    name: str = ""
    size: int = 0
    url: str | None = None
    """As a list declares it."""
    resources: tuple[tuple[str, int], ...] = ()
    """For a remote page, the name and size of each file in its resource folder."""

    def entry(self, status: Status, reason: str | None = None) -> Entry:
        return Entry(input=self.path, name=self.name, status=status, reason=reason, url=self.url)

    @property
    def early_entry(self) -> Entry | None:
        """The entry of an input that needs no worker."""
        if self.kind == "failed" or self.kind == "skipped":
            return self.entry(self.kind, self.reason)
        return None


def unpacking_hint(path: str) -> str | None:
    """For an archive in a form that we do not read."""
    return next((hint for end, hint in PACKED_ARCHIVES.items() if path.lower().endswith(end)), None)


def key_of(text: str) -> bytes:
    """SQLite takes no string that holds a file name's undecodable bytes."""
    return text.encode("utf-8", "surrogatepass")


def path_of(key: bytes) -> str:
    return key.decode("utf-8", "surrogatepass")


def local_file(path: str, named: bool = True) -> Input:
    try:
        status = Path(path).stat()
    except OSError as error:
        wanted = named or KNOWN_SUFFIX.search(path)
        return Input(
            path, "failed" if wanted else "skipped", reason=f"cannot read it: {cause(error)}"
        )
    if not stat.S_ISREG(status.st_mode):
        what = "a link to a folder" if stat.S_ISDIR(status.st_mode) else "not a regular file"
        return Input(path, "failed" if named else "skipped", reason=f"it is {what}")
    stamp = _stamp(status) + _stamp_of_resources(path)
    return _classified(Input(path, "page", stamp, size=status.st_size), named)


def _stamp(status: os.stat_result) -> str:
    """A copy can keep a file's size and modification time, but not its time of change."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _stamp_of_resources(page: str) -> str:
    """The style sheets and images that were saved beside a page bear on its output."""
    try:
        with os.scandir(resources_of(page)) as files:
            stamps = sorted((one.name, _stamp(one.stat(follow_symlinks=False))) for one in files)
    except OSError:
        return ""
    return f" {digest(stamps)}"


def remote_file(url: str) -> Input:
    system, path = filesystem(url)
    try:
        details = system.info(path)
        resources = system.find(resources_of(path), maxdepth=1, detail=True)
    except Exception as error:  # each of fsspec's drivers has errors of its own
        return Input(url, "failed", reason=f"cannot read it: {cause(error)}")
    return remote_input(url, details, resources, named=True)


def remote_input(
    url: str, details: Details, resources: Mapping[str, Details], *, named: bool
) -> Input:
    files = {
        path.rpartition("/")[2]: about
        for path, about in sorted(resources.items())
        if about["type"] == "file" and not about.get("islink")
    }
    stamp = _version(details) + (f" {digest(*map(_version, files.values()))}" if files else "")
    sizes = tuple((name, about["size"] or 0) for name, about in files.items())
    return _classified(Input(url, "page", stamp, size=details["size"] or 0, resources=sizes), named)


def _version(details: Details) -> str:
    return " ".join(str(details[key]) for key in _VERSION_KEYS if key in details)


def _classified(found: Input, named: bool) -> Input:
    path = found.path
    if suffix := KNOWN_SUFFIX.search(path):
        return attrs.evolve(found, kind="archive") if suffix[1] else found
    try:
        with open_input(path) as file:
            head = file.read(HEAD)
    except (OSError, SmallprintError) as error:
        return Input(path, "failed", reason=f"cannot read it: {cause(error)}")
    if is_warc(head):
        return attrs.evolve(found, kind="archive")
    if hint := unpacking_hint(path):
        return Input(path, "failed" if named else "skipped", reason=hint)
    if starts_like_html(peek(head)) or is_mhtml(peek(head)):
        return found
    if named:
        return attrs.evolve(found, kind="list") if LIST_SUFFIX.search(path) else found
    return Input(path, "skipped", reason="neither its name nor its start is that of a page")
