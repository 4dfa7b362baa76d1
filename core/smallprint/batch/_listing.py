"""Finds the files that the inputs name. They are sorted on disk, so memory stays flat."""

import os
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from enum import IntEnum
from fnmatch import fnmatch
from functools import partial
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from typing import Any

from smallprint.base import (
    ConfigError,
    InputError,
    LimitError,
    Limits,
    clean_address,
    expand_home,
    lazy_pattern,
)
from smallprint.batch._entries import Entry
from smallprint.batch._folder import STATE
from smallprint.batch._inputs import KNOWN_SUFFIX, NO_CAPTURES, Input, examine, key_of
from smallprint.batch._storage import Location, Storage, cause, is_remote, locate, real_folder
from smallprint.batch._url_list import ListedFile, listed_files
from smallprint.sources import Snapshot, holds_resources

_WILDCARD = lazy_pattern(r"[*?[]")
_URL = lazy_pattern(r"(?i)https?://")
_ANY_DEPTH = "**"


class _Rank(IntEnum):
    """When a file is met twice, what is known at the higher rank holds."""

    FOUND = 0
    NAMED = 1
    WITH_URL = 2
    FINAL = 3


class Listing:
    """Every input once, in the order of their paths."""

    def __init__(
        self,
        locations: Iterable[str],
        storage: Storage,
        is_output: Callable[[str], bool] = lambda path: False,
        remote_allowed: bool = False,
    ) -> None:
        self._storage, self._is_output, self._remote_allowed = storage, is_output, remote_allowed
        self._root: list[str] | None = None
        # Without a name, SQLite spills to a file that it deletes itself.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE inputs (key BLOB PRIMARY KEY, rank, input) WITHOUT ROWID")
        for location in locations:
            try:
                self._add_location(location)
            except OSError as error:
                self._add(Input(location, "failed", f"cannot read it: {cause(error)}"))
        storage.listed.clear()

    def __iter__(self) -> Iterator[Input]:
        root = "/".join(self._root or ())
        for (stored,) in self._db.execute("SELECT input FROM inputs ORDER BY key"):
            found: Input = pickle.loads(stored)
            if found.kind != "list":
                name = found.path.removeprefix(root).replace("://", "/").lstrip("/")
                yield found._replace(name=found.name or name or found.path.rpartition("/")[2])

    def close(self) -> None:
        self._db.close()

    def _add(self, found: Input, rank: _Rank = _Rank.FOUND, key: str | None = None) -> None:
        if not self._is_output(found.path):
            self._db.execute(
                "INSERT INTO inputs VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE"
                " SET rank = excluded.rank, input = excluded.input WHERE excluded.rank > rank",
                (key_of(key or found.path), rank, pickle.dumps(found)),
            )

    def _name_from(self, folder: str) -> None:
        """Inputs are named from the deepest folder that holds all those given here."""
        parts = folder.split("/")
        pairs = zip(parts if self._root is None else self._root, parts, strict=False)
        self._root = [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]

    def _add_location(self, location: str) -> None:
        # The longest part that exists is literal, so a folder may be called `pages [old]`.
        root, pattern = location, list[str]()
        while not (info := self._storage.info(root)) and _WILDCARD.search(root):
            root, _, part = root.rpartition("/")
            pattern.insert(0, part)
        if not pattern and not (info and info.is_folder):
            found = self._examine_named(location)
            self._add(found, _Rank.NAMED)
            if found.kind == "list":
                self._add_list(found)
            else:
                self._name_from(found.path.rpartition("/")[0])
            return
        root = real_folder(root)
        if not pattern and holds_resources(root, self._storage.info):
            # The shell's `saved/*` names it along with its page.
            self._add(Input(root, "skipped", "it holds a saved page's resources"))
            return
        self._name_from(root)
        if not self._walk(root, pattern or [_ANY_DEPTH]) and pattern:
            self._add(Input("/".join([root, *pattern]), "failed", "nothing matches"))

    def _examine_named(self, path: str) -> Input:
        folder, _, name = path.rpartition("/")
        return examine(self._storage, f"{real_folder(folder)}/{name}", named=True)

    def _walk(self, top: str, parts: list[str]) -> bool:
        """Add the files that match a glob's parts, and all below the folders that do."""
        has_matched, waiting = False, [(top, parts)]
        while waiting:
            folder, (part, *rest) = waiting.pop()
            is_deep = part == _ANY_DEPTH
            if is_deep and rest:
                waiting.append((folder, rest))
            try:
                for name in self._storage.names(folder, deep=is_deep):
                    if not _matches(name, part):
                        continue
                    has_matched |= not rest
                    info = self._storage.info(path := f"{folder}/{name}")
                    if not (info and info.is_folder) or (info.is_link and is_deep):
                        if not rest and not self._is_output(path):
                            self._add(examine(self._storage, path, named=False))
                    elif self._may_hold_inputs(path):
                        below = [part, *rest] if is_deep else rest or [_ANY_DEPTH]
                        waiting.append((real_folder(path), below))
            except OSError as error:
                self._add(Input(folder, "failed", f"cannot list it: {cause(error)}"))
        return has_matched

    def _may_hold_inputs(self, folder: str) -> bool:
        """Not if it has the resources and frames of the page beside it, or is another batch's."""
        with suppress(OSError):  # Listing the folder will fail too, and say why.
            if holds_resources(folder, self._storage.info):
                return False
            if self._storage.info(state := f"{folder}/{STATE}") and not self._is_output(state):
                self._add(Input(folder, "skipped", "it is a batch's output folder"))
                return False
        return True

    def _add_list(self, source: Input) -> None:
        folder, _, name = source.path.rpartition("/")

        def fail(reason: str, line: int = 0) -> None:
            self._add(Input(source.path, "failed", reason, name), key=f"{source.path}\0{line:012}")

        try:
            data = self._storage.read(source.path, source.size)
            for row in listed_files(data, partial(_may_name_page, folder)):
                if problem := row.problem or self._add_row(row, folder):
                    fail(f"line {row.line}: {problem}", row.line)
        except OSError as error:
            fail(f"cannot read it: {cause(error)}")
        except InputError as error:
            fail(str(error))

    def _add_row(self, row: ListedFile, folder: str) -> str | None:
        """Returns what is wrong with the row, if anything is."""
        try:
            path = locate(_listed_path(folder, row.file), remote_allowed=self._remote_allowed)
            found = self._examine_named(path)._replace(url=row.url)
        except ConfigError as error:
            return str(error)
        except UnicodeError as error:
            return f"this system cannot spell the file's name ({error}); try PYTHONUTF8=1"
        if found.kind not in ("page", "archive"):
            return f"{found.path}: {found.reason or 'it is not a page'}"
        if found.kind == "archive" and row.url:
            return f"{found.path}: a WARC records its pages' URLs, so list it without one"
        self._name_from(found.path.rpartition("/")[0])
        query = "SELECT input FROM inputs WHERE key = ? AND rank = ?"
        earlier = self._db.execute(query, (key_of(found.path), _Rank.WITH_URL)).fetchone()
        if earlier and row.url and (other := pickle.loads(earlier[0]).url) != row.url:
            urls = f"{clean_address(other)} and {clean_address(row.url)}"
            self._add(
                Input(found.path, "failed", f"it is listed with two URLs, {urls}"), _Rank.FINAL
            )
        else:
            self._add(found, _Rank.WITH_URL if row.url else _Rank.NAMED)
        return None


