"""The base address that a page claims for itself, for a snapshot with no declared URL."""

from __future__ import annotations

import copy
from collections.abc import Iterator

import attrs

from smallprint.base import clean_address, is_private, web_address
from smallprint.page._base import read_base
from smallprint.page._page import Page

_LONGEST_ADDRESS = 2000


def with_claimed_base(page: Page) -> Page:
    """The page, with links relative to its canonical address if it names one."""
    for row, written in _own_addresses(page):
        url = web_address(clean_address(written)) if len(written) <= _LONGEST_ADDRESS else None
        # A private address is left over from development, and must not draw links to the reader.
        if url is None or is_private(url):
            continue
        base = read_base(page.base.elements, url)
        if base.url is None or is_private(base.url):
            break
        claimed = copy.copy(page)
        vars(claimed)["base"] = attrs.evolve(
            base, declared=None, claimed=url, claimed_by=page.locator(row)
        )
        return claimed
    return page


def _own_addresses(page: Page) -> Iterator[tuple[int, str]]:
    attribute = page.attribute
    for row in page.rows("link"):
        if "canonical" in (attribute(row, "rel") or "").lower().split():
            yield row, _with_scheme(attribute(row, "href") or "")
    for row in page.rows("meta"):
        if "og:url" in (attribute(row, "property"), attribute(row, "name")):
            yield row, _with_scheme(attribute(row, "content") or "")


def _with_scheme(address: str) -> str:
    return f"https:{address}" if address.startswith("//") else address
