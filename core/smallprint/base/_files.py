"""Writing JSON, and writing a file whole or not at all."""

import json
import os
import stat
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from smallprint.base._patterns import lazy_pattern

# JSON escapes the C0 controls itself. These could still steer a terminal or break UTF-8.
_UNSAFE = lazy_pattern("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def dump_json(value: object, *, indent: int | None = 2) -> str:
    """JSON with readable non-ASCII text and no raw control characters, ending in a newline."""
    encoder = json.JSONEncoder(ensure_ascii=False, indent=indent, default=str)
    if indent is None:
        text = encoder.encode(value)
    else:
        # `encode` would keep every token as a string of its own, at several times the memory.
        tokens = encoder.iterencode(value)
        text = "".join(iter(lambda: "".join(islice(tokens, 10_000)), ""))
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def expand_home(path: str | os.PathLike[str]) -> str:
    """Unlike `Path.expanduser`, this leaves the home of an unknown user as written."""
    return os.path.expanduser(path)  # noqa: PTH111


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
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
