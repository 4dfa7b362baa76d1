"""What "save page as" and SingleFile leave in and beside a page."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from smallprint.base import clean_address, lazy_pattern, web_address
from smallprint.sources._contents import BESIDE_THE_PAGE, Images, SavedSheet, SavedSheets, sheet_key
from smallprint.sources._sniff import HEAD

Reader = Callable[[str, int], bytes | None]
"""Gives up to so many bytes of the file at a path."""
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


def holds_resources(folder: str, exists: Callable[[str], object] = os.path.lexists) -> bool:
    """Whether the folder belongs to a page beside it, so that its frames are no pages."""
    page = folder.removesuffix(RESOURCES)
    return page != folder and any(exists(page + suffix) for suffix in _PAGE_SUFFIXES)


def recorded_address(raw: bytes) -> str | None:
    """The address in the saver's comment. One further down the page is only the page's text."""
    # Without its NULs, the ASCII of a page saved as UTF-16 reads like any other.
    start = raw[:_PROLOGUE].replace(b"\0", b"") if 0 in raw[:HEAD] else raw
    element = _FIRST_ELEMENT.search(start, 0, _PROLOGUE)
    prologue = start[: element.start() if element else _PROLOGUE]
    match = _ADDRESS.search(prologue) if b"url" in prologue else None
    address = match[1].decode("utf-8", "replace") if match else None
    return address if address and web_address(clean_address(address)) else None


def local_sizes(folder: str) -> dict[str, int]:
    """No link is followed, so nothing that a page says can reach a file outside its folder."""
    with suppress(OSError), os.scandir(folder) as found:
        files = (one for one in found if one.is_file(follow_symlinks=False))
        return {} if Path(folder).is_symlink() else {one.name: one.stat().st_size for one in files}
    return {}


def read_local(path: str, size: int) -> bytes | None:
    with suppress(OSError), Path(path).open("rb") as file:
        return file.read(size)
    return None


def read_resources(
    raw: bytes, folder: str, sizes: Mapping[str, int], read: Reader, budget: int
) -> tuple[Images, SavedSheets]:
    """The images and style sheets among the files of a resource folder, up to `budget` bytes.

    The sheets come first, since they change what the page says.
    """
    sheets: dict[str, SavedSheet] = {}
    images: dict[str, tuple[str, bytes]] = {}
    names = sorted(sizes)
    for name in (*_sheets_among(names, raw), *filter(_image_type, names)):
        if sizes[name] > budget or (data := read(f"{folder}/{name}", sizes[name])) is None:
            continue
        budget -= len(data)
        written = f"{Path(folder).name}/{name}"
        encoded = os.fsencode(written)
        if not (media_type := _image_type(name)):
            address = BESIDE_THE_PAGE + quote(encoded)
            sheets[sheet_key(address)] = SavedSheet(data, address)
        elif data:
            for address in (written, quote(encoded), quote(encoded, safe="/!$&'()*+,=@[]")):
                images[address] = images[f"./{address}"] = media_type, data
    return images, SavedSheets(sheets)


def _image_type(name: str) -> str | None:
    return _IMAGE_TYPES.get(Path(name).suffix.lower())


def _sheets_among(names: list[str], raw: bytes) -> Iterator[str]:
    """The `.css` files, and any other file of no known kind that a `link` names."""
    links = unquote_to_bytes(b" ".join(_LINK.findall(raw)))
    for name in names:
        suffix = Path(name).suffix.lower()
        is_unknown = suffix not in _NO_SHEETS and suffix not in _IMAGE_TYPES
        if suffix == ".css" or (is_unknown and b"/" + os.fsencode(name) in links):
            yield name
