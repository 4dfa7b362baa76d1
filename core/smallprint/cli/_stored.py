"""Stored results as a command's inputs."""

from pathlib import Path

from smallprint.base import InputError
from smallprint.cli._output import say
from smallprint.result import Result


def is_stored_result(name: str) -> bool:
    """A `.json` file may also be a batch's list of pages, or another exit's output."""
    path = Path(name)
    try:
        is_json = path.suffix.lower() == ".json" and path.is_file()
        return is_json and b'"schema_version"' in path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False


def load_result(name: str, *, needs_caveats: bool = False) -> Result:
    try:
        stored = Path(name).read_bytes()
        result = Result.from_json(stored)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if needs_caveats and b'"caveats":' not in stored.replace(b"\0", b""):
        say(
            f"warning: {name} was stored without caveats, so only its notices count and none is"
            " tied to a claim; give the saved page if you have it"
        )
    return result
