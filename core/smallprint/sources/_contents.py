"""What is saved with a page: its style sheets, its images, and what its container recorded."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from smallprint.base import LimitError, clean_address, parse_address

Images = Mapping[str, tuple[str, bytes]]

_NOTHING: Mapping[str, Any] = {}
MISSING_HEADER = "Snapshot-Missing"
"""In an MHTML file that we write, one such header names each resource that could not be fetched."""
BESIDE_THE_PAGE = "file:///saved/"
"""Stands for a saved page's folder. It is only a key: no address is ever opened."""


class SavedSheet(NamedTuple):
    data: bytes
    address: str
    """What its own relative addresses start from. After a redirect, the final address."""
    charset: str | None = None


def sheet_key(address: str) -> str:
    """The same for every spelling of an absolute address. A file has no query."""
    address = address.partition("#")[0]
    address = address.partition("?")[0] if address.startswith("file:") else clean_address(address)
    return unquote(address, errors="surrogateescape")


class SavedSheets(NamedTuple):
    by_key: Mapping[str, SavedSheet] = _NOTHING
    page_address: str = BESIDE_THE_PAGE
    """Where the page was when it was saved, whatever address is declared for it now."""

    def digests(self) -> tuple[str, ...]:
        """The SHA-256 of each sheet, in the order of the snapshot."""
        sheets = dict.fromkeys(self.by_key.values())
        return tuple(hashlib.sha256(sheet.data).hexdigest() for sheet in sheets)

    def find(
        self, written: str, importer: str | None, *, base: str = "", encoding: str = "utf-8"
    ) -> tuple[str, str] | None:
        """The address and text of the sheet that a page links to, or that another one imports.

        `base` is the `href` of the page's `base` element, and `encoding` is the page's.
        """
        if not self.by_key:
            return None
        from tinycss2.bytes import decode_stylesheet_bytes
        from webencodings import lookup

        # A program that saves the sheets beside a page may leave its `base` as it was.
        starts = [parse_address(base, self.page_address), self.page_address]
        # Chromium saves a `style` element as a sheet at a `cid:` address, but it is the page's.
        for start in [importer] if importer and not importer.startswith("cid:") else starts:
            address = parse_address(written, start)
            if address and (sheet := self.by_key.get(sheet_key(address))):
                text, _ = decode_stylesheet_bytes(sheet.data, sheet.charset, lookup(encoding))
                return sheet.address, text
        return None


class Contents(NamedTuple):
    """A page's HTML, and what its container recorded. The fields are those of a `Snapshot`."""

    raw: bytes
    url: str | None = None
    content_type: str | None = None
    origin: Mapping[str, str | int] = {}
    defects: tuple[str, ...] = ()
    images: Images = _NOTHING
    style_sheets: SavedSheets = SavedSheets()
    missing: tuple[str, ...] = ()


def too_large_for_a_page(limit: str) -> LimitError:
    return LimitError(
        f"the WARC is too large for one page (limits.{limit}); use `smallprint batch`"
    )
