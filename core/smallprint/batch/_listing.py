"""Finds the files that the inputs name. They are sorted on disk, so memory stays flat."""

from __future__ import annotations

import glob
import os
import pickle
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cache, partial
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from typing import Any

import attrs

from smallprint.base import ConfigError, InputError, SmallprintError, clean_address, lazy_pattern
from smallprint.batch._inputs import (
    KNOWN_SUFFIX,
    Input,
    key_of,
    local_file,
    remote_file,
    remote_input,
)
from smallprint.batch._storage import STATE, cause, filesystem, is_remote, locate, open_input
from smallprint.batch._url_list import ListedFile, listed_files
from smallprint.sources import RESOURCES, holds_resources, resources_of

_WILDCARD = lazy_pattern(r"[*?[]")
_OTHER_BATCH = "it is a batch's output folder"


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
        locations: Sequence[str],
        is_output: Callable[[str], bool] = lambda path: False,
        *,
        remote_allowed: bool = False,
    ) -> None:
        self._is_output, self._remote_allowed = is_output, remote_allowed
        self._root: list[str] | None = None
        # Without a name, SQLite spills to a file that it deletes itself.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE inputs (key BLOB PRIMARY KEY, rank, input) WITHOUT ROWID")
        for location in locations:
            if is_remote(location):
                self._add_remote(location)
            else:
                self._add_local(location)

    def __iter__(self) -> Iterator[Input]:
        root = "/".join(self._root or ())
        for (stored,) in self._db.execute("SELECT input FROM inputs ORDER BY key"):
            found = pickle.loads(stored)
            if found.kind != "list":
                name = found.path.removeprefix(root).replace("://", "/").lstrip("/")
                yield attrs.evolve(found, name=found.name or name or found.path.rpartition("/")[2])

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
        self._root = parts if self._root is None else _common(self._root, parts)

    def _add_named(self, found: Input) -> None:
        self._add(found, _Rank.NAMED)
        if found.kind == "list":
            self._add_list(found)
        else:
            self._name_from(found.path.rpartition("/")[0])

    def _add_list(self, source: Input) -> None:
        folder, _, name = source.path.rpartition("/")

        def fail(reason: str, line: int = 0) -> None:
            failed = Input(source.path, "failed", reason=reason, name=name)
            self._add(failed, key=f"{source.path}\0{line:012}")

        try:
            with open_input(source.path) as file:
                data = file.read()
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
            found = remote_file(path) if is_remote(path) else local_file(_in_real_folder(path))
        except ConfigError as error:
            return str(error)
        except UnicodeError as error:
            return f"this system cannot spell the file's name ({error}); try PYTHONUTF8=1"
        if found.kind not in ("page", "archive"):
            return f"{found.path}: {found.reason or 'it is not a page'}"
        if found.kind == "archive" and row.url:
            return f"{found.path}: a WARC records its pages' URLs, so list it without one"
        self._name_from(found.path.rpartition("/")[0])
        found = attrs.evolve(found, url=row.url)
        query = "SELECT input FROM inputs WHERE key = ? AND rank = ?"
        earlier = self._db.execute(query, (key_of(found.path), _Rank.WITH_URL)).fetchone()
        if earlier and row.url and (other := pickle.loads(earlier[0]).url) != row.url:
            urls = " and ".join(clean_address(str(url)) for url in (other, row.url))
            reason = f"it is listed with two URLs, {urls}"
            self._add(Input(found.path, "failed", reason=reason), _Rank.FINAL)
        else:
            self._add(found, _Rank.WITH_URL if row.url else _Rank.NAMED)
        return None

    def _add_local(self, location: str) -> None:
        if not os.path.lexists(location) and _WILDCARD.search(location):
            self._add_glob(location)
        elif not os.path.isdir(location):  # noqa: PTH112 (Path's raises when it may not look)
            self._add_named(local_file(_in_real_folder(location)))
        elif holds_resources(folder := _real(location)):
            # The shell's `saved/*` names it along with its page.
            self._add_named(Input(folder, "skipped", reason="it holds a saved page's resources"))
        else:
            self._name_from(folder)
            self._walk(folder)

    def _add_glob(self, location: str) -> None:
        # The longest part that exists is literal, so a folder may be called `pages [old]`.
        root = next(folder for folder in Path(location).parents if os.path.lexists(folder))
        pattern = Path(location).relative_to(root).as_posix()
        self._name_from(_real(root))
        matched = False
        for match in glob.iglob(pattern, root_dir=root, recursive=True):  # noqa: PTH207 (streams)
            matched = True
            within = [root / folder for folder in (Path(match), *Path(match).parents[:-1])]
            if not all(self._may_hold_inputs(folder) for folder in reversed(within)):
                continue
            if os.path.isdir(path := root / match):  # noqa: PTH112
                self._walk(_real(path))
            else:
                self._add(local_file(_in_real_folder(path), named=False))
        if not matched:
            self._add(Input(f"{_real(root)}/{pattern}", "failed", reason="nothing matches"))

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
                            self._add(local_file(path, named=False))
                        elif self._may_hold_inputs(Path(path)):
                            folders.append(path)
            except OSError as error:
                self._add(Input(folder, "failed", reason=f"cannot list it: {cause(error)}"))

    def _may_hold_inputs(self, folder: Path) -> bool:
        """Not if it has the resources and frames of the page beside it, or is another batch's."""
        if holds_resources(str(folder)):
            return False
        if os.path.lexists(folder / STATE) and not self._is_output(f"{_real(folder)}/{STATE}"):
            self._add(Input(_real(folder), "skipped", reason=_OTHER_BATCH))
            return False
        return True

    def _add_remote(self, location: str) -> None:
        system, path = filesystem(location)
        # What comes before the path differs between stores: `s3://` here, `sftp://host` there.
        prefix = location.removesuffix(path) if location.endswith(path) else None

        def url_of(name: str) -> str:
            return system.unstrip_protocol(name) if prefix is None else prefix + name

        @cache
        def may_hold_inputs(folder: str) -> bool:
            if len(folder) <= len(root):
                return True
            if folder.rpartition("/")[2].startswith(".") or holds_resources(folder, exists):
                return False
            if f"{folder}/{STATE}" in found and not self._is_output(url_of(f"{folder}/{STATE}")):
                self._add(Input(url_of(folder), "skipped", reason=_OTHER_BATCH))
                return False
            return may_hold_inputs(folder.rpartition("/")[0])

        def exists(name: str) -> bool:
            return name in found or (root != path and bool(system.exists(name)))

        try:
            system.invalidate_cache()
            if system.isfile(path):
                self._add_named(remote_file(location))
                return
            root, found, resources = _remote_listing(system, path)
            folders = _by_folder(found | resources)
            for name, details in found.items():
                folder, _, file = name.rpartition("/")
                # Consoles make a folder by storing an empty object whose name ends in a slash.
                if details["type"] != "file" or not file or file.startswith("."):
                    continue
                if may_hold_inputs(folder) and not self._is_output(url := url_of(name)):
                    beside = folders.get(resources_of(name), {})
                    self._add(remote_input(url, details, beside, named=False))
        except SmallprintError:
            raise
        except Exception as error:  # each of fsspec's drivers has errors of its own
            raise InputError(f"cannot list {location}: {cause(error)}") from None
        self._name_from(url_of(root))
        if not found:
            self._add(Input(location, "failed", reason="nothing is there"))


