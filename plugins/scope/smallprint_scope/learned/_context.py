"""The second stage's input: each line's own facts, and sums over the lines around it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array, climb, latest, running, sigmoid
from smallprint_scope.learned._evidence import Evidence

# Windows of 2, 8 and 30 lines before a line, and after it.
_FAR_EDGES, _NEAR_EDGES = np.array([-2, -8, -30, 3, 9, 31]), np.array([0, 0, 0, 1, 1, 1])
_ANCESTOR_SHARES = (0.04, 0.2, 0.55)
_PROSE_WORDS = 12
_MOST_ROWS = 20_000


class FirstScores(NamedTuple):
    markup: Array
    text: Array
    genre: Array


def describe(evidence: Evidence, first: FirstScores) -> Iterator[Array]:
    """Tables with one row for each line, and one column for each feature. Most pages need one."""
    size, features = len(evidence.words), _features(evidence, first)
    if size > _MOST_ROWS:
        # At full precision, the features of a page at the limit of nodes would take gigabytes.
        features = (block.astype(np.float16) for block in features)
    blocks = [block if block.ndim > 1 else block[:, None] for block in features]
    width = sum(block.shape[1] for block in blocks)
    for start in range(0, size, _MOST_ROWS):
        table, column = np.empty((min(size - start, _MOST_ROWS), width), np.float32), 0
        for block in blocks:
            rows = block[start : start + _MOST_ROWS] if len(block) > 1 else block
            table[:, column : column + block.shape[1]] = rows
            column += block.shape[1]
        yield table


def find_headline(evidence: Evidence, likely: Array) -> int:
    """The line that is most like the page's headline."""
    facts, ranks = evidence.facts, evidence.ranks
    looks = facts["is title"] + (ranks == 1) * 0.7 + (ranks > 0) * 0.2
    return int(np.argmax(looks + 0.5 * likely - 0.3 * facts["linked"]))


class _Sums:
    """Summarises any range or group of lines by its size and its share of likely content."""

    def __init__(self, evidence: Evidence, markup: Array, text: Array) -> None:
        facts, words = evidence.facts, evidence.words + 0.5
        self.likely = sigmoid(0.6 * (markup + text))
        self.prose = (words > _PROSE_WORDS) * (1 - facts["linked"]) * (0.5 + facts["sentence"] / 2)
        self.topical = _topical(evidence, self.likely)
        by_word = (self.likely, self.prose, sigmoid(markup), sigmoid(text), facts["linked"])
        by_line = (evidence.ranks > 0, facts["objects"][:, 0], facts["near copies"] > 0)
        wording = (*self.topical.T, facts["from body"], facts["sentence"])
        self.columns = np.column_stack(
            [
                *(words, *(words * share for share in by_word)),
                *(np.ones(len(words)), *by_line),
                *(words * share for share in wording),
                *(facts["is summary"] * facts["from summary"], facts["is title"] ** 2),
            ]
        )
        self.running = running(self.columns)
        self.total = self.running[-1] + 1e-6

    def windows(self) -> Array:
        """For each line, a short summary of each of the windows before and after it."""
        lines, totals = np.arange(len(self.likely))[:, None], self.running[:, :6].copy()
        sums = abs(totals.take(lines + _FAR_EDGES, 0, mode="clip") - totals[lines + _NEAR_EDGES])
        sums = sums.astype(np.float32)
        summary = sums / (sums[..., :1] + 1e-6)
        summary[..., 0] = np.log1p(sums[..., 0])
        flat: Array = summary.reshape(len(lines), -1)
        return flat

    def among(self, groups: Array) -> Array:
        width = self.columns.shape[1]
        cells = (groups * width)[:, None] + np.arange(width)
        sums = np.bincount(cells.ravel(), self.columns.ravel()).reshape(-1, width)
        return self.summarise(sums).take(groups, 0)

    def summarise(self, sums: Array) -> Array:
        summary = np.empty((len(sums), 19), np.float32)
        summary[:, :5] = sums[:, 1:6] / (sums[:, :1] + 1e-6)
        summary[:, 5:7] = np.log1p(np.abs(sums[:, 0:7:6]))
        summary[:, 7:10] = np.sqrt(np.abs(sums[:, :3] / self.total[:3]))
        summary[:, 10:13] = sums[:, 7:10] / (sums[:, 6:7] + 1e-6)
        summary[:, 13:17] = sums[:, 10:14] / (sums[:, :1] + 1e-6)
        summary[:, 17:] = np.minimum(sums[:, 14:], 1)
        return summary


def _topical(evidence: Evidence, likely: Array) -> Array:
    """How much of each line's vocabulary recurs in the likely content, and in the opening."""
    facts, owners, size = evidence.facts, evidence.topic_owners, len(likely)
    counts = np.bincount(owners, minlength=size) + 2
    opening = facts["is title"] ** 2 + facts["is summary"] * facts["from summary"]
    columns = []
    for weights, scale in ((likely, 0.5), (opening, 3)):
        own = weights[owners]
        elsewhere = np.bincount(evidence.topics, own)[evidence.topics] - own
        columns.append(np.bincount(owners, np.minimum(elsewhere * scale, 1), size) / counts)
    return np.column_stack(columns)


