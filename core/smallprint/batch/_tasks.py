"""The units of work. Each may be run again at any point, and then writes the same bytes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Protocol, TypeVar

import attrs

from smallprint.base import ConfigError
from smallprint.batch._entries import Entry, Outcome, shard_line
from smallprint.batch._inputs import Input
from smallprint.batch._job import digest
from smallprint.batch._outputs import Change, Target
from smallprint.batch._runner import (
    BETWEEN_PAGES,
    PageSource,
    TaskRunner,
    archived_pages,
    explain,
    read_file,
)
from smallprint.batch._storage import open_input

T_co = TypeVar("T_co", covariant=True)

_RECORDS_A_PAGE = 20
# Each slice of an archive without offsets has to decompress all that comes before it.
_SLICES_WITHOUT_OFFSETS = 16


class Task(Protocol[T_co]):
    def perform(self, runner: TaskRunner) -> T_co: ...


@attrs.frozen
class Receipt:
    slot: str
    """What the task fills: a shard's name, or the stem of a page's files."""
    entries: tuple[Entry, ...]
    changes: tuple[Change, ...]
    retryable: bool
    files: tuple[Input, ...] = ()
    """The loose files that the entries are of, in the same order."""


@attrs.frozen
class ExtractPage:
    page: PageSource

    def perform(self, runner: TaskRunner) -> Outcome:
        return runner.extract(0, self.page)


@attrs.frozen
class WritePage:
    slot: str
    input: Input
    # A task's `repr` is its fingerprint, in which the state of the folder has no part.
    targets: tuple[Target, ...] = attrs.field(kw_only=True, repr=False)
    """One for each exit, in the job's order."""
    size = 1

    def perform(self, runner: TaskRunner) -> Receipt:
        outcome = runner.extract(0, PageSource(self.input))
        changes = []
        for name, target in zip(runner.job.suffixes, self.targets, strict=True):
            if outcome.result:
                data = outcome.rendered[name].encode("utf-8", "backslashreplace")
                changes.append(target.write(runner.folder, [data]))
            else:
                changes.append(target.remove(runner.folder))
        entries = _with_outputs([outcome.entry], changes)
        return Receipt(self.slot, entries, tuple(changes), runner.retryable, (self.input,))


def _with_outputs(entries: list[Entry], changes: list[Change]) -> tuple[Entry, ...]:
    names = tuple(change.output.name for change in changes if change.output)
    return tuple(
        attrs.evolve(entry, outputs=names) if entry.status in ("done", "held") else entry
        for entry in entries
    )


@attrs.frozen
class Slice:
    """The `count` records that follow the first `skip` from byte `start` of an archive."""

    start: int
    skip: int
    count: int


@attrs.frozen
class WriteShard:
    slot: str
    inputs: tuple[Input, ...]
    """Loose files, or the one archive that `slice` is of."""
    slice: Slice | None = None
    targets: tuple[Target, ...] = attrs.field(kw_only=True, repr=False)
    """The shard alone."""

    @property
    def size(self) -> int:
        return self.slice.count if self.slice else len(self.inputs)

    def perform(self, runner: TaskRunner) -> Receipt:
        entries: list[Entry] = []
        lines = self._lines(runner, entries)
        (target,) = self.targets
        if first := next(lines, None):
            change = target.write(runner.folder, chain([first], lines))
        else:
            change = target.remove(runner.folder)
        files = () if self.slice else self.inputs
        named = _with_outputs(entries, [change])
        return Receipt(self.slot, named, (change,), runner.retryable, files)

    def _lines(self, runner: TaskRunner, entries: list[Entry]) -> Iterator[bytes]:
        reason = runner.crashed.get(BETWEEN_PAGES)
        try:
            for number, page in enumerate(() if reason else self._pages(runner)):
                outcome = runner.extract(number, page)
                runner.report(BETWEEN_PAGES)
                entries.append(outcome.entry)
                if outcome.result:
                    yield shard_line(outcome)
        except Exception as error:
            reason = explain(error)
        if unread := self.size - len(entries):
            runner.retryable = True
            reason = reason or "the file changed while it was read"
            if self.slice:
                entries.append(
                    self.inputs[0].entry("failed", f"{unread} record(s) unread: {reason}")
                )
            else:
                entries += [one.entry("failed", reason) for one in self.inputs[-unread:]]

    def _pages(self, runner: TaskRunner) -> Iterator[PageSource]:
        runner.report(BETWEEN_PAGES)
        if self.slice is None:
            return map(PageSource, self.inputs)
        pages = archived_pages(self.inputs[0], runner.job.config.limits, self.slice.start)
        return islice(pages, self.slice.skip, self.slice.skip + self.slice.count)


@attrs.frozen
class HashFile:
    input: Input
    size = 1

    def perform(self, runner: TaskRunner) -> tuple[str, str | None]:
        try:
            data = read_file(self.input, runner.job.config.limits)
        except Exception:  # its extraction will report the cause
            return self.input.path, None
        return self.input.path, hashlib.sha256(data).hexdigest()


def record_key(record_id: str | None, sha256: str) -> str:
    """The same for a WARC's page wherever the archive lies, and however it is compressed."""
    return digest(record_id, sha256)[:16]


@attrs.frozen
class Scan:
    archive: Input
    slices: tuple[Slice, ...] = ()
    failure: str | None = None
    record_keys: tuple[str, ...] = ()


@attrs.frozen
class ScanArchive:
    """Reads an archive through, to find where it can be divided between workers."""

    archive: Input

    def perform(self, runner: TaskRunner) -> Scan:
        if reason := runner.crashed.get(BETWEEN_PAGES):
            return Scan(self.archive, failure=reason)
        try:
            return self._scan(runner)
        except ConfigError:
            raise
        except Exception as error:
            return Scan(self.archive, failure=f"cannot read it: {explain(error)}")

    def _scan(self, runner: TaskRunner) -> Scan:
        from smallprint.sources.warc import read_records, record_starts_at  # needs an extra

        config = runner.job.config
        full = config.batch.shard_pages * _RECORDS_A_PAGE
        candidates, keys = [], []
        total = weight = 0
        runner.report(BETWEEN_PAGES)
        with open_input(self.archive.path) as file:
            for record in read_records(file, config.limits):
                runner.report(BETWEEN_PAGES)
                if weight >= full and not record.damage:
                    candidates.append((total, record.offset, record.id))
                    weight = 0
                weight += 1 if record.skipped else _RECORDS_A_PAGE
                total += 1
                if record.body and not record.skipped:
                    keys.append(record_key(record.id, hashlib.sha256(record.body).hexdigest()))
            cuts = [
                (number, offset, 0)
                for number, offset, identity in candidates
                if offset and record_starts_at(file, offset, identity)
            ]
        if not cuts:
            step = len(candidates) // _SLICES_WITHOUT_OFFSETS + 1
            cuts = [(number, 0, number) for number, _, _ in candidates[step - 1 :: step]]
        ends = [*(number for number, _, _ in cuts), total]
        slices = tuple(
            Slice(start, skip, end - number)
            for (number, start, skip), end in zip([(0, 0, 0), *cuts], ends, strict=True)
            if end > number
        )
        return Scan(self.archive, slices, record_keys=tuple(keys))
