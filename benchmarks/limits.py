"""Runs hostile pages, and pages just under each limit, with 2 GB of address space.

    python -m benchmarks.limits [CASE...] [--parser P]... [--to EXIT]...

Each case runs in a process of its own, on Linux. It must end in a refusal that names a limit, or
in output from every exit.
"""

from __future__ import annotations

import argparse
import gzip
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import smallprint
from benchmarks.scaling import SENTENCE, repeated

ADDRESS_SPACE = 2 * 1024**3
MOST_SECONDS = 300
EXITS = "markdown obsidian notion text json chunks review prompt audit links".split()


def _attributes(count: int) -> str:
    return repeated(" a@=1", "<p", f">{SENTENCE}")(count)


def _copied(tags: int, blocks: int) -> str:
    return repeated("<b id=@>", "<p>")(tags) + "<p>x" * blocks


HOSTILE: dict[str, Callable[[], str | bytes]] = {
    "nested": lambda: "<div>" * 100_000 + "x",
    "nested-lists": lambda: "<ul><li>" * 50_000 + "x",
    "nested-tables": lambda: "<table><tr><td>" * 30_000 + "x",
    "nested-false-ends": lambda: "<div title='></div>'><!--</div>-->" * 100_000 + "x",
    "nested-in-noscript": lambda: "<p>x<noscript>" + "<div>" * 100_000,
    "copied-formatting": lambda: _copied(1_000, 100_000),
    "copied-link": lambda: f"<p><a href='/{'x' * 1_000_000}'>" + "<p>x" * 10_000,
    "long-links": lambda: f"<p>{SENTENCE}<a href='/{'x' * 1_000_000}'>x</a></p>" * 20,
    "copied-base": lambda: f"<base href='/{'x' * 1_000_000}/'>" + "<p><a href=a>x</a>" * 10_000,
    "nested-links": lambda: "<a href=a><marquee>" * 990 + SENTENCE * 50_000,
    "long-names": lambda: f"<{'a' * 60}>" * 95 + "<p>x" * 20_000,
    "many-nodes": lambda: "<br>" * 20_000_000,
    "many-end-tags": lambda: "<p>x" + "</p>" * 20_000_000,
    "wide-element": lambda: _attributes(500_000),
    "many-attributes": lambda: _attributes(1_000) * 10_000,
    "wide-span": lambda: "<table><tr><th>a<th>b<tr><td colspan=1000000>c<td>d</table>",
    "huge-spans": lambda: "<table><tr><th>a<th>b" + "<tr><td colspan=1000 rowspan=0>c" * 5_000,
    "ragged-table": lambda: "<table><tr>" + "<th>a" * 5_000 + "<tr><td>b" * 5_000,
    "oversized": lambda: "<p>" + "x" * 100_000_000,
    "gzip-bomb": lambda: gzip.compress(b"<p>" + b" " * 10_000_000) * 500,
}
LARGE: dict[str, Callable[[], str | bytes]] = {
    "deep": lambda: f"<blockquote><ul><li><b>{SENTENCE}" * 499,
    "deep-tables": lambda: f"<table><tr><th>a<th>b<tr><td>c<td>{SENTENCE}" * 499,
    "full-nodes": lambda: repeated("<p>Paragraph @ of the page.")(499_000),
    "full-attributes": lambda: _attributes(2_000) * 499,
    "full-table": lambda: "<table><tr>" + "<th>a" * 1_000 + "<tr><td>b" * 990,
    "markup-run": lambda: "<p>" + "".join(mark * 1_000_000 for mark in "*_[`\\<&|#~"),
    "full-script": lambda: f"<p>{SENTENCE}</p><script>{'a<=b;' * 19_900_000}</script>",
    "full-picture": lambda: f"<p>{SENTENCE}<img src='data:image/png;base64,{'A' * 99_000_000}'>",
    "full-text": lambda: f"<p>{SENTENCE * 15}</p>" * 101_000,
    "full-paragraph": lambda: "<p>" + SENTENCE * 1_500_000,
}


def attempt(file: str, parser: str, exits: Sequence[str]) -> None:
    """In the child: print what the page cost, and how it ended."""
    start, stage = time.process_time(), "extraction"
    try:
        pipeline = smallprint.Pipeline(smallprint.Config.load().override(parser=parser))
        result = pipeline.run(smallprint.Snapshot.from_file(file, "https://site.example/"))
        for stage in exits:
            result.render(stage)
        outcome = "held" if result.held else f"kept {len(result.text):,} characters"
    except smallprint.LimitError as error:
        outcome = f"refused: {error}"
    except (smallprint.SmallprintError, MemoryError, RecursionError) as error:
        outcome = f"FAILED in {stage}: {error!r:.200}"
    # Unlike `getrusage`, this leaves out the parent's peak from before the fork.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
    print(f"{time.process_time() - start:>7.1f} s{peak:>6} MB  {outcome}")


def _confine() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def run_confined(file: Path, parser: str, exits: Sequence[str]) -> str:
    code = f"from benchmarks.limits import attempt; attempt{str(file), parser, list(exits)!r}"
    child = subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        preexec_fn=_confine,
        # OpenBLAS reserves address space for each core.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    last_words = child.stderr.strip()[-200:]
    return child.stdout.rstrip() or f"FAILED with status {child.returncode}: {last_words}"


def main() -> int:
    cases = HOSTILE | LARGE
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases))
    parser.add_argument("--hostile", action="store_true", help="skip the slow, large pages")
    parser.add_argument("--parser", action="append", metavar="P", help="default: both")
    parser.add_argument("--to", action="append", metavar="EXIT", help="default: all")
    arguments = parser.parse_args()
    for name in set(arguments.cases) - cases.keys():
        parser.error(f"unknown case {name}")

    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "page.html")
        for name in arguments.cases or (HOSTILE if arguments.hostile else cases):
            content = cases[name]()
            file.write_bytes(content.encode() if isinstance(content, str) else content)
            for chosen in arguments.parser or ("lxml", "selectolax"):
                line = run_confined(file, chosen, arguments.to or EXITS)
                failures += "FAILED" in line
                print(f"{name:<20}{chosen:<11}{line}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
