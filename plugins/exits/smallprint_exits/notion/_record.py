"""How far an upload has come, kept on disk until it is complete."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import attrs
import cattrs
from filelock import FileLock, Timeout

from smallprint import SmallprintError, write_atomically


@attrs.define(kw_only=True)
class Record:
    """Version 1 ends at `steps_done`. The later fields' defaults make it a record of version 2."""

    version: Literal[1, 2] = 2
    namesakes: list[str] | None = None
    """The parent's pages that had the same title before ours was asked for."""
    url: str = ""
    ids: dict[str, str] = attrs.Factory(dict)
    """Notion's ID for each target of the plan that exists."""
    steps_done: int = 0
    page_resent: bool = False
    """Whether a request to create the page may yet make a second one."""
    stored: dict[str, list[str]] = attrs.Factory(dict)
    """For each target, the IDs of the blocks that finished steps appended to it."""
    resent: dict[str, list[int]] = attrs.Factory(dict)
    """For each target, the offsets at which a request began that may yet be carried out."""
    refused: list[str] = attrs.Factory(list)
    """The addresses that Notion is known to refuse."""
    suspected: dict[str, list[str]] = attrs.Factory(dict)
    """For a block, by its name as a target, further addresses that are sent as text."""


@attrs.define
class RecordFile:
    path: Path
    progress: Callable[[str], None]
    writable: bool = True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two uploads that shared a record would each send the same blocks to one page."""
        path = self.path.with_suffix(".lock")
        lock = FileLock(path, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise SmallprintError(
                "another run is uploading this page; wait for it to end"
            ) from None
        except OSError:
            pass  # where no lock can be written there is no record to share either
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()
            lock.release()

    def load(self) -> Record:
        try:
            fields = json.loads(self.path.read_bytes())
            record = cattrs.Converter(forbid_extra_keys=True).structure(fields, Record)
            return attrs.evolve(record, version=2)
        except OSError:
            return Record()
        except (ValueError, TypeError, AttributeError, cattrs.BaseValidationError):
            raise SmallprintError(
                f"{self.path}, the record of an interrupted upload, is damaged or of another"
                " version; add --restart to begin a new page"
            ) from None

    def save(self, record: Record) -> None:
        if not self.writable:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, json.dumps(attrs.asdict(record)).encode())
        except OSError as error:
            self.writable = False
            # An outdated record would have the next run send blocks again.
            self.discard()
            self.progress(
                f"warning: cannot write in {self.path.parent} ({error.strerror}), so this upload"
                " cannot be continued if it stops; --state-dir chooses another folder"
            )

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
