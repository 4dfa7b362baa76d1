"""What an output folder remembers between runs, in one SQLite file that is also its lock."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from smallprint.base import ConfigError, SmallprintError
from smallprint.batch._entries import content_key, manifest_lines, parse_manifest_lines
from smallprint.batch._folder import DRAFTS, MANIFEST, STATE, Change, Folder, Output, Target
from smallprint.batch._inputs import key_of
from smallprint.batch._names import Names
from smallprint.batch._tasks import Receipt

_VERSION = 4
_SCHEMA = """
BEGIN EXCLUSIVE;
-- The manifest's lines for each task. Without a fingerprint, the task has to be done again.
CREATE TABLE IF NOT EXISTS receipts (slot TEXT PRIMARY KEY, fingerprint, entries);
CREATE TABLE IF NOT EXISTS outputs (target TEXT PRIMARY KEY, name, size, sha256) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS surveys (path BLOB PRIMARY KEY, fingerprint, slices);
CREATE TABLE IF NOT EXISTS claims (name TEXT PRIMARY KEY, owner) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stems (owner, area, stem, PRIMARY KEY (owner, area)) WITHOUT ROWID;
-- Where each input's pages are. `shard` is empty for a page that has files of its own.
CREATE TABLE IF NOT EXISTS pages (shard, path, key, size, stamp);
CREATE INDEX IF NOT EXISTS pages_by_shard ON pages (shard, path);
CREATE INDEX IF NOT EXISTS pages_by_path ON pages (path);
-- The content of new inputs, until the earlier inputs have been searched for it.
CREATE TABLE IF NOT EXISTS arrivals (key, path, PRIMARY KEY (key, path)) WITHOUT ROWID;
"""
_SECONDS_BETWEEN_UPLOADS = 30


class State:
    """Only the process that runs the batch opens it. Workers write outputs and nothing else."""

    def __init__(self, folder: Folder, file: Path, db: sqlite3.Connection) -> None:
        self.folder, self.db, self.names = folder, db, Names(folder, db)
        self._file, self._next_upload = file, 0.0
        self.spared: dict[str, str | None] = {}
        """The files that this run left alone, each with the output that was written instead."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.db.execute("BEGIN")
        with self.db:
            yield

    def output(self, target: str) -> Output | None:
        query = "SELECT name, size, sha256 FROM outputs WHERE target = ?"
        row = self.db.execute(query, (target,)).fetchone()
        return Output(*row) if row else None

    def target(self, name: str, suffix: str = ".jsonl") -> Target:
        earlier = self.output(name)
        is_vacant = self.folder.remote and not earlier and not self.folder.info(name)
        return Target(name, suffix, earlier, is_vacant)

    def record(self, receipt: Receipt) -> None:
        task = receipt.task
        inputs = {found.path: found for found in task.inputs}
        shard = task.slot if task.is_shard else ""
        pages = {(one.input, content_key(one.record_id, one.sha256)) for one in receipt.entries}
        with self.transaction():
            if task.is_shard:
                self.db.execute("DELETE FROM pages WHERE shard = ?", (shard,))
            else:
                paths = [key_of(path) for path in inputs]
                self.db.execute("DELETE FROM pages WHERE shard = '' AND path = ?", paths)
            for path, key in pages:
                row = shard, key_of(path), key, inputs[path].size, inputs[path].stamp
                self.db.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", row)
            for change in receipt.changes:
                self.record_change(change)
            fingerprint = None if receipt.retryable else task.fingerprint
            self.db.execute(
                "REPLACE INTO receipts (slot, fingerprint, entries) VALUES (?, ?, ?)",
                (task.slot, fingerprint, manifest_lines(receipt.entries)),
            )
        if time.monotonic() > self._next_upload:
            self.upload()

    def record_change(self, change: Change) -> None:
        target, output, spared = change
        if output:
            self.db.execute("REPLACE INTO outputs VALUES (?, ?, ?, ?)", (target, *output))
            if output.name != target:
                self.names.reserve(output.name)
        else:
            self.db.execute("DELETE FROM outputs WHERE target = ?", (target,))
        if spared:
            self.spared[spared] = output.name if output else None

    def remove_output(self, target: str) -> None:
        """The name is free again, unless someone else's file has it."""
        self.record_change(self.folder.withdraw(self.target(target)))
        if not self.folder.info(target):
            self.names.release(target)

    def remove_manifest(self) -> None:
        """Readers rely on its name, so one that was edited is moved out of the way."""
        sha256, written = self.folder.sha256(MANIFEST), self.output(MANIFEST)
        if sha256 and not (written and written.sha256 == sha256):
            aside = MANIFEST.replace(".", f"-{sha256[:8]}.")
            self.folder.write(aside, self.folder.lines(MANIFEST))
            self.names.reserve(aside)
            self.spared[aside] = MANIFEST
        self.folder.remove(MANIFEST)
        self.record_change(Change(MANIFEST, None))

    def settle(self) -> None:
        """Take note of what stopped workers wrote, and clear away what they were writing."""
        with self.transaction():
            for change in self.folder.journalled():
                is_news = change.output != self.output(change.target)
                if change.output and is_news and self.folder.is_intact(change.output):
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
    is_known = folder.info(STATE)
    if not is_known and folder.info(MANIFEST):
        raise ConfigError(
            f"{folder.location} has a {MANIFEST} but no {STATE} for it; choose another folder"
        )
    folder.make_folder(DRAFTS)
    # A run ends by writing the manifest. One that was stopped last wrote to its state.
    last_run = folder.modified(MANIFEST) or max(map(folder.modified, (STATE, f"{STATE}-wal")))
    with ExitStack() as stack:
        file = Path(folder.location, STATE)
        if folder.remote:
            file = Path(stack.enter_context(TemporaryDirectory()), "state.sqlite")
            with folder.using(STATE), file.open("wb") as copy:
                copy.writelines(folder.lines(STATE) if is_known else ())
        try:
            with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as db:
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
    if version in (1, 2):
        _add_outputs(db, folder, last_run)
    if version in (1, 2, 3):
        _add_pages(db)
    db.execute(f"PRAGMA user_version = {_VERSION}")
    db.execute("COMMIT")


