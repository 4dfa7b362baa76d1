"""What an output folder remembers between runs, in one SQLite file that is also its lock."""

from __future__ import annotations

import json
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path

import attrs

from smallprint.base import ConfigError, SmallprintError
from smallprint.batch._entries import manifest_lines, parse_manifest_lines
from smallprint.batch._inputs import Input, key_of
from smallprint.batch._names import Names
from smallprint.batch._outputs import Change, Output, Target, journalled
from smallprint.batch._storage import MANIFEST, STATE, Folder, cannot_write
from smallprint.batch._tasks import Receipt, Slice, record_key

_VERSION = 3
# `contents` has a key to each input's content: a file's hash, or a WARC's first `record_key`.
_SCHEMA = """
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS receipts (slot TEXT PRIMARY KEY, fingerprint, entries);
CREATE TABLE IF NOT EXISTS outputs (target TEXT PRIMARY KEY, name, size, sha256) WITHOUT ROWID;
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
        self.folder, self.db, self.names = folder, db, Names(folder, db)
        self._file = file
        self._next_upload = 0.0
        self.spared: dict[str, str | None] = {}
        """The files that this run left alone, each with the output that was written instead."""

    def finished(self, slot: str, fingerprint: str, targets: Iterable[Target]) -> bytes | None:
        """The slot's entries, if this very work is done and its files are as they were left."""
        query = "SELECT entries FROM receipts WHERE slot = ? AND fingerprint = ?"
        row = self.db.execute(query, (slot, fingerprint)).fetchone()
        if row and all(self._is_intact(one.earlier) for one in targets if one.earlier):
            return bytes(row[0])
        return None

    def _is_intact(self, output: Output) -> bool:
        """Remote files are read only when they are about to be replaced or removed."""
        return self.folder.size(output.name) == output.size and (
            self.folder.remote or self.folder.sha256(output.name) == output.sha256
        )

    def output(self, target: str) -> Output | None:
        query = "SELECT name, size, sha256 FROM outputs WHERE target = ?"
        row = self.db.execute(query, (target,)).fetchone()
        return Output(*row) if row else None

    def target(self, name: str, suffix: str = ".jsonl") -> Target:
        earlier = self.output(name)
        is_vacant = self.folder.remote and not earlier and self.folder.size(name) is None
        return Target(name.removesuffix(suffix), suffix, earlier, is_vacant)

    def record_change(self, change: Change) -> None:
        if change.output:
            row = change.target, *change.output
            self.db.execute("REPLACE INTO outputs VALUES (?, ?, ?, ?)", row)
            if change.output.name != change.target:
                self.names.reserve(change.output.name)
        else:
            self.db.execute("DELETE FROM outputs WHERE target = ?", (change.target,))
        if change.spared:
            self.spared[change.spared] = change.output.name if change.output else None

    def remove_output(self, target: str) -> None:
        """The name is free again, unless someone else's file has it."""
        self.record_change(self.target(target).remove(self.folder))
        if self.folder.size(target) is None:
            self.names.release(target)

    def remove_manifest(self) -> None:
        """Readers rely on its name, so one that was edited is moved out of the way."""
        sha256, written = self.folder.sha256(MANIFEST), self.output(MANIFEST)
        if sha256 and not (written and written.sha256 == sha256):
            aside = MANIFEST.replace(".", f"-{sha256[:8]}.")
            self.folder.write(aside, self.folder.read_lines(MANIFEST))
            self.names.reserve(aside)
            self.spared[aside] = MANIFEST
        self.folder.remove(MANIFEST)
        self.record_change(Change(MANIFEST, None))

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
        reusable_as = None if receipt.retryable else fingerprint
        with self.transaction():
            for found, entry in zip(receipt.files, receipt.entries, strict=False):
                self.record_content(found, entry.sha256)
            for change in receipt.changes:
                self.record_change(change)
            self.db.execute(
                "REPLACE INTO receipts (slot, fingerprint, entries) VALUES (?, ?, ?)",
                (receipt.slot, reusable_as, manifest_lines(receipt.entries)),
            )
        if time.monotonic() > self._next_upload:
            self.upload()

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

    def settle(self) -> None:
        """Take note of what stopped workers wrote, and clear away what they were writing."""
        with self.transaction():
            for change in journalled(self.folder):
                output = change.output
                if output and output != self.output(change.target) and self._is_intact(output):
                    self.record_change(change)
        self.upload()
        self.folder.clear_drafts()

    def upload(self) -> None:
        """SQLite needs a local file, so remote storage is given a copy now and then."""
        if self.folder.remote:
            began = time.monotonic()
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            with self._file.open("rb") as file:
                self.folder.write(STATE, iter(partial(file.read, 1 << 20), b""))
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
    # A run ends by writing the manifest. One that was stopped last wrote to its state.
    last_run = folder.modified(MANIFEST) or max(map(folder.modified, (STATE, f"{STATE}-wal")))
    with ExitStack() as stack:
        file = Path(folder.path(STATE))
        if folder.remote:
            file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "state.sqlite")
            if known:
                with folder.writing(STATE), file.open("wb") as copy:
                    copy.writelines(folder.read_lines(STATE))
        try:
            db = stack.enter_context(
                closing(sqlite3.connect(file, timeout=0, isolation_level=None))
            )
            _lock(db, folder, last_run)
            state = State(folder, file, db)
            state.settle()
            try:
                yield state
            except BaseException:
                db.rollback()
                with suppress(SmallprintError, sqlite3.Error):
                    state.settle()
                raise
            state.settle()
        except sqlite3.DatabaseError as error:
            raise _explained(error, folder) from None


def _lock(db: sqlite3.Connection, folder: Folder, last_run: float) -> None:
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
    if version in (1, 2):
        _add_outputs(db, folder, last_run)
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


def _add_outputs(db: sqlite3.Connection, folder: Folder, last_run: float) -> None:
    """Versions 1 and 2 kept no digests. A file with its size and no later change is ours."""
    sizes = {MANIFEST: folder.size(MANIFEST)}
    rows = chain([(json.dumps(sizes),)], db.execute("SELECT sizes FROM receipts"))
    for (stored,) in rows:
        for name, size in json.loads(stored).items():
            is_unedited = folder.size(name) == size and folder.modified(name) <= last_run
            sha256 = folder.sha256(name) if is_unedited else None
            row = name, name, size, sha256 or "unknown"
            db.execute("REPLACE INTO outputs VALUES (?, ?, ?, ?)", row)


def _explained(error: sqlite3.DatabaseError, folder: Folder) -> SmallprintError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return SmallprintError(f"another batch is writing to {folder.location}")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return SmallprintError(f"{folder.path(STATE)} is damaged; start again in another folder")
    return cannot_write(folder.path(STATE), OSError(0, str(error)))
