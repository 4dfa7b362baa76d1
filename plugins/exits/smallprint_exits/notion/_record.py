"""How far an upload has come, kept on disk until it is complete."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import attrs
from attrs.validators import in_, instance_of, optional

from smallprint import SmallprintError, write_atomically

_VERSION = 1


@attrs.define(kw_only=True)
class Record:
    version: int = attrs.field(default=_VERSION, validator=in_([_VERSION]))
    namesakes: list[str] | None = attrs.field(default=None, validator=optional(instance_of(list)))
    """The parent's pages that had the same title before ours was asked for."""
    url: str = attrs.field(default="", validator=instance_of(str))
    ids: dict[str, str] = attrs.field(factory=dict, validator=instance_of(dict))
    """Notion's ID for each target of the plan that exists."""
    steps_done: int = attrs.field(default=0, validator=instance_of(int))


@attrs.define
class RecordFile:
    path: Path
    progress: Callable[[str], None]
    writable: bool = True

    def load(self) -> Record:
        try:
            return Record(**json.loads(self.path.read_bytes()))
        except OSError:
            return Record()
        except (ValueError, TypeError):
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
