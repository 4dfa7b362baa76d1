"""The snapshot: a page's bytes as received, and what was declared about them."""

from __future__ import annotations

import hashlib
import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import attrs
from frostwork.encoding import autodetect_encoding
from w3lib.encoding import html_to_unicode, resolve_encoding

from smallprint.base import (
    ConfigError,
    InputError,
    Limits,
    clean_address,
    is_url,
    lazy_pattern,
    remove_secrets,
    secrets_of,
    web_address,
)
from smallprint.sources._compression import GZIP, gunzip
from smallprint.sources._contents import Contents, SavedSheets, too_large_for_a_page
from smallprint.sources._saved import (
    Reader,
    local_sizes,
    read_local,
    read_resources,
    recorded_address,
    resources_of,
)
from smallprint.sources._sniff import HEAD, is_mhtml, is_warc, refuse_other_formats

# A response that arrived compressed is sometimes compressed again for storage.
_GZIP_LAYERS = 2
_PIECE = 1 << 20
_DEFAULT_LIMITS = Limits()
_SURROGATE = lazy_pattern("[\ud800-\udfff]")
_LONGEST_NAME = 8192  # Few servers take a longer URL.
_FILE_NAME = lazy_pattern(r"[^\n]+\.[A-Za-z]{2,10}|[^\s/\\]*[/\\]\S+")
_LABEL = lazy_pattern(r"[\w-]+", re.ASCII)


@attrs.frozen
class Snapshot:
    """Evidence, never changed. `from_bytes` and `from_file` also open saved forms of a page."""

    raw: bytes = attrs.field(repr=False)
    """The HTML."""
    url: str | None = None
    """As declared, less its secrets. Nothing checks that the page came from there."""
    content_type: str | None = attrs.field(default=None, kw_only=True)
    """An HTTP `Content-Type`, whose charset outranks the page's own declaration."""
    sha256: str = attrs.field(
        default=attrs.Factory(lambda self: hashlib.sha256(self.raw).hexdigest(), takes_self=True),
        kw_only=True,
    )
    """Of the bytes as received: for a compressed file or an MHTML archive, the file itself."""
    origin: Mapping[str, str | int] = attrs.field(factory=dict, kw_only=True, hash=False)
    """What the container recorded, such as a WARC record's ID and offset."""
    defects: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    """Why the page may not be whole. Each becomes a review item."""
    images: Mapping[str, tuple[str, bytes]] = attrs.field(
        factory=dict, kw_only=True, hash=False, repr=False
    )
    """The media type and bytes of each image saved with the page, by its address."""
    style_sheets: SavedSheets = attrs.field(
        factory=SavedSheets, kw_only=True, hash=False, repr=False
    )
    """The style sheets saved with the page."""
    missing: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    """Each resource that could not be fetched, with the cause. Each becomes a review item."""
    path: Path | None = attrs.field(default=None, kw_only=True, eq=False)
    """The file in which `fetch` kept this snapshot."""
    secrets: tuple[tuple[str, str], ...] = attrs.field(default=(), kw_only=True, repr=False)
    """What was removed from the page's addresses, for `decode` to remove from the page too."""

    def __attrs_post_init__(self) -> None:
        # Every address arrives here, so no later stage can record a password or a token.
        if self.url and (found := secrets_of(self.url)):
            object.__setattr__(self, "url", clean_address(self.url))
            object.__setattr__(self, "secrets", tuple(dict.fromkeys((*self.secrets, *found))))

    @classmethod
    def from_bytes(
        cls,
        data: bytes | str,
        url: str | None = None,
        *,
        encoding: str | None = None,
        limits: Limits | None = None,
    ) -> Snapshot:
        """Open HTML, gzip, MHTML or a WARC of one page, told apart by content.

        `url` and `encoding` outrank what the data records. A string is taken as already decoded,
        and hashed as UTF-8.
        """
        limits = limits or _DEFAULT_LIMITS
        if encoding and not is_encoding(encoding):
            raise ConfigError(f"unknown encoding {encoding!r}")
        if url and _SURROGATE.search(url):
            raise ConfigError(
                f"the URL {clean_address(url)!a} is not UTF-8; percent-encode its other bytes"
            )
        _refuse_names(data)
        if isinstance(data, str):
            limits.check("input_bytes", len(data))
            data = data.encode("utf-8", "surrogatepass")
            # The parts of an MHTML file are still encoded, even when the file is a string.
            encoding = encoding if is_mhtml(data) else "utf-8"
        elif not isinstance(data, bytes | bytearray | memoryview):
            raise InputError(f"a page is bytes or str, not {type(data).__name__}")
        _check_size(bytes(data[:HEAD]), len(data), limits)
        data = bytes(data)
        contents = _open(data, limits)
        recorded = contents.url or recorded_address(contents.raw)
        content_type = f"text/html; charset={encoding}" if encoding else contents.content_type
        contents = contents._replace(url=url or recorded, content_type=content_type)
        return snapshot_of(contents, received=data, recorded=recorded)

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        url: str | None = None,
        *,
        encoding: str | None = None,
        limits: Limits | None = None,
    ) -> Snapshot:
        """As `from_bytes`, with the images and style sheets in the folder beside the page."""
        limits = limits or _DEFAULT_LIMITS
        try:
            with Path(path).open("rb") as file:
                data = read_within(file, os.fstat(file.fileno()).st_size, limits)
        except IsADirectoryError:
            raise InputError(f"{path} is a directory; `smallprint batch` reads those") from None
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except ValueError:
            raise InputError(f"cannot read {os.fspath(path)!a}: no file has such a name") from None
        snapshot = cls.from_bytes(data, url, encoding=encoding, limits=limits)
        folder = resources_of(os.fspath(path))
        budget = limits.input_bytes - len(data)
        return add_resources(snapshot, folder, local_sizes(folder), read_local, budget)

    def decode(self) -> tuple[str, str]:
        """The encoding chosen, and the text. Raises `InputError` if this is no web page."""
        url = self.url and web_address(self.url)
        # A page that no server described may have been saved as UTF-8 under its old declaration.
        served = self.content_type or f"text/html; charset={autodetect_encoding(self.raw, url=url)}"
        encoding, text = html_to_unicode(served, self.raw, url=url)
        try:
            refuse_other_formats(self.raw, text)
        except InputError as error:
            raise InputError(" ".join((f"{error}.", *self.defects)).removesuffix(".")) from None
        text = remove_secrets(text, self.secrets)
        # lxml turns NUL into U+FFFD and Lexbor drops it, so neither is shown one.
        return encoding, text.replace("\0", "") if 0 in self.raw else text


