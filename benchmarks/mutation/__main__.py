"""Runs mutmut in a temporary copy, and fails on any survivor that equivalent.toml does not explain.

python -m benchmarks.mutation [MUTANT...] [--jobs N] [--corpus CORPUS [--every 50]]
"""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

from benchmarks.mutation import outputs, workspace
from benchmarks.mutation.verdicts import Change, Mutant, read_equivalents, read_mutants

COLUMNS = ("mutants", "killed", "timeout", "equivalent", "unexplained")


def main() -> int:
    areas = ", ".join(workspace.MODULES)
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutation", description=__doc__)
    parser.add_argument(
        "mutants",
        metavar="MUTANT",
        nargs="*",
        help=f"a name, a pattern ('smallprint.base._urls.*') or an area ({areas})",
    )
    parser.add_argument("--jobs", type=int, default=1, help="how many mutants to test at once")
    parser.add_argument("--corpus", type=Path, help="also compare survivors' output on these pages")
    parser.add_argument("--every", type=int, default=50, help="take every Nth page of the corpus")
    arguments = parser.parse_args()
    patterns = workspace.select(arguments.mutants)
    if unknown := [pattern for pattern in patterns if not workspace.paths_for([pattern])]:
        parser.error(f"{unknown[0]} is neither an area nor in a module that is mutated")
    pages = outputs.pages(arguments.corpus, arguments.every)
    listed = read_equivalents()

    with tempfile.TemporaryDirectory(prefix="smallprint-mutation-") as folder, chdir(folder):
        workspace.prepare(patterns)
        workspace.run_mutmut(patterns, arguments.jobs)
        mutants = list(read_mutants(patterns))
        unexplained, unused = match(mutants, listed)
        explained = [m.name for m in mutants if m.change and m not in unexplained]
        differing = outputs.differing(explained, pages)

    print_counts(mutants, unexplained)
    same = len(explained) - len(differing)
    print(
        f"\n{same} of {len(explained)} listed survivors give the same bytes on {len(pages)} pages"
    )
    faults = [f"{mutant.name}: {mutant.status}\n{mutant.change}" for mutant in unexplained]
    faults += (f"{name} is listed, but changes the output of {page}" for name, page in differing)
    for change in unused:
        if not arguments.mutants or change.function.startswith(whole_modules(patterns)):
            faults.append(f"Listed, but no longer a survivor:\n{change}")
    for fault in faults:
        print(f"\n{fault}")
    return 1 if faults else 0


def whole_modules(patterns: list[str]) -> tuple[str, ...]:
    """How the names begin in each module of which every mutant is tested."""
    return tuple(pattern[:-1] for pattern in patterns if pattern.endswith(".*"))


def match(mutants: list[Mutant], listed: list[Change]) -> tuple[list[Mutant], list[Change]]:
    """The survivors with no entry, and the entries with no survivor. An entry serves once."""
    unexplained, unused = [], list(listed)
    for mutant in mutants:
        if mutant.status == "survived" and mutant.change in unused:
            unused.remove(mutant.change)
        elif mutant.change:
            unexplained.append(mutant)
    return unexplained, unused


def print_counts(mutants: list[Mutant], unexplained: list[Mutant]) -> None:
    rows: dict[str, Counter[str]] = {}
    for mutant in mutants:
        outcome = "equivalent" if mutant.change else mutant.status
        row = rows.setdefault(mutant.area, Counter())
        row.update(("mutants", "unexplained" if mutant in unexplained else outcome))
    rows["all"] = sum(rows.values(), Counter())
    print(f"\n{'':12}" + "".join(f"{column:>13}" for column in COLUMNS))
    for area, row in rows.items():
        print(f"{area:12}" + "".join(f"{row[column]:13,}" for column in COLUMNS))


if __name__ == "__main__":
    raise SystemExit(main())
