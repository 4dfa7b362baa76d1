"""mutmut's verdicts, and the list of survivors that no test could kill."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from benchmarks.mutation.workspace import paths_for

EQUIVALENTS = Path(__file__).with_name("equivalent.toml")


class Change(NamedTuple):
    """A mutant by what it does. Its number moves whenever the function is edited."""

    function: str
    was: str
    becomes: str

    def __str__(self) -> str:
        return f"  in {self.function}\n  - {self.was}\n  + {self.becomes}"


class Mutant(NamedTuple):
    name: str
    area: str
    status: str
    change: Change | None
    """`None` once the tests have failed or hung."""


def read_equivalents() -> list[Change]:
    changes = []
    for entry in tomllib.loads(EQUIVALENTS.read_text("utf-8"))["equivalent"]:
        if not entry.get("reason"):
            raise SystemExit(f"{EQUIVALENTS.name} gives no reason for {entry['was']}")
        changes += (Change(entry["function"], entry["was"], new) for new in entry["becomes"])
    return changes


def read_mutants(patterns: list[str]) -> Iterator[Mutant]:
    """The mutants of the workspace in the current folder that match a pattern."""
    from mutmut.mutation.data import SourceFileMutationData
    from mutmut.stats import status_by_exit_code

    for path, area in paths_for(patterns).items():
        data = SourceFileMutationData(path=Path(path))
        data.load()
        if not data.exit_code_by_key:
            raise SystemExit(f"{path} gave no mutants; has its code moved?")
        for name, code in data.exit_code_by_key.items():
            if any(fnmatch(name, pattern) for pattern in patterns):
                status = status_by_exit_code[code]
                caught = status in ("killed", "timeout")
                yield Mutant(name, area, status, None if caught else _change(name, path))


def _change(name: str, path: str) -> Change:
    from mutmut.mutation.diff_apply import get_diff_for_mutant
    from mutmut.utils.format_utils import orig_function_and_class_names_from_key

    function, owner = orig_function_and_class_names_from_key(name)
    parts = (name.rpartition(".")[0], owner, function.rpartition(".")[2])
    diff = get_diff_for_mutant(name, path=path).splitlines()[2:]
    was, becomes = (
        " ".join(line[1:].strip() for line in diff if line.startswith(sign)) for sign in "-+"
    )
    return Change(".".join(filter(None, parts)), was, becomes)
