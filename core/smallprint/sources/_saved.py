"""What "save page as" and SingleFile leave in and beside a page."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from smallprint.base import clean_address, lazy_pattern, web_address
from smallprint.sources._contents import Images
from smallprint.sources._sheets import BESIDE_THE_PAGE, SavedSheet, SavedSheets, sheet_key

RESOURCES = "_files"
"""A browser keeps the resources of `Title.html` in the folder `Title_files`."""

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_PROLOGUE = 65_536
_FIRST_ELEMENT = lazy_pattern(rb"<(?!html\b)[a-z]", re.IGNORECASE)
_ADDRESS = lazy_pattern(
    rb"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFileZ?\s+url: )([^\s>]+?)(?:\s|-->)"
)
# Chromium names a sheet after its address, which can end in `.php`, `.axd` or nothing.
_NO_SHEETS = frozenset(
    ".download .eot .htm .html .ico .js .json .mp3 .mp4 .otf .ttf .webm .woff .woff2".split()
)
_LINK = lazy_pattern(rb"<link\s[^<>]*", re.IGNORECASE)
_IMAGE_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


def resources_of(page: str) -> str:
    """The resource folder of the page with this path or URL."""
    return page.removesuffix(Path(page).suffix) + RESOURCES


def holds_resources(folder: str, exists: Callable[[str], bool] = os.path.lexists) -> bool:
    """Whether the folder belongs to a page beside it, so that its frames are no pages."""
    page = folder.removesuffix(RESOURCES)
    return page != folder and any(exists(page + suffix) for suffix in _PAGE_SUFFIXES)


def recorded_address(raw: bytes) -> str | None:
    """The address in the saver's comment. One further down the page is only the page's text."""
    # Without its NULs, the ASCII of a page saved as UTF-16 reads like any other.
    prologue = _FIRST_ELEMENT.split(raw[:_PROLOGUE].replace(b"\0", b""), maxsplit=1)[0]
    match = _ADDRESS.search(prologue)
    address = match[1].decode("utf-8", "replace") if match else ""
    return address if web_address(clean_address(address)) else None


def read_resources(page: Path, raw: bytes, budget: int) -> tuple[Images, SavedSheets]:
    """The images and style sheets in a page's resource folder, up to `budget` bytes in all.

    The folder is listed and no link is followed, so nothing that a page says can reach another
    file. The sheets come first, since they change what the page says.
    """
    folder = page.with_name(page.stem + RESOURCES)
    try:
        files = [] if folder.is_symlink() else sorted(folder.iterdir())
    except OSError:
        files = []
    sheets = {}
    for file in _sheets_among(files, raw):
        if (data := _read_within(file, budget)) is not None:
            budget -= len(data)
            address = BESIDE_THE_PAGE + quote(os.fsencode(f"{folder.name}/{file.name}"))
            sheets[sheet_key(address)] = SavedSheet(data, address)
    images: dict[str, tuple[str, bytes]] = {}
    for file in files:
        media_type = _IMAGE_TYPES.get(file.suffix.lower())
        if media_type and (data := _read_within(file, budget)):
            budget -= len(data)
            written = f"{folder.name}/{file.name}"
            encoded = os.fsencode(written)
            for address in (written, quote(encoded), quote(encoded, safe="/!$&'()*+,=@[]")):
                images[address] = images[f"./{address}"] = media_type, data
    return images, SavedSheets(sheets)


def _sheets_among(files: list[Path], raw: bytes) -> Iterator[Path]:
    """The `.css` files, and any other file of no known kind that a `link` names."""
    links = unquote_to_bytes(b" ".join(_LINK.findall(raw))) if files else b""
    for file in files:
        suffix = file.suffix.lower()
        is_unknown = suffix not in _NO_SHEETS and suffix not in _IMAGE_TYPES
        if suffix == ".css" or (is_unknown and b"/" + os.fsencode(file.name) in links):
            yield file


def _read_within(file: Path, budget: int) -> bytes | None:
    try:
        fits = not file.is_symlink() and file.is_file() and file.stat().st_size <= budget
        return file.read_bytes() if fits else None
    except OSError:
        return None
