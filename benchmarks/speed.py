"""Measures speed and memory beside trafilatura, on a machine with nothing else to do.

python -m benchmarks.speed pages CORPUS [--every N]    CPU time a page, from bytes to output
python -m benchmarks.speed memory CORPUS               the command's peak on the largest page
python -m benchmarks.speed pinned CORPUS [--every N]   the memory that a kept result holds
"""

from __future__ import annotations

import argparse
import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks import corpus

_PARSERS = ("lxml", "selectolax")
_RIVAL, _BARE = "trafilatura", "a bare lxml parse"


def _jobs() -> dict[str, Callable[[corpus.Sample], object]]:
    import trafilatura
    from lxml import html
    from resiliparse.extract.html2text import extract_plain_text

    import smallprint

    def markdown(sample: corpus.Sample, parser: str) -> str:
        return smallprint.extract(sample.marked, sample.url, parser=parser).render("markdown")

    def everything(sample: corpus.Sample) -> object:
        result = smallprint.extract(sample.marked, sample.url)
        return result.render("markdown"), result.omitted, result.metadata

    return {
        **{f"smallprint, {parser}": partial(markdown, parser=parser) for parser in _PARSERS},
        "smallprint, lxml, with the ledger and metadata": everything,
        _RIVAL: lambda sample: trafilatura.extract(
            sample.raw, url=sample.url, output_format="markdown", include_links=True
        ),
        "resiliparse, to plain text": lambda sample: extract_plain_text(
            sample.raw.decode(), main_content=True
        ),
        _BARE: lambda sample: html.document_fromstring(
            sample.raw, parser=html.HTMLParser(encoding="utf-8")
        ),
    }


def pages(folder: Path, every: int) -> None:
    """Each job has the corpus to itself, so that none pays for another's garbage or cache."""
    first, *samples = islice(corpus.pages(folder), 0, None, every)
    spent = Counter[str]()
    for name, job in _jobs().items():
        job(first)
        start = time.process_time()
        for sample in samples:
            job(sample)
        spent[name] = 1000 * (time.process_time() - start) / len(samples)
    print(f"| {len(samples):,} pages | ms a page | Times faster than {_RIVAL} | Times {_BARE} |")
    print("|---|--:|--:|--:|")
    for name, own in spent.items():
        print(f"| {name} | {own:.1f} | {spent[_RIVAL] / own:.2f} | {own / spent[_BARE]:.1f} |")


def _peak_megabytes(*arguments: str, page: Path) -> float:
    """The memory of a command that reads the page from standard input."""
    command = [Path(sys.executable).with_name("smallprint"), *arguments]
    with page.open("rb") as source:
        process = subprocess.Popen(
            command, stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"smallprint ended with status {process.returncode}")
    return usage.ru_maxrss * 1024 / 1e6


def memory(folder: Path) -> None:
    largest = max(corpus.pages(folder), key=lambda sample: len(sample.raw))
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "page.html")
        page.write_bytes(largest.marked)
        for parser in _PARSERS:
            peak = _peak_megabytes("-", "--parser", parser, page=page)
            print(f"{parser}: {peak:.0f} MB on a page of {len(largest.raw) / 1e6:.1f} MB")


def pinned(folder: Path, every: int) -> None:
    """Resident memory for each kept result. It needs Linux and glibc."""
    import smallprint

    def resident() -> int:
        ctypes.CDLL(None).malloc_trim(0)
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    snapshots = [
        (sample.marked, sample.url) for sample in islice(corpus.pages(folder), 0, None, every)
    ]
    for snapshot in snapshots:  # fills the caches that all pages share
        smallprint.extract(*snapshot).without_evidence()
    size = sum(len(raw) for raw, _ in snapshots)
    print(f"{len(snapshots)} pages of {size / len(snapshots) / 1e6:.2f} MB")
    for name, keep in (("without evidence", smallprint.Result.without_evidence), ("whole", None)):
        before = resident()
        results = (smallprint.extract(*snapshot) for snapshot in snapshots)
        kept = list(map(keep, results) if keep else results)
        print(f"{name}: {(resident() - before) / len(kept) / 1e6:.2f} MB a result")
        del kept


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=("pages", "memory", "pinned"))
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth page")
    arguments = parser.parse_args()
    if arguments.measure == "pages":
        pages(arguments.corpus, arguments.every)
    elif arguments.measure == "pinned":
        pinned(arguments.corpus, arguments.every)
    else:
        memory(arguments.corpus)


if __name__ == "__main__":
    main()
