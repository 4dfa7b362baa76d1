"""The metadata that a result carries."""

from __future__ import annotations

import attrs


@attrs.frozen
class Source:
    """Where the value of one field was read."""

    field: str
    origin: str
    """The kind of statement, such as `json-ld`, `meta` or `byline`."""
    xpath: str | None = None


@attrs.frozen(kw_only=True)
class Metadata:
    """A page's own claims, unverified. A field that the page does not state is `None`."""

    title: str | None = None
    author: str | None = None
    """Several authors are joined by commas."""
    date: str | None = None
    """The day of publication, or of the last change if only that is given, as `YYYY-MM-DD`."""
    modified: str | None = None
    site: str | None = None
    language: str | None = None
    """A BCP 47 tag."""
    canonical_url: str | None = None
    licence: str | None = None
    sources: tuple[Source, ...] = ()
    """One for each field that has a value."""
