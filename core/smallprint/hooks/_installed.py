"""Finds the entry points that installed packages declare for smallprint.

`importlib.metadata` parses those of every package, and would take a tenth of the command's time.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from smallprint.base import lazy_pattern

_METADATA_FILES = {".dist-info": "METADATA", ".egg-info": "PKG-INFO"}
_MEANT_AS_GROUP = lazy_pattern(r"(?i)small[-_]?prints?([-_.](plugin|hook|exit)s?)?")


class EntryPoint(NamedTuple):
    package: str
    group: str
    name: str
    target: str
    version: str


def entry_points() -> Iterator[EntryPoint]:
    """Also those in a group whose name is a slip for ours."""
    folders: dict[str, tuple[str, str]] = {}
    for parent in sys.path:
        with suppress(OSError):
            for name in os.listdir(parent or "."):  # noqa: PTH208 (a path for each is slow)
                stem, dot, kind = name.lower().rpartition(".")
                # Of two copies of a package, the earlier on the path is the one that is imported.
                if file := _METADATA_FILES.get(dot + kind):
                    package = stem.partition("-")[0].replace(".", "_")
                    folders.setdefault(package, (f"{parent or '.'}/{name}", file))
    for folder, file in folders.values():
        if "small" in (declared := _text(f"{folder}/entry_points.txt")).lower():
            yield from _parse(declared, _text(f"{folder}/{file}"))


def _parse(declared: str, metadata: str) -> Iterator[EntryPoint]:
    headers = (line.partition(": ") for line in metadata.partition("\n\n")[0].splitlines())
    fields, group = {key.lower(): value.strip() for key, _, value in headers}, ""
    for line in map(str.strip, declared.splitlines()):
        if line.startswith("["):
            group = line.strip("[]")
        elif "=" in line and not line.startswith("#") and _MEANT_AS_GROUP.fullmatch(group):
            # Extras in brackets may follow the target.
            name, _, target = line.partition("[")[0].replace(" ", "").partition("=")
            yield EntryPoint(
                fields.get("name", "unknown"), group, name, target, fields.get("version", "")
            )


def _text(path: str) -> str:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:  # noqa: PTH123
        return file.read()
    return ""
