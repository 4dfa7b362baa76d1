"""The values that a result holds or gives."""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal, NamedTuple

import attrs

from smallprint.accounting import NoticeKind
from smallprint.base import ConfigError
from smallprint.caveats import Caveat, Claim
from smallprint.document import HIDDEN_MARK, Footnote, Inline, Label
from smallprint.markup import Availability

# A smaller chunk could not hold a table's header and one row.
_FEWEST_BYTES = 200
_FEWEST_TOKENS = 32


@attrs.frozen
class Notice:
    """Small print rescued from outside the content."""

    kind: NoticeKind
    text: str
    xpath: str
    inlines: tuple[Inline, ...] = attrs.field(repr=False)
    """The same words with their links and styles."""
    reason: str
    component: str
    tail_of: str | None = None
    mark: str | None = None
    """The mark by which the content refers to it, which may be its number in a list."""
    claims: tuple[Claim, ...] = attrs.field(default=(), repr=False)
    """The claims in the content that it qualifies."""
    hidden: bool = attrs.field()
    """Whether the page hides any of these words from its readers."""

    @hidden.default
    def _has_hidden_mark(self) -> bool:
        return any(isinstance(i, Label) and i.text.startswith(HIDDEN_MARK) for i in self.inlines)

    def as_caveat(self) -> Caveat:
        return Caveat(
            self.text, self.xpath, self.kind, "notice", self.mark, self.claims, self.hidden
        )


@attrs.frozen(kw_only=True)
class SnapshotInfo:
    """The snapshot that a result was made from."""

    sha256: str
    url: str | None
    encoding: str
    origin: dict[str, str | int] = attrs.field(factory=dict, hash=False)
    style_sheets: tuple[str, ...] = ()
    """The SHA-256 of each style sheet that was saved with the page."""

    @property
    def fetch_verified(self) -> Literal[False]:
        """The URL is only declared."""
        return False


@attrs.frozen(kw_only=True)
class Offer:
    """A value that the page leaves open is `None`."""

    name: str
    price: Decimal | None
    """What a buyer pays now for the default choice, or for the cheapest if there is no default."""
    old_price: Decimal | None
    """A former or recommended price that the page shows beside it."""
    currency: str | None
    """An ISO 4217 code."""
    availability: Availability | None
    xpath: str
    """Where the price stands or, if there is none, the availability."""
    origin: Literal["shown", "declared"]
    """Whether a reader of the page sees it, or only a program does."""
    caveats: tuple[Caveat, ...] = ()
    """Those that are tied to the price."""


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
