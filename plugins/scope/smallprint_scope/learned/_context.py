"""The groups of features: each line's own facts, and summaries of the lines around it.

A feature's name is stored with the weights. Never change what a name means: add a new one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array, latest, nearest_ancestor
from smallprint_scope.learned._cues import TEXT_CUES
from smallprint_scope.learned._inputs import FACTS, KINDS, MARKUP_ROLES, PEERS, TEXT_ROLES, Inputs
from smallprint_scope.learned._summaries import (
    LIKELY,
    LINES,
    PROSE,
    SUMMARY,
    WINDOW_SUMMARY,
    WINDOWS,
    WORDS,
    Sums,
    summary_columns,
)

_PAGE = (
    *("likely", "prose", "markup_score", "text_score", "linked", "words", "lines", "headings"),
    *("images", "near_copies", "content_topic", "opening_topic", "from_body", "has_summary"),
)
_POSITION = {"words": WORDS, "likely": LIKELY, "prose": PROSE, "lines": LINES}
_NEIGHBOUR = ("markup_score", "text_score", "words", "linked", "is_heading")
_HEADING_CUES = ("onward", "account", "sharing", "legal", "talk")
_BEST = ("likely", "words", "share_of_words", "share_of_prose")
_ARTICLE = ("share_of_words", "share_of_prose", "has_summary", "has_title")
_SHARED = ("likely", "linked", "share_of_words")
_DISTANCE = ("side", "lines_away", "words_away", *(f"shared_{x}" for x in _SHARED), "levels_away")


class FirstScores(NamedTuple):
    markup: Array
    text: Array
    genre: Array


def find_headline(inputs: Inputs, likely: Array) -> int:
    """The line that is most like the page's headline."""
    facts, ranks = inputs.facts, inputs.ranks
    scores = facts["is_title"] + (ranks == 1) * 0.7 + (ranks > 0) * 0.2
    return int(np.argmax(scores + 0.5 * likely - 0.3 * facts["linked"]))


class Context:
    """What several groups need, each part computed when the first of them asks."""

    def __init__(self, inputs: Inputs, first: FirstScores) -> None:
        self.inputs, self.first = inputs, first
        self.markup, self.text = first.markup.sum(axis=1), first.text.sum(axis=1)
        self.sums = Sums(inputs, self.markup, self.text)
        self.lines = np.arange(len(self.markup))

    @cached_property
    def totals(self) -> Array:
        """The sums over each container."""
        totals: Array = self.sums.prefix[self.inputs.stops] - self.sums.prefix[self.inputs.firsts]
        return totals

    @cached_property
    def summaries(self) -> Array:
        return self.sums.summarise(self.totals)

    @cached_property
    def headline(self) -> int:
        return find_headline(self.inputs, self.sums.likely)

    def distance(self, first: int, stop: int) -> Iterator[Array]:
        """How far each line is from the lines `first:stop`, in the text and in the tree."""
        inputs, lines, words = self.inputs, self.lines, self.sums.prefix[:, WORDS]
        offsets = lines - np.minimum(np.maximum(lines, first), stop - 1)
        yield np.sign(offsets)
        yield np.log1p(np.abs(offsets))
        yield np.log1p(np.abs(words[lines - offsets] - words[:-1]))
        common = (inputs.firsts <= first) & (inputs.stops >= stop)
        shared = nearest_ancestor(inputs.parents, common)[inputs.containers]
        yield self.summaries[:, summary_columns(_SHARED)][shared]
        yield np.log1p(common.sum() - common.cumsum()[shared])


def _fact(name: str, context: Context) -> Iterator[Array]:
    yield context.inputs.facts[name]


def _scores(context: Context) -> Iterator[Array]:
    first, markup, sums = context.first, context.markup, context.sums
    centre = (markup * sums.columns[:, LIKELY]).sum() / sums.total[LIKELY]
    yield from (first.markup, first.text, markup, context.text, markup - centre, sums.likely)


def _topic(context: Context) -> Iterator[Array]:
    yield context.sums.topical


def _kind(context: Context) -> Iterator[Array]:
    yield context.first.genre[None]


def _page(context: Context) -> Iterator[Array]:
    yield context.sums.summarise(context.sums.total[None])[:, summary_columns(_PAGE)]


def _position(context: Context) -> Iterator[Array]:
    columns = list(_POSITION.values())
    yield context.sums.prefix[:-1, columns] / context.sums.total[columns]


def _neighbour(step: int, context: Context) -> Iterator[Array]:
    facts, is_heading = context.inputs.facts, context.inputs.ranks > 0
    own = [context.markup, context.text, facts["words"], facts["linked"], is_heading]
    yield np.column_stack(own).take(context.lines + step, axis=0, mode="clip")


def _windows(context: Context) -> Iterator[Array]:
    yield context.sums.windows()


def _peers(name: str, context: Context) -> Iterator[Array]:
    yield context.sums.among(context.inputs.peers[PEERS.index(name)])


def _section(context: Context) -> Iterator[Array]:
    """The lines under the same heading."""
    yield context.sums.among((context.inputs.ranks > 0).cumsum())


def _heading(context: Context) -> Iterator[Array]:
    """The heading above the line."""
    ranks, facts = context.inputs.ranks, context.inputs.facts
    heading = np.maximum(latest(ranks > 0), 0)
    yield from (context.text[heading], ranks[heading], facts["linked"][heading])
    yield facts["text_cue"][:, TEXT_CUES.columns(_HEADING_CUES)][heading]
    yield np.log1p(context.lines - heading)


