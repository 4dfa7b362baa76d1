"""The groups of features: each line's own facts, and summaries of the lines around it.

A feature's name is stored with the weights. Never change what a name means: add a new one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from smallprint_scope.learned._arrays import Array, first_best, latest, nearest_ancestor
from smallprint_scope.learned._inputs import FACTS, KINDS, PEERS, TEXT_ROLES, Inputs
from smallprint_scope.learned._markup import MARKUP_ROLES
from smallprint_scope.learned._summaries import (
    ROW,
    SUMMARY,
    TINY,
    WINDOW_SUMMARY,
    WINDOWS,
    Sums,
    rows_of,
)

Names = tuple[str, ...]
Values = float | Array | tuple[Array, Array]
"""One value for the page, one for each line, or some values and each line's place among them."""
Computed = Mapping[Any, Values]
"""Features by name. Under a tuple of names, the array has a row for each of them."""

EXPERTS = ("prose", "detail")
"""Further lexicons. One knows only articles, and one only the lines amid other pages' content."""

_PAGE = (
    *("likely", "prose", "markup_score", "text_score", "linked", "words", "lines", "headings"),
    *("images", "near_copies", "content_topic", "opening_topic", "from_body", "has_summary"),
)
_ROLES = (*(f"markup_{role}" for role in MARKUP_ROLES), *(f"text_{role}" for role in TEXT_ROLES))
_NEIGHBOUR = ("markup_score", "text_score", "words", "linked", "is_heading")
_HEADING_CUES = ("onward", "account", "sharing", "legal", "talk")
_BEST = ("likely", "words", "share_of_words", "share_of_prose")
_ARTICLE = ("share_of_words", "share_of_prose", "has_summary", "has_title")
_SHARED = ("likely", "linked", "share_of_words")
_SHARED_NAMES = tuple(f"shared_{name}" for name in _SHARED)
_DISTANCE = ("side", "lines_away", "words_away", *_SHARED_NAMES, "levels_away")
_POSITION = ("words", "likely", "prose", "lines")
_PAGE_ROWS, _BEST_ROWS, _ARTICLE_ROWS, _SHARED_ROWS, _POSITION_ROWS = map(
    rows_of, (_PAGE, _BEST, _ARTICLE, _SHARED, _POSITION)
)


class FirstScores(NamedTuple):
    """The lines' scores by role, and the chance of each kind of page."""

    markup: Array
    text: Array
    genre: list[float]
    experts: dict[str, Array]
    """For each of the `EXPERTS`, the scores by role of the markup and then of the text."""


def find_headline(inputs: Inputs, likely: Array) -> int:
    """The line that is most like the page's headline."""
    facts, ranks = inputs.facts, inputs.ranks
    scores = facts["is_title"] + (ranks == 1) * 0.7 + (ranks > 0) * 0.2
    return first_best(scores + 0.5 * likely - 0.3 * facts["linked"])


class Context:
    """What several groups need."""

    def __init__(self, inputs: Inputs, first: FirstScores) -> None:
        self.inputs, self.first, self.lines = inputs, first, np.arange(len(inputs.words))
        self.markup, self.text = first.markup.sum(axis=0), first.text.sum(axis=0)
        self.sums = Sums(inputs, self.markup, self.text)
        self.container_sums = self.sums.over(inputs.firsts, inputs.stops)
        self.containers = self.sums.summarise(self.container_sums)
        """A column with the `SUMMARY` of each container."""
        self.words_before = self.sums.prefix[ROW["words"], :-1]
        self.headline = find_headline(inputs, self.sums.likely)

    def distance(self, first: int, stop: int) -> dict[str | Names, Values]:
        """How far each line is from the lines `first:stop`, in the text and in the tree."""
        inputs, words = self.inputs, self.words_before
        nearest = np.minimum(np.maximum(self.lines, first), stop - 1)
        offsets = self.lines - nearest
        common = (inputs.firsts <= first) & (inputs.stops >= stop)
        shared = nearest_ancestor(inputs.parents, common)[inputs.containers]
        return {
            "side": np.sign(offsets),
            "lines_away": np.log1p(abs(offsets)),
            "words_away": np.log1p(abs(words[nearest] - words)),
            _SHARED_NAMES: (self.containers[_SHARED_ROWS], shared),
            "levels_away": (np.log1p(common.sum() - common.cumsum()), shared),
        }


