"""Measures `smallprint batch` from outside, on a machine with nothing else to do.

python -m benchmarks.batch workers CORPUS    two workers against one, on files and on a WARC
python -m benchmarks.batch memory            peak memory as the input grows tenfold
python -m benchmarks.batch cost CORPUS       what a billion pages would take
"""

from __future__ import annotations

import argparse
import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import corpus

Pages = Iterable[tuple[str, bytes]]

BILLION = 10**9
_SECONDS_BETWEEN_LOOKS = 0.1


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of the command and its workers together."""
    parent_cpu_seconds: float
    parent_megabytes: float
    worker_megabytes: float
    output_bytes: int


def write_files(folder: Path, pages: Pages) -> Path:
    folder.mkdir()
    for number, (_, html) in enumerate(pages):
        (folder / f"{number:07}.html").write_bytes(html)
    return folder


def write_warc(path: Path, pages: Pages) -> Path:
    with path.open("wb") as file:
        for number, (url, html) in enumerate(pages):
            block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + html
            headers = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:page:{number}>\r\n"
                f"WARC-Target-URI: {url}\r\nContent-Type: application/http; msgtype=response\r\n"
                f"Content-Length: {len(block)}\r\n\r\n"
            )
            file.write(gzip.compress(headers.encode() + block + b"\r\n\r\n", compresslevel=6))
    return path


FORMS = {"files": write_files, "crawl.warc.gz": write_warc}


def measure(source: Path, jobs: int) -> Run:
    """Run the command into a new folder, looking at its processes ten times a second."""
    with tempfile.TemporaryDirectory(dir=source.parent) as out:
        words = ["batch", str(source), "--out", out, "--jobs", str(jobs), "--profile", "auto"]
        before, began = psutil.Process().cpu_times(), time.perf_counter()
        command = psutil.Popen(
            [sys.executable, "-m", "smallprint", *words], stderr=subprocess.DEVNULL, cwd=out
        )
        parent = worker = parent_cpu = 0.0
        while command.poll() is None:
            with suppress(psutil.Error):
                parent = max(parent, command.memory_info().rss)
                parent_cpu = sum(command.cpu_times()[:2])
                worker = max([worker, *(child.memory_info().rss for child in command.children())])
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        seconds, after = time.perf_counter() - began, psutil.Process().cpu_times()
        if not Path(out, "manifest.jsonl").exists():
            raise SystemExit(f"`smallprint {' '.join(words)}` did not finish")
        size = sum(file.stat().st_size for file in Path(out).rglob("*") if file.is_file())
    cpu = sum(after[2:4]) - sum(before[2:4])
    return Run(seconds, cpu, parent_cpu, parent / 1e6, worker / 1e6, size)


def corpus_pages(arguments: argparse.Namespace) -> list[tuple[str, bytes]]:
    samples = islice(corpus.pages(arguments.corpus), arguments.pages)
    return [(sample.url or "https://example.org/", sample.marked) for sample in samples]


def workers(arguments: argparse.Namespace, scratch: Path) -> None:
    pages = corpus_pages(arguments)
    for name, write in FORMS.items():
        source = write(scratch / name, pages)
        runs = [[measure(source, jobs).seconds for jobs in (1, 2)] for _ in range(arguments.rounds)]
        one, two = map(min, zip(*runs, strict=True))
        print(
            f"{name}: {len(pages):,} pages; one worker {len(pages) / one:.1f} pages/s,"
            f" two {len(pages) / two:.1f} pages/s: {one / two:.2f} times (target 1.7)"
        )


def memory(arguments: argparse.Namespace, scratch: Path) -> None:
    sentence = "The ferry to the island runs every hour, weather permitting. "
    for name, write in FORMS.items():
        for count in (arguments.pages, 10 * arguments.pages):
            pages = (
                (f"https://example.org/{n}", f"<article><p>{n}: {sentence * 20}</article>".encode())
                for n in range(count)
            )
            run = measure(write(scratch / f"{count}-{name}", pages), jobs=2)
            print(
                f"{name}: {count:,} pages, command {run.parent_megabytes:.0f} MB,"
                f" largest worker {run.worker_megabytes:.0f} MB;"
                f" the command's own CPU time {1000 * run.parent_cpu_seconds / count:.2f} ms a page"
            )


def cost(arguments: argparse.Namespace, scratch: Path) -> None:
    pages = corpus_pages(arguments)
    archive = write_warc(scratch / "crawl.warc.gz", pages)
    run = measure(archive, jobs=1)
    count = len(pages)
    hours = run.cpu_seconds / count * BILLION / 3600 / arguments.busy
    mean = sum(len(html) for _, html in pages) / count
    print(
        f"measured on {count:,} pages of {mean / 1e3:.0f} kB:"
        f" {1000 * run.cpu_seconds / count:.1f} ms of CPU time,"
        f" {archive.stat().st_size / count / 1e3:.1f} kB of archive and"
        f" {run.output_bytes / count / 1e3:.1f} kB of output a page;"
        f" a worker peaks at {run.worker_megabytes:.0f} MB\n"
        f"a billion pages: {hours:,.0f} core-hours at {arguments.busy:.0%} busy,"
        f" ${hours * arguments.price:,.0f} at ${arguments.price} a core-hour,"
        f" {hours / 1000:.1f} hours on 1,000 cores;"
        f" {2 * archive.stat().st_size / count * BILLION / 1e12:,.0f} TB read (each archive twice),"
        f" {run.output_bytes / count * BILLION / 1e12:,.0f} TB written"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    for check in (workers, memory, cost):
        command = commands.add_parser(check.__name__)
        command.set_defaults(check=check)
        command.add_argument("--pages", type=int, default=5000 if check is memory else None)
        if check is not memory:
            command.add_argument("corpus", type=Path)
    add = commands.choices["cost"].add_argument
    add("--price", type=float, default=0.04, help="dollars for a core for an hour")
    add("--busy", type=float, default=0.8, help="the share of the time that a paid core works")
    commands.choices["workers"].add_argument("--rounds", type=int, default=2, help="best of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.check(arguments, Path(scratch))


if __name__ == "__main__":
    main()
