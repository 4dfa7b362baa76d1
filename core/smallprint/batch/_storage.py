"""Paths on this machine and fsspec URLs, behind the few operations that a batch needs."""

from __future__ import annotations

import hashlib
import os
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, cast
from uuid import uuid4

from smallprint.base import (
    ConfigError,
    SmallprintError,
    lazy_pattern,
    missing_extra,
    write_atomically,
)

MANIFEST = "manifest.jsonl"
PRIVATE = ".smallprint"
STATE = f"{PRIVATE}/state.sqlite"
DRAFTS = f"{PRIVATE}/drafts"
# These have no folders, and an upload appears whole or not at all.
_OBJECT_STORES = ("s3", "s3a", "gs", "gcs", "az", "abfs", "abfss")
# s3fs would read 50 MB ahead, for a file's first bytes or for one shard's records.
_READ_AHEAD = 5 << 20
_PASSWORD = lazy_pattern(r"://[^/:]*:[^/]*@")


def is_remote(path: str) -> bool:
    return "://" in path


def locate(given: str | os.PathLike[str], *, remote_allowed: bool) -> str:
    """An absolute path, or a URL that fsspec will open."""
    path = os.fspath(given).removeprefix("file://")
    if not path or "\0" in path:
        raise ConfigError(f"{path!r} is not a path")
    if _PASSWORD.search(path):
        raise ConfigError(
            "a URL with a password would be recorded in the manifest;"
            " put credentials in fsspec's configuration or the environment"
        )
    if path.lower().startswith(("http://", "https://")):
        raise ConfigError("a batch fetches no pages; `smallprint save URL... --out DIR` does")
    if not is_remote(path):
        expanded = path if os.path.lexists(path) else os.path.expanduser(path)  # noqa: PTH111
        return Path(expanded).absolute().as_posix()
    if not remote_allowed:
        raise ConfigError(f"{path}: only a batch with a scheduler reads and writes remote storage")
    return path.rstrip("/")


def filesystem(url: str) -> tuple[Any, str]:
    """fsspec's file system for a URL, and the path within it."""
    try:
        import fsspec  # part of an extra
    except ImportError:
        raise missing_extra(url, "dask") from None
    try:
        system, path = fsspec.url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise ConfigError(f"cannot open {url}: {error}") from None
    return system, path


def open_input(path: str) -> BinaryIO:
    if not is_remote(path):
        return Path(path).open("rb")
    system, within = filesystem(path)
    file: BinaryIO = system.open(within, "rb", block_size=_READ_AHEAD)
    return file


def read_start(url: str, size: int) -> bytes:
    """Up to `size` bytes of a remote file that is not empty, in one request."""
    system, within = filesystem(url)
    return bytes(system.cat_file(within, start=0, end=size))


def size_of(path: str) -> int | None:
    """`None` if nothing is there."""
    try:
        if not is_remote(path):
            return os.lstat(path).st_size
        system, within = filesystem(path)
        return int(system.info(within)["size"] or 0)
    except (FileNotFoundError, NotADirectoryError):
        return None


def cause(error: BaseException) -> str:
    return getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"


