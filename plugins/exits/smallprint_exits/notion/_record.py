"""How far an upload has come, kept on disk until it is complete."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs
from attrs.validators import deep_iterable, deep_mapping, in_, instance_of, optional

from smallprint import SmallprintError, write_atomically

_VERSION = 2


def _list_of(kind: type) -> Any:
    return deep_iterable(instance_of(kind), instance_of(list))


def _mapping_to(value: Any) -> Any:
    return deep_mapping(instance_of(str), value, instance_of(dict))


@attrs.define(kw_only=True)
class Record:
    """Version 1 ends at `steps_done`. The later fields' defaults make it a record of version 2."""

    version: int = attrs.field(default=_VERSION, validator=in_([1, _VERSION]))
    namesakes: list[str] | None = attrs.field(default=None, validator=optional(_list_of(str)))
    """The parent's pages that had the same title before ours was asked for."""
    url: str = attrs.field(default="", validator=instance_of(str))
    ids: dict[str, str] = attrs.field(factory=dict, validator=_mapping_to(instance_of(str)))
    """Notion's ID for each target of the plan that exists."""
    steps_done: int = attrs.field(default=0, validator=instance_of(int))
    page_resent: bool = attrs.field(default=False, validator=instance_of(bool))
    """Whether a request to create the page may yet make a second one."""
    stored: dict[str, list[str]] = attrs.field(factory=dict, validator=_mapping_to(_list_of(str)))
    """For each target, the IDs of the blocks that finished steps appended to it."""
    resent: dict[str, list[int]] = attrs.field(factory=dict, validator=_mapping_to(_list_of(int)))
    """For each target, the offsets at which a request began that may yet be carried out."""
    refused: list[str] = attrs.field(factory=list, validator=_list_of(str))
    """The addresses that Notion is known to refuse."""
    suspected: dict[str, list[str]] = attrs.field(
        factory=dict, validator=_mapping_to(_list_of(str))
    )
    """For a block, by its name as a target, further addresses that are sent as text."""


@attrs.define
class RecordFile:
    path: Path
    progress: Callable[[str], None]
    writable: bool = True

    def load(self) -> Record:
        try:
            return attrs.evolve(Record(**json.loads(self.path.read_bytes())), version=_VERSION)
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
