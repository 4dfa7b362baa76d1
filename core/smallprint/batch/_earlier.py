"""The outputs of earlier inputs that this command does not name.

They are kept, unless the input is gone and its content is among this command's inputs.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence

from smallprint.batch._entries import parse_manifest_lines
from smallprint.batch._inputs import Input, key_of, path_of
from smallprint.batch._job import digest
from smallprint.batch._names import SHARDS
from smallprint.batch._state import State
from smallprint.batch._storage import size_of
from smallprint.batch._tasks import HashFile, Scan, record_key

_SCHEMA = """
CREATE TEMP TABLE listed (path BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE unlisted (path BLOB PRIMARY KEY, kind, key, size) WITHOUT ROWID;
CREATE INDEX unlisted_by_key ON unlisted (key);
CREATE INDEX unlisted_by_size ON unlisted (kind, size);
CREATE TEMP TABLE hashed (path BLOB PRIMARY KEY, key) WITHOUT ROWID;
"""
_ADD_UNLISTED = "INSERT INTO unlisted SELECT path, kind, key, size FROM contents"


class EarlierInputs:
    def __init__(self, state: State, inputs: Iterable[Input]) -> None:
        self._state, self._db = state, state.db
        self._folder, self._names = state.folder, state.names
        self._db.executescript(_SCHEMA)
        with state.transaction():
            paths = ((key_of(found.path),) for found in inputs if not found.early_entry)
            self._db.executemany("INSERT INTO listed VALUES (?)", paths)
            self._db.execute(f"{_ADD_UNLISTED} WHERE path NOT IN listed")

    def files_to_hash(self, inputs: Iterable[Input]) -> Iterator[HashFile]:
        """The new or changed files that have the size of an earlier one."""
        if not self._has_unlisted("page"):
            return
        query = (
            "SELECT NOT EXISTS (SELECT 1 FROM contents WHERE path = :path AND stamp = :stamp) AND ("
            "EXISTS (SELECT 1 FROM unlisted WHERE kind = 'page' AND size = :size) OR "
            "EXISTS (SELECT 1 FROM unlisted WHERE kind = 'page' AND size IS NULL))"
        )
        for found in inputs:
            values = {"path": key_of(found.path), "stamp": found.stamp, "size": found.size}
            if found.kind == "page" and self._db.execute(query, values).fetchone()[0]:
                yield HashFile(found)

    def record_hash(self, path: str, sha256: str | None) -> None:
        self._db.execute("INSERT INTO hashed VALUES (?, ?)", (key_of(path), sha256))

    def release_moved_files(self, suffixes: Sequence[str]) -> None:
        """Remove their files with these suffixes, which the batch is about to write again."""
        with self._state.transaction():
            for new, key in self._db.execute("SELECT path, key FROM hashed ORDER BY path"):
                if old := next(self._gone_with(key), None):
                    self._remove_page_files(old, suffixes)
                    self._move(old, new)

    def release_moved_archives(self, scan: Scan) -> None:
        """Remove the shards of each archive that is gone, if this one has all their pages."""
        if not self._has_unlisted("archive"):
            return
        candidates = [old for key in scan.record_keys for old in self._gone_with(key)]
        keys = set(scan.record_keys) if candidates else set()
        for old in candidates:
            query = "SELECT shard FROM members WHERE path = ?"
            shards = [shard for (shard,) in self._db.execute(query, (old,))]
            if all(keys.issuperset(self._record_keys(shard)) for shard in shards):
                for shard in shards:
                    self.remove_shard(shard)
                self._move(old, key_of(scan.archive.path))
            else:
                self._db.execute(f"{_ADD_UNLISTED} WHERE path = ?", (old,))

    def split_shards(self) -> None:
        """Before a shard is redone, give its pages from unlisted files a shard of their own."""
        mixed = self._db.execute(
            "SELECT shard FROM members GROUP BY shard"
            " HAVING max(path IN listed) AND NOT min(path IN listed)"
        )
        for (shard,) in mixed.fetchall():
            output = self._state.output(shard)
            if self._folder.size(file := output.name if output else shard) is not None:
                self._split(shard, file)

    def keep_shards_of(self, archive: Input) -> None:
        """For an archive that cannot be read today."""
        self._db.execute("DELETE FROM listed WHERE path = ?", (key_of(archive.path),))

    def remove_shard(self, shard: str) -> None:
        self._state.remove_output(shard)
        self._db.execute("DELETE FROM receipts WHERE slot = ?", (shard,))
        self._db.execute("DELETE FROM members WHERE shard = ?", (shard,))

    def _has_unlisted(self, kind: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM unlisted WHERE kind = ?", (kind,)).fetchone())

    def _gone_with(self, key: str) -> Iterator[bytes]:
        """The unlisted inputs with this content that no longer exist. Each is looked for once."""
        query = "SELECT path FROM unlisted WHERE key = ? ORDER BY path LIMIT 1"
        while row := self._db.execute(query, (key,)).fetchone():
            self._db.execute("DELETE FROM unlisted WHERE path = ?", row)
            if _is_gone(path_of(row[0])):
                yield row[0]

    def _record_keys(self, shard: str) -> Iterator[str]:
        for (lines,) in self._db.execute("SELECT entries FROM receipts WHERE slot = ?", (shard,)):
            for entry in parse_manifest_lines(lines):
                if entry.sha256:
                    yield record_key(entry.record_id, entry.sha256)

    def _remove_page_files(self, old: bytes, suffixes: Sequence[str]) -> None:
        query = "SELECT stem FROM stems WHERE owner = ? AND area = ''"
        for (stem,) in self._db.execute(query, (old,)).fetchall():
            self._db.execute("DELETE FROM receipts WHERE slot = ?", (stem,))
            for suffix in suffixes:
                if self._names.owns(old, stem + suffix):
                    self._state.remove_output(stem + suffix)

    def _move(self, old: bytes, new: bytes) -> None:
        self._names.transfer(old, new)
        self._db.execute("UPDATE OR REPLACE members SET path = ? WHERE path = ?", (new, old))
        self._db.execute("DELETE FROM surveys WHERE path = ?", (old,))
        self._db.execute(
            "UPDATE OR REPLACE contents SET path = ?, stamp = NULL"
            " WHERE path = ? AND kind = 'page'",
            (new, old),
        )
        self._db.execute("DELETE FROM contents WHERE path = ?", (old,))

    def _split(self, shard: str, file: str) -> None:
        members = self._db.execute(
            "SELECT path, key, path IN listed FROM members LEFT JOIN contents USING (path)"
            " WHERE shard = ? ORDER BY path",
            (shard,),
        ).fetchall()
        redone = {key for _, key, listed in members if listed}
        unlisted = {path: key for path, key, listed in members if not listed}

        def is_kept(line: bytes) -> bool:
            try:
                page = json.loads(line)
                sha256, name = page["sha256"], page["name"]
            except (ValueError, LookupError, TypeError):  # someone has edited it
                return True
            # A file that is redone may have had the same content as one that is not.
            return sha256 not in redone or any(
                key == sha256 and path.endswith(key_of(f"/{name}"))
                for path, key in unlisted.items()
            )

        name = f"earlier-{digest(shard, *unlisted)[:12]}"
        target = self._names.claim(name, name, [".jsonl"], SHARDS) + ".jsonl"
        # The claim has to outlast a crash, or the next run would take the file for someone else's.
        self._state.upload()
        if lines := list(filter(is_kept, self._folder.read_lines(file))):
            self._state.record_change(self._state.target(target).write(self._folder, lines))
        with self._state.transaction():
            self._state.expire(shard)
            self._db.execute(
                "UPDATE OR REPLACE members SET shard = ? WHERE shard = ? AND path NOT IN listed",
                (target, shard),
            )


def _is_gone(path: str) -> bool:
    try:
        return size_of(path) is None
    except Exception:  # storage that cannot be reached may still hold it
        return False
