"""The address that a page's links are relative to."""

from __future__ import annotations

from typing import Literal

import attrs
from attrs.converters import optional

from smallprint.base import clean_parameters, web_address


@attrs.frozen
class BaseElement:
    xpath: str
    href: str | None = attrs.field(converter=optional(clean_parameters))
    """As parsed, less the values of secret parameters. `None` means that it is missing."""


@attrs.frozen(kw_only=True)
class Base:
    """Every `base` element, and the candidate address that follows from them."""

    elements: tuple[BaseElement, ...] = ()
    declared: str | None = None
    """The declared URL once parsed, if it is usable."""
    chosen: str | None = None
    """The XPath of the first `base` that has an `href`."""
    url: str | None = None
    error: Literal["invalid_source_url", "unsupported_base"] | None = None
    claimed: str | None = None
    """With no declared URL, the page's own canonical address, if links were resolved against it."""
    claimed_by: str | None = None
    """The XPath of the element that names that address."""


def read_base(elements: tuple[BaseElement, ...], page_url: str | None) -> Base:
    declared = web_address(page_url) if page_url else None
    if declared is None:
        return Base(elements=elements, error="invalid_source_url")
    for element in elements:
        if element.href is not None:
            url = web_address(element.href, declared)
            error: Literal["unsupported_base"] | None = None if url else "unsupported_base"
            return Base(
                elements=elements, declared=declared, chosen=element.xpath, url=url, error=error
            )
    return Base(elements=elements, declared=declared, url=declared)
