"""What is found inside a container."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from smallprint.base import LimitError
from smallprint.sources._sheets import SavedSheets

Images = Mapping[str, tuple[str, bytes]]

MISSING_HEADER = "Snapshot-Missing"
"""In an MHTML file that we write, one such header names each resource that could not be fetched."""


@attrs.frozen
class Contents:
    """A page's HTML, and what its container recorded. The fields are those of a `Snapshot`."""

    raw: bytes
    url: str | None = None
    content_type: str | None = None
    origin: Mapping[str, str | int] = attrs.field(factory=dict)
    defects: tuple[str, ...] = ()
    images: Images = attrs.field(factory=dict)
    style_sheets: SavedSheets = attrs.field(factory=SavedSheets)
    missing: tuple[str, ...] = ()


def too_large_for_a_page(limit: str) -> LimitError:
    return LimitError(
        f"the WARC is too large for one page (limits.{limit}); use `smallprint batch`"
    )
