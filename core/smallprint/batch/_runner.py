"""Inside a worker: one page from its source to its outcome, whatever goes wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import attrs

from smallprint.base import ConfigError, InputError, LimitError, SmallprintError, lazy_pattern
from smallprint.batch._entries import Entry, Outcome, Status
from smallprint.batch._inputs import Input
from smallprint.batch._job import Job
from smallprint.batch._storage import STATE, Folder, cause, is_remote, open_input, read_start
from smallprint.pipeline import Pipeline
from smallprint.sources import Snapshot, read_within, resources_of, snapshot_of

if TYPE_CHECKING:
    from smallprint.base import Limits
    from smallprint.sources.warc import Record

NO_CAPTURES = "the WARC holds no response or resource"
BETWEEN_PAGES = -1
"""Reported in place of a page's number while a worker reads an archive or writes a shard."""
# Scripts are never read, and the other names could lead out of a folder on this machine.
_UNWANTED_RESOURCE = lazy_pattern(r"\.js(?:\.\w+)?\Z|\A\.*\Z|[\\:]")


@attrs.frozen
class PageSource:
    """A file, a record of one, or a snapshot that a caller made."""

    input: Input
    content: Record | Snapshot | None = None

    def entry(self, status: Status, reason: str | None = None) -> Entry:
        entry = self.input.entry(status, reason)
        if self.content is None:
            return entry
        if isinstance(self.content, Snapshot):
            return attrs.evolve(entry, url=self.content.url)
        record = self.content
        return attrs.evolve(entry, url=record.url, record_id=record.id, offset=record.offset)

    @property
    def early_entry(self) -> Entry | None:
        """The entry of a page that needs no extracting."""
        if reason := getattr(self.content, "skipped", None):
            return self.entry("skipped", reason)
        return self.input.early_entry

    def load(self, limits: Limits) -> Snapshot:
        path = self.input.path
        if isinstance(self.content, Snapshot):
            return self.content
        if self.content:
            return snapshot_of(self.content.open(limits), received=self.content.body)
        if not is_remote(path):
            return Snapshot.from_file(path, self.input.url, limits=limits)
        data = read_file(self.input, limits)
        if not self.input.resources:
            return Snapshot.from_bytes(data, self.input.url, limits=limits)
        with TemporaryDirectory() as scratch:
            (copy := Path(scratch, PurePosixPath(path).name)).write_bytes(data)
            _download_resources(self.input, copy, limits.input_bytes - len(data))
            return Snapshot.from_file(copy, self.input.url, limits=limits)


def _download_resources(page: Input, copy: Path, budget: int) -> None:
    (folder := Path(resources_of(copy.as_posix()))).mkdir()
    for name, size in page.resources:
        if 0 < size <= budget and not _UNWANTED_RESOURCE.search(name):
            budget -= size
            (folder / name).write_bytes(read_start(f"{resources_of(page.path)}/{name}", size))


def read_file(found: Input, limits: Limits) -> bytes:
    if is_remote(found.path) and 0 < found.size <= limits.input_bytes:
        return read_start(found.path, limits.input_bytes + 1)
    with open_input(found.path) as file:
        return read_within(file, found.size, limits)


def archived_pages(archive: Input, limits: Limits, start: int = 0) -> Iterator[PageSource]:
    from smallprint.sources.warc import read_records  # needs an extra

    with open_input(archive.path) as file:
        for record in read_records(file, limits, start):
            yield PageSource(archive, record)


class TaskRunner:
    """A worker's pipeline and folder, and the state of its current task."""

    def __init__(self, job: Job, report: Callable[[int], None]) -> None:
        self.job = job
        self.report = report
        """Tells the supervisor which page is at fault if this process hangs or dies."""
        self.crashed: Mapping[int, str] = {}
        """Pages of this task on which a worker crashed or hung, with the reason."""
        self.retryable = False
        """Whether something failed in this task that another run might not repeat."""
        self._pipeline = Pipeline(job.config)
        self._check_versions()
        self.folder = Folder(job.out or "")
        if job.out and self.folder.size(STATE) is None:
            raise ConfigError(f"a worker cannot see {job.out}; use storage that all of them share")

    def extract(self, number: int, page: PageSource) -> Outcome:
        if early_entry := page.early_entry:
            return Outcome(early_entry)
        if number in self.crashed:
            self.retryable = True
            return Outcome(page.entry("failed", self.crashed[number]))
        self.report(number)
        try:
            result = self._pipeline.run(page.load(self.job.config.limits))
            rendered = {name: result.render(name) for name in self.job.suffixes}
        except Exception as error:
            final = isinstance(error, InputError | LimitError)
            self.retryable |= not final or isinstance(error.__context__, OSError)
            return Outcome(page.entry("failed", explain(error)))
        entry = attrs.evolve(
            page.entry("held", result.review[0].message) if result.held else page.entry("done"),
            url=result.source.url,
            sha256=result.source.sha256,
            review=tuple(dict.fromkeys(item.code for item in result.review)),
        )
        return Outcome(entry, result, rendered)

    def _check_versions(self) -> None:
        own = self._pipeline.versions
        for package, version in self.job.versions.items():
            if own.get(package) != version:
                raise ConfigError(
                    f"a worker has {package} {own.get(package)} and this machine has {version};"
                    " install the same versions everywhere"
                )


def explain(error: Exception) -> str:
    return str(error) if isinstance(error, SmallprintError) else cause(error)
