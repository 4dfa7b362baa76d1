"""The `[batch]` table of a configuration."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import attrs
from attrs.validators import gt, optional


@attrs.frozen(kw_only=True)
class BatchSettings:
    inputs: tuple[str, ...] = ()
    out: str | None = None
    jobs: int | None = attrs.field(default=None, validator=optional(gt(0)))
    """Worker processes on this machine. The default is one for each core."""
    scheduler: str | None = None
    timeout: float = attrs.field(default=60.0, validator=gt(0))
    """The seconds that one page may take."""
    shards: bool = False
    """Whether loose files go into shards too, as the pages of a WARC always do."""
    shard_pages: int = attrs.field(default=100, validator=gt(0))

    @staticmethod
    def anchor(table: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Make the table's paths relative to the folder of the file that gave them."""

        def anchored(path: str) -> str:
            if not path or "://" in path:
                return path
            return str(folder / os.path.expanduser(path))  # noqa: PTH111 (Path's can raise)

        table = dict(table)
        if "inputs" in table:
            table["inputs"] = [anchored(path) for path in table["inputs"]]
        if "out" in table:
            table["out"] = anchored(table["out"])
        return table
