"""What a comparison reads, and one change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Protocol

import attrs

from smallprint.accounting import NoticeKind, Omission
from smallprint.caveats import Caveat, Claim
from smallprint.document import Document, Inline


@attrs.frozen(kw_only=True)
class Version:
    """What a comparison needs of a `Result`, which lies on a higher floor."""

    document: Document
    notices: Sequence[StoredNotice]
    caveats: Sequence[Caveat]
    omitted: Sequence[Omission]
    names: frozenset[str]
    """Its addresses and its title. Snapshots that share one are of the same page."""


class StoredNotice(Protocol):
    @property
    def inlines(self) -> tuple[Inline, ...]: ...
    @property
    def xpath(self) -> str: ...
    @property
    def kind(self) -> NoticeKind: ...


@attrs.frozen(kw_only=True)
class Change:
    """Words that one snapshot has and the other lacks or puts differently."""

    action: Literal["added", "removed", "reworded"]
    place: Literal["content", "caveat", "outside"]
    before: str | None = None
    """The old words, without their marks. `None` if they were added."""
    after: str | None = None
    old_xpath: str | None = None
    new_xpath: str | None = None
    context: str = ""
    """The names of its units, or for a note those of its first claim, joined by ` › `."""
    claims: tuple[Claim, ...] = ()
    """What a caveat qualifies."""
    kind: NoticeKind | None = None
    """A caveat's kind."""
    figures: bool = False
    """Whether a number changed, or a price or percentage came or went."""

    def segments(self) -> list[tuple[Literal["same", "removed", "added"], str]]:
        """Both wordings as one text, in pieces."""
        from smallprint.changes._words import segments  # rapidfuzz is slow to import

        return segments(self.before or "", self.after or "")

    def to_dict(self) -> dict[str, Any]:
        return attrs.asdict(self) | {"claims": list(map(attrs.asdict, self.claims))}
