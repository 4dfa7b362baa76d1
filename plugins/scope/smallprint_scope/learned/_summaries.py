"""Summarises any range or group of lines by its size and its share of likely content."""

from __future__ import annotations

from collections.abc import Iterable

from smallprint_scope.learned._arrays import sigmoid
from smallprint_scope.learned._inputs import Inputs
from smallprint_scope.learned._vectors import (
    Vector,
    arange,
    bincount,
    log1p,
    maximum,
    minimum,
    prefix_sums,
    sqrt,
    zeros,
)

SUMMARY = (
    *("likely", "prose", "markup_score", "text_score", "linked", "words", "lines"),
    *("share_of_words", "share_of_likely", "share_of_prose", "headings", "images", "near_copies"),
    *("content_topic", "opening_topic", "from_body", "sentences", "has_summary", "has_title"),
)
WINDOWS = ("before_2", "before_8", "before_30", "after_2", "after_8", "after_30")
WINDOW_SUMMARY = ("words", "likely", "prose", "markup_score", "text_score", "linked")
TINY = 1e-6
"""Keeps a divisor from being zero."""

_BY_LINE = frozenset({"headings", "images", "near_copies"})
_BY_WORD = frozenset(
    """likely prose markup_score text_score linked content_topic opening_topic from_body
    sentences""".split()
)
_PROSE_WORDS = 12
_TOPIC_BUCKETS = 1 << 16


class Summary:
    """Sums over several sets of lines."""

    def __init__(self, sums: dict[str, Vector], total: dict[str, float]) -> None:
        self.sums, self._total = sums, total
        self._parts: dict[str, Vector] = {}

    def parts(self, names: Iterable[str]) -> dict[str, Vector]:
        """These parts of each set's `SUMMARY`, and those that were asked for before."""
        sums, parts, words = self.sums, self._parts, self.sums["words"] + TINY
        for name in names:
            if name in parts:
                continue
            if name in _BY_WORD:
                parts[name] = sums[name] / words
            elif name in _BY_LINE:
                parts[name] = sums[name] / (sums["lines"] + TINY)
            elif name in ("words", "lines"):
                parts[name] = log1p(sums[name])
            elif name in ("has_summary", "has_title"):
                parts[name] = minimum(sums[name], 1)
            else:
                summed = name.removeprefix("share_of_")
                parts[name] = sqrt(abs(sums[summed] / self._total[summed]))
        return parts


class Sums:
    """What is summed over lines, in `columns`, under the name of the part that it gives."""

    def __init__(self, inputs: Inputs, markup: Vector, text: Vector) -> None:
        facts, words = inputs.facts, inputs.words + 0.5
        self.likely = sigmoid(0.6 * (markup + text))
        self.prose = (words > _PROSE_WORDS) * (1 - facts["linked"]) * (0.5 + facts["sentence"] / 2)
        has_summary = facts["is_summary"] * facts["from_summary"]
        has_title = facts["is_title"] * facts["is_title"]
        self.shares = {
            "likely": self.likely,
            "prose": self.prose,
            "markup_score": sigmoid(markup),
            "text_score": sigmoid(text),
            "linked": facts["linked"],
            "sentences": facts["sentence"],
        }
        """The columns that count words, as shares of each line's."""
        if "from_body" in facts:
            self.shares["from_body"] = facts["from_body"]
        if inputs.topics is not None:
            self.shares["content_topic"] = _recurring(*inputs.topics, self.likely, 0.5)
            self.shares["opening_topic"] = _recurring(*inputs.topics, has_title + has_summary, 3)
        self.columns: dict[str, Vector] = {
            **{name: words * share for name, share in self.shares.items()},
            "words": words,
            "lines": zeros(len(words)) + 1,
            "headings": inputs.ranks > 0,
            "images": facts["objects.img"],
            "near_copies": facts["near_copies"] > 0,
            "has_summary": has_summary,
            "has_title": has_title,
        }
        self.prefix = {name: prefix_sums(column) for name, column in self.columns.items()}
        self.total = {name: sums[-1] + TINY for name, sums in self.prefix.items()}

    def over(self, firsts: Vector, stops: Vector) -> Summary:
        """Of each range of lines."""
        sums = {name: prefix[stops] - prefix[firsts] for name, prefix in self.prefix.items()}
        return Summary(sums, self.total)

    def among(self, groups: Vector) -> Summary:
        """Of the lines that have each number in `groups`."""
        count = groups.max() + 1
        sums = {name: bincount(groups, column, count) for name, column in self.columns.items()}
        return Summary(sums, self.total)

    def window(self, window: str) -> Summary:
        """Of each line's neighbours in one of the `WINDOWS`. It has only the `WINDOW_SUMMARY`."""
        side, _, reach = window.partition("_")
        size, prefix = len(self.likely), self.prefix
        if side == "before":
            firsts = maximum(arange(size) - int(reach), 0)
            sums = {name: prefix[name][:-1] - prefix[name][firsts] for name in WINDOW_SUMMARY}
        else:
            stops = minimum(arange(size) + (int(reach) + 1), size)
            sums = {name: prefix[name][stops] - prefix[name][1:] for name in WINDOW_SUMMARY}
        return Summary(sums, self.total)


def _recurring(topics: Vector, lines: Vector, weights: Vector, scale: float) -> Vector:
    """How much of each line's vocabulary recurs in other lines, which count by their weights."""
    own, size = weights[lines], len(weights)
    elsewhere = bincount(topics, own, _TOPIC_BUCKETS)[topics] - own
    found = bincount(lines, minimum(elsewhere * scale, 1), size)
    return found / (bincount(lines, None, size) + 2)
