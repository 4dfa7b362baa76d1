"""Runs the compiled modules on seeded random pages under gcc's address and undefined-behaviour
sanitisers, then the plain modules on the same pages, and compares the outputs.

python -m benchmarks.fuzz.compiled [--seconds 60] [--seed 1]
"""

from __future__ import annotations

import argparse
import hashlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

import hatch_build

_SANITISE = "-fsanitize=address,undefined -fno-sanitize-recover=all"
_WORDS = "Offer|£8*|* New customers only.|仅限新用户。|\U0001f4be|\x01|\xa0|İß|<p class=".split("|")


def print_digests(seed: int, seconds: float, pages: int | None) -> None:
    """In a child, which imports the build that is on its path."""
    import smallprint
    from benchmarks.fuzz import targets

    chance, end = random.Random(seed), time.monotonic() + seconds
    for _ in islice(count(), pages):
        if time.monotonic() > end:
            return
        parts = [
            chance.choice((targets.page_markup, targets.escaping_markup))(
                chance.randbytes(chance.choice((2, 12, 60)))
            )
            + chance.choice(_WORDS) * chance.choice((0, 1, 1, 40))
            for _ in range(chance.choice((1, 3, 20)))
        ]
        options = chance.choice(({}, {}, {"parser": "selectolax"}, {"scope": "/html[1]"}))
        try:
            result = smallprint.extract("".join(parts), targets.URL, **options)
            output = result.render("markdown") + result.render("json")
        except (smallprint.InputError, smallprint.LimitError) as error:
            output = str(error)
        print(hashlib.sha256(output.encode()).hexdigest(), flush=True)


def _run(library: Path, *arguments: object, **variables: str) -> list[str]:
    code = f"from benchmarks.fuzz.compiled import print_digests; print_digests{arguments!r}"
    environment = os.environ | variables | {"PYTHONPATH": str(library)}
    child = subprocess.run([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE)
    if child.returncode:
        raise SystemExit(f"failed after {len(child.stdout.split())} pages")
    return child.stdout.decode().split()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ |= {"CC": "gcc", "CFLAGS": _SANITISE, "LDFLAGS": _SANITISE}
        hatch_build.compile_modules(scratch)
        hatch_build.copy_plain(scratch / "plain")
        shutil.copytree(scratch / "plain", scratch / "lib", dirs_exist_ok=True)
        runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True)
        compiled = _run(
            scratch / "lib",
            *(arguments.seed, arguments.seconds, None),
            LD_PRELOAD=runtime.strip(),
            # Python frees little at exit, and its own allocator would hide overruns.
            ASAN_OPTIONS="detect_leaks=0",
            PYTHONMALLOC="malloc",
        )
        plain = _run(scratch / "plain", arguments.seed, 10 * arguments.seconds, len(compiled))
    differing = [n for n, pair in enumerate(zip(compiled, plain, strict=True)) if len({*pair}) > 1]
    print(f"{len(compiled):,} pages, no sanitiser report, {len(differing)} differ", *differing[:9])
    return int(bool(differing))


if __name__ == "__main__":
    raise SystemExit(main())
