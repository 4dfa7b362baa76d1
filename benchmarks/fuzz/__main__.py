"""Fuzzes each target for a bounded time, and saves one input for each distinct fault.

python -m benchmarks.fuzz [TARGET...] [--seconds 30] [--seed 1] [--findings DIR]
"""

from __future__ import annotations

import argparse
import importlib
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

NAMES = ("page", "escaping", "decisions", "configuration")
PACKAGES = (
    "smallprint",
    "smallprint_exclusion",
    "smallprint_exits",
    "smallprint_links",
    "smallprint_markup",
    "smallprint_ties",
)
LONGEST_RUN = 10


def recording(run: Callable[[bytes], None], folder: Path) -> Callable[[bytes], None]:
    """Go on after a fault, keeping the shortest input for each line that raised."""

    def guarded(data: bytes) -> None:
        try:
            run(data)
        except Exception as error:
            place = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1]
            file = folder / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not file.exists() or len(data) < file.stat().st_size:
                file.write_bytes(data)

    return guarded


def fuzz(name: str, seconds: int, seed: int, findings: str, corpus: str) -> None:
    """In a child, because libFuzzer ends the process that it runs in."""
    atheris = importlib.import_module("atheris")
    with atheris.instrument_imports(include=PACKAGES):
        for package in PACKAGES:
            importlib.import_module(package)
        from benchmarks.fuzz.targets import TARGETS

        target = TARGETS[name]
        run = recording(target.run, Path(findings))
        # Running the seeds here instruments the modules that are imported late.
        for index, data in enumerate(target.seeds):
            Path(corpus, str(index)).write_bytes(data)
            run(data)
    flags = {
        "max_total_time": seconds,
        "max_len": target.longest,
        "len_control": 0,
        "seed": seed,
        "timeout": LONGEST_RUN,
        "artifact_prefix": f"{findings}/",
    }
    atheris.Setup([name, *(f"-{flag}={value}" for flag, value in flags.items()), corpus], run)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(NAMES))
    parser.add_argument("--seconds", type=int, default=30, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--findings", type=Path, help="default: a new temporary folder")
    arguments = parser.parse_args()
    for name in set(arguments.targets) - set(NAMES):
        parser.error(f"unknown target {name}")
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")

    findings, failed = arguments.findings or Path(tempfile.mkdtemp(prefix="fuzz-")), False
    for name in arguments.targets or NAMES:
        (folder := findings / name).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as corpus:
            values = name, arguments.seconds, arguments.seed, str(folder), corpus
            code = f"from benchmarks.fuzz.__main__ import fuzz; fuzz{values!r}"
            child = subprocess.run([sys.executable, "-c", code], capture_output=True)
        faults = sorted(folder.iterdir())
        last_line = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        print(f"{name}: {last_line}; {len(faults)} fault(s)", *faults, sep="\n  ", flush=True)
        failed |= bool(faults or child.returncode)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
