"""Caveats and claims as a result holds them, and the ties from which they are made."""

from __future__ import annotations

from typing import Literal, NamedTuple, get_args

import attrs
from attrs.validators import in_, instance_of, optional

from smallprint.accounting import NoticeKind
from smallprint.page import TextRange

TieKind = Literal["mark", "wording"]
Place = Literal["content", "footnote", "notice"]


@attrs.frozen
class Claim:
    """What a caveat qualifies: a sentence, heading, cell or item, without its mark."""

    text: str
    xpath: str
    context: str = ""
    """Its headings, its card's title or its row and column headers, joined by ` › `."""
    tie: TieKind = "mark"
    """The page states a tie by `mark`. One by `wording` is inferred."""
    hidden: bool = False
    """Whether the page hides these words from its readers."""


@attrs.frozen
class Caveat:
    """A piece of small print that reaches the reader."""

    text: str
    xpath: str
    kind: NoticeKind
    place: Place
    mark: str | None = None
    claims: tuple[Claim, ...] = ()
    """Empty when it is about the page as a whole."""
    hidden: bool = False
    """Whether the page hides any of these words from its readers."""


class SmallPrint(NamedTuple):
    """A passage that a policy or a reviewer kept as small print."""

    range: TextRange
    kind: NoticeKind


@attrs.frozen
class Tie:
    """A tie finder's answer: these words qualify those."""

    caveat: TextRange | None = attrs.field(validator=optional(instance_of(TextRange)))
    """`None` for a mark whose note is nowhere in the page."""
    claim: TextRange = attrs.field(validator=instance_of(TextRange))
    mark: str | None = attrs.field(default=None, kw_only=True, validator=optional(instance_of(str)))
    marker: TextRange | None = attrs.field(
        default=None, kw_only=True, validator=optional(instance_of(TextRange))
    )
    """Where the mark stands. Claims are read without it."""
    kind: NoticeKind = attrs.field(
        default="limitation", kw_only=True, validator=in_(get_args(NoticeKind))
    )
    """For a caveat to which no policy gave a kind."""
    keep_together: bool = attrs.field(default=False, kw_only=True, validator=instance_of(bool))
    """Whether a kept claim brings its note, and a kept note its claim. Only for a tie by mark."""
    qualifies: bool = attrs.field(default=True, kw_only=True, validator=instance_of(bool))
    """False for a marked note that only cites a source. It is no caveat, but `locate` shows it."""
