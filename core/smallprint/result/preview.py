"""What the next extraction will give, for each choice that a reviewer has."""

from typing import Literal, NamedTuple

from smallprint.accounting import Hold, NoticeKind, Span
from smallprint.caveats import Placed
from smallprint.result.pieces import Piece


class PieceOutcome(NamedTuple):
    """What becomes of a piece that no decision covers."""

    fate: Literal["omitted", "content", "notice"]
    reason: str
    component: str
    kind: NoticeKind | None = None
    """The kind of small print that a policy found in it, whatever its fate."""
    by_markup: bool = False
    """As `Piece.by_markup`."""


class Dependency(NamedTuple):
    """A piece that is kept only for the sake of other text: a marked note, its claim, or what a
    markup reader requires. Unless a decision covers it, it is left out when that text is."""

    piece: int
    """Its index in `Preview.pieces`."""
    on: tuple[Span, ...]
    """Any content here brings it."""
    on_notices: bool
    """A notice there does too."""
    outcome: PieceOutcome
    """When it is brought."""


class ScopePreview(NamedTuple):
    """An extraction with one scope, and no other decision."""

    xpath: str | None
    """The `scope` of the decisions file."""
    root: Span | None
    holds: tuple[Hold, ...]
    outcomes: tuple[PieceOutcome, ...]
    """One for each of `Preview.pieces`."""
    dependencies: tuple[Dependency, ...]
    """In the order in which they apply."""


class Preview(NamedTuple):
    pieces: tuple[Piece, ...]
    """As `Evidence.pieces`, but divided further, so that each has one fate under every scope."""
    scopes: tuple[ScopePreview, ...]
    """First for no chosen scope, then for `Evidence.scopes` and the scope of the decisions."""
    unshowable: frozenset[int]
    """The indices of the pieces that no exit shows even if they are kept."""
    caveats: tuple[Placed, ...]
    """The caveats with no decision made, so that a tie outlasts the removal of either end, and
    the marked notes that were left out."""
