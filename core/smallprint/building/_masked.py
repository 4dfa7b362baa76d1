"""Undoes the mask that Cloudflare puts on whatever looks like an e-mail address, as `pkg@1.2`."""

from __future__ import annotations

from urllib.parse import quote

from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.page import collapse

MASK_CLASS = "__cf_email__"
MASKED_PATH = "/cdn-cgi/l/email-protection"
_HEX = lazy_pattern(r"(?:[0-9a-fA-F]{2}){2,2000}")


def unmask(context: BuildContext, row: int) -> str | None:
    """The words behind an element's mask, which goes to the ledger."""
    text = _decode(context.page.attribute(row, "data-cfemail") or "")
    mask = context.kept_prose(row)
    return text if text and mask and context.set_aside(row, "email-mask", mask) else None


def unmask_link(href: str) -> str | None:
    address = _decode(href.partition("#")[2])
    return f"mailto:{quote(address, safe='@?=&%+,')}" if address and "@" in address else None


def _decode(written: str) -> str | None:
    """The first byte is the key, with which each of the others was XORed."""
    if not _HEX.fullmatch(written):
        return None
    key, *masked = bytes.fromhex(written)
    try:
        return collapse(bytes(byte ^ key for byte in masked).decode())
    except UnicodeDecodeError:
        return None
