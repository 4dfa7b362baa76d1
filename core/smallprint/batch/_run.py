"""A batch from its inputs to its manifest, or to a stream of outcomes."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from typing import Any, TypeVar

import attrs

from smallprint.base import ConfigError, InputError
from smallprint.batch._entries import Outcome, Summary
from smallprint.batch._folder import Folder
from smallprint.batch._inputs import unpacking_hint
from smallprint.batch._listing import Listing, pages_of
from smallprint.batch._plan import Plan
from smallprint.batch._pools import LocalPool, as_finished, open_pool
from smallprint.batch._state import open_state
from smallprint.batch._storage import Location, Storage, locate, real_folder
from smallprint.batch._tasks import Job, Runner
from smallprint.config import BatchSettings, Config, structure
from smallprint.sources import Snapshot

T = TypeVar("T")

# Small bundles of work keep every worker busy to the end, and large ones cost less to send.
_MOST_PAGES_A_BUNDLE = 16
_BUNDLES_A_WORKER = 32
_PAGES_AHEAD = 8  # A stream reads so many for each worker.


def run(
    inputs: Location | Iterable[Location] | None = None,
    out: Location | None = None,
    *,
    config: Config | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Summary], object] = lambda summary: None,
) -> Summary:
    """Extract files, folders, globs, WARCs and lists into the folder `out`, with a manifest.

    What is not given comes from the configuration's `[batch]` table. Work that an earlier run
    finished in that folder is kept. A page that fails is counted and stops no other; a
    `SmallprintError` means that the batch as a whole cannot go on.
    """
    config = with_settings(config or Config.load(), jobs=jobs, scheduler=scheduler)
    remote = bool(config.batch.scheduler)
    locations = [locate(one, remote_allowed=remote) for one in _several(inputs, config)]
    if not locations:
        raise ConfigError("no inputs: name some, or set `inputs` in the [batch] table")
    if (out := config.batch.out if out is None else out) is None:
        raise ConfigError("no output folder: give --out, or set `out` in the [batch] table")
    out = real_folder(locate(out, remote_allowed=remote))
    if os.path.exists(out) and not os.path.isdir(out):  # noqa: PTH110, PTH112 (never raise)
        raise ConfigError(f"the output folder {out} is a file")
    job = Job.of(config, out)
    with (
        open_state(Folder(out)) as state,
        closing(Listing(locations, Storage(), state.names.is_output, remote)) as listing,
        closing(open_pool(job)) as pool,
    ):
        _require_pages(listing)
        # A manifest is there only while it is true of the whole folder.
        state.remove_manifest()
        plan = Plan(job, state, listing)
        surveys = _bundled(
            plan.to_survey(), lambda found: 1 if found.kind == "page" else _MOST_PAGES_A_BUNDLE
        )
        for survey in as_finished(pool, Runner.survey, surveys):
            plan.record_survey(survey)
        plan.make()
        progress(plan.summary)
        share = (plan.summary.total - plan.summary.finished) // (_BUNDLES_A_WORKER * pool.slots)
        tasks = _bundled(plan.tasks(), lambda task: task.size, min(share, _MOST_PAGES_A_BUNDLE))
        for receipt in as_finished(pool, Runner.write, tasks):
            plan.record(receipt)
            progress(plan.summary)
        plan.write_manifest()
    return plan.summary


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
    return _outcomes(job, _several(inputs, job.config))


def _outcomes(job: Job, inputs: Iterable[Location | Snapshot]) -> Generator[Outcome, None, None]:
    ahead: deque[Future[list[Outcome]]] = deque()
    with closing(LocalPool(job)) as pool:
        for page in pages_of(inputs, job.config.limits):
            ahead.append(pool.submit(Runner.extract, [page]))
            while ahead and (ahead[0].done() or len(ahead) >= _PAGES_AHEAD * pool.slots):
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()


def with_settings(config: Config, **changes: Any) -> Config:
    """The configuration with those keys of `[batch]` changed that are not `None`."""
    if not (given := {key: value for key, value in changes.items() if value is not None}):
        return config
    structure(given, BatchSettings, "batch")
    return config.override(batch=attrs.evolve(config.batch, **given))


def _several(inputs: Location | Iterable[T] | None, config: Config) -> Iterable[Location | T]:
    if isinstance(inputs, str | os.PathLike):
        return [inputs]
    return config.batch.inputs if inputs is None else inputs


def _require_pages(listing: Listing) -> None:
    """A mistyped path must not replace the manifest of a finished batch."""
    problem = "the inputs hold no page or WARC"
    for found in listing:
        if not found.early_entry:
            return
        if found.kind == "failed" or unpacking_hint(found.path):
            problem = f"{found.path}: {found.reason}"
    raise InputError(problem)


def _bundled(
    items: Iterable[T], pages_in: Callable[[T], int], pages: int = _MOST_PAGES_A_BUNDLE
) -> Iterator[list[T]]:
    bundle, size = [], 0
    for item in items:
        bundle.append(item)
        size += pages_in(item)
        if size >= pages:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle
