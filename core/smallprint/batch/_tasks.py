"""The work that a worker does. Each task may be run again, and then writes the same bytes."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, Self

import attrs

from smallprint.base import ConfigError, InputError, LimitError, lazy_pattern
from smallprint.batch._entries import Entry, Outcome, content_key, shard_line
from smallprint.batch._folder import STATE, Change, Folder, Target
from smallprint.batch._inputs import Input
from smallprint.batch._storage import Storage, cause
from smallprint.config import Config
from smallprint.pipeline import Pipeline

BETWEEN_PAGES = -1
"""Reported in place of a page's number while a worker reads an archive or writes a shard."""
_UNSAFE = lazy_pattern(r"[^\w.-]")
# In dividing an archive, so many records that are skipped count as one page.
_RECORDS_A_PAGE = 20
# Each slice of an archive without offsets has to decompress all that comes before it.
_SLICES_WITHOUT_OFFSETS = 16


class Job(NamedTuple):
    """What all the workers of a batch are told."""

    config: Config
    versions: dict[str, str]
    suffixes: dict[str, str]
    """How the files of each exit end."""
    out: str | None
    identity: bytes

    @classmethod
    def of(cls, config: Config, out: str | None = None) -> Self:
        """Raises `ConfigError` now for what every worker would refuse later."""
        pipeline = Pipeline(config)
        return cls(config, dict(pipeline.versions), _suffixes(pipeline), out, os.urandom(16))


def _suffixes(pipeline: Pipeline) -> dict[str, str]:
    """Where exits share a suffix, the first by name keeps it and the others add their names."""
    chosen: dict[str, str] = {}
    for name in sorted(set(pipeline.config.exits)):
        label = "." + _UNSAFE.sub("-", name)
        # The registry has checked that a declared suffix is safe in a file's name.
        suffix = str(getattr(pipeline.exit(name), "suffix", f"{label}.txt"))
        while suffix.casefold() in map(str.casefold, chosen.values()):
            suffix = label + suffix
        chosen[name] = suffix
    return {name: chosen[name] for name in pipeline.config.exits}


class Slice(NamedTuple):
    """The `length` records that follow the first `skip` from byte `start` of an archive."""

    start: int
    skip: int
    length: int


class Survey(NamedTuple):
    """What an input holds, as far as the plan needs to know."""

    input: Input
    keys: list[str | None]
    """The `content_key` of each page."""
    slices: list[Slice]
    failure: str | None = None


class Task(NamedTuple):
    slot: str
    """What the task fills: a shard's name, or the stem of one page's files."""
    inputs: tuple[Input, ...]
    targets: tuple[Target, ...]
    """The shard, or else one for each exit in the job's order."""
    is_shard: bool
    part: Slice | None = None
    """For an archive, which is then the only input."""
    fingerprint: str = ""
    """A digest of all that decides the output."""

    @property
    def size(self) -> int:
        return self.part.length if self.part else len(self.inputs)


class Receipt(NamedTuple):
    task: Task
    entries: list[Entry]
    changes: list[Change]
    retryable: bool
    """Whether something failed that another run might not repeat."""


