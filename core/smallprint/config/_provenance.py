"""Which file said what. A configuration remembers this for its errors, and does not store it."""

from __future__ import annotations

from typing import Any, NamedTuple

import attrs

from smallprint.base import lazy_pattern

_KEY = lazy_pattern(r"(\w+)(?:\[(\d+)\])?: ")


class ConfigFile(NamedTuple):
    name: str
    table: dict[str, Any]


@attrs.frozen
class Provenance:
    files: tuple[ConfigFile, ...] = ()
    """The user's files, each before the one that it extends."""
    replaces_lxml: bool = False

    def file_at_fault(self, message: str, config: object) -> str | None:
        """The file that gave the value with whose key the message begins. A flag has none."""
        if message.startswith("options."):
            paths = (
                (f"options.{name}{rest}", file.name)
                for file in self.files
                for name, table in file.table.get("options", {}).items()
                for rest in (":", *(f".{key}{end}" for key in table for end in ":[."))
            )
            return next((name for path, name in paths if message.startswith(path)), None)
        if not (key := _KEY.match(message)) or not (value := getattr(config, key[1], None)):
            return None
        for file in self.files:
            given = file.table.get(key[1], ())
            if (value[int(key[2])] in given) if key[2] else (value == given):
                return file.name
        return None
