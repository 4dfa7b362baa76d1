"""A batch whose results go to the caller, and not into a folder."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing

import attrs

from smallprint.base import InputError, LimitError, Limits
from smallprint.batch._entries import Entry, Outcome
from smallprint.batch._inputs import Input
from smallprint.batch._job import Job
from smallprint.batch._listing import Listing
from smallprint.batch._pools import LocalPool
from smallprint.batch._run import Location, with_settings
from smallprint.batch._runner import NO_CAPTURES, PageSource, archived_pages, explain
from smallprint.batch._storage import cause, locate
from smallprint.batch._tasks import ExtractPage
from smallprint.config import Config
from smallprint.sources import Snapshot

_PAGES_AHEAD = 8


def stream(
    inputs: Location | Iterable[Location | Snapshot] | None = None,
    *,
    config: Config | None = None,
    jobs: int | None = None,
) -> Generator[Outcome, None, None]:
    """Extract on this machine's cores, and give an `Outcome` for each page in the inputs' order.

    The inputs are read only a few pages ahead, so they may be endless. Nothing is written, and a
    page that fails is an outcome like any other. Closing the generator ends the workers.
    """
    job = Job.of(with_settings(config or Config.load(), jobs=jobs))
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    return _outcomes(job, job.config.batch.inputs if inputs is None else inputs)


def snapshots(
    inputs: Iterable[Location], limits: Limits
) -> Iterator[tuple[Entry, Snapshot | None]]:
    """Each page that a batch would read, in this process. With no snapshot, its entry says why."""
    for page in _pages(inputs, limits):
        if entry := page.early_entry:
            yield entry, None
            continue
        try:
            snapshot = page.load(limits)
        except (InputError, LimitError, OSError) as error:
            yield page.entry("failed", explain(error)), None
        else:
            yield page.entry("done"), snapshot


def _outcomes(job: Job, inputs: Iterable[Location | Snapshot]) -> Generator[Outcome, None, None]:
    ahead: deque[Future[list[Outcome]]] = deque()
    with closing(LocalPool(job)) as pool:
        for page in _pages(inputs, job.config.limits):
            ahead.append(pool.submit([ExtractPage(page)]))
            while ahead and (ahead[0].done() or len(ahead) >= _PAGES_AHEAD * pool.slots):
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()


def _pages(inputs: Iterable[Location | Snapshot], limits: Limits) -> Iterator[PageSource]:
    for number, given in enumerate(inputs):
        if isinstance(given, Snapshot):
            yield PageSource(Input("", "page", name=str(number)), given)
            continue
        with closing(Listing([locate(given, remote_allowed=False)])) as listing:
            for found in listing:
                yield from (
                    _archived(found, limits) if found.kind == "archive" else [PageSource(found)]
                )


def _archived(archive: Input, limits: Limits) -> Iterator[PageSource]:
    reason: str | None = NO_CAPTURES
    try:
        for page in archived_pages(archive, limits):
            reason = None
            yield page
    except OSError as error:
        reason = f"cannot read it: {cause(error)}"
    if reason:
        yield PageSource(attrs.evolve(archive, kind="failed", reason=reason))