def _facts(context: Context) -> Computed:
    return context.inputs.facts


def _scores(context: Context) -> Computed:
    first, markup, sums = context.first, context.markup, context.sums
    centre = (markup * sums.by_line[ROW["likely"]]).sum() / sums.total[ROW["likely"]]
    return {
        _ROLES: np.concatenate([first.markup, first.text]),
        "markup": markup,
        "text": context.text,
        "markup_centred": markup - centre,
        "likely": sums.likely,
    }


def _expert(name: str, context: Context) -> Computed:
    scores = context.first.experts[name]
    return {_ROLES: scores, "total": scores.sum(axis=0)}


def _topic(context: Context) -> Computed:
    return {name: context.sums.own[f"{name}_topic"] for name in ("content", "opening")}


def _kind(context: Context) -> Computed:
    return dict(zip(KINDS, context.first.genre, strict=True))


def _page(context: Context) -> Computed:
    """The first container holds every line."""
    return {_PAGE: (context.containers[_PAGE_ROWS], np.zeros_like(context.lines))}


def _position(context: Context) -> Computed:
    sums = context.sums
    return {_POSITION: sums.prefix[_POSITION_ROWS, :-1] / sums.total[_POSITION_ROWS, None]}


def _neighbour(step: int, context: Context) -> Computed:
    facts, is_heading = context.inputs.facts, context.inputs.ranks > 0
    own = np.array([context.markup, context.text, facts["words"], facts["linked"], is_heading])
    return {_NEIGHBOUR: own.take(context.lines + step, 1, mode="clip")}


def _window(window: str, context: Context) -> Computed:
    return {WINDOW_SUMMARY: context.sums.window(window)}


def _peers(name: str, context: Context) -> Computed:
    groups = context.inputs.peers[PEERS.index(name)]
    return {SUMMARY: (context.sums.summarise(context.sums.among(groups)), groups)}


def _section(context: Context) -> Computed:
    """The lines under the same heading."""
    is_heading = context.inputs.ranks > 0
    edges = np.concatenate([[0], is_heading.nonzero()[0], [len(is_heading)]])
    sums = context.sums.over(edges[:-1], edges[1:])
    return {SUMMARY: (context.sums.summarise(sums), is_heading.cumsum())}


def _heading(context: Context) -> Computed:
    """The heading above the line."""
    ranks, facts = context.inputs.ranks, context.inputs.facts
    heading = np.maximum(latest(ranks > 0), 0)
    return {
        "text_score": (context.text, heading),
        "level": (ranks, heading),
        "linked": (facts["linked"], heading),
        **{cue: (facts[f"text_cue.{cue}"], heading) for cue in _HEADING_CUES},
        "lines_away": np.log1p(context.lines - heading),
    }


def _ancestor(levels: int, context: Context) -> Computed:
    around = context.inputs.containers
    for _ in range(levels):
        around = context.inputs.parents[around]
    return _within(around, context)


def _region(least_share: float, context: Context) -> Computed:
    """The nearest container that has this share of the page's words."""
    shares = context.container_sums[ROW["words"]] / context.sums.total[ROW["words"]]
    regions = nearest_ancestor(context.inputs.parents, shares > least_share)
    return _within(regions[context.inputs.containers], context)


def _within(around: Array, context: Context) -> Computed:
    words, sizes = context.words_before, context.container_sums[ROW["words"]]
    before = words - words[context.inputs.firsts[around]]
    return {SUMMARY: (context.containers, around), "position": before / (sizes[around] + TINY)}