class Folder:
    """The output folder. Names are relative to it, and no file in it is ever half-written."""

    def __init__(self, location: str) -> None:
        self.location = location
        self.remote = is_remote(location)
        self._system: Any
        self._system, self._within = filesystem(location) if self.remote else (None, location)
        self._is_object_store = self.remote and location.partition("://")[0] in _OBJECT_STORES
        self._listing: dict[str, dict[str, Any]] | None = None

    @contextmanager
    def listed(self) -> Iterator[None]:
        """Meanwhile, one listing of remote storage answers for all its files."""
        if self._system:
            with self.writing(""):
                self._system.invalidate_cache()
                found = self._system.find(self._within, withdirs=True, detail=True)
            self._listing = {
                path.removeprefix(f"{self._within}/"): details for path, details in found.items()
            }
        try:
            yield
        finally:
            self._listing = None

    def path(self, name: str) -> str:
        return f"{self.location}/{name}"

    def size(self, name: str) -> int | None:
        if self._listing is not None:
            return int(self._listing[name]["size"] or 0) if name in self._listing else None
        with self.writing(name):
            return size_of(self.path(name))

    def sha256(self, name: str) -> str | None:
        """`None` if nothing is there, and empty for a link, a folder or a pipe."""
        path = self.path(name)
        with self.writing(name), suppress(FileNotFoundError):
            if self._system:
                self._system.invalidate_cache()
            elif not stat.S_ISREG(os.lstat(path).st_mode):
                return ""
            with open_input(path) as file:
                return hashlib.file_digest(cast(Any, file), "sha256").hexdigest()
        return None

    def modified(self, name: str) -> float:
        """When the file was last written, or 0 if that is not known."""
        with self.writing(name), suppress(FileNotFoundError, NotImplementedError):
            if self._system:
                return float(self._system.modified(f"{self._within}/{name}").timestamp())
            return os.lstat(self.path(name)).st_mtime
        return 0

    def blocks_folder(self, name: str) -> bool:
        """Whether something other than a folder has this name."""
        if self._listing is not None:
            return self._listing.get(name, {}).get("type") == "file"
        return self.size(name) is not None and not Path(self.path(name)).is_dir()

    def prepare(self) -> None:
        with self.writing(PRIVATE):
            self._make_folder(DRAFTS)

    def write(self, name: str, pieces: Iterable[bytes]) -> None:
        with self.writing(name):
            self._make_folder(name.rpartition("/")[0])
            if self._system:
                self._upload(name, pieces)
            else:
                write_atomically(Path(self.path(name)), pieces, drafts=Path(self.path(DRAFTS)))

    def read_lines(self, name: str) -> Iterator[bytes]:
        with self.writing(name), open_input(self.path(name)) as file:
            yield from file

    def remove(self, name: str) -> None:
        if self._listing is not None and self._listing.pop(name, None) is None:
            return
        with self.writing(name), suppress(FileNotFoundError):
            if self._system:
                self._system.rm_file(f"{self._within}/{name}")
            else:
                Path(self.path(name)).unlink()

    def clear_drafts(self) -> None:
        """Remove what killed workers were writing."""
        with self.writing(DRAFTS):
            if self._system:
                self._system.invalidate_cache()
                drafts = self._system.find(f"{self._within}/{DRAFTS}")
            else:
                drafts = [draft.as_posix() for draft in Path(self.path(DRAFTS)).iterdir()]
        for draft in drafts:
            self.remove(f"{DRAFTS}/{draft.rpartition('/')[2]}")

    def _make_folder(self, name: str) -> None:
        if not self._system:
            Path(self.path(name)).mkdir(parents=True, exist_ok=True)
        elif not self._is_object_store:  # there, it would create a mistyped bucket
            self._system.makedirs(f"{self._within}/{name}".rstrip("/"), exist_ok=True)

    def _upload(self, name: str, pieces: Iterable[bytes]) -> None:
        target = f"{self._within}/{name}"
        draft = target if self._is_object_store else f"{self._within}/{DRAFTS}/{uuid4()}"
        # A remote file opened for writing is committed even when an error ends the writing.
        with tempfile.TemporaryDirectory() as scratch:
            whole = Path(scratch, f"upload{PurePosixPath(name).suffix}")
            with whole.open("wb") as file:
                file.writelines(pieces)
            self._system.put_file(str(whole), draft)
        if draft != target:
            self._system.mv(draft, target)

    @contextmanager
    def writing(self, name: str) -> Iterator[None]:
        """Any failure meanwhile stops the batch, with a message that names this file."""
        try:
            yield
        except SmallprintError:
            raise
        except Exception as error:  # each of fsspec's drivers has errors of its own
            raise cannot_write(self.path(name), error) from error


def cannot_write(path: str, error: BaseException) -> SmallprintError:
    return SmallprintError(
        f"cannot write {path}: {cause(error)}; once that is fixed, the same command continues"
    )
