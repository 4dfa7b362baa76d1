"""The second stage's input: each line's facts and scores, and summaries of the lines around it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from smallprint_scope.learned._arrays import Array, log_counts, prefix_sums, sigmoid
from smallprint_scope.learned._inputs import FACTS, KINDS, TEXT_ROLES, Inputs
from smallprint_scope.learned._lexicon import Scores
from smallprint_scope.learned._markup import MARKUP_ROLES
from smallprint_scope.learned._network import MOST_LINES
from smallprint_scope.learned._units import NEIGHBOURHOODS, SUMMARISED

# The rows of a summary: means by word, means by line, logarithms of sums, and shares of the page.
_BY_WORD = ("likely", "markup_score", "text_score", "prose", "linked")
_BY_LINE = ("headings", "prices")
_SIZES = ("words", "lines", "titles")
_SHARES = ("share_of_words", "share_of_likely", "share_of_prose")
_SUMMARY = (*_BY_WORD, *_BY_LINE, *_SIZES, *_SHARES)
_PART_STOPS = list(accumulate(map(len, (_BY_WORD, _BY_LINE, _SIZES))))
_PROSE_WORDS = 12
_TINY = 1e-6  # Keeps a divisor from being zero.

FEATURES = (
    *FACTS,
    *(f"score.markup_{role}" for role in MARKUP_ROLES),
    *(f"score.text_{role}" for role in TEXT_ROLES),
    *(f"own.{name}" for name in (*_BY_WORD[:4], "markup", "text", "markup_centred")),
    *(f"kind.{kind}" for kind in KINDS),
    *(f"{near}.summary.{name}" for name in _SUMMARY for near in NEIGHBOURHOODS[SUMMARISED]),
)
"""Weights name them, so never change what a name means: add a new one."""


def feature_tables(inputs: Inputs, scores: Scores) -> Iterator[Array]:
    """For each run of lines, a table with a row for each of the `FEATURES`."""
    fact, words, around = inputs.fact, inputs.words + 0.5, inputs.around
    markup, text = scores.markup.sum(axis=0), scores.text.sum(axis=0)
    chances = sigmoid(np.array([0.6 * (markup + text), markup, text]))
    prose = (words > _PROSE_WORDS) * (1 - fact("linked")) * (1 + fact("sentence")) / 2
    by_word = np.array([*chances, prose, fact("linked")])
    by_line = inputs.ranks > 0, fact("marks.currency")
    sizes = words, np.ones(len(words)), fact("is_title") ** 2
    shares = np.array([words, chances[0] * words, prose * words])
    shares /= shares.sum(axis=1, keepdims=True) + _TINY
    centred = markup - (markup * shares[1]).sum()
    own = np.concatenate([scores.markup, scores.text, by_word[:4], [markup, text, centred]])
    summed = np.concatenate([by_word * words, by_line, sizes, shares])
    sums = prefix_sums(summed.take(around.order[: around.stops[SUMMARISED].max()], 1))
    for start in range(0, len(words), MOST_LINES):
        lines = slice(start, start + MOST_LINES)
        firsts, stops = (edges[SUMMARISED, lines] for edges in (around.firsts, around.stops))
        summaries = _summarise((sums.take(stops, 1) - sums.take(firsts, 1)).astype(np.float32))
        kinds = scores.kinds[:, None].repeat(firsts.shape[1], 1)
        parts = inputs.facts[:, lines], own[:, lines], kinds, summaries
        yield np.concatenate(parts, dtype=np.float32)


def _summarise(sums: Array) -> Array:
    """Turns sums, by row of the `_SUMMARY`, neighbourhood and line, into rows of features."""
    by_word, by_line, sizes, shares = np.split(sums, _PART_STOPS)
    by_word /= sizes[0] + _TINY
    by_line /= sizes[1] + _TINY
    sizes[:] = log_counts(sizes)
    np.sqrt(abs(shares), out=shares)
    return sums.reshape(-1, sums.shape[-1])
