"""The `[batch]` table of a configuration."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import attrs


@attrs.frozen(kw_only=True)
class BatchSettings:
    inputs: tuple[str, ...] = ()
    out: str | None = None
    jobs: int | None = None
    scheduler: str | None = None

    @staticmethod
    def anchor(table: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Make the table's paths relative to the folder of the file that gave them."""

        def anchored(path: str) -> str:
            return path if "://" in path else str(folder / Path(path).expanduser())

        table = dict(table)
        if "inputs" in table:
            table["inputs"] = [anchored(path) for path in table["inputs"]]
        if "out" in table:
            table["out"] = anchored(table["out"])
        return table
