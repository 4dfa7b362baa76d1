"""The values that a result holds."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, Protocol

import attrs

from smallprint.accounting import Decisions, Link, NoticeKind, Omission, ReviewItem
from smallprint.caveats import Caveat, Claim
from smallprint.config import Config
from smallprint.document import HIDDEN_MARK, Document, Inline, Label, ReadBack, block_text
from smallprint.metadata import Metadata
from smallprint.page import Base
from smallprint.result._chunks import Chunk, ChunkOptions
from smallprint.result._evidence import Evidence
from smallprint.result._offer import Offer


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


class Exits(Protocol):
    """The exits and publishers that a result can be handed to. A higher floor provides them."""

    def render(self, result: Any, name: str) -> str: ...

    def chunks(self, result: Any, options: ChunkOptions) -> list[Chunk]: ...

    def verifiable(self) -> list[str]: ...

    def read_back(self, result: Any, name: str) -> ReadBack: ...

    def publish(
        self, result: Any, name: str, progress: Callable[[str], None], given: Mapping[str, Any]
    ) -> str: ...


@attrs.frozen
class Live:
    """What only the run that made a result can give. It is neither stored nor pickled."""

    evidence: Evidence | None
    exits: Exits


@attrs.frozen(kw_only=True, slots=False)
class ResultFields:
    """The stored part of a `Result`."""

    source: SnapshotInfo
    held: bool
    """True when there is no content to give. The first item of `review` says why."""
    partial: str | None = None
    """Why the content is only a part of the whole, if a `partial-content` item says that it is."""
    scope: str | None
    """The XPath of the scope's root, if one was selected."""
    metadata: Metadata
    document: Document = attrs.field(repr=False)
    notices: tuple[Notice, ...]
    caveats: tuple[Caveat, ...] = attrs.field(
        default=attrs.Factory(
            lambda self: tuple(notice.as_caveat() for notice in self.notices), takes_self=True
        ),
        repr=False,
    )
    """All the small print that reaches the reader. A result stored without it gives its notices."""
    offer: Offer | None = attrs.field(default=None, repr=False)
    """What the page's one product costs. `None` on any other page, and when unsure."""
    omitted: tuple[Omission, ...] = attrs.field(repr=False)
    review: tuple[ReviewItem, ...]
    links: tuple[Link, ...] = attrs.field(repr=False)
    base: Base = attrs.field(repr=False)
    decisions: Decisions | None = attrs.field(repr=False)
    """The reviewer's decisions that were applied."""
    config: Config = attrs.field(repr=False)
    versions: dict[str, str] = attrs.field(repr=False, hash=False)
    _live: Live | None = attrs.field(default=None, eq=False, repr=False)

    @property
    def status(self) -> Literal["needs_review"]:
        return "needs_review"

    @property
    def parser(self) -> str:
        """The parser whose tree the locators point into."""
        return self.config.parser

    @cached_property
    def text(self) -> str:
        """The main content as plain text, with no notices, labels or markup."""
        notes = (block for note in self.document.footnotes for block in note.blocks)
        return block_text((*self.document.blocks, *notes))