def _remote_listing(system: Any, path: str) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The folder above any wildcard, the files found, and the resources that a glob passed over.

    A path that exists is literal.
    """
    root = path
    while _WILDCARD.search(root) and not system.isdir(root):
        root = root.rpartition("/")[0]
    if root == path:
        return root, system.find(path, detail=True), {}
    pattern = glob.escape(root) + path.removeprefix(root)
    resources = f"{pattern.rpartition('/')[0]}/*{RESOURCES}/*"
    return root, system.glob(pattern, detail=True), system.glob(resources, detail=True)


def _by_folder(files: dict[str, Any]) -> dict[str, dict[str, Any]]:
    folders: dict[str, dict[str, Any]] = {}
    for name, details in files.items():
        folders.setdefault(name.rpartition("/")[0], {})[name] = details
    return folders


def _listed_path(folder: str, cell: str) -> str:
    """Relative to the list, which may have been written on Windows."""
    if is_remote(cell):
        return cell
    if is_remote(folder):
        return f"{folder}/{PureWindowsPath(cell).as_posix()}"
    path = Path(f"{folder}/", os.path.expanduser(cell))  # noqa: PTH111 (Path's can raise)
    return str(path) if os.path.lexists(path) else str(path).replace("\\", "/")


def _may_name_page(folder: str, cell: str) -> bool:
    if not cell or "\0" in cell or re.search("https?://", cell, re.IGNORECASE):
        return False
    return bool(KNOWN_SUFFIX.search(cell)) or os.path.isfile(_listed_path(folder, cell))  # noqa: PTH113


def _real(folder: str | Path) -> str:
    return Path(os.path.realpath(folder)).as_posix().rstrip("/")


def _in_real_folder(path: str | Path) -> str:
    return f"{_real(Path(path).parent)}/{Path(path).name}"


def _common(one: list[str], other: list[str]) -> list[str]:
    pairs = zip(one, other, strict=False)
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
