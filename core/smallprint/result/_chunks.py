"""A part of a result that is sized for an index, and what a caller may ask of its size."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import attrs

from smallprint.base import ConfigError
from smallprint.caveats import Caveat
from smallprint.document import Footnote

_FEWEST_BYTES, _FEWEST_TOKENS = 200, 32


class Locator(NamedTuple):
    xpath: str
    tail_of: str | None = None


@attrs.frozen(kw_only=True)
class Chunk:
    """Markdown that can be read apart from its page."""

    id: str
    """A UUID, the same for the same snapshot, URL and settings."""
    text: str
    headings: tuple[str, ...] = ()
    """Those that it stands under, outermost first."""
    locators: tuple[Locator, ...] = ()
    footnotes: tuple[Footnote, ...] = ()
    """The notes that it refers to."""
    caveats: tuple[Caveat, ...] = ()
    """Those tied to its claims, with only those claims; then the page's disclosures and
    corrections."""
    text_with_caveats: str = attrs.field(
        default=attrs.Factory(lambda self: self.text, takes_self=True), repr=False
    )
    """What to show a model: `text`, with the headings and caveats that it lacks."""


@attrs.frozen(kw_only=True)
class ChunkOptions:
    """The arguments of `Result.chunks`. `None` leaves the choice to the exit's own options."""

    max_bytes: int | None = None
    max_tokens: int | None = None
    count_tokens: Callable[[str], int] | None = None
    link_addresses: bool | None = None
    by_heading: bool = True
    """Whether a heading starts a chunk. Otherwise only the size does."""
    notices: bool = True
    """Whether the notices follow the content, in chunks of their own."""

    def __attrs_post_init__(self) -> None:
        if (self.max_tokens is None) != (self.count_tokens is None):
            raise ConfigError("max_tokens and count_tokens go together")
        if self.max_bytes is not None and self.max_tokens is not None:
            raise ConfigError("give max_bytes or max_tokens, not both")
        for name, least in (("max_bytes", _FEWEST_BYTES), ("max_tokens", _FEWEST_TOKENS)):
            size = getattr(self, name)
            if size is not None and not (isinstance(size, int) and size >= least):
                raise ConfigError(f"{name} must be an integer of at least {least}")
        if self.count_tokens and not isinstance(self.count_tokens("text"), int):
            raise ConfigError("count_tokens must return the number of tokens, as an int")
