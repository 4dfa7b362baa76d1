"""The snapshot: a page's bytes as received, and what was declared about them."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

import attrs
from w3lib.encoding import html_to_unicode, resolve_encoding

from smallprint._errors import ConfigError, InputError
from smallprint._limits import Limits
from smallprint.sources._sniff import refuse_other_formats


@attrs.frozen
class Snapshot:
    """Evidence, never changed. `from_bytes` and `from_file` also open saved forms of a page."""

    raw: bytes = attrs.field(repr=False)
    """The HTML."""
    url: str | None = None
    """As declared. Nothing checks that the page came from there."""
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

    @classmethod
    def from_bytes(
        cls,
        data: bytes | str,
        url: str | None = None,
        *,
        encoding: str | None = None,
        limits: Limits | None = None,
    ) -> Snapshot:
        """A string is taken as already decoded, and hashed as UTF-8."""
        if isinstance(data, str):
            data, encoding = data.encode("utf-8", "surrogatepass"), "utf-8"
        elif not isinstance(data, bytes | bytearray | memoryview):
            raise InputError(f"a page is bytes or str, not {type(data).__name__}")
        (limits or Limits()).check("input_bytes", len(data))
        if encoding and resolve_encoding(encoding) is None:
            raise ConfigError(f"unknown encoding {encoding!r}")
        return cls(bytes(data), url, content_type=encoding and f"text/html; charset={encoding}")

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        url: str | None = None,
        *,
        encoding: str | None = None,
        limits: Limits | None = None,
    ) -> Snapshot:
        limits = limits or Limits()
        try:
            with Path(path).open("rb") as file:
                limits.check("input_bytes", os.fstat(file.fileno()).st_size)
                data = file.read(limits.input_bytes + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        return cls.from_bytes(data, url, encoding=encoding, limits=limits)

    def decode(self) -> tuple[str, str]:
        """The encoding chosen, and the text. Raises `InputError` if this is no web page."""
        encoding, text = html_to_unicode(self.content_type, self.raw, url=self.url)
        refuse_other_formats(self.raw, text)
        # lxml turns NUL into U+FFFD and Lexbor drops it, so neither is shown one.
        return encoding, text.replace("\0", "")