def _best(counted: str, context: Context) -> Computed:
    """The container that would score best if this sum counted the content's words."""
    inputs, sums, row = context.inputs, context.container_sums, ROW[counted]
    best = first_best(sums[row] / (sums[ROW["words"]] + context.sums.total[row]))
    own = dict(zip(_BEST, context.containers[_BEST_ROWS, best], strict=True))
    return context.distance(inputs.firsts[best], inputs.stops[best]) | own


def _headline(context: Context) -> Computed:
    return context.distance(context.headline, context.headline + 1)


def _article(context: Context) -> Computed:
    """The nearest `article` element."""
    inputs = context.inputs
    article = nearest_ancestor(inputs.parents, inputs.articles)[inputs.containers]
    return {
        "has_headline": article == article[context.headline],
        "headline_in_any": article[context.headline] > 0,
        _ARTICLE: (context.containers[_ARTICLE_ROWS], article),
    }


def _lead(context: Context) -> Computed:
    """The first paragraph."""
    inputs, sums, after = context.inputs, context.sums, context.lines - context.headline
    scores = sums.by_line[ROW["has_summary"]] * (0.3 + sums.likely)
    scores += 0.05 * sums.prose * sums.likely * (after > 0) / (1 + 0.2 * abs(after))
    lead = first_best(scores)
    groups = zip((*PEERS, "same_container"), (*inputs.peers, inputs.containers), strict=True)
    alike = {name: numbers == numbers[lead] for name, numbers in groups}
    return context.distance(lead, lead + 1) | alike | {"score": scores[lead]}


def _densest(context: Context) -> Computed:
    """The container with the most prose in lines of its own."""
    inputs, prose = context.inputs, context.sums.by_line[ROW["prose"]] * context.sums.likely
    densest = first_best(np.bincount(inputs.containers, prose, len(inputs.firsts)))
    distance = context.distance(inputs.firsts[densest], inputs.stops[densest])
    return distance | {"same_container": inputs.containers == densest}


class Group(NamedTuple):
    prefix: str
    names: Names
    """A feature's full name is the prefix and one of these."""
    compute: Callable[[Context], Computed]


_WITHIN = (*SUMMARY, "position")
GROUPS = (
    Group("", FACTS, _facts),
    Group("score.", (*_ROLES, "markup", "text", "markup_centred", "likely"), _scores),
    *(Group(f"{name}_score.", (*_ROLES, "total"), partial(_expert, name)) for name in EXPERTS),
    Group("topic.", ("content", "opening"), _topic),
    Group("kind.", KINDS, _kind),
    Group("page.", _PAGE, _page),
    Group("position.", _POSITION, _position),
    Group("previous.", _NEIGHBOUR, partial(_neighbour, -1)),
    Group("next.", _NEIGHBOUR, partial(_neighbour, 1)),
    *(Group(f"window.{name}.", WINDOW_SUMMARY, partial(_window, name)) for name in WINDOWS),
    *(Group(f"{name}.", SUMMARY, partial(_peers, name)) for name in PEERS),
    Group("section.", SUMMARY, _section),
    Group("heading.", ("text_score", "level", "linked", *_HEADING_CUES, "lines_away"), _heading),
    Group("container.", _WITHIN, partial(_ancestor, 0)),
    Group("parent.", _WITHIN, partial(_ancestor, 1)),
    Group("grandparent.", _WITHIN, partial(_ancestor, 2)),
    Group("small_region.", _WITHIN, partial(_region, 0.04)),
    Group("medium_region.", _WITHIN, partial(_region, 0.2)),
    Group("large_region.", _WITHIN, partial(_region, 0.55)),
    Group("best_by_score.", (*_DISTANCE, *_BEST), partial(_best, "likely")),
    Group("best_by_prose.", (*_DISTANCE, *_BEST), partial(_best, "prose")),
    Group("headline.", _DISTANCE, _headline),
    Group("article.", ("has_headline", "headline_in_any", *_ARTICLE), _article),
    Group("lead.", (*_DISTANCE, "score", *PEERS, "same_container"), _lead),
    Group("densest.", (*_DISTANCE, "same_container"), _densest),
)
