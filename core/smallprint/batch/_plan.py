"""Divides the inputs into tasks, and finds those that an earlier run has finished.

The division depends on the inputs and the configuration alone, never on the number of workers.
"""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator

import attrs

from smallprint.batch._earlier import EarlierInputs
from smallprint.batch._entries import Entry, Summary, counted, manifest_lines, parse_manifest_lines
from smallprint.batch._inputs import Input, key_of
from smallprint.batch._job import Job, digest
from smallprint.batch._names import SHARDS
from smallprint.batch._runner import NO_CAPTURES
from smallprint.batch._state import State
from smallprint.batch._storage import MANIFEST
from smallprint.batch._tasks import Receipt, Scan, ScanArchive, Slice, WritePage, WriteShard

_SCHEMA = """
CREATE TEMP TABLE plan (position INTEGER PRIMARY KEY, slot UNIQUE, fingerprint, task, entries)
"""


class Plan:
    def __init__(self, job: Job, state: State, earlier: EarlierInputs) -> None:
        self.summary = Summary()
        self._job, self._state, self._earlier = job, state, earlier
        self._folder, self._names = state.folder, state.names
        self._unreadable: dict[str, str] = {}
        self._settings = job.config.batch
        self._job_fingerprint = job.fingerprint()
        self._db = state.db
        self._db.executescript(_SCHEMA)

    def scans(self, inputs: Iterable[Input]) -> Iterator[ScanArchive]:
        """The archives that must be read through before `make` can divide them."""
        for found in inputs:
            if found.kind == "archive" and self._state.slices(*self._scan_key(found)) is None:
                yield ScanArchive(found)

    def record_scan(self, scan: Scan) -> None:
        if scan.failure:
            self._unreadable[scan.archive.path] = scan.failure
            self._earlier.keep_shards_of(scan.archive)
            return
        with self._state.transaction():
            self._earlier.release_moved_archives(scan)
            self._state.record_slices(*self._scan_key(scan.archive), scan.slices)
            self._state.record_content(scan.archive, next(iter(scan.record_keys), None))

    def make(self, inputs: Iterable[Input]) -> None:
        with self._folder.listed():
            suffixes = () if self._settings.shards else tuple(self._job.suffixes.values())
            self._earlier.release_moved_files(suffixes)
            self._earlier.split_shards()
            with self._state.transaction():
                self._add_inputs(inputs)
                self._remove_superseded_shards()
        self._state.upload()

    def tasks(self) -> Iterator[WritePage | WriteShard]:
        for (task,) in self._db.execute(
            "SELECT task FROM plan WHERE task NOT NULL ORDER BY position"
        ):
            yield pickle.loads(task)

    def record(self, receipt: Receipt) -> None:
        query = "SELECT fingerprint FROM plan WHERE slot = ?"
        self._state.record(receipt, *self._db.execute(query, (receipt.slot,)).fetchone())
        self.summary = counted(self.summary, receipt.entries)

    def write_manifest(self) -> None:
        rows = self._db.execute(
            "SELECT coalesce(plan.entries, receipts.entries)"
            " FROM plan LEFT JOIN receipts USING (slot) ORDER BY position"
        )
        lines = (entries for (entries,) in rows)
        self._state.record_change(self._state.target(MANIFEST).write(self._folder, lines))
        total, spared = self.summary.finished, self._state.spared
        self.summary = attrs.evolve(self.summary, total=total, spared=spared)

    def _add_inputs(self, inputs: Iterable[Input]) -> None:
        group: list[Input] = []
        for found in inputs:
            if early_entry := found.early_entry:
                self._add_entry(early_entry)
            elif found.kind == "archive":
                self._add_archive(found)
            elif self._settings.shards:
                group.append(found)
                if self._ends_group(group):
                    self._add_group(group)
                    group = []
            else:
                suffixes = [*self._job.suffixes.values()]
                stem = self._names.claim(found.path, found.name, suffixes)
                targets = tuple(self._state.target(stem + suffix, suffix) for suffix in suffixes)
                self._add_task(WritePage(stem, found, targets=targets))
        if group:
            self._add_group(group)

    def _scan_key(self, archive: Input) -> tuple[str, str]:
        return archive.path, digest(
            archive.stamp, self._settings.shard_pages, self._job_fingerprint
        )

    def _add_archive(self, archive: Input) -> None:
        slices = self._state.slices(*self._scan_key(archive))
        if not slices:
            reason = self._unreadable.get(archive.path, NO_CAPTURES)
            self._add_entry(archive.entry("failed", reason))
            return
        suffixes = [f"-{number:05}.jsonl" for number in range(len(slices))]
        stem = self._names.claim(archive.path, archive.name, suffixes, SHARDS)
        for suffix, part in zip(suffixes, slices, strict=True):
            self._add_shard(stem + suffix, (archive,), part)

    def _ends_group(self, group: list[Input]) -> bool:
        """Names decide where a shard ends, so that one more file changes only its own shard."""
        usual = self._settings.shard_pages
        return int(digest(group[-1].name), 16) % usual == 0 or len(group) >= 3 * usual

    def _add_group(self, group: list[Input]) -> None:
        name = f"pages-{digest(group[0].name)[:12]}"
        stem = self._names.claim(group[0].path, name, [".jsonl"], SHARDS)
        self._add_shard(f"{stem}.jsonl", tuple(group))

    def _add_shard(self, name: str, inputs: tuple[Input, ...], part: Slice | None = None) -> None:
        self._add_task(WriteShard(name, inputs, part, targets=(self._state.target(name),)))

    def _add_entry(self, entry: Entry) -> None:
        self._db.execute("INSERT INTO plan (entries) VALUES (?)", (manifest_lines([entry]),))
        self.summary = counted(attrs.evolve(self.summary, total=self.summary.total + 1), [entry])

    def _add_task(self, task: WritePage | WriteShard) -> None:
        fingerprint = digest(self._job_fingerprint, task)
        self.summary = attrs.evolve(self.summary, total=self.summary.total + task.size)
        entries = self._state.finished(task.slot, fingerprint, task.targets)
        self._db.execute(
            "INSERT INTO plan (slot, fingerprint, task) VALUES (?, ?, ?)",
            (task.slot, fingerprint, None if entries else pickle.dumps(task)),
        )
        if entries:
            self.summary = counted(self.summary, parse_manifest_lines(entries), reused=True)
            return
        self._state.expire(task.slot)
        if isinstance(task, WriteShard):
            self._db.execute("DELETE FROM members WHERE shard = ?", (task.slot,))
            members = [(task.slot, key_of(found.path)) for found in task.inputs]
            self._db.executemany("INSERT INTO members VALUES (?, ?)", members)

    def _remove_superseded_shards(self) -> None:
        """They hold pages that are now in other shards, and would be read twice."""
        query = (
            "SELECT DISTINCT shard FROM members LEFT JOIN plan ON slot = shard"
            " WHERE slot IS NULL AND path IN listed"
        )
        for (shard,) in self._db.execute(query).fetchall():
            self._earlier.remove_shard(shard)
