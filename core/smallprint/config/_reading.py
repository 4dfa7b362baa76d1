"""Reads a TOML file that a person wrote, converts it strictly, and names the cause of a failure.

cattrs is imported late, since a run with a built-in profile has nothing to convert.
"""

import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

from smallprint.base import ConfigError, lazy_pattern
from smallprint.config._typed_text import QUOTATION_MARKS, closest, decode_text

T = TypeVar("T")

_PATH_KEYS = ("extends", "batch")  # The strings under these name files.
_POSITION = lazy_pattern(r"\(at line (\d+), column (\d+)\)")
_LONGEST_LINE = 80
_BACKSLASH = (
    "a backslash between double quotes starts an escape; use 'single quotes', or / in a path"
)
# What TOML makes of the \b, \t, \n, \f and \r in "C:\temp" or "pages\new".
_ESCAPED = lazy_pattern("[\b\t\n\f\r]")
_ESCAPED_DRIVE = lazy_pattern(f"[A-Za-z]:{_ESCAPED.pattern}")


def structure(data: object, cls: type[T], path: str = "", top: Collection[str] = ()) -> T:
    """Convert parsed TOML or JSON, or raise a `ConfigError` with the path of each wrong key."""
    from smallprint.config._converter import describe, strict_converter

    try:
        return strict_converter().structure(data, cls)
    except (ExceptionGroup, TypeError, ValueError) as error:
        raise ConfigError("; ".join(describe(error, path, top))) from None


def unstructure(value: object) -> Any:
    """The plain data that `structure` would make this value from."""
    from smallprint.config._converter import strict_converter

    return strict_converter().unstructure(value)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = decode_text(path.read_bytes(), str(path)).replace("\r\n", "\n").replace("\r", "\n")
    except (OSError, ValueError) as error:
        raise ConfigError(f"cannot read {path}: {_why_unreadable(path, error)}") from None
    try:
        table = tomllib.loads(text)
        for key, value in table.items():
            for place, string in _strings(value, key):
                if (_ESCAPED.search if key in _PATH_KEYS else _ESCAPED_DRIVE.match)(string):
                    raise ConfigError(f"{path}: {place}: {_BACKSLASH}")
    except ValueError as error:
        raise ConfigError(f"{path}: {_why_invalid(text, str(error))}") from None
    except RecursionError:
        raise ConfigError(f"{path}: its lists or tables nest too deeply") from None
    return table


def _why_unreadable(path: Path, error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        if str(path).strip(QUOTATION_MARKS) != str(path):
            return "no such file; the quotation marks were read as part of its name"
        meant = closest(path.name, (file.name for file in path.parent.glob("*.toml*")), 0.8)
        return f"no such file; did you mean '{path.with_name(meant)}'?" if meant else "no such file"
    if isinstance(error, OSError) and path.is_dir():
        return "it is a folder, not a TOML file"
    return str(getattr(error, "strerror", error))


def _why_invalid(text: str, error: str) -> str:
    position = _POSITION.search(error)
    lines = text.split("\n") if position else text.rstrip().split("\n")
    line = lines[int(position[1]) - 1 if position else -1]
    rest = line[int(position[2]) - 1 :] if position else ""
    if "\\" in line and re.search("Unescaped|hex value|Unicode scalar", error):
        remedy = f"; {_BACKSLASH}"
    elif rest.startswith(tuple("‘’“”")):
        remedy = "; use straight quotation marks"
    elif rest and not rest[0].isascii() and not rest[0].isalnum():
        remedy = f"; type U+{ord(rest[0]):04X} as its plain ASCII form"
    elif error.startswith("Invalid value") and rest[:1].isalpha():
        remedy = "; a string needs quotation marks, and true and false are in lower case"
    else:
        remedy = ""
    return f"not valid TOML: {error}: {line.strip()[:_LONGEST_LINE]}{remedy}"


def _strings(value: object, place: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _strings(item, f"{place}[{index}]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _strings(item, f"{place}.{key}")
