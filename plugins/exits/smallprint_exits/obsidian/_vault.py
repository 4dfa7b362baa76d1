"""Files in a vault: named safely, never outside it, and never written over a user's edits."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

from smallprint import ConfigError, Result, lazy_pattern, write_atomically
from smallprint.document import Media, Reading, own_inlines, walk
from smallprint_exits.obsidian._writer import note

_SUFFIXES = {
    **{f"image/{name}": f".{name}" for name in "avif bmp gif heic jpg jxl png tiff webp".split()},
    **dict.fromkeys(("image/jpeg", "image/pjpeg"), ".jpg"),
    **dict.fromkeys(("image/apng", "image/x-png"), ".png"),
    **dict.fromkeys(("image/x-icon", "image/vnd.microsoft.icon"), ".ico"),
    "image/heif": ".heic",
    "image/svg+xml": ".svg",
    "image/x-ms-bmp": ".bmp",
}
# A page must not choose a suffix that something would run.
_UNKNOWN_SUFFIX = ".bin"
# Most file systems allow 255 bytes. The rest is for a number, the suffix and a sync tool's marks.
_NAME_BYTES = 180
# What some system forbids in a name, and what would break an Obsidian link to it.
_FORBIDDEN = lazy_pattern(r'[<>:"/\\|?*#^\[\]\x00-\x1f\x7f-\x9f]|%%')
# On Android, Obsidian Sync skips a name with a second full stop. Other sync tools refuse emoji.
_INNER_STOP = lazy_pattern(r"(?<=\w)\.(?=\w)")
_STOP_OR_EMOJI = lazy_pattern("[.\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")
_INVISIBLE_OR_INVALID = ("Cf", "Cn", "Co", "Cs")
_WINDOWS_DEVICE = lazy_pattern(r"(?:CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(?:COM|LPT)[\d¹²³])", re.I)
# Obsidian takes the quotes away when a user edits the properties.
_HASH_PROPERTY = lazy_pattern(rb'(?m)^(snapshot|note)_sha256: "?([0-9a-f]{64})"?\r?\n')
# The hash follows directly only if the user gave the URL. One that a page claims proves nothing.
_GIVEN_URL = lazy_pattern(rb"(?m)^url: (.*)\nsnapshot_sha256: ")
# The properties of a note are looked for in this many bytes, so that a large vault is quick.
_HEAD_BYTES = 16_384


class Vault:
    def __init__(
        self, root: Path, folder: str, attachments: str, progress: Callable[[str], None]
    ) -> None:
        self._root = root
        self._folder = self._inside(folder, "--folder")
        self._attachments, self._progress = attachments, progress

    def publish(self, result: Result, parts: Reading, name: str | None) -> Path:
        addresses = {data: self._attach(data, kind) for data, kind in dict(_images(parts)).items()}
        text = note(result, parts, addresses).encode("utf-8", "backslashreplace")
        digest, url = _digest(text), _GIVEN_URL.findall(text.partition(b"\n---\n")[0])
        text = text.replace(b"\n---\n", b'\nnote_sha256: "%s"\n---\n' % digest, 1)
        stem = _safe_stem(name.removesuffix(".md") if name else result.metadata.title or "")
        # Without a name, the page's note is found even if it or the page has been renamed since.
        notes = _namesakes(self._folder, stem, ".md") if name else sorted(self._folder.glob("*.md"))
        outdated = []
        for path in filter(_is_plain_file, notes):
            with suppress(OSError), path.open("rb") as file:
                properties = file.read(_HEAD_BYTES).partition(b"\n---\n")[0] + b"\n"
                hashes = dict(_HASH_PROPERTY.findall(properties))
                is_same_page = url and _GIVEN_URL.findall(properties) == url
                # A note with no hash of its own may have been edited, so it is never replaced.
                present = _digest(path.read_bytes()) if is_same_page or path.stem == stem else b""
                if digest in (hashes.get(b"note"), present):
                    return self._report("the vault already has", path)
                if is_same_page and hashes.get(b"note") == present:
                    outdated.append(path)
                elif is_same_page:
                    self._report("to keep any edits of yours, did not update", path)
        # A teaser before a paywall must not take the place of the whole article.
        if outdated and not result.partial:
            write_atomically(outdated[0], text)
            return self._report("updated", outdated[0])
        return self._report("wrote", _create(self._folder, stem, ".md", text))

    def _attach(self, data: bytes, suffix: str) -> str:
        """Stores a picture once, and gives its address from the note."""
        folder = self._inside(self._attachments, "--attachments")
        stem = hashlib.sha256(data).hexdigest()[:16]
        files = filter(_is_plain_file, _namesakes(folder, stem, suffix))
        path = next((file for file in files if file.read_bytes() == data), None)
        path = path or self._report("saved", _create(folder, stem, suffix, data))
        return quote(Path(os.path.relpath(path, self._folder)).as_posix())

    def _inside(self, folder: str, option: str) -> Path:
        """The real place of a folder that need not exist yet."""
        resolved = (self._root / folder).resolve()
        if not resolved.is_relative_to(self._root):
            raise ConfigError(f"{option} leads to {resolved}, which is outside the vault")
        return resolved

    def _report(self, action: str, path: Path) -> Path:
        self._progress(f"{action} {path.relative_to(self._root)}")
        return path


def _digest(text: bytes) -> bytes:
    """Of a note without its hashes, since each fetch of an unchanged page is another snapshot."""
    properties, rule, body = text.partition(b"\n---\n")
    plain = _HASH_PROPERTY.sub(b"", properties + rule) + body
    return hashlib.sha256(plain).hexdigest().encode()


def _images(parts: Reading) -> Iterator[tuple[bytes, str]]:
    """The bytes and the suffix of each image that the snapshot holds."""
    notes = (block for footnote in parts.footnotes for block in footnote.blocks)
    for block in walk((*parts.blocks, *notes, *parts.notices)):
        for item in (block, *own_inlines(block)):
            if isinstance(item, Media) and item.data:
                yield item.data, _SUFFIXES.get((item.media_type or "").lower(), _UNKNOWN_SUFFIX)


def _safe_stem(title: str) -> str:
    """A name, less its suffix, that Linux, macOS, Windows and phones all accept."""
    visible = "".join(c for c in title if unicodedata.category(c) not in _INVISIBLE_OR_INVALID)
    joined = _INNER_STOP.sub("_", unicodedata.normalize("NFC", visible))
    words = _STOP_OR_EMOJI.sub(" ", _FORBIDDEN.sub(" ", joined)).split()
    stem = " ".join(words).encode()[:_NAME_BYTES].decode(errors="ignore").rstrip()
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem or "Untitled"


def _namesakes(folder: Path, stem: str, suffix: str) -> list[Path]:
    family = re.compile(rf"{re.escape(_folded(stem))}(?: \d+)?{re.escape(suffix)}")
    return sorted(path for path in folder.glob("*") if family.fullmatch(_folded(path.name)))


def _create(folder: Path, stem: str, suffix: str, data: bytes) -> Path:
    """A new file, which is numbered if the name is taken."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = {_folded(path.name) for path in _namesakes(folder, stem, suffix)}
    names = (f"{stem} {number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    while True:
        name = next(names)
        if _folded(name) not in taken:
            with suppress(FileExistsError):
                write_atomically(folder / name, data, replace=False)
                return folder / name


def _folded(name: str) -> str:
    """A vault is often synced to a system where names that fold alike are one file."""
    return unicodedata.normalize("NFC", name).casefold()


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()
