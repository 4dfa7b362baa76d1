"""Divides the inputs into tasks, and decides what becomes of the output of earlier runs.

The division depends on the inputs and the configuration alone, never on the number of workers.
An earlier input's output stays, unless that input is listed again, or is gone and all its pages are
among the new inputs.
"""

import json
import pickle
from collections.abc import Iterable, Iterator

import attrs

from smallprint.batch._entries import Summary, counted, digest, manifest_lines, parse_manifest_lines
from smallprint.batch._folder import MANIFEST
from smallprint.batch._inputs import NO_CAPTURES, Input, key_of
from smallprint.batch._names import SHARDS
from smallprint.batch._state import State
from smallprint.batch._storage import Storage
from smallprint.batch._tasks import Job, Receipt, Slice, Survey, Task
from smallprint.config import BatchSettings

_SCHEMA = """
CREATE TEMP TABLE plan (position INTEGER PRIMARY KEY, slot UNIQUE, task, entries);
-- The inputs whose pages this run writes: those that it lists, and those that have moved.
CREATE TEMP TABLE redone (path BLOB PRIMARY KEY, has_moved) WITHOUT ROWID;
CREATE TEMP TABLE unlisted_sizes (size PRIMARY KEY) WITHOUT ROWID;
"""
_UNKNOWN_SIZE = -1