def _add_outputs(db: sqlite3.Connection, folder: Folder, last_run: float) -> None:
    """Versions 1 and 2 kept no digests. A file with its size and no later change is ours."""
    manifest = folder.info(MANIFEST)
    stored = (json.loads(sizes).items() for (sizes,) in db.execute("SELECT sizes FROM receipts"))
    for name, size in chain([(MANIFEST, manifest and manifest.size)], chain.from_iterable(stored)):
        info = folder.info(name)
        is_unedited = info and info.size == size and folder.modified(name) <= last_run
        sha256 = folder.sha256(name) if is_unedited else "unknown"
        db.execute("REPLACE INTO outputs VALUES (?, ?, ?, ?)", (name, name, size, sha256))


def _add_pages(db: sqlite3.Connection) -> None:
    """Earlier versions kept a shard's inputs in `members`, and from 2 their sizes in `contents`."""
    db.execute("CREATE TABLE IF NOT EXISTS contents (path BLOB PRIMARY KEY, key, size)")
    for slot, lines in db.execute("SELECT slot, entries FROM receipts"):
        for entry in parse_manifest_lines(lines):
            db.execute(
                "INSERT INTO pages (shard, path, key, size) VALUES (coalesce("
                "(SELECT shard FROM members WHERE shard = ?1 AND path = ?2), ''),"
                " ?2, ?3, (SELECT size FROM contents WHERE path = ?2))",
                (slot, key_of(entry.input), content_key(entry.record_id, entry.sha256)),
            )
    # The shards of earlier inputs have no receipts.
    db.execute(
        "INSERT INTO pages (shard, path, key, size) SELECT shard, path, key, size FROM members"
        " LEFT JOIN contents USING (path) WHERE shard NOT IN (SELECT shard FROM pages)"
    )
    db.execute("DROP TABLE members")
    db.execute("DROP TABLE contents")


def _explained(error: sqlite3.DatabaseError, folder: Folder) -> SmallprintError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return SmallprintError(f"another batch is writing to {folder.location}")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        advice = "start again in another folder"
        return SmallprintError(f"{folder.location}/{STATE} is damaged; {advice}")
    return folder.cannot_write(STATE, str(error))
