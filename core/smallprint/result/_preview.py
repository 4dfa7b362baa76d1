"""What the next extraction will give, for each choice that a reviewer has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

import attrs

from smallprint.accounting import Fates, Hold, NoticeKind, Span
from smallprint.result._candidates import ScopeCandidate
from smallprint.result._pieces import Piece


@attrs.frozen(kw_only=True)
class Outcome:
    """What becomes of a piece that no decision covers."""

    fate: Literal["omitted", "content", "notice"]
    reason: str
    component: str
    kind: NoticeKind | None = None
    """The kind of small print that a policy found in it, whatever its fate."""
    includable: bool = False
    """The scope leaves it out, so it is content only while `Preview.companions` brings it."""


@attrs.frozen(kw_only=True)
class ScopePreview:
    """An extraction with one scope, and no other decision."""

    xpath: str | None
    """The `scope` of the decisions file."""
    root: Span | None
    holds: tuple[Hold, ...]
    outcomes: tuple[Outcome, ...]
    """One for each of `Preview.pieces`."""


@attrs.frozen(kw_only=True)
class Preview:
    pieces: tuple[Piece, ...]
    """As `Evidence.pieces`, but divided further, so that each has one fate under every scope."""
    scopes: tuple[ScopePreview, ...]
    """First for no chosen scope, then for `Evidence.scopes` and the scope of the decisions."""
    unshowable: frozenset[int]
    """The indices of the pieces that no exit shows even if they are kept."""
    companions: tuple[tuple[Span, tuple[int, ...]], ...]
    """A table or post, and the indices of the pieces that any content in it brings along: its
    header or its byline."""


Previewer = Callable[[Fates, Sequence[ScopeCandidate]], Preview]
