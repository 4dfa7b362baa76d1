"""What a check reads and what it gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Protocol

import attrs

from smallprint.accounting import Omission, ReviewItem
from smallprint.caveats import Caveat
from smallprint.document import Document, Inline
from smallprint.metadata import Metadata

LONGEST_SUMMARY = 50_000  # characters

# The most serious first.
Code = Literal["wrong-figure", "unreliable-source", "dropped-caveat", "undisclosed", "no-source"]


class _Notice(Protocol):
    @property
    def inlines(self) -> tuple[Inline, ...]: ...
    @property
    def xpath(self) -> str: ...


class CheckedPage(Protocol):
    """What a check needs of a `Result`, which lies on a higher floor."""

    @property
    def held(self) -> bool: ...
    @property
    def document(self) -> Document: ...
    @property
    def metadata(self) -> Metadata: ...
    @property
    def caveats(self) -> Sequence[Caveat]: ...
    @property
    def notices(self) -> Sequence[_Notice]: ...
    @property
    def omitted(self) -> Sequence[Omission]: ...
    @property
    def review(self) -> Sequence[ReviewItem]: ...


@attrs.frozen
class Finding:
    """A doubt about a summary, for a person or an agent to settle."""

    code: Code
    sentence: str
    """The summary's sentence, as plain text. Empty for `undisclosed`, which is about them all."""
    source: str | None = None
    """The page's words on which the sentence rests."""
    xpath: str | None = None
    """Where the source stands; for `undisclosed`, the notice."""
    text: str = ""
    """The caveat, the source's figure, the unreliable words or the notice."""
    context: str = attrs.field(default="", kw_only=True)
    """The source's headings, or its row and column headers, joined by ` › `."""
    reason: str = attrs.field(default="", kw_only=True)
    """How a caveat is tied (`mark`, `sentence` or `wording`), why a source is unreliable
    (`struck`, `hidden` or the ledger's reason), or the notice's kind."""
    page: int | None = attrs.field(default=None, kw_only=True)
    """The index of the source's page among those checked against."""


@attrs.frozen
class CheckReport:
    findings: tuple[Finding, ...]
    """The most serious first."""
    sentences: int
    """How many were checked."""

    @property
    def note(self) -> str:
        if self.findings:
            return "These are doubts to settle. A sentence with no finding is not verified."
        return "No finding does not mean verified: the check compares words, and misses some."

    def to_dict(self) -> dict[str, Any]:
        findings = [attrs.asdict(finding) for finding in self.findings]
        return {"version": 1, "sentences": self.sentences, "findings": findings, "note": self.note}
