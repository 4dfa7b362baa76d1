"""Prints pip constraints that hold each dependency at the lowest version that we declare."""

from __future__ import annotations

import re
import tomllib
from itertools import chain
from pathlib import Path

_LOWER_BOUND = re.compile(r"([\w.-]+)(?:\[.*?\])?>=([\w.]+)")


def constraints(pyproject: Path) -> list[str]:
    project = tomllib.loads(pyproject.read_text("utf-8"))["project"]
    requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
    bounds = filter(None, map(_LOWER_BOUND.match, requirements))
    return sorted({f"{bound[1]}=={bound[2]}" for bound in bounds})


if __name__ == "__main__":
    print(*constraints(Path(__file__).resolve().parents[1] / "pyproject.toml"), sep="\n")
