"""Summarises any range or group of lines by its size and its share of likely content."""

from __future__ import annotations

import numpy as np

from smallprint_scope.learned._arrays import Array, prefix_sums, sigmoid, sum_columns
from smallprint_scope.learned._inputs import Inputs

# What is summed over lines. The first rows count words, and a summary divides them by all words.
_BY_WORD = (
    *("likely", "prose", "markup_score", "text_score", "linked"),
    *("sentences", "from_body", "content_topic", "opening_topic"),
)
_BY_LINE = ("headings", "images", "near_copies")
_SIZES = ("words", "lines")
_PRESENT = ("has_summary", "has_title")
_SUMMED = (*_BY_WORD, *_BY_LINE, *_SIZES, *_PRESENT)
_OF_PAGE = ("words", "likely", "prose")

SUMMARY = (*_SUMMED, *(f"share_of_{name}" for name in _OF_PAGE))
"""The rows of a summary. A table of sums has the same rows, but for the shares of the page."""
ROW = {name: row for row, name in enumerate(SUMMARY)}
WINDOWS = ("before_2", "before_8", "before_30", "after_2", "after_8", "after_30")
WINDOW_SUMMARY = ("words", "likely", "prose", "markup_score", "text_score", "linked")
TINY = 1e-6
"""Keeps a divisor from being zero."""

_PROSE_WORDS = 12
_TOPIC_BUCKETS = 1 << 16


def rows_of(names: tuple[str, ...]) -> Array:
    return np.array([ROW[name] for name in names])


_WORD_ROWS, _LINE_ROWS, _SIZE_ROWS, _PRESENT_ROWS = (
    slice(ROW[names[0]], ROW[names[-1]] + 1) for names in (_BY_WORD, _BY_LINE, _SIZES, _PRESENT)
)
_OF_PAGE_ROWS, _WINDOW_ROWS = rows_of(_OF_PAGE), rows_of(WINDOW_SUMMARY)


class Sums:
    """Each line's own sums, in `by_line`, from which those of any set of lines are added up."""

    def __init__(self, inputs: Inputs, markup: Array, text: Array) -> None:
        facts, words = inputs.facts, inputs.words + 0.5
        self.likely = sigmoid(0.6 * (markup + text))
        self.prose = (words > _PROSE_WORDS) * (1 - facts["linked"]) * (0.5 + facts["sentence"] / 2)
        has_summary = facts["is_summary"] * facts["from_summary"]
        has_title = facts["is_title"] * facts["is_title"]
        self.own: dict[str, Array | float] = {
            "likely": self.likely,
            "prose": self.prose,
            "markup_score": sigmoid(markup),
            "text_score": sigmoid(text),
            "linked": facts["linked"],
            "sentences": facts["sentence"],
            "from_body": facts.get("from_body", 0),
            "headings": inputs.ranks > 0,
            "images": facts["objects.img"],
            "near_copies": facts["near_copies"] > 0,
            "words": words,
            "lines": 1,
            "has_summary": has_summary,
            "has_title": has_title,
        }
        """Each line's values, before those that count words are multiplied by its words."""
        if inputs.topics is not None:
            self.own["content_topic"] = _recurring(*inputs.topics, self.likely, 0.5)
            self.own["opening_topic"] = _recurring(*inputs.topics, has_title + has_summary, 3)
        self.by_line = np.zeros((len(_SUMMED), len(words)))
        for name, values in self.own.items():
            self.by_line[ROW[name]] = values
        self.by_line[_WORD_ROWS] *= words
        self.prefix = prefix_sums(self.by_line)
        self.total = self.prefix[:, -1] + TINY

    def over(self, firsts: Array, stops: Array) -> Array:
        """A column of sums for each range of lines."""
        sums: Array = self.prefix.take(stops, 1) - self.prefix.take(firsts, 1)
        return sums

    def among(self, groups: Array) -> Array:
        """A column of sums for the lines that have each number in `groups`."""
        return sum_columns(self.by_line, groups, groups.max() + 1)

    def summarise(self, sums: Array) -> Array:
        """The `SUMMARY` of each column of sums."""
        return np.concatenate(
            [
                sums[_WORD_ROWS] / (sums[ROW["words"]] + TINY),
                sums[_LINE_ROWS] / (sums[ROW["lines"]] + TINY),
                np.log1p(sums[_SIZE_ROWS]),
                np.minimum(sums[_PRESENT_ROWS], 1),
                np.sqrt(abs(sums[_OF_PAGE_ROWS] / self.total[_OF_PAGE_ROWS, None])),
            ]
        )

    def window(self, window: str) -> Array:
        """The `WINDOW_SUMMARY` of each line's neighbours in one of the `WINDOWS`."""
        side, _, reach = window.partition("_")
        lines, prefix = np.arange(len(self.likely)), self.prefix[_WINDOW_ROWS]
        if side == "before":
            sums: Array = prefix[:, :-1] - prefix.take(lines - int(reach), 1, mode="clip")
        else:
            sums = prefix.take(lines + (int(reach) + 1), 1, mode="clip") - prefix[:, 1:]
        words, shares = sums[0], sums[1:]
        shares /= words + TINY
        np.log1p(words, out=words)
        return sums


def _recurring(topics: Array, lines: Array, weights: Array, scale: float) -> Array:
    """How much of each line's vocabulary recurs in other lines, which count by their weights."""
    own, size = weights[lines], len(weights)
    elsewhere = np.bincount(topics, own, _TOPIC_BUCKETS)[topics] - own
    found = np.bincount(lines, np.minimum(elsewhere * scale, 1), size)
    return found / (np.bincount(lines, None, size) + 2)
