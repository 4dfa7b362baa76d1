"""The output folder. No file in it is ever half-written, and no one else's file is touched.

A file is the batch's own while it has the digest that was recorded when it was written.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

from smallprint.base import SmallprintError, write_atomically
from smallprint.batch._entries import digest
from smallprint.batch._storage import Info, Storage, cause, is_remote

MANIFEST = "manifest.jsonl"
PRIVATE = ".smallprint"
STATE = f"{PRIVATE}/state.sqlite"
DRAFTS = f"{PRIVATE}/drafts"
# A killed batch has written files whose receipts never arrived. Workers list them here first.
_JOURNAL = f"{DRAFTS}/journal"
# These have no folders, and an upload appears whole or not at all.
_OBJECT_STORES = ("s3", "s3a", "gs", "gcs", "az", "abfs", "abfss")
# An output is hashed before it is named. A larger one waits on disk meanwhile.
_BYTES_IN_MEMORY = 16 << 20
_PIECE = 1 << 20


class Output(NamedTuple):
    """A file as the batch wrote it."""

    name: str
    size: int
    sha256: str


class Target(NamedTuple):
    """The name that an output should have, and the output that was last written for it."""

    name: str
    suffix: str
    earlier: Output | None
    is_vacant: bool
    """A listing of remote storage showed no such file, which saves a request."""


class Change(NamedTuple):
    target: str
    output: Output | None
    """`None` if the target has no output any more."""
    spared: str | None = None
    """A file that would have been replaced or removed, had it been the batch's own."""


class Folder:
    """Names are relative to it. Any failure stops the batch, with a message that names the file."""

    def __init__(self, location: str) -> None:
        self.location, self.remote, self._storage = location, is_remote(location), Storage()

    def put(self, target: Target, pieces: Iterable[bytes]) -> Change:
        """Write an output under the target's name, or beside it if someone else's file has that."""
        with self.using(target.name), SpooledTemporaryFile(_BYTES_IN_MEMORY) as spool:
            content = hashlib.sha256()
            for piece in pieces:
                content.update(piece)
                spool.write(piece)
            name, spared = self._place(target, content.hexdigest())
            output = Output(name, spool.tell(), content.hexdigest())
            if not self.remote:
                with Path(self.location, _JOURNAL).open("a") as journal:
                    journal.write(json.dumps([target.name, *output]) + "\n")
            spool.seek(0)
            self.write(name, iter(partial(spool.read, _PIECE), b""))
        return Change(target.name, output, spared)

    def withdraw(self, target: Target) -> Change:
        """Remove the target's output, unless it was edited."""
        if earlier := target.earlier:
            if self.sha256(earlier.name) not in (None, earlier.sha256):
                return Change(target.name, None, earlier.name)
            self.remove(earlier.name)
        return Change(target.name, None)

    def _place(self, target: Target, sha256: str) -> tuple[str, str | None]:
        """The name to write to, and the file that had to be passed over."""
        name, earlier, spared = target.name, target.earlier, None
        if earlier and (found := self.sha256(earlier.name)) is not None:
            if found in (earlier.sha256, sha256):
                return earlier.name, None
            spared = earlier.name
        stem, attempts = name.removesuffix(target.suffix), count()
        while not target.is_vacant and self.sha256(name) not in (None, sha256):
            spared = spared or name
            name = f"{stem}-{digest(target.name, next(attempts))[:8]}{target.suffix}"
        return name, spared

    def journalled(self) -> Iterator[Change]:
        """The files that workers were about to write."""
        for line in self.lines(_JOURNAL) if not self.remote and self.info(_JOURNAL) else ():
            with suppress(ValueError):  # A full disk cuts the last line short.
                target, *fields = json.loads(line)
                yield Change(target, Output(*fields))

    def is_intact(self, output: Output) -> bool:
        """Remote files are read only when they are about to be replaced or removed."""
        info = self.info(output.name)
        has_size = info is not None and info.size == output.size
        return has_size and (self.remote or self.sha256(output.name) == output.sha256)

    @contextmanager
    def listed(self) -> Iterator[None]:
        """Meanwhile, one listing of remote storage answers for all its files."""
        with self.using(""):
            next(self._storage.names(self.location, deep=True), None)
        try:
            yield
        finally:
            self._storage.listed.clear()

    def info(self, name: str) -> Info | None:
        with self.using(name) as path:
            return self._storage.info(path)

    def sha256(self, name: str) -> str | None:
        """`None` if nothing is there, and empty for a link, a folder or a pipe."""
        if (info := self.info(name)) is None:
            return None
        with self.using(name) as path:
            return self._storage.sha256(path) if info.is_file and not info.is_link else ""

    def modified(self, name: str) -> float:
        """When the file was last written, or 0 if that is not known."""
        with self.using(name) as path, suppress(OSError):
            if not self.remote:
                return Path(path).lstat().st_mtime
            with self._storage.remote(path) as (system, within):
                return float(system.modified(within).timestamp())
        return 0

    def lines(self, name: str) -> Iterator[bytes]:
        with self.using(name) as path, self._storage.open(path) as file:
            yield from file

    def write(self, name: str, pieces: Iterable[bytes]) -> None:
        with self.using(name) as path:
            self.make_folder(name.rpartition("/")[0])
            if not self.remote:
                write_atomically(Path(path), pieces, drafts=Path(self.location, DRAFTS))
                return
            # A remote file opened for writing is committed even when an error ends the writing.
            with TemporaryDirectory() as scratch, self._storage.remote(path) as (system, within):
                with (whole := Path(scratch, f"upload{Path(name).suffix}")).open("wb") as file:
                    file.writelines(pieces)
                if path.partition("://")[0] in _OBJECT_STORES:
                    system.put_file(str(whole), within)
                else:
                    draft = f"{within.removesuffix(name)}{DRAFTS}/{uuid4()}"
                    system.put_file(str(whole), draft)
                    system.mv(draft, within)

    def make_folder(self, name: str) -> None:
        with self.using(name) as path:
            if not self.remote:
                Path(path).mkdir(parents=True, exist_ok=True)
            elif path.partition("://")[0] not in _OBJECT_STORES:  # It would make a mistyped bucket.
                with self._storage.remote(path) as (system, within):
                    system.makedirs(within, exist_ok=True)

    def remove(self, name: str) -> None:
        with self.using(name) as path, suppress(FileNotFoundError):
            if not self.remote:
                Path(path).unlink()
                return
            folder, _, file = path.rpartition("/")
            self._storage.listed.get(folder, {}).pop(file, None)
            with self._storage.remote(path) as (system, within):
                system.rm_file(within)

    def clear_drafts(self) -> None:
        """Remove what killed workers were writing."""
        with self.using(DRAFTS) as path:
            for draft in list(Storage().names(path)):
                self.remove(f"{DRAFTS}/{draft}")

    @contextmanager
    def using(self, name: str) -> Iterator[str]:
        """Gives the file's path."""
        try:
            yield f"{self.location}/{name}"
        except SmallprintError:
            raise
        except Exception as error:
            raise self.cannot_write(name, cause(error)) from error

    def cannot_write(self, name: str, why: str) -> SmallprintError:
        return SmallprintError(
            f"cannot write {self.location}/{name}: {why};"
            " once that is fixed, the same command continues"
        )
