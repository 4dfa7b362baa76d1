"""How far an upload has come, kept on disk until it is complete."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import attrs
import cattrs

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


class RecordFile:
    def __init__(self, path: Path, progress: Callable[[str], None]) -> None:
        self._path, self._progress = path, progress
        self.record, self.writable = Record(), True

    @contextmanager
    def opened(self, *, restart: bool) -> Iterator[None]:
        """Locks and reads it. Two uploads that shared it would send each block twice."""
        try:
            from filelock import FileLock, Timeout
        except ModuleNotFoundError:
            remedy = "in smallprint's folder run: pip install '.[notion]'"
            raise SmallprintError(f"publishing to Notion needs filelock; {remedy}") from None
        lock = FileLock(self._path.with_suffix(".lock"), timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise SmallprintError("another run is uploading this page; let it end") from None
        except OSError:
            pass  # where no lock can be written there is no record to share either
        try:
            if not restart:
                self._load()
            yield
        finally:
            with suppress(OSError):
                Path(lock.lock_file).unlink()
            lock.release()

    def _load(self) -> None:
        try:
            fields = json.loads(self._path.read_bytes())
            self.record = cattrs.Converter(forbid_extra_keys=True).structure(fields, Record)
            self.record.version = 2
        except OSError:
            pass
        except (ValueError, TypeError, AttributeError, cattrs.BaseValidationError):
            raise SmallprintError(
                f"{self._path}, the record of an interrupted upload, is damaged or of another"
                " version; add --restart to begin a new page"
            ) from None

    def save(self) -> None:
        try:
            if self.writable:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self._path, json.dumps(attrs.asdict(self.record)).encode())
        except OSError as error:
            self.writable = False
            # An outdated record would have the next run send blocks again.
            self.discard()
            self._progress(
                f"warning: cannot write in {self._path.parent} ({error.strerror}), so this upload"
                " cannot be continued if it stops; --state-dir chooses another folder"
            )

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()