class Runner:
    """A worker's pipeline and folder, and the state of its current task."""

    def __init__(self, job: Job, report: Callable[[int], None]) -> None:
        self.job, self._limits, self._pipeline = job, job.config.limits, Pipeline(job.config)
        self._report = report
        """Tells the supervisor which page is at fault if this process hangs or dies."""
        self.crashed: Mapping[int, str] = {}
        """Pages of this task on which a worker crashed or hung, with the reason."""
        self._retryable = False
        self._storage, self._folder = Storage(), Folder(job.out or "")
        for package, version in job.versions.items():
            if (own := self._pipeline.versions.get(package)) != version:
                raise ConfigError(
                    f"a worker has {package} {own} and this machine has {version};"
                    " install the same versions everywhere"
                )
        if job.out and not self._folder.info(STATE):
            raise ConfigError(f"a worker cannot see {job.out}; use storage that all of them share")

    def extract(self, page: Input, number: int = 0) -> Outcome:
        """One page from its source to its outcome, whatever goes wrong."""
        if early_entry := page.early_entry:
            return Outcome(early_entry)
        if number in self.crashed:
            self._retryable = True
            return Outcome(page.entry("failed", self.crashed[number]))
        self._report(number)
        try:
            result = self._pipeline.run(page.load(self._storage, self._limits))
            rendered = {name: result.render(name) for name in self.job.suffixes}
        except Exception as error:
            is_final = isinstance(error, InputError | LimitError)
            self._retryable |= not is_final or isinstance(error.__context__, OSError)
            return Outcome(page.entry("failed", cause(error)))
        entry = attrs.evolve(
            page.entry("held", result.review[0].message) if result.held else page.entry("done"),
            url=result.source.url,
            sha256=result.source.sha256,
            review=tuple(dict.fromkeys(item.code for item in result.review)),
        )
        return Outcome(entry, result, rendered)

    def write(self, task: Task) -> Receipt:
        self._retryable = False
        entries: list[Entry] = []
        contents: list[Iterable[bytes]]
        if task.is_shard:
            lines = self._shard_lines(task, entries)
            contents = [chain([first], lines)] if (first := next(lines, None)) else []
        else:
            outcome = self.extract(task.inputs[0])
            entries.append(outcome.entry)
            texts = outcome.rendered.values()
            contents = [[text.encode("utf-8", "backslashreplace")] for text in texts]
        if contents:
            changes = list(map(self._folder.put, task.targets, contents))
        else:
            changes = list(map(self._folder.withdraw, task.targets))
        names = [change.output.name for change in changes if change.output]
        entries = [attrs.evolve(one, outputs=names) if one.sha256 else one for one in entries]
        return Receipt(task, entries, changes, self._retryable)

    def _shard_lines(self, task: Task, entries: list[Entry]) -> Iterator[bytes]:
        pages: Iterator[Input] = iter(task.inputs)
        if part := task.part:
            records = task.inputs[0].records(self._storage, self._limits, part.start)
            pages = islice(records, part.skip, part.skip + part.length)
        reason = self.crashed.get(BETWEEN_PAGES)
        self._report(BETWEEN_PAGES)
        try:
            for number, page in enumerate(() if reason else pages):
                outcome = self.extract(page, number)
                self._report(BETWEEN_PAGES)
                entries.append(outcome.entry)
                if outcome.result:
                    yield shard_line(outcome)
        except Exception as error:
            reason = cause(error)
        if unread := task.size - len(entries):
            self._retryable = True
            reason = reason or "the file changed while it was read"
            reason = f"{unread} record(s) unread: {reason}" if part else reason
            entries += [one.entry("failed", reason) for one in task.inputs[-unread:]]

    def survey(self, found: Input) -> Survey:
        """Hash a file, or read an archive through to find where workers can divide it."""
        if reason := self.crashed.get(BETWEEN_PAGES):
            return Survey(found, [], [], reason)
        self._report(BETWEEN_PAGES)
        try:
            if found.kind == "archive":
                return self._survey_archive(found)
            self._limits.check("input_bytes", found.size)
            return Survey(found, [self._storage.sha256(found.path)], [])
        except ConfigError:
            raise
        except Exception as error:
            return Survey(found, [], [], f"cannot read it: {cause(error)}")

    def _survey_archive(self, archive: Input) -> Survey:
        from smallprint.sources.warc import read_records, record_starts_at  # It needs an extra.

        full = self.job.config.batch.shard_pages * _RECORDS_A_PAGE
        candidates, keys = [], []
        total = weight = 0
        with self._storage.open(archive.path) as file:
            for record in read_records(file, self._limits):
                if weight >= full and not record.damage:
                    self._report(BETWEEN_PAGES)  # This shows that the worker has not hung.
                    candidates.append((total, record.offset, record.id))
                    weight = 0
                weight += 1 if record.skipped else _RECORDS_A_PAGE
                total += 1
                if record.body and not record.skipped:
                    keys.append(content_key(record.id, hashlib.sha256(record.body).hexdigest()))
            cuts = [
                (number, offset, 0)
                for number, offset, identity in candidates
                if offset and record_starts_at(file, offset, identity)
            ]
        if not cuts:
            step = len(candidates) // _SLICES_WITHOUT_OFFSETS + 1
            cuts = [(number, 0, number) for number, _, _ in candidates[step - 1 :: step]]
        ends = [*(number for number, _, _ in cuts), total]
        slices = [
            Slice(start, skip, end - number)
            for (number, start, skip), end in zip([(0, 0, 0), *cuts], ends, strict=True)
            if end > number
        ]
        return Survey(archive, keys, slices)
