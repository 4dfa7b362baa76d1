"""Summarises any range or group of lines by its size and its share of likely content."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from smallprint_scope.learned._arrays import Array, prefix_sums, sigmoid
from smallprint_scope.learned._inputs import FACTS, Inputs

# What is summed over the lines. The first six and the four after `NEAR_COPIES` count words.
WORDS, LIKELY, PROSE, MARKUP, TEXT, LINKED, LINES, HEADINGS, IMAGES, NEAR_COPIES = range(10)
CONTENT_TOPIC, OPENING_TOPIC, FROM_BODY, SENTENCES, DESCRIPTION, TITLE = range(10, 16)

SUMMARY = (
    *("likely", "prose", "markup_score", "text_score", "linked", "words", "lines"),
    *("share_of_words", "share_of_likely", "share_of_prose", "headings", "images", "near_copies"),
    *("content_topic", "opening_topic", "from_body", "sentences", "has_summary", "has_title"),
)
WINDOWS = ("before_2", "before_8", "before_30", "after_2", "after_8", "after_30")
WINDOW_SUMMARY = ("words", "likely", "prose", "markup_score", "text_score", "linked")

_FAR_EDGES, _NEAR_EDGES = np.array([-2, -8, -30, 3, 9, 31]), np.array([0, 0, 0, 1, 1, 1])
_PROSE_WORDS = 12
_IMAGE = FACTS["objects"].index("img")


def summary_columns(names: Sequence[str]) -> list[int]:
    return [SUMMARY.index(name) for name in names]


class Sums:
    def __init__(self, inputs: Inputs, markup: Array, text: Array) -> None:
        facts, words = inputs.facts, inputs.words + 0.5
        self.likely = sigmoid(0.6 * (markup + text))
        self.prose = (words > _PROSE_WORDS) * (1 - facts["linked"]) * (0.5 + facts["sentence"] / 2)
        self.topical = _topical(inputs, self.likely)
        by_word = (self.likely, self.prose, sigmoid(markup), sigmoid(text), facts["linked"])
        by_line = (inputs.ranks > 0, facts["objects"][:, _IMAGE], facts["near_copies"] > 0)
        wording = (*self.topical.T, facts["from_body"], facts["sentence"])
        self.columns = np.column_stack(
            [
                *(words, *(words * share for share in by_word)),
                *(np.ones(len(words)), *by_line),
                *(words * share for share in wording),
                *(facts["is_summary"] * facts["from_summary"], facts["is_title"] ** 2),
            ]
        )
        self.prefix = prefix_sums(self.columns)
        self.total = self.prefix[-1] + 1e-6

    def windows(self) -> Array:
        """For each line, the `WINDOW_SUMMARY` of each of the `WINDOWS`."""
        lines, totals = np.arange(len(self.likely))[:, None], self.prefix[:, :LINES].copy()
        sums = abs(totals.take(lines + _FAR_EDGES, 0, mode="clip") - totals[lines + _NEAR_EDGES])
        sums = sums.astype(np.float32)
        summary = sums / (sums[..., WORDS, None] + 1e-6)
        summary[..., WORDS] = np.log1p(sums[..., WORDS])
        flat: Array = summary.reshape(len(lines), -1)
        return flat

    def among(self, groups: Array) -> Array:
        """For each line, the `SUMMARY` of the lines that have its number in `groups`."""
        width = self.columns.shape[1]
        cells = (groups * width)[:, None] + np.arange(width)
        sums = np.bincount(cells.ravel(), self.columns.ravel()).reshape(-1, width)
        return self.summarise(sums).take(groups, 0)

    def summarise(self, sums: Array) -> Array:
        """The `SUMMARY` of each row of sums."""
        words, lines = sums[:, WORDS, None], sums[:, LINES, None]
        parts = (
            sums[:, LIKELY:LINES] / (words + 1e-6),
            np.log1p(np.abs(sums[:, [WORDS, LINES]])),
            np.sqrt(np.abs(sums[:, WORDS:MARKUP] / self.total[WORDS:MARKUP])),
            sums[:, HEADINGS:CONTENT_TOPIC] / (lines + 1e-6),
            sums[:, CONTENT_TOPIC:DESCRIPTION] / (words + 1e-6),
            np.minimum(sums[:, DESCRIPTION:], 1),
        )
        return np.concatenate(parts, axis=1, dtype=np.float32)


def _topical(inputs: Inputs, likely: Array) -> Array:
    """How much of each line's vocabulary recurs in the likely content, and in the opening."""
    facts, owners, size = inputs.facts, inputs.topic_owners, len(likely)
    if not len(owners):
        return np.zeros((size, 2))
    counts = np.bincount(owners, minlength=size) + 2
    opening = facts["is_title"] ** 2 + facts["is_summary"] * facts["from_summary"]
    columns = []
    for weights, scale in ((likely, 0.5), (opening, 3)):
        own = weights[owners]
        elsewhere = np.bincount(inputs.topics, own)[inputs.topics] - own
        columns.append(np.bincount(owners, np.minimum(elsewhere * scale, 1), size) / counts)
    return np.column_stack(columns)
