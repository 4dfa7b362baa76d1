"""Stored results as a command's inputs."""

from __future__ import annotations

from pathlib import Path

from smallprint.base import InputError
from smallprint.result import Result


def is_stored_result(name: str) -> bool:
    """A `.json` file may also be a batch's list of pages, or another exit's output."""
    path = Path(name)
    try:
        is_json = path.suffix.lower() == ".json" and path.is_file()
        return is_json and b'"schema_version"' in path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False


def load_result(name: str) -> Result:
    try:
        return Result.from_json(Path(name).read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
