"""Writes a fetched page and its resources as one MHTML file (RFC 2557)."""

import email.policy
from collections.abc import Sequence
from datetime import UTC, datetime
from email.encoders import encode_base64
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.utils import format_datetime
from typing import NamedTuple
from urllib.parse import quote

from smallprint.base import __version__, remove_secrets
from smallprint.sources import MISSING_HEADER, is_encoding

# Chromium needs CRLF, and cannot read an address that was folded into encoded words.
_POLICY = email.policy.compat32.clone(linesep="\r\n", max_line_length=None)
_BOUNDARY = "----smallprint-part"  # No line of base64 has a hyphen, so no part can hold this.
_MOST_MISSING = 20  # More would bury the page's other review items.
_LONGEST_ADDRESS = 200  # of a missing resource, in characters


class Part(NamedTuple):
    address: str
    media_type: str
    charset: str | None
    data: bytes
    source: str
    """The address that answered, after any redirects."""


def stored_size(size: int) -> int:
    """Base64 writes 57 bytes as a line of 78."""
    return size * 78 // 57


def write_archive(
    parts: Sequence[Part],
    missing: Sequence[tuple[str, str]] = (),
    secrets: Sequence[tuple[str, str]] = (),
    *,
    rendered: bool = False,
) -> bytes:
    """The first part is the page. `missing` has the address of each failed resource, and why.

    A page may repeat the `secrets` of its own address, in its links or in its resources' addresses.
    They are removed everywhere, since a later reader could no longer know them.
    """
    archive = MIMEMultipart("related", _BOUNDARY, type=parts[0].media_type)
    archive["Snapshot-Content-Location"] = parts[0].address
    archive["Date"] = format_datetime(datetime.now(UTC))
    archive["From"] = f"<Saved by smallprint {__version__}{' after scripts ran' * rendered}>"
    notes = [
        f"{remove_secrets(address, secrets)[:_LONGEST_ADDRESS]} ({cause})"
        for address, cause in missing[:_MOST_MISSING]
    ]
    if others := missing[_MOST_MISSING:]:
        notes.append(f"{len(others):,} more")
    for note in notes:
        archive[MISSING_HEADER] = quote(note, safe=" /:(),")
    for address, media_type, charset, data, source in parts:
        part = MIMEBase(*media_type.split("/"))
        del part["MIME-Version"]
        if charset and is_encoding(charset):
            part.set_param("charset", charset)
        part["Content-Location"] = remove_secrets(address, secrets)
        if source != address and media_type == "text/css":
            part["Content-Base"] = remove_secrets(source, secrets)
        # Latin-1 gives every byte back as it was.
        part.set_payload(remove_secrets(data.decode("latin-1"), secrets).encode("latin-1"))
        encode_base64(part)
        archive.attach(part)
    return archive.as_bytes(policy=_POLICY)
