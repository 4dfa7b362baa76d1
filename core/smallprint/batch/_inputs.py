"""Finds the files that the inputs name. They are sorted on disk, so memory stays flat."""

from __future__ import annotations

import glob
import os
import pickle
import re
import sqlite3
import stat
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

import attrs

from smallprint.base import InputError, SmallprintError
from smallprint.batch._entries import Entry
from smallprint.batch._storage import STATE, cause, filesystem, is_remote, open_input
from smallprint.sources import HEAD, RESOURCES, is_mhtml, is_warc, peek, starts_like_html

Kind = Literal["page", "archive", "skipped", "failed"]

KNOWN_SUFFIX = re.compile(r"\.(?:(warc)|[sx]?html?|mht(?:ml)?)(?:\.gz)?\Z", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?[]")
# Stores report a file's version under different names.
_VERSION_KEYS = ("size", "ETag", "etag", "generation", "mtime", "LastModified", "last_modified")


@attrs.frozen
class Input:
    path: str
    kind: Kind
    stamp: str = ""
    """Changes whenever the file does."""
    reason: str | None = None
    name: str = ""

    def entry(self, status: Literal["failed", "skipped"], reason: str | None) -> Entry:
        return Entry(input=self.path, name=self.name, status=status, reason=reason)

    @property
    def early_entry(self) -> Entry | None:
        """The entry of an input that needs no worker."""
        if self.kind == "failed" or self.kind == "skipped":
            return self.entry(self.kind, self.reason)
        return None


class Listing:
    """Every input once, in the order of their paths."""

    def __init__(
        self, locations: Sequence[str], is_output: Callable[[str], bool] = lambda path: False
    ) -> None:
        self._is_output = is_output
        # Without a name, SQLite spills to a file that it deletes itself.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE inputs (path BLOB PRIMARY KEY, input BLOB) WITHOUT ROWID")
        add = {False: self._add_local, True: self._add_remote}
        roots = (add[is_remote(location)](location).split("/") for location in locations)
        self._root = "/".join(reduce(_common, roots))

    def __iter__(self) -> Iterator[Input]:
        for (stored,) in self._db.execute("SELECT input FROM inputs ORDER BY path"):
            found = pickle.loads(stored)
            name = found.path.removeprefix(self._root).replace("://", "/").lstrip("/")
            yield attrs.evolve(found, name=name or found.path.rpartition("/")[2])

    def close(self) -> None:
        self._db.close()

    def _add(self, found: Input, *, named: bool = False) -> None:
        if not self._is_output(found.path):
            self._db.execute(
                f"INSERT OR {'REPLACE' if named else 'IGNORE'} INTO inputs VALUES (?, ?)",
                (key_of(found.path), pickle.dumps(found)),
            )

    def _add_local(self, location: str) -> str:
        """Returns the folder that its inputs are named from."""
        if os.path.lexists(location) or not _WILDCARD.search(location):
            return self._add_path(location, named=True)
        # The longest part that exists is literal, so a folder may be called `pages [old]`.
        root = next(folder for folder in Path(location).parents if os.path.lexists(folder))
        pattern = Path(location).relative_to(root).as_posix()
        matched = False
        for match in glob.iglob(pattern, root_dir=root, recursive=True):  # noqa: PTH207 (streams)
            matched = True
            within = [root / folder for folder in (Path(match), *Path(match).parents[:-1])]
            if all(self._may_hold_inputs(folder) for folder in reversed(within)):
                self._add_path((root / match).as_posix(), named=False)
        if not matched:
            self._add(Input(f"{_real(root)}/{pattern}", "failed", reason="nothing matches"))
        return _real(root)

    def _add_path(self, path: str, *, named: bool) -> str:
        if os.path.isdir(path):  # noqa: PTH112 (Path's raises when it may not look)
            self._walk(folder := _real(path))
            return folder
        folder = _real(Path(path).parent)
        self._add(_local_file(f"{folder}/{Path(path).name}", named), named=named)
        return folder

    def _walk(self, top: str) -> None:
        folders = [top]
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(f"{folder}/") as children:
                    for child in children:
                        path = f"{folder}/{child.name}"
                        if child.name.startswith("."):
                            continue
                        if not child.is_dir(follow_symlinks=False):
                            self._add(_local_file(path, named=False))
                        elif self._may_hold_inputs(Path(path)):
                            folders.append(path)
            except OSError as error:
                self._add(Input(folder, "failed", reason=f"cannot list it: {cause(error)}"))

    def _may_hold_inputs(self, folder: Path) -> bool:
        """Not if it has the resources and frames of the page beside it, or is another batch's."""
        if folder.name.endswith(RESOURCES):
            page = str(folder).removesuffix(RESOURCES)
            if any(map(os.path.lexists, (f"{page}.html", f"{page}.htm"))):
                return False
        if os.path.lexists(folder / STATE) and not self._is_output(f"{_real(folder)}/{STATE}"):
            self._add(Input(_real(folder), "skipped", reason="it is a batch's output folder"))
            return False
        return True

    def _add_remote(self, location: str) -> str:
        system, path = filesystem(location)
        # What comes before the path differs between stores: `s3://` here, `sftp://host` there.
        prefix = location.removesuffix(path) if location.endswith(path) else None
        try:
            system.invalidate_cache()
            named = not _WILDCARD.search(path) and not system.isdir(path)
            if _WILDCARD.search(path):
                found = system.glob(path, detail=True)
            else:
                found = system.find(path, detail=True)
        except Exception as error:  # each of fsspec's drivers has errors of its own
            raise InputError(f"cannot list {location}: {cause(error)}") from None
        fixed = _WILDCARD.split(location)[0]
        root = location if fixed == location and not named else fixed.rpartition("/")[0]
        for name, details in found.items():
            url = system.unstrip_protocol(name) if prefix is None else prefix + name
            if details["type"] == "file" and (named or "/." not in url.removeprefix(root)):
                self._add(_classified(url, _remote_stamp(details), named), named=named)
        if not found:
            self._add(Input(location, "failed", reason="nothing is there"))
        return root


def key_of(text: str) -> bytes:
    """SQLite takes no string that holds a file name's undecodable bytes."""
    return text.encode("utf-8", "surrogatepass")


def _real(folder: str | Path) -> str:
    return Path(os.path.realpath(folder)).as_posix().rstrip("/")


def _common(one: list[str], other: list[str]) -> list[str]:
    pairs = zip(one, other, strict=False)
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def _local_file(path: str, named: bool) -> Input:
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
    # A copy can keep a file's size and modification time, but not its time of change.
    return _classified(path, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}", named)


def _remote_stamp(details: dict[str, Any]) -> str:
    return " ".join(str(details[key]) for key in _VERSION_KEYS if key in details)


def _classified(path: str, stamp: str, named: bool) -> Input:
    if suffix := KNOWN_SUFFIX.search(path):
        return Input(path, "archive" if suffix[1] else "page", stamp)
    try:
        with open_input(path) as file:
            head = file.read(HEAD)
    except (OSError, SmallprintError) as error:
        return Input(path, "failed", reason=f"cannot read it: {cause(error)}")
    if is_warc(head):
        return Input(path, "archive", stamp)
    if named or starts_like_html(peek(head)) or is_mhtml(peek(head)):
        return Input(path, "page", stamp)
    return Input(path, "skipped", reason="neither its name nor its start is that of a page")