def is_encoding(name: str) -> bool:
    """The name travels in a `Content-Type`, where w3lib ignores labels that it knows elsewhere."""
    return bool(_LABEL.fullmatch(name) and resolve_encoding(name))


def snapshot_of(contents: Contents, *, received: bytes, recorded: str | None = None) -> Snapshot:
    """`recorded` is the file's own address, whose secrets go even if another is declared."""
    secrets = tuple(secrets_of(recorded)) if recorded else ()
    sha256 = hashlib.sha256(received).hexdigest()
    return Snapshot(**contents._asdict(), sha256=sha256, secrets=secrets)


def add_resources(
    snapshot: Snapshot, folder: str, sizes: Mapping[str, int], read: Reader, budget: int
) -> Snapshot:
    """With the images and style sheets of its resource folder, unless it holds its own."""
    if not sizes or snapshot.images or snapshot.style_sheets.by_key:
        return snapshot
    images, sheets = read_resources(snapshot.raw, folder, sizes, read, budget)
    return attrs.evolve(snapshot, images=images, style_sheets=sheets)


def read_within(file: BinaryIO, size: int, limits: Limits) -> bytes:
    """A file's bytes, refused unread if its stated size passes the limit. A pipe states none."""
    if size > limits.input_bytes:
        _check_size(file.read(HEAD), size, limits)
    # One `read` would set aside the whole limit, however large that is.
    pieces, left = [], limits.input_bytes + 1
    while left and (piece := file.read(min(left, max(size + 1, _PIECE)))):
        pieces.append(piece)
        left -= len(piece)
    return b"".join(pieces)


def _refuse_names(data: object) -> None:
    """Says what to call instead, if the page was given by its URL or by its file's name."""
    if isinstance(data, str) and len(data) < _LONGEST_NAME and "<" not in data:
        if is_url(data.strip()):
            raise InputError("this is a URL, not a page's HTML; pass smallprint.fetch(url)")
        if _FILE_NAME.fullmatch(data):
            data = Path(data)
    if isinstance(data, os.PathLike):
        raise InputError(
            "this is a file's name, not a page's HTML; pass smallprint.Snapshot.from_file(path)"
        )


def _check_size(head: bytes, size: int, limits: Limits) -> None:
    if size > limits.input_bytes and is_warc(head):
        raise too_large_for_a_page("input_bytes")
    limits.check("input_bytes", size)


def _open(data: bytes, limits: Limits) -> Contents:
    defects: tuple[str, ...] = ()
    for _ in range(_GZIP_LAYERS):
        if data.startswith(GZIP) and not is_warc(data):
            data, whole = gunzip(data, limits)
            if not whole and not data:
                raise InputError("the gzip data is cut short or damaged, and none can be read")
            if not whole:
                defects = ("The gzip data is cut short or damaged, so the page is truncated.",)
    # Most pages need neither reader, and each takes a while to import.
    if is_warc(data):
        from smallprint.sources.warc import only_page

        contents = only_page(io.BytesIO(data), limits)
    elif is_mhtml(data):
        from smallprint.sources._mhtml import open_mhtml

        contents = open_mhtml(data, limits)
    else:
        contents = Contents(data)
    return contents._replace(defects=defects + contents.defects)