def _matches(name: str, part: str) -> bool:
    """As in a shell, no wildcard matches the dot that starts a hidden file's name."""
    return fnmatch(name, part) and (part.startswith(".") or not name.startswith("."))


def _listed_path(folder: str, cell: str) -> str:
    """Relative to the list, which may have been written on Windows."""
    if is_remote(cell):
        return cell
    if is_remote(folder):
        return f"{folder}/{PureWindowsPath(cell).as_posix()}"
    path = Path(f"{folder}/", expand_home(cell))
    return str(path) if os.path.lexists(path) else str(path).replace("\\", "/")


def _may_name_page(folder: str, cell: str) -> bool:
    if not cell or "\0" in cell or _URL.search(cell):
        return False
    return bool(KNOWN_SUFFIX.search(cell)) or os.path.isfile(_listed_path(folder, cell))  # noqa: PTH113


def pages_of(
    inputs: Iterable[Location | Snapshot], limits: Limits, fs: Any = None
) -> Iterator[Input]:
    """Each file, and each record of an archive, in the order of the inputs."""
    storage, remote = Storage(fs), fs is not None
    for number, given in enumerate(inputs):
        if isinstance(given, Snapshot):
            yield Input("", "page", name=str(number), url=given.url, snapshot=given)
            continue
        location = locate(fs.unstrip_protocol(str(given)) if fs else given, remote_allowed=remote)
        with closing(Listing([location], storage, remote_allowed=remote)) as listing:
            for found in listing:
                yield from _records(found, storage, limits) if found.kind == "archive" else [found]


def _records(archive: Input, storage: Storage, limits: Limits) -> Iterator[Input]:
    reason: str | None = NO_CAPTURES
    try:
        for page in archive.records(storage, limits):
            reason = None
            yield page
    except OSError as error:
        reason = f"cannot read it: {cause(error)}"
    if reason:
        yield archive._replace(kind="failed", reason=reason)


def snapshots(
    inputs: Iterable[Location | Snapshot], limits: Limits, fs: Any = None
) -> Iterator[tuple[Entry, Snapshot | None]]:
    """Each page that a batch would read, in this process. With no snapshot, its entry says why.

    With `fs`, an fsspec file system, the paths are its own.
    """
    for page in pages_of(inputs, limits, fs):
        try:
            snapshot = None if page.early_entry else page.load(Storage(fs), limits)
        except (InputError, LimitError, OSError) as error:
            yield page.entry("failed", cause(error)), None
        else:
            yield page.early_entry or page.entry("done"), snapshot
