"""Files in a vault: named safely, never replaced and never outside it."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from itertools import count
from pathlib import Path

from smallprint import ConfigError, lazy_pattern, write_atomically

# Most file systems allow 255 bytes. The rest is for a number, the suffix and a sync tool's marks.
_NAME_BYTES = 180
# What some system forbids in a name, and what would break an Obsidian link to it.
_FORBIDDEN = lazy_pattern(r'[<>:"/\\|?*#^\[\]\x00-\x1f\x7f-\x9f]|%%')
# On Android, Obsidian Sync skips a name with a second full stop. Other sync tools refuse emoji.
_INNER_STOP = lazy_pattern(r"(?<=\w)\.(?=\w)")
_STOP_OR_EMOJI = lazy_pattern("[.\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")
_INVISIBLE_OR_INVALID = ("Cf", "Cn", "Co", "Cs")
_WINDOWS_DEVICE = lazy_pattern(r"(?:CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(?:COM|LPT)[\d¹²³])", re.I)


def safe_stem(title: str) -> str:
    """A name, less its suffix, that Linux, macOS, Windows and phones all accept."""
    visible = "".join(c for c in title if unicodedata.category(c) not in _INVISIBLE_OR_INVALID)
    joined = _INNER_STOP.sub("_", unicodedata.normalize("NFC", visible))
    words = _STOP_OR_EMOJI.sub(" ", _FORBIDDEN.sub(" ", joined)).split()
    stem = " ".join(words).encode()[:_NAME_BYTES].decode(errors="ignore").rstrip()
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem or "Untitled"


def folder_in(vault: Path, folder: Path, option: str) -> Path:
    """The real place of a folder that need not exist yet."""
    resolved = (vault / folder).resolve()
    if not resolved.is_relative_to(vault):
        raise ConfigError(f"{option} leads to {resolved}, which is outside the vault")
    return resolved


def store(folder: Path, stem: str, suffix: str, data: bytes) -> tuple[Path, bool]:
    """The file that holds `data`, numbered if the name is taken, and whether it is new."""
    folder.mkdir(parents=True, exist_ok=True)
    family = re.compile(rf"{re.escape(_folded(stem))}(?: \d+)?{re.escape(suffix)}")
    namesakes = sorted(path for path in folder.iterdir() if family.fullmatch(_folded(path.name)))
    for path in namesakes:
        if _holds(path, data):
            return path, False
    taken = {_folded(path.name) for path in namesakes}
    names = (f"{stem} {number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    while True:
        name = next(names)
        if _folded(name) not in taken:
            with suppress(FileExistsError):
                write_atomically(folder / name, data, replace=False)
                return folder / name, True


def _folded(name: str) -> str:
    """A vault is often synced to a system where names that fold alike are one file."""
    return unicodedata.normalize("NFC", name).casefold()


def _holds(path: Path, data: bytes) -> bool:
    plain_file = path.is_file() and not path.is_symlink()
    return plain_file and path.stat().st_size == len(data) and path.read_bytes() == data
