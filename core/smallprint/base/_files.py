"""Writing a file whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def write_atomically(
    path: Path, data: bytes | Iterable[bytes], *, drafts: Path | None = None, replace: bool = True
) -> None:
    """The file is drafted beside `path`, or in `drafts`, a folder on the same file system.

    Without `replace`, a name that is taken raises `FileExistsError`.
    """
    if not replace:
        # This claims the name, against anything else that is writing to the folder.
        path.touch(exist_ok=False)
        try:
            return write_atomically(path, data, drafts=drafts)
        except BaseException:
            path.unlink()
            raise
    pieces = (data,) if isinstance(data, bytes) else data
    if path.exists() and not path.is_file():
        # A device or a pipe, such as /dev/null, must be written to and not replaced.
        with path.open("wb") as file:
            file.writelines(pieces)
        return None
    path = Path(os.path.realpath(path))
    draft = (drafts or path.parent) / f".smallprint-{os.urandom(8).hex()}.tmp"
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
