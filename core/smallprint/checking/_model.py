"""What a check reads and what it gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Protocol

import attrs

from smallprint.accounting import Omission, ReviewItem
from smallprint.caveats import Caveat
from smallprint.document import Document, Inline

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
class SourcePassage:
    """A sentence, cell or heading of a page, on which a sentence of the summary rests."""

    text: str
    xpath: str
    context: str
    """Its headings, its unit, or its row and column headers, joined by ` › `."""
    caveats: tuple[Caveat, ...]
    """Those tied to it, each with only the claim that stands here."""
    reason: str
    """Empty for the content and the notices. Otherwise `hidden`, or why it was left out."""
    page: int


@attrs.frozen
class SentenceSources:
    sentence: str
    passages: tuple[SourcePassage, ...]
    """For each page, the closest first. Empty when nothing resembles the sentence."""


@attrs.frozen
class CheckReport:
    """True if it has findings."""

    findings: tuple[Finding, ...]
    """The most serious first."""
    sentences: int
    """How many were checked."""
    sources: tuple[SentenceSources, ...] = ()
    """One for each sentence, in order."""

    def __bool__(self) -> bool:
        return bool(self.findings)

    @property
    def note(self) -> str:
        if self.findings:
            return "These are doubts to settle. A sentence with no finding is not verified."
        return "No finding does not mean verified: the check compares words, and misses some."

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": 1,
            "sentences": self.sentences,
            "findings": list(map(attrs.asdict, self.findings)),
            "sources": [attrs.asdict(found, value_serializer=_as_json) for found in self.sources],
            "note": self.note,
        }


def _as_json(_owner: object, _field: object, value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
