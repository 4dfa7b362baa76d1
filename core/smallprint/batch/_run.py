"""A batch from its inputs to its manifest."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeVar

import attrs

from smallprint.base import ConfigError, InputError
from smallprint.batch._earlier import EarlierInputs
from smallprint.batch._entries import Summary
from smallprint.batch._inputs import unpacking_hint
from smallprint.batch._job import Job
from smallprint.batch._listing import Listing
from smallprint.batch._plan import Plan
from smallprint.batch._pools import as_finished, open_pool
from smallprint.batch._state import open_state
from smallprint.batch._storage import Folder, is_remote, locate
from smallprint.batch._tasks import HashFile, WritePage, WriteShard
from smallprint.config import BatchSettings, Config, structure

Location = str | os.PathLike[str]
_Sized = TypeVar("_Sized", bound=HashFile | WritePage | WriteShard)

_MOST_PAGES_A_BUNDLE = 16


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
    locations, out = _places(config.batch, inputs, out)
    job = Job.of(config, out)
    remote = bool(config.batch.scheduler)
    with (
        open_state(Folder(out)) as state,
        closing(Listing(locations, state.names.is_output, remote_allowed=remote)) as listing,
        closing(open_pool(job)) as pool,
    ):
        _require_pages(listing)
        # A manifest is there only while it is true of the whole folder.
        state.remove_manifest()
        earlier = EarlierInputs(state, listing)
        to_hash = _bundled(earlier.files_to_hash(listing), _MOST_PAGES_A_BUNDLE)
        for path, sha256 in as_finished(pool, to_hash):
            earlier.record_hash(path, sha256)
        plan = Plan(job, state, earlier)
        for scan in as_finished(pool, ([task] for task in plan.scans(listing))):
            plan.record_scan(scan)
        plan.make(listing)
        progress(plan.summary)
        # Small bundles keep every worker busy to the end, and large ones cost less to send.
        share = (plan.summary.total - plan.summary.finished) // (32 * pool.slots)
        bundles = _bundled(plan.tasks(), min(share, _MOST_PAGES_A_BUNDLE))
        for receipt in as_finished(pool, bundles):
            plan.record(receipt)
            progress(plan.summary)
        plan.write_manifest()
    return plan.summary


def with_settings(config: Config, **changes: Any) -> Config:
    """The configuration with those keys of `[batch]` changed that are not `None`."""
    given = {key: value for key, value in changes.items() if value is not None}
    structure(given, BatchSettings, "batch")
    return config.override(batch=attrs.evolve(config.batch, **given))


def _places(
    settings: BatchSettings, inputs: Location | Iterable[Location] | None, out: Location | None
) -> tuple[list[str], str]:
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    remote = bool(settings.scheduler)
    given = settings.inputs if inputs is None else inputs
    locations = [locate(one, remote_allowed=remote) for one in given]
    out = settings.out if out is None else out
    if not locations:
        raise ConfigError("no inputs: name some, or set `inputs` in the [batch] table")
    if out is None:
        raise ConfigError("no output folder: give --out, or set `out` in the [batch] table")
    out = locate(out, remote_allowed=remote)
    if not is_remote(out):
        out = os.path.realpath(out).replace(os.sep, "/")
        if os.path.exists(out) and not os.path.isdir(out):  # noqa: PTH110, PTH112 (never raise)
            raise ConfigError(f"the output folder {out} is a file")
    return locations, out


def _require_pages(listing: Listing) -> None:
    """A mistyped path must not replace the manifest of a finished batch."""
    problem = "the inputs hold no page or WARC"
    for found in listing:
        if not found.early_entry:
            return
        if found.kind == "failed" or unpacking_hint(found.path):
            problem = f"{found.path}: {found.reason}"
    raise InputError(problem)


def _bundled(tasks: Iterable[_Sized], pages: int) -> Iterator[list[_Sized]]:
    bundle, size = [], 0
    for task in tasks:
        bundle.append(task)
        size += task.size
        if size >= pages:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle
