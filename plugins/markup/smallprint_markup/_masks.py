"""Undoes the mask that Cloudflare puts on whatever looks like an e-mail address, as `pkg@1.2`."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import quote

import attrs

from smallprint import Page, collapse, lazy_pattern
from smallprint.markup import LinkRole, ReadAs, Replace

_MASKED_PATH = "/cdn-cgi/l/email-protection"
_HEX = lazy_pattern(r"(?:[0-9a-fA-F]{2}){2,2000}")


@attrs.frozen
class EmailMasks:
    """Shows the e-mail addresses that Cloudflare has masked, in text and in links."""

    def read(self, page: Page) -> Iterator[Replace | ReadAs]:
        for mask in map(page.node, page.rows_with_class({"__cf_email__"})):
            if text := _decode(mask.get("data-cfemail") or ""):
                yield Replace(mask, "email-mask", text, says=mask.raw_text)
        for row in page.rows("a"):
            if _MASKED_PATH in (href := page.attribute(row, "href") or ""):
                address = _decode(href.partition("#")[2]) or ""
                link = f"mailto:{quote(address, safe='@?=&%+,')}" if "@" in address else None
                yield ReadAs(page.node(row), LinkRole(link))


def _decode(written: str) -> str | None:
    """The first byte is the key, with which each of the others was XORed."""
    if not _HEX.fullmatch(written):
        return None
    key, *masked = bytes.fromhex(written)
    try:
        return collapse(bytes(byte ^ key for byte in masked).decode())
    except UnicodeDecodeError:
        return None
