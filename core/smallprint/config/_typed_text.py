"""Reads what a person typed, and says what a mistyped name may have meant."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from w3lib.encoding import html_to_unicode

from smallprint.base import ConfigError

QUOTATION_MARKS = "'\"‘’“”"


def closest(name: str, valid: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The valid name that was likeliest meant, whatever the case and any quotation marks."""
    import difflib  # Only a mistake needs it.

    folded = {option.casefold(): option for option in sorted(valid)}
    typed = name.strip(QUOTATION_MARKS + " ").casefold()
    close = difflib.get_close_matches(typed, folded, n=1, cutoff=cutoff) or [
        option for option in folded if len(typed) > 2 and typed in option
    ]
    return folded[close[0]] if close else None


def nearest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likeliest meant, or else all of them."""
    names = sorted(valid)
    if (meant := closest(name, names)) is None:
        return f"choose from {', '.join(names)}" if names else "there are none to choose from"
    if name.strip() != name.strip().strip(QUOTATION_MARKS):
        return f"the quotation marks were read as part of it; did you mean {meant!r}?"
    return f"did you mean {meant!r}?"


def unknown_key(path: str, key: str, valid: Collection[str], top: Collection[str] = ()) -> str:
    """The message for a key that its table does not have. `top` holds the file's own keys."""
    # In TOML, a line added at the end of a file falls into the last table.
    misplaced = path and key in top
    hint = "it belongs at the top of the file, above any table" if misplaced else None
    return f"{key_path(path, key)}: unknown key; {hint or nearest(key, valid)}"


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        return decode_text(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None


def decode_text(data: bytes, source: str) -> str:
    """The text of a file that a user wrote: UTF-8, or whatever its byte-order mark says."""
    text = html_to_unicode("text/plain; charset=utf-8", data)[1]
    for sign in "\0" if "\ufffd".encode() in data else "\0\ufffd":
        if sign in text:
            line = text.count("\n", 0, text.index(sign)) + 1
            raise ConfigError(f"{source}: line {line} is not UTF-8; save the file as UTF-8")
    return text


def key_path(path: str, key: object) -> str:
    return f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}".removeprefix(".")
