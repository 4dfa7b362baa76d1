"""The sizes past which a page is refused, and the parser that is too old to trust."""

import attrs
from lxml import etree

from smallprint.base._errors import LimitError

_FIRST_LIBXML2_WITH_HTML5 = (2, 14)  # lxml's wheel for Windows has an older one.
_UNITS = {
    "input_bytes": "bytes",
    "decompressed_bytes": "bytes once decompressed",
    "depth": "levels of nesting",
    "nodes": "nodes",
    "attributes": "attributes",
    "element_attributes": "attributes on one element",
    "table_cells": "table cells after spans",
    "repeated_characters": "characters in addresses, link labels and attributes once repeated",
    "fetch_redirects": "redirects",
    "fetch_resources": "resources",
    "style_steps": "steps of reading and matching its CSS",
}


@attrs.frozen(kw_only=True)
class Limits:
    """The `[limits]` table. The defaults lie far above real pages."""

    input_bytes: int = attrs.field(default=100_000_000, validator=attrs.validators.gt(0))
    decompressed_bytes: int = attrs.field(default=100_000_000, validator=attrs.validators.gt(0))
    depth: int = attrs.field(default=2_000, validator=attrs.validators.gt(0))
    nodes: int = attrs.field(default=500_000, validator=attrs.validators.gt(0))
    attributes: int = attrs.field(default=1_000_000, validator=attrs.validators.gt(0))
    element_attributes: int = attrs.field(default=2_000, validator=attrs.validators.gt(0))
    table_cells: int = attrs.field(default=1_000_000, validator=attrs.validators.gt(0))
    repeated_characters: int = attrs.field(default=50_000_000, validator=attrs.validators.gt(0))
    fetch_seconds: int = attrs.field(default=60, validator=attrs.validators.gt(0))
    fetch_redirects: int = attrs.field(default=10, validator=attrs.validators.ge(0))
    fetch_resources: int = attrs.field(default=300, validator=attrs.validators.ge(0))
    style_steps: int = attrs.field(default=5_000_000, validator=attrs.validators.gt(0))

    def check(self, name: str, amount: int) -> None:
        """Raise `LimitError` if `amount` passes the limit called `name`."""
        limit = getattr(self, name)
        if amount > limit:
            raise LimitError(f"the page has over {limit:,} {_UNITS[name]} (limits.{name})")


def outdated_libxml2() -> str | None:
    """Its version, if it is one that drops or misreads character references without an error."""
    version = etree.LIBXML_VERSION
    return ".".join(map(str, version)) if version < _FIRST_LIBXML2_WITH_HTML5 else None
