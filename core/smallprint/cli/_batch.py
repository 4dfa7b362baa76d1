"""`smallprint batch INPUT... --out DIR`."""

from __future__ import annotations

import argparse
import logging
import sys
import time
from itertools import islice
from typing import Any, Never

from tqdm import tqdm

from smallprint import batch
from smallprint.batch import MANIFEST, with_settings
from smallprint.cli._input import add_config_arguments, load_pipeline
from smallprint.cli._options import parse_with_exit_flags
from smallprint.cli._output import DONE, FAILED, HELD, say

_SECONDS_BETWEEN_LOG_LINES = 10
_SPARED_FILES_NAMED = 10


class _Inputs(argparse.Action):
    """A lone TOML file is the job's configuration, whose exits then decide the other flags."""

    def __call__(self, _: Any, arguments: argparse.Namespace, given: Any, *rest: Any) -> None:
        arguments.inputs = given
        if len(given) == 1 and given[0].endswith(".toml") and not arguments.config:
            arguments.config = given.pop()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        metavar="INPUT",
        nargs="*",
        action=_Inputs,
        help="a page, a WARC, a folder, a quoted glob, or a CSV list of files and their URLs",
    )
    add("--out", metavar="DIR", help="the output folder; the same command continues in it")
    add("--to", metavar="FORMAT", action="append", help="an output format; repeatable")
    add("--jobs", metavar="N", type=int, help="worker processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    add(
        "--timeout", metavar="SECONDS", type=float, help="the longest a page may take (default: 60)"
    )
    add("--shards", action="store_true", help="put loose files into JSON Lines shards, like WARCs")
    add_config_arguments(parser)
    parser.epilog = "exit status: 1 if any page failed, or else 3 if any was held, or else 0"


parse_arguments = parse_with_exit_flags


def run(arguments: argparse.Namespace) -> int:
    config = with_settings(
        load_pipeline(arguments, exits=arguments.to).config,
        out=arguments.out,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        timeout=arguments.timeout,
        shards=arguments.shards or None,
    )
    # Dask logs tracebacks when it loses a scheduler, which the batch reports in a line.
    logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)
    progress = _Progress()
    try:
        summary = batch.run(arguments.inputs or None, config=config, progress=progress.show)
    except KeyboardInterrupt:
        progress.close()
        say(f"{progress.describe()}; the same command continues from here")
        raise
    finally:
        progress.close()
    for entry in summary.failures:
        say(f"failed: {' '.join(filter(None, (entry.name, entry.url)))}: {entry.reason}")
    for entry in summary.packed:
        say(f"skipped: {entry.name}: {entry.reason}")
    for name, instead in islice(summary.spared.items(), _SPARED_FILES_NAMED):
        new = f"; the new output is {instead}" if instead else ""
        say(f"kept: {name} is not as the batch wrote it{new}")
    say(f"{_counts(summary)}; see {str(config.batch.out).rstrip('/')}/{MANIFEST}")
    return FAILED if summary.failed else HELD if summary.held else DONE


class _Progress:
    """A bar on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._summary = batch.Summary()
        self._bar: tqdm[Never] | None = None
        self._logged = time.monotonic()

    def show(self, summary: batch.Summary) -> None:
        self._summary = summary
        if sys.stderr.isatty():
            if self._bar is None:
                self._bar = tqdm(
                    total=summary.total, initial=summary.finished, unit=" pages", leave=False
                )
            self._bar.set_postfix_str(
                f"{summary.held} held, {summary.failed} failed", refresh=False
            )
            self._bar.update(summary.finished - self._bar.n)
        elif time.monotonic() - self._logged > _SECONDS_BETWEEN_LOG_LINES:
            self._logged = time.monotonic()
            say(self.describe())

    def describe(self) -> str:
        return f"{self._summary.finished:,} of {self._summary.total:,} finished"

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _counts(summary: batch.Summary) -> str:
    counts = f"{summary.done:,} done, {summary.held:,} held, {summary.failed:,} failed"
    if summary.skipped:
        counts += f", {summary.skipped:,} skipped as not pages"
    notes = {
        "cut short": summary.truncated,
        "from an earlier run": summary.reused,
        "edited file(s) kept": len(summary.spared),
    }
    said = ", ".join(f"{number:,} {note}" for note, number in notes.items() if number)
    return f"{counts} ({said})" if said else counts