class Plan:
    def __init__(self, job: Job, state: State, inputs: Iterable[Input]) -> None:
        self.summary = Summary()
        self._state, self._db, self._inputs = state, state.db, inputs
        self._settings, self._suffixes = job.config.batch, list(job.suffixes.values())
        self._unreadable: dict[str, str] = {}
        config = attrs.evolve(job.config, batch=BatchSettings())
        self._fingerprint = digest(config, sorted(job.versions.items()), job.suffixes)
        self._db.executescript(_SCHEMA)
        with state.transaction():
            paths = ((key_of(found.path),) for found in inputs if not found.early_entry)
            self._db.executemany("INSERT INTO redone VALUES (?, FALSE)", paths)
            self._db.execute(
                "INSERT INTO unlisted_sizes SELECT DISTINCT coalesce(size, ?) FROM pages"
                " WHERE path NOT IN (SELECT path FROM redone)",
                (_UNKNOWN_SIZE,),
            )

    def to_survey(self) -> Iterator[Input]:
        """The archives that are not yet divided, and the files that may be earlier ones, moved."""
        may_have_moved = (
            "SELECT 1 FROM unlisted_sizes WHERE size IN (?, ?)"
            " AND NOT EXISTS (SELECT 1 FROM pages WHERE path = ? AND stamp = ?)"
        )
        for found in self._inputs:
            values = found.size, _UNKNOWN_SIZE, key_of(found.path), found.stamp
            if (found.kind == "archive" and self._slices(found) is None) or (
                found.kind == "page" and self._db.execute(may_have_moved, values).fetchone()
            ):
                yield found

    def record_survey(self, survey: Survey) -> None:
        found, path = survey.input, key_of(survey.input.path)
        with self._state.transaction():
            arrivals = ((key, path) for key in survey.keys)
            self._db.executemany("INSERT OR IGNORE INTO arrivals VALUES (?, ?)", arrivals)
            if found.kind == "archive" and survey.failure:
                # An archive that cannot be read today keeps its shards.
                self._unreadable[found.path] = survey.failure
                self._db.execute("DELETE FROM redone WHERE path = ?", (path,))
            elif found.kind == "archive":
                row = *self._survey_key(found), json.dumps(survey.slices)
                self._db.execute("REPLACE INTO surveys VALUES (?, ?, ?)", row)

    def make(self) -> None:
        with self._state.folder.listed():
            with self._state.transaction():
                self._release_moved_inputs()
            # These hold a moved input, or both listed and unlisted ones. A new shard may want
            # their names.
            self._retire_shards(
                "SELECT shard FROM pages LEFT JOIN redone USING (path) WHERE shard != ''"
                " GROUP BY shard HAVING max(has_moved) OR count(has_moved) NOT IN (0, count())"
            )
            with self._state.transaction():
                self._db.execute("DELETE FROM arrivals")
                self._add_inputs()
            # Their pages are now in other shards, and would be read twice.
            self._retire_shards(
                "SELECT DISTINCT shard FROM pages JOIN redone USING (path)"
                " LEFT JOIN plan ON slot = shard WHERE shard != '' AND slot IS NULL"
            )
        self._state.upload()

    def tasks(self) -> Iterator[Task]:
        rows = self._db.execute("SELECT task FROM plan WHERE task NOT NULL ORDER BY position")
        return (pickle.loads(task) for (task,) in rows)

    def record(self, receipt: Receipt) -> None:
        self._state.record(receipt)
        self.summary = counted(self.summary, receipt.entries)

    def write_manifest(self) -> None:
        rows = self._db.execute(
            "SELECT coalesce(plan.entries, receipts.entries)"
            " FROM plan LEFT JOIN receipts USING (slot) ORDER BY position"
        )
        state, lines = self._state, (entries for (entries,) in rows)
        state.record_change(state.folder.put(state.target(MANIFEST), lines))
        self.summary = attrs.evolve(self.summary, total=self.summary.finished, spared=state.spared)

    def _survey_key(self, archive: Input) -> tuple[bytes, str]:
        shard_pages = self._settings.shard_pages
        return key_of(archive.path), digest(archive.stamp, shard_pages, self._fingerprint)

    def _slices(self, archive: Input) -> list[Slice] | None:
        query = "SELECT slices FROM surveys WHERE path = ? AND fingerprint = ?"
        row = self._db.execute(query, self._survey_key(archive)).fetchone()
        return [Slice(*fields) for fields in json.loads(row[0])] if row else None

    def _add_inputs(self) -> None:
        group: list[Input] = []
        usual = self._settings.shard_pages
        for found in self._inputs:
            if found.kind == "archive" and (slices := self._slices(found)):
                suffixes = [f"-{number:05}.jsonl" for number in range(len(slices))]
                stem = self._state.names.claim(found.path, found.name, suffixes, SHARDS)
                for suffix, part in zip(suffixes, slices, strict=True):
                    self._add_shard(stem + suffix, (found,), part)
            elif found.kind != "page":
                reason = self._unreadable.get(found.path, NO_CAPTURES)
                entries = [found.early_entry or found.entry("failed", reason)]
                self._db.execute("INSERT INTO plan (entries) VALUES (?)", [manifest_lines(entries)])
                self.summary = counted(self.summary, entries, planned=1)
            elif self._settings.shards:
                group.append(found)
                # Names decide where a shard ends, so that one more file changes only its own shard.
                if int(digest(found.name), 16) % usual == 0 or len(group) >= 3 * usual:
                    self._add_group(group)
                    group = []
            else:
                stem = self._state.names.claim(found.path, found.name, self._suffixes)
                targets = tuple(self._state.target(stem + one, one) for one in self._suffixes)
                self._add_task(Task(stem, (found,), targets, is_shard=False))
        if group:
            self._add_group(group)

    def _add_group(self, group: list[Input]) -> None:
        name = f"pages-{digest(group[0].name)[:12]}"
        stem = self._state.names.claim(group[0].path, name, [".jsonl"], SHARDS)
        self._add_shard(f"{stem}.jsonl", tuple(group))

    def _add_shard(self, name: str, inputs: tuple[Input, ...], part: Slice | None = None) -> None:
        if self._add_task(Task(name, inputs, (self._state.target(name),), True, part)):
            # If the receipt is lost, the next run still knows whose pages the shard may hold.
            rows = ((name, key_of(found.path), found.size) for found in inputs)
            self._db.executemany("INSERT INTO pages (shard, path, size) VALUES (?, ?, ?)", rows)

    def _add_task(self, task: Task) -> bool:
        """Returns whether it has to be done: not if this very work is, and its files are intact."""
        fingerprint = digest(self._fingerprint, task.inputs, task.part)
        query = "SELECT entries FROM receipts WHERE slot = ? AND fingerprint = ?"
        receipt = self._db.execute(query, (task.slot, fingerprint)).fetchone()
        outputs = (target.earlier for target in task.targets if target.earlier)
        is_done = bool(receipt) and all(map(self._state.folder.is_intact, outputs))
        stored = None if is_done else pickle.dumps(task._replace(fingerprint=fingerprint))
        self._db.execute("INSERT INTO plan (slot, task) VALUES (?, ?)", (task.slot, stored))
        if not is_done:
            self._db.execute("UPDATE receipts SET fingerprint = NULL WHERE slot = ?", (task.slot,))
        reused = parse_manifest_lines(receipt[0]) if is_done else ()
        self.summary = counted(self.summary, reused, planned=task.size, reused=True)
        return not is_done

    def _release_moved_inputs(self) -> None:
        """Remove their own files in the formats that the batch is about to write again."""
        names = self._state.names
        self._db.execute("DELETE FROM arrivals WHERE path NOT IN (SELECT path FROM redone)")
        candidates = self._db.execute(
            "SELECT pages.path, min(arrivals.path) FROM pages LEFT JOIN arrivals USING (key)"
            " WHERE key NOT NULL AND pages.path NOT IN (SELECT path FROM redone)"
            " GROUP BY pages.path HAVING count(arrivals.path) = count()"
        )
        for old, new in candidates.fetchall():
            if not _is_gone(old):
                continue
            stems = self._db.execute("SELECT stem, area FROM stems WHERE owner = ?", (old,))
            for stem, area in stems.fetchall():
                for suffix in () if area or self._settings.shards else self._suffixes:
                    if names.owner(stem + suffix) == old:
                        self._state.remove_output(stem + suffix)
                self._db.execute("DELETE FROM receipts WHERE slot = ?", (stem,))
                names.transfer(stem, old, new)
            self._db.execute("INSERT INTO redone VALUES (?, TRUE)", (old,))
            self._db.execute("DELETE FROM surveys WHERE path = ?", (old,))
            self._db.execute("DELETE FROM pages WHERE shard = '' AND path = ?", (old,))

    def _retire_shards(self, query: str) -> None:
        for (shard,) in self._db.execute(query).fetchall():
            self._keep_earlier_pages(shard)
            with self._state.transaction():
                self._state.remove_output(shard)
                self._db.execute("DELETE FROM receipts WHERE slot = ?", (shard,))
                self._db.execute("DELETE FROM pages WHERE shard = ?", (shard,))

    def _keep_earlier_pages(self, shard: str) -> None:
        """Give those of the shard's pages that this run does not write a shard of their own."""
        state = self._state
        query = "SELECT path, key, has_moved IS NULL FROM pages LEFT JOIN redone USING (path)"
        pages = self._db.execute(f"{query} WHERE shard = ? ORDER BY path", (shard,)).fetchall()
        kept = [(path, key) for path, key, is_kept in pages if is_kept]
        redone = {key for _, key, is_kept in pages if not is_kept}
        # A shard that was edited stays whole.
        output = state.output(shard)
        if not kept or not output or state.folder.sha256(output.name) != output.sha256:
            return

        def is_kept(line: bytes) -> bool:
            page = json.loads(line)
            # A file that is redone may have had the same content as one that is not.
            twins = (path for path, key in kept if key == page["sha256"])
            ending = key_of(f"/{page['name']}")
            return page["sha256"] not in redone or any(path.endswith(ending) for path in twins)

        name = f"earlier-{digest(shard, kept)[:12]}"
        target = state.names.claim(name, name, [".jsonl"], SHARDS) + ".jsonl"
        # The claim has to outlast a crash, or the next run would take the file for someone else's.
        state.upload()
        if lines := list(filter(is_kept, state.folder.lines(output.name))):
            state.record_change(state.folder.put(state.target(target), lines))
        self._db.execute(
            "UPDATE pages SET shard = ? WHERE shard = ? AND path NOT IN (SELECT path FROM redone)",
            (target, shard),
        )


def _is_gone(path: bytes) -> bool:
    try:
        return Storage().info(path.decode("utf-8", "surrogatepass")) is None
    except Exception:  # Storage that cannot be reached may still hold it.
        return False
