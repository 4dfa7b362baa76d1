"""Gives each input names in the output folder that nothing else has, and keeps them for it."""

import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count

from smallprint.base import lazy_pattern
from smallprint.batch._entries import digest
from smallprint.batch._folder import MANIFEST, PRIVATE, Folder
from smallprint.batch._inputs import KNOWN_SUFFIX, key_of

SHARDS = "shards/"

_UNSAFE = lazy_pattern(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff<>:"\\|?*]|^\.')
# File systems allow 255 bytes in a name, which must also hold a digest and a suffix.
_PART_BYTES = 180
_STEM_BYTES = 700
# Owners of a name that are no input.
_FOLDER = b""
_RESERVED = b"\0"


class Names:
    """A name is claimed before its file is written, so that no two workers write one file."""

    def __init__(self, folder: Folder, db: sqlite3.Connection) -> None:
        self._folder, self._db = folder, db

    def is_output(self, path: str) -> bool:
        name = path.removeprefix(f"{self._folder.location}/")
        if name == path:
            return False
        if name == MANIFEST or name.startswith(f"{PRIVATE}/"):
            return True
        return not _UNSAFE.search(name) and bool(self.owner(name))

    def claim(self, owner: str, name: str, suffixes: Sequence[str], area: str = "") -> str:
        """A stem that is free with each of the suffixes, as like `name` as can be."""
        key = key_of(owner)
        kept = self._db.execute("SELECT stem FROM stems WHERE owner = ? AND area = ?", (key, area))
        stem: str = next(
            stem
            for stem in _candidates([row[0] for row in kept], name, area)
            if all(self._is_free(folder, _FOLDER) for folder in _folders(stem))
            and all(self._is_free(stem + suffix, key) for suffix in suffixes)
        )
        claims = [(_folded(folder), _FOLDER) for folder in _folders(stem)]
        claims += [(_folded(stem + suffix), key) for suffix in suffixes]
        self._db.executemany("REPLACE INTO claims VALUES (?, ?)", claims)
        self._db.execute("REPLACE INTO stems VALUES (?, ?, ?)", (key, area, stem))
        return stem

    def reserve(self, name: str) -> None:
        """For a file that was written beside someone else's, so that it is never an input."""
        self._db.execute("INSERT OR IGNORE INTO claims VALUES (?, ?)", (_folded(name), _RESERVED))

    def release(self, name: str) -> None:
        """For a file that has been removed."""
        self._db.execute("DELETE FROM claims WHERE name = ?", (_folded(name),))

    def transfer(self, stem: str, old: bytes, new: bytes) -> None:
        """An input has moved. It takes over the files that are left, and is named afresh."""
        self._db.execute(
            "UPDATE claims SET owner = ? WHERE owner = ? AND name BETWEEN ? AND ?",
            # Every suffix starts with a hyphen or a full stop.
            (new, old, _folded(f"{stem}-"), _folded(f"{stem}/")),
        )
        self._db.execute("DELETE FROM stems WHERE owner = ? AND stem = ?", (old, stem))

    def owner(self, name: str) -> bytes | None:
        query = "SELECT owner FROM claims WHERE name = ?"
        row = self._db.execute(query, (_folded(name),)).fetchone()
        return row[0] if row else None

    def _is_free(self, name: str, claimant: bytes) -> bool:
        if (owner := self.owner(name)) is not None:
            return owner == claimant
        info = self._folder.info(name)
        return _folded(name) != MANIFEST and (not info or (info.is_folder and claimant == _FOLDER))


def _candidates(kept: list[str], name: str, area: str) -> Iterator[str]:
    yield from kept
    *folders, file = name.split("/")
    stem = _safe_part(KNOWN_SUFFIX.sub("", file).removesuffix(".gz") or "page")
    within = "/".join([*map(_safe_part, folders), stem])
    if len(within.encode()) <= _STEM_BYTES:
        yield area + within
        yield f"{area}{within}-{digest(name)[:8]}"
    for attempt in count():
        # In the end even the area's own name may be taken by a file.
        yield f"{area if attempt < 100 else ''}{stem}-{digest(name, attempt)[:8]}"


def _safe_part(part: str) -> str:
    return _UNSAFE.sub("_", part).encode()[:_PART_BYTES].decode(errors="ignore") or "_"


def _folders(stem: str) -> list[str]:
    return [stem[:index] for index, character in enumerate(stem) if character == "/"]


def _folded(name: str) -> str:
    """Many file systems take names that differ only in case or composition for the same."""
    return unicodedata.normalize("NFC", name).casefold()
