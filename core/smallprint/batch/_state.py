"""What an output folder remembers between runs, in one SQLite file that is also its lock."""

from __future__ import annotations

import json
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import attrs

from smallprint.base import ConfigError, SmallprintError
from smallprint.batch._entries import manifest_lines, parse_manifest_lines
from smallprint.batch._inputs import Input, key_of
from smallprint.batch._storage import MANIFEST, STATE, Folder, cannot_write
from smallprint.batch._tasks import Receipt, Slice, record_key

_VERSION = 2
# `contents` has a key to each input's content: a file's hash, or a WARC's first `record_key`.
_SCHEMA = """
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS receipts (slot TEXT PRIMARY KEY, fingerprint, sizes, entries);
CREATE TABLE IF NOT EXISTS surveys (path BLOB PRIMARY KEY, fingerprint, slices);
CREATE TABLE IF NOT EXISTS claims (name TEXT PRIMARY KEY, owner) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stems (owner, area, stem, PRIMARY KEY (owner, area)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS members (shard, path, PRIMARY KEY (shard, path)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS members_by_path ON members (path);
CREATE TABLE IF NOT EXISTS contents (path BLOB PRIMARY KEY, kind, key, size, stamp) WITHOUT ROWID;
"""
_SECONDS_BETWEEN_UPLOADS = 30


class State:
    """Only the process that runs the batch opens it. Workers write outputs and nothing else."""

    def __init__(self, folder: Folder, file: Path, db: sqlite3.Connection) -> None:
        self.db = db
        self._folder, self._file = folder, file
        self._next_upload = 0.0

    def finished(self, slot: str, fingerprint: str) -> bytes | None:
        """The slot's entries, if this very work is done and its files are as they were left."""
        row = self.db.execute(
            "SELECT sizes, entries FROM receipts WHERE slot = ? AND fingerprint = ?",
            (slot, fingerprint),
        ).fetchone()
        if row and all(
            self._folder.size(name) == size for name, size in json.loads(row[0]).items()
        ):
            return bytes(row[1])
        return None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.db.execute("BEGIN")
        with self.db:
            yield

    def expire(self, slot: str) -> None:
        """The slot is to be redone. Its receipt still says what its files hold until then."""
        self.db.execute("UPDATE receipts SET fingerprint = NULL WHERE slot = ?", (slot,))

    def record_content(self, found: Input, key: str | None) -> None:
        row = key_of(found.path), found.kind, key, found.size, found.stamp
        self.db.execute("REPLACE INTO contents VALUES (?, ?, ?, ?, ?)", row)

    def record(self, receipt: Receipt, fingerprint: str) -> None:
        with self.transaction():
            self._store(receipt, fingerprint)
        if time.monotonic() > self._next_upload:
            self.upload()

    def _store(self, receipt: Receipt, fingerprint: str) -> None:
        for found, entry in zip(receipt.files, receipt.entries, strict=False):
            self.record_content(found, entry.sha256)
        self.db.execute(
            "REPLACE INTO receipts VALUES (?, ?, ?, ?)",
            (
                receipt.slot,
                None if receipt.retryable else fingerprint,
                json.dumps(receipt.sizes),
                manifest_lines(receipt.entries),
            ),
        )

    def slices(self, path: str, fingerprint: str) -> list[Slice] | None:
        row = self.db.execute(
            "SELECT slices FROM surveys WHERE path = ? AND fingerprint = ?",
            (key_of(path), fingerprint),
        ).fetchone()
        return [Slice(*fields) for fields in json.loads(row[0])] if row else None

    def record_slices(self, path: str, fingerprint: str, slices: tuple[Slice, ...]) -> None:
        stored = json.dumps([attrs.astuple(one) for one in slices])
        self.db.execute(
            "REPLACE INTO surveys VALUES (?, ?, ?)", (key_of(path), fingerprint, stored)
        )

    def upload(self) -> None:
        """SQLite needs a local file, so remote storage is given a copy now and then."""
        if self._folder.remote:
            began = time.monotonic()
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            with self._file.open("rb") as file:
                self._folder.write(STATE, iter(partial(file.read, 1 << 20), b""))
            now = time.monotonic()
            self._next_upload = now + max(_SECONDS_BETWEEN_UPLOADS, 20 * (now - began))


@contextmanager
def open_state(folder: Folder) -> Iterator[State]:
    known = folder.size(STATE) is not None
    if not known and folder.size(MANIFEST) is not None:
        raise ConfigError(
            f"{folder.location} has a {MANIFEST} but no {STATE} for it; choose another folder"
        )
    folder.prepare()
    with ExitStack() as stack:
        file = Path(folder.path(STATE))
        if folder.remote:
            file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "state.sqlite")
            if known:
                folder.download(STATE, file)
        try:
            db = stack.enter_context(
                closing(sqlite3.connect(file, timeout=0, isolation_level=None))
            )
            _lock(db, folder)
            state = State(folder, file, db)
            folder.clear_drafts()
            state.upload()
            try:
                yield state
            except BaseException:
                db.rollback()
                with suppress(SmallprintError, sqlite3.Error):
                    state.upload()
                    folder.clear_drafts()
                raise
            state.upload()
            folder.clear_drafts()
        except sqlite3.DatabaseError as error:
            raise _explained(error, folder) from None


def _lock(db: sqlite3.Connection, folder: Folder) -> None:
    """The lock lasts until the connection closes or the process dies."""
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = NORMAL")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if not 0 <= version <= _VERSION:
        raise ConfigError(
            f"{folder.location} is a batch folder of version {version},"
            f" and this smallprint reads up to version {_VERSION}"
        )
    db.executescript(_SCHEMA)
    if version == 1:
        _add_contents(db)
    db.execute(f"PRAGMA user_version = {_VERSION}")
    db.execute("COMMIT")


def _add_contents(db: sqlite3.Connection) -> None:
    """Version 1 kept the hashes only in its receipts, and no sizes."""
    for (lines,) in db.execute("SELECT entries FROM receipts"):
        for entry in parse_manifest_lines(lines):
            if key := entry.sha256:
                path, kind = key_of(entry.input), "page"
                if db.execute("SELECT 1 FROM surveys WHERE path = ?", (path,)).fetchone():
                    kind, key = "archive", record_key(entry.record_id, key)
                db.execute(
                    "INSERT OR IGNORE INTO contents (path, kind, key) VALUES (?, ?, ?)",
                    (path, kind, key),
                )


def _explained(error: sqlite3.DatabaseError, folder: Folder) -> SmallprintError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return SmallprintError(f"another batch is writing to {folder.location}")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return SmallprintError(f"{folder.path(STATE)} is damaged; start again in another folder")
    return cannot_write(folder.path(STATE), OSError(0, str(error)))
