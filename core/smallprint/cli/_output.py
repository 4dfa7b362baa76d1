"""What the commands write: results, messages and exit statuses."""

import sys
from collections.abc import Iterable
from pathlib import Path

from smallprint.base import ConfigError, SmallprintError, lazy_pattern, write_atomically

DONE, FAILED, USAGE, HELD = 0, 1, 2, 3

_TERMINAL_CONTROLS = lazy_pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text that may come from a page or a file name, with its control characters spelt out."""
    if text.isprintable():
        return text
    return _TERMINAL_CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(message: str) -> None:
    """Tell the user something, on one line of standard error."""
    print("smallprint:", printable(" ".join(message.split("\n"))), file=sys.stderr)


def refuse_overwriting(output: str | None, inputs: Iterable[str | None]) -> None:
    """Inputs are evidence, under whatever other name or link the output reaches them."""
    if output in (None, "-") or not Path(output or "").exists():
        return
    for name in filter(None, inputs):
        source = Path("/dev/stdin" if name == "-" else name)
        if source.is_file() and source.samefile(output or ""):
            raise ConfigError(f"refusing to overwrite the input {output}; choose another output")


def write_result(text: str, output: str | None = None) -> None:
    """To the file, whole or not at all, or else to standard output."""
    if output is None or output == "-":
        sys.stdout.write(text)
        sys.stdout.flush()
        return
    try:
        write_atomically(Path(output), text.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise SmallprintError(f"cannot write {output}: {error.strerror}") from None
