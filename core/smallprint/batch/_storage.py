"""Reads paths on this machine and fsspec URLs alike."""

import hashlib
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from smallprint.base import ConfigError, SmallprintError, expand_home, lazy_pattern, missing_extra

Location = str | os.PathLike[str]

# s3fs would read 50 MB ahead, for a file's first bytes or for one shard's records.
_READ_AHEAD = 5 << 20
_PASSWORD = lazy_pattern(r"://[^/:]*:[^/]*@")
# Stores report a file's version under different names.
_VERSION_KEYS = ("size", "ETag", "etag", "generation", "mtime", "LastModified", "last_modified")


class Info(NamedTuple):
    """What lies at a path, or at the end of a link."""

    is_file: bool
    is_folder: bool
    is_link: bool
    size: int
    version: str
    """Changes whenever the file does."""


class Storage:
    """Remembers the remote folders that it has listed, and answers for their files from memory.

    Every failure is an `OSError`. With `system`, all URLs belong to that fsspec file system.
    """

    def __init__(self, system: Any = None) -> None:
        self._system = system
        self.listed: dict[str, dict[str, Info]] = {}

    def info(self, path: str) -> Info | None:
        """`None` if nothing is there."""
        folder, _, name = path.rpartition("/")
        if folder in self.listed:
            return self.listed[folder].get(name)
        if self._is_known_absent(folder):
            return None
        with suppress(FileNotFoundError, NotADirectoryError):
            if not is_remote(path):
                return _local_info(path)
            with self.remote(path) as (system, within):
                return _remote_info(system.info(within))
        return None

    def names(self, folder: str, *, deep: bool = False) -> Iterator[str]:
        """What a folder holds. With `deep`, one remote request also lists all that lies below."""
        if not is_remote(folder):
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(f"{folder}/") as found:
                yield from (child.name for child in found)
            return
        if folder not in self.listed and not self._is_known_absent(folder):
            self._list(folder, deep)
        yield from list(self.listed.get(folder, ()))

    def open(self, path: str) -> BinaryIO:
        if not is_remote(path):
            return Path(path).open("rb")
        with self.remote(path) as (system, within):
            return cast(BinaryIO, system.open(within, "rb", block_size=_READ_AHEAD))

    def read(self, path: str, size: int) -> bytes:
        """Up to `size` bytes, in one request."""
        if size and is_remote(path):
            with self.remote(path) as (system, within):
                return bytes(system.cat_file(within, start=0, end=size))
        with self.open(path) as file:
            return file.read(size)

    def sha256(self, path: str) -> str:
        with self.open(path) as file:
            return hashlib.file_digest(cast(Any, file), "sha256").hexdigest()

    @contextmanager
    def remote(self, url: str) -> Iterator[tuple[Any, str]]:
        """fsspec's file system for a URL, and the path within it."""
        system = self._system or _file_system(url)
        try:
            system.invalidate_cache()
            yield system, system._strip_protocol(url)
        except OSError:
            raise
        except Exception as error:  # Each of fsspec's drivers has errors of its own.
            raise OSError(0, cause(error)) from error

    def _is_known_absent(self, folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        if parent in self.listed:
            return name not in self.listed[parent]
        return is_remote(parent) and self._is_known_absent(parent)

    def _list(self, top: str, deep: bool) -> None:
        with self.remote(top) as (system, within):
            found = system.find(within, None if deep else 1, withdirs=True, detail=True)
        self.listed[top], start = {}, f"{within}/".lstrip("/")
        for path, details in found.items():
            # Consoles make a folder by storing an empty object whose name ends in a slash.
            if path.lstrip("/").startswith(start) and not path.endswith("/"):
                folder, _, name = f"{top}/{path.lstrip('/').removeprefix(start)}".rpartition("/")
                self.listed.setdefault(folder, {})[name] = _remote_info(details)


def _local_info(path: str) -> Info:
    status = os.lstat(path or "/")
    if is_link := stat.S_ISLNK(status.st_mode):
        with suppress(OSError):  # A broken link counts as a file that cannot be read.
            status = Path(path).stat()
    # A copy can keep a file's size and modification time, but not its time of change.
    version = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    is_file = stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)
    return Info(is_file, stat.S_ISDIR(status.st_mode), is_link, status.st_size, version)


def _remote_info(details: Mapping[str, Any]) -> Info:
    version = " ".join(str(details[key]) for key in _VERSION_KEYS if key in details)
    kind, is_link = details["type"], bool(details.get("islink"))
    return Info(kind == "file", kind == "directory", is_link, details["size"] or 0, version)


def _file_system(url: str) -> Any:
    try:
        import fsspec
    except ImportError:
        raise missing_extra(url, "dask") from None
    try:
        return fsspec.url_to_fs(url)[0]
    except (ImportError, ValueError) as error:
        raise ConfigError(f"cannot open {url}: {error}") from None
    except Exception as error:  # Some drivers connect at once.
        raise OSError(0, cause(error)) from error


def is_remote(path: str) -> bool:
    return "://" in path


def locate(given: Location, *, remote_allowed: bool) -> str:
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
        expanded = path if os.path.lexists(path) else expand_home(path)
        return Path(expanded).absolute().as_posix()
    if not remote_allowed:
        raise ConfigError(f"{path}: only a batch with a scheduler reads and writes remote storage")
    return path.rstrip("/")


def real_folder(folder: str) -> str:
    """The one spelling of a folder's path, with no link in it and no slash at its end."""
    if is_remote(folder):
        return folder
    return os.path.realpath(f"{folder}/").replace(os.sep, "/").rstrip("/")


def cause(error: BaseException) -> str:
    if isinstance(error, SmallprintError):
        return str(error)
    return getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