def _ancestor(levels: int, context: Context) -> Iterator[Array]:
    around = context.inputs.containers
    for _ in range(levels):
        around = context.inputs.parents[around]
    return _within(around, context)


def _region(least_share: float, context: Context) -> Iterator[Array]:
    """The nearest container that has this share of the page's words."""
    inputs, shares = context.inputs, context.totals[:, WORDS] / context.sums.total[WORDS]
    regions = nearest_ancestor(inputs.parents, shares > least_share)
    return _within(regions[inputs.containers], context)


def _within(around: Array, context: Context) -> Iterator[Array]:
    words = context.sums.prefix[:, WORDS]
    yield context.summaries.take(around, 0)
    before = words[:-1] - words[context.inputs.firsts[around]]
    yield before / (context.totals[around, WORDS] + 1e-6)


def _best(column: int, context: Context) -> Iterator[Array]:
    """The container that would score best if this column counted the content's words."""
    totals = context.totals
    best = np.argmax(totals[:, column] / (totals[:, WORDS] + context.sums.total[column]))
    yield from context.distance(context.inputs.firsts[best], context.inputs.stops[best])
    yield context.summaries[best][None, summary_columns(_BEST)]


def _headline(context: Context) -> Iterator[Array]:
    return context.distance(context.headline, context.headline + 1)


def _article(context: Context) -> Iterator[Array]:
    """The nearest `article` element."""
    inputs, headline = context.inputs, context.headline
    article = nearest_ancestor(inputs.parents, inputs.articles)[inputs.containers]
    yield from (article == article[headline], article[headline : headline + 1] > 0)
    yield context.summaries[:, summary_columns(_ARTICLE)][article]


def _lead(context: Context) -> Iterator[Array]:
    """The first paragraph."""
    inputs, sums, after = context.inputs, context.sums, context.lines - context.headline
    scores = inputs.facts["is_summary"] * inputs.facts["from_summary"] * (0.3 + sums.likely)
    scores += 0.05 * sums.prose * sums.likely * (after > 0) / (1 + 0.2 * abs(after))
    lead = int(np.argmax(scores))
    yield from context.distance(lead, lead + 1)
    yield scores[lead : lead + 1]
    yield from (groups == groups[lead] for groups in (*inputs.peers, inputs.containers))


def _densest(context: Context) -> Iterator[Array]:
    """The container with the most prose in lines of its own."""
    inputs, prose = context.inputs, context.sums.columns[:, PROSE] * context.sums.likely
    densest = np.argmax(np.bincount(inputs.containers, prose, len(inputs.firsts)))
    yield from context.distance(inputs.firsts[densest], inputs.stops[densest])
    yield inputs.containers == densest


class Group(NamedTuple):
    names: tuple[str, ...]
    compute: Callable[[Context], Iterable[Array]]
    """Blocks of columns, in the order of the names. A block with one row holds for every line."""


def _groups(*rows: tuple[str, Sequence[str], Callable[[Context], Iterable[Array]]]) -> list[Group]:
    return [
        Group(tuple(f"{name}.{column}" for column in columns) or (name,), compute)
        for name, columns, compute in rows
    ]


_SCORES = (
    *(f"markup_{role}" for role in MARKUP_ROLES),
    *(f"text_{role}" for role in TEXT_ROLES),
    *("markup", "text", "markup_centred", "likely"),
)
_WITHIN = (*SUMMARY, "position")
GROUPS = _groups(
    *((name, columns, partial(_fact, name)) for name, columns in FACTS.items()),
    ("score", _SCORES, _scores),
    ("topic", ("content", "opening"), _topic),
    ("kind", KINDS, _kind),
    ("page", _PAGE, _page),
    ("position", tuple(_POSITION), _position),
    ("previous", _NEIGHBOUR, partial(_neighbour, -1)),
    ("next", _NEIGHBOUR, partial(_neighbour, 1)),
    ("window", [f"{window}.{name}" for window in WINDOWS for name in WINDOW_SUMMARY], _windows),
    *((name, SUMMARY, partial(_peers, name)) for name in PEERS),
    ("section", SUMMARY, _section),
    ("heading", ("text_score", "level", "linked", *_HEADING_CUES, "lines_away"), _heading),
    ("container", _WITHIN, partial(_ancestor, 0)),
    ("parent", _WITHIN, partial(_ancestor, 1)),
    ("grandparent", _WITHIN, partial(_ancestor, 2)),
    ("small_region", _WITHIN, partial(_region, 0.04)),
    ("medium_region", _WITHIN, partial(_region, 0.2)),
    ("large_region", _WITHIN, partial(_region, 0.55)),
    ("best_by_score", (*_DISTANCE, *_BEST), partial(_best, LIKELY)),
    ("best_by_prose", (*_DISTANCE, *_BEST), partial(_best, PROSE)),
    ("headline", _DISTANCE, _headline),
    ("article", ("has_headline", "headline_in_any", *_ARTICLE), _article),
    ("lead", (*_DISTANCE, "score", *PEERS, "same_container"), _lead),
    ("densest", (*_DISTANCE, "same_container"), _densest),
)
