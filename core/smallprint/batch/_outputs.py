"""Writes and removes outputs, and never touches a file that the batch did not write as it is.

A file is the batch's own while it has the digest that was recorded when it was written.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from smallprint.batch._job import digest
from smallprint.batch._storage import DRAFTS, Folder

# A killed batch has written files whose receipts never arrived. Workers list them here first.
_JOURNAL = f"{DRAFTS}/journal"
# An output is hashed before it is named. A larger one waits on disk meanwhile.
_BYTES_IN_MEMORY = 16 << 20
_PIECE = 1 << 20


class Output(NamedTuple):
    """A file as the batch wrote it."""

    name: str
    size: int
    sha256: str


class Change(NamedTuple):
    target: str
    output: Output | None
    """`None` if the target has no output any more."""
    spared: str | None = None
    """A file that would have been replaced or removed, had it been the batch's own."""


class Target(NamedTuple):
    """The name that an output should have."""

    stem: str
    suffix: str
    earlier: Output | None = None
    is_vacant: bool = False
    """A listing of remote storage showed no such file, which saves a request."""

    @property
    def name(self) -> str:
        return self.stem + self.suffix

    def write(self, folder: Folder, pieces: Iterable[bytes]) -> Change:
        """Under this name, or beside it if someone else's file has it."""
        with folder.writing(self.name), SpooledTemporaryFile(_BYTES_IN_MEMORY) as spool:
            content = hashlib.sha256()
            for piece in pieces:
                content.update(piece)
                spool.write(piece)
            name, spared = self._place(folder, content.hexdigest())
            output = Output(name, spool.tell(), content.hexdigest())
            if not folder.remote:
                with Path(folder.path(_JOURNAL)).open("a") as journal:
                    journal.write(json.dumps([self.name, *output]) + "\n")
            spool.seek(0)
            folder.write(name, iter(partial(spool.read, _PIECE), b""))
        return Change(self.name, output, spared)

    def remove(self, folder: Folder) -> Change:
        if self.earlier is None:
            return Change(self.name, None)
        if folder.sha256(self.earlier.name) not in (None, self.earlier.sha256):
            return Change(self.name, None, self.earlier.name)
        folder.remove(self.earlier.name)
        return Change(self.name, None)

    def _place(self, folder: Folder, sha256: str) -> tuple[str, str | None]:
        """The name to write to, and the file that had to be passed over."""
        if self.is_vacant:
            return self.name, None
        spared = None
        if self.earlier and (found := folder.sha256(self.earlier.name)) is not None:
            if found in (self.earlier.sha256, sha256):
                return self.earlier.name, None
            spared = self.earlier.name
        name, attempts = self.name, count()
        while folder.sha256(name) not in (None, sha256):
            spared = spared or name
            name = f"{self.stem}-{digest(self.name, next(attempts))[:8]}{self.suffix}"
        return name, spared


def journalled(folder: Folder) -> Iterator[Change]:
    """The files that workers were about to write."""
    if folder.remote or folder.size(_JOURNAL) is None:
        return
    for line in folder.read_lines(_JOURNAL):
        with suppress(ValueError):  # a full disk cuts the last line short
            target, *fields = json.loads(line)
            yield Change(target, Output(*fields))