def _features(evidence: Evidence, first: FirstScores) -> Iterator[Array]:
    markup, text = first.markup.sum(axis=1), first.text.sum(axis=1)
    sums, size, facts = _Sums(evidence, markup, text), len(markup), evidence.facts
    lines = np.arange(size)
    centre = (markup * sums.columns[:, 1]).sum() / sums.total[1]
    yield from facts.values()
    yield from (first.markup, first.text, markup, text, markup - centre, sums.likely)
    yield sums.topical
    yield first.genre[None]
    yield sums.summarise(sums.total[None])[:, [0, 1, 2, 3, 4, 5, 6, 10, 11, 12, 13, 14, 15, 17]]
    yield sums.running[:-1, [0, 1, 2, 6]] / sums.total[[0, 1, 2, 6]]

    own = np.column_stack([markup, text, facts["words"], facts["linked"], evidence.ranks > 0])
    yield from (own.take(lines + step, axis=0, mode="clip") for step in (-1, 1))
    yield sums.windows()
    yield from map(sums.among, evidence.peers)
    yield from _sections(evidence, sums, text)
    yield from _ancestors(evidence, sums)


def _sections(evidence: Evidence, sums: _Sums, text: Array) -> Iterator[Array]:
    """The lines under the same heading, and that heading."""
    is_heading = evidence.ranks > 0
    heading = np.maximum(latest(is_heading), 0)
    yield sums.among(is_heading.cumsum())
    yield from (text[heading], evidence.ranks[heading], evidence.facts["linked"][heading])
    yield evidence.facts["text cues"][heading, 3:8]
    yield np.log1p(np.arange(len(text)) - heading)


def _ancestors(evidence: Evidence, sums: _Sums) -> Iterator[Array]:
    firsts, stops, parents, homes = (
        evidence.firsts,
        evidence.stops,
        evidence.parents,
        evidence.homes,
    )
    totals = sums.running[stops] - sums.running[firsts]
    summaries, shares = sums.summarise(totals), totals[:, 0] / sums.total[0]
    before = sums.running[:-1, 0]
    growing = (climb(parents, shares > least)[homes] for least in _ANCESTOR_SHARES)
    for around in (homes, parents[homes], parents[parents[homes]], *growing):
        yield summaries.take(around, 0)
        yield (before - sums.running[firsts[around], 0]) / (totals[around, 0] + 1e-6)

    # The container that would score best if it were the content, by two opinions.
    for column in (1, 2):
        best = np.argmax(totals[:, column] / (totals[:, 0] + sums.total[column]))
        yield from _bearing(evidence, sums, summaries, firsts[best], stops[best])
        yield summaries[best][None, [0, 5, 7, 9]]
    yield from _openings(evidence, sums, summaries)
    # The container with the most prose in lines of its own.
    densest = np.argmax(np.bincount(homes, sums.columns[:, 2] * sums.likely, len(firsts)))
    yield from _bearing(evidence, sums, summaries, firsts[densest], stops[densest])
    yield homes == densest


def _openings(evidence: Evidence, sums: _Sums, summaries: Array) -> Iterator[Array]:
    """Each line's relation to the headline and to the first paragraph."""
    facts, homes = evidence.facts, evidence.homes
    title = find_headline(evidence, sums.likely)
    yield from _bearing(evidence, sums, summaries, title, title + 1)
    article = climb(evidence.parents, evidence.articles)[homes]
    yield from (article == article[title], article[title : title + 1] > 0)
    yield summaries[:, [7, 9, 17, 18]][article]

    after = np.arange(len(homes)) - title
    ledes = facts["is summary"] * facts["from summary"] * (0.3 + sums.likely)
    ledes += 0.05 * sums.prose * sums.likely * (after > 0) / (1 + 0.2 * abs(after))
    lede = int(np.argmax(ledes))
    yield from _bearing(evidence, sums, summaries, lede, lede + 1)
    yield ledes[lede : lede + 1]
    yield from (peers == peers[lede] for peers in (*evidence.peers, homes))


def _bearing(
    evidence: Evidence, sums: _Sums, summaries: Array, first: int, stop: int
) -> Iterator[Array]:
    """How far each line is from the lines `first:stop`, in the text and in the tree."""
    lines = np.arange(len(evidence.words))
    offsets = lines - np.minimum(np.maximum(lines, first), stop - 1)
    yield np.sign(offsets)
    yield np.log1p(np.abs(offsets))
    yield np.log1p(np.abs(sums.running[lines - offsets, 0] - sums.running[:-1, 0]))
    common = (evidence.firsts <= first) & (evidence.stops >= stop)
    meeting = climb(evidence.parents, common)[evidence.homes]
    yield summaries[:, [0, 4, 7]][meeting]
    yield np.log1p(common.sum() - common.cumsum()[meeting])
