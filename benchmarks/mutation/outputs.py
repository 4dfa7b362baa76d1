"""Checks that a mutant called equivalent gives the same bytes as the original."""

from __future__ import annotations

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from benchmarks.mutation.workspace import ROOT

# A page's bytes and its URL, by its name.
Pages = dict[str, tuple[bytes, str | None]]
EXITS = ("json", "markdown", "obsidian", "notion", "text", "links")


def pages(folder: Path | None, every: int) -> Pages:
    """The project's own samples, and every so many pages of a corpus."""
    # Imported late, so that the process which compares outputs starts without the real packages.
    from benchmarks import corpus
    from smallprint.testing import SAMPLES

    found: Pages = {name: (sample.raw, sample.url) for name, sample in SAMPLES.items()}
    found["article.html"] = (ROOT / "examples/article.html").read_bytes(), None
    for sample in islice(corpus.pages(folder), 0, None, every) if folder else ():
        found[f"{sample.corpus}/{sample.id}"] = sample.marked, sample.url
    return found


def differing(mutants: list[str], pages: Pages) -> list[tuple[str, str]]:
    """Each mutant that changes an output, with the first page on which it does."""
    # This process has imported the real packages, and a new one can import the mutated ones.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_differing, mutants, pages).result()


def _differing(mutants: list[str], pages: Pages) -> list[tuple[str, str]]:
    sys.path.insert(0, str(Path("mutants").resolve()))
    import smallprint

    if not Path(smallprint.__file__).is_relative_to(sys.path[0]):
        raise RuntimeError(f"{smallprint.__file__} is not the mutated copy")
    found: dict[str, str] = {}
    for name, page in pages.items():
        original = _outputs("", *page)
        for mutant in mutants:
            if mutant not in found and _outputs(mutant, *page) != original:
                found[mutant] = name
    return list(found.items())


def _outputs(mutant: str, raw: bytes, url: str | None) -> list[str]:
    from mutmut.mutation.trampoline import set_mutant_under_test

    import smallprint
    from smallprint_exits.notion._plan import plan

    set_mutant_under_test(mutant)
    result = smallprint.extract(raw, url)
    rendered = {exit: result.render(exit) for exit in EXITS}
    return [*rendered.values(), repr(plan(json.loads(rendered["notion"])["children"]))]
