"""Scores how much labelled small print reaches the reader, and how much of the notices belongs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import attrs

from benchmarks.corpus import Sample, kept, squeeze, words

UNREAD_FOLDS = frozenset({3, 4})
"""No rule for small print or metadata was written from these folds' pages or labels."""
_SHORTEST_LABELLED_LINE = 5


@attrs.frozen
class Tally:
    """Counts that add up over pages."""

    lines: int = 0
    lines_kept: int = 0
    notice_words: int = 0
    welcome_words: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*map(sum, zip(attrs.astuple(self), attrs.astuple(other), strict=True)))

    @property
    def recall(self) -> float:
        """The share of required lines that stand in the content or the notices."""
        return self.lines_kept / max(self.lines, 1)

    @property
    def precision(self) -> float:
        """The share of the notices' words that are labelled lines or reference content."""
        return self.welcome_words / max(self.notice_words, 1)


def score(sample: Sample, labelled: Sequence[Mapping[str, str]], text: str, notices: str) -> Tally:
    """Score one labelled page, given an extractor's main text and its notices, one a line."""
    output = squeeze(text + notices)
    required = [line["text"] for line in labelled if line["kind"] != "neutral"]
    welcome = squeeze(sample.content + "".join(line["text"] for line in labelled))
    sizes = [(line, len(words(line))) for line in notices.splitlines()]
    judged = [(line, size) for line, size in sizes if size >= _SHORTEST_LABELLED_LINE]
    return Tally(
        lines=len(required),
        lines_kept=sum(kept(line, output) for line in required),
        notice_words=sum(size for _, size in judged),
        welcome_words=sum(size for line, size in judged if kept(line, welcome)),
    )
