"""Writing a file whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def write_atomically(
    path: Path, data: bytes | Iterable[bytes], *, drafts: Path | None = None
) -> None:
    """The file is drafted beside `path`, or in `drafts`, a folder on the same file system."""
    pieces = (data,) if isinstance(data, bytes) else data
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/null, must be written to and not replaced.
        with path.open("wb") as file:
            file.writelines(pieces)
        return
    path = Path(os.path.realpath(path))
    draft = (drafts or path.parent) / draft_name()
    try:
        with draft.open("xb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def draft_name() -> str:
    return f".smallprint-{os.urandom(8).hex()}.tmp"
