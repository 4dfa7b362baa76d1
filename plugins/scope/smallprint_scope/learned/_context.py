"""The groups of features: each line's own facts, and summaries of the lines around it.

A feature's name is stored with the weights. Never change what a name means: add a new one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from smallprint_scope.learned._arrays import first_best, latest
from smallprint_scope.learned._inputs import FACTS, KINDS, PEERS, TEXT_ROLES, Inputs
from smallprint_scope.learned._markup import MARKUP_ROLES
from smallprint_scope.learned._summaries import (
    SUMMARY,
    TINY,
    WINDOW_SUMMARY,
    WINDOWS,
    Summary,
    Sums,
)
from smallprint_scope.learned._vectors import (
    Vector,
    arange,
    bincount,
    log1p,
    maximum,
    minimum,
    nearest_ancestor,
)

Column = float | Vector | tuple[Vector, Vector]
"""One value for the page, one for each line, or some values and each line's place among them."""
Columns = Mapping[str, Column]
Names = Sequence[str]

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
_DISTANCE = ("side", "lines_away", "words_away", *(f"shared_{x}" for x in _SHARED), "levels_away")


class FirstScores(NamedTuple):
    """The lines' scores by role, and the chance of each kind of page."""

    markup: list[Vector]
    text: list[Vector]
    genre: list[float]


def find_headline(inputs: Inputs, likely: Vector) -> int:
    """The line that is most like the page's headline."""
    facts, ranks = inputs.facts, inputs.ranks
    scores = facts["is_title"] + (ranks == 1) * 0.7 + (ranks > 0) * 0.2
    return first_best(scores + 0.5 * likely - 0.3 * facts["linked"])


class Context:
    """What several groups need."""

    def __init__(self, inputs: Inputs, first: FirstScores) -> None:
        self.inputs, self.first, self.lines = inputs, first, arange(len(inputs.words))
        self.markup = sum(first.markup[1:], first.markup[0])
        self.text = sum(first.text[1:], first.text[0])
        self.sums = Sums(inputs, self.markup, self.text)
        self.containers = self.sums.over(inputs.firsts, inputs.stops)
        self.words_before = self.sums.prefix["words"][:-1]
        self.headline = find_headline(inputs, self.sums.likely)

    def distance(self, first: int, stop: int) -> dict[str, Column]:
        """How far each line is from the lines `first:stop`, in the text and in the tree."""
        inputs, words = self.inputs, self.words_before
        nearest = minimum(maximum(self.lines, first), stop - 1)
        offsets = self.lines - nearest
        common = (inputs.firsts <= first) & (inputs.stops >= stop)
        shared = nearest_ancestor(inputs.parents, common)[inputs.containers]
        summary = self.containers.parts(_SHARED)
        return {
            "side": minimum(maximum(offsets, -1), 1),
            "lines_away": log1p(abs(offsets)),
            "words_away": log1p(abs(words[nearest] - words)),
            **{f"shared_{name}": (summary[name], shared) for name in _SHARED},
            "levels_away": (log1p(common.sum() - common.cumsum()), shared),
        }


def _facts(context: Context, _names: Names) -> Columns:
    return context.inputs.facts


def _scores(context: Context, _names: Names) -> Columns:
    first, markup, sums = context.first, context.markup, context.sums
    centre = (markup * sums.columns["likely"]).sum() / sums.total["likely"]
    return {
        **dict(zip(_ROLES, (*first.markup, *first.text), strict=True)),
        "markup": markup,
        "text": context.text,
        "markup_centred": markup - centre,
        "likely": sums.likely,
    }


def _topic(context: Context, names: Names) -> Columns:
    return {name: context.sums.shares[f"{name}_topic"] for name in names}


def _kind(context: Context, _names: Names) -> Columns:
    return dict(zip(KINDS, context.first.genre, strict=True))


def _page(context: Context, names: Names) -> Columns:
    """The first container holds every line."""
    summary = context.containers.parts(names)
    return {name: summary[name][0] for name in names}


def _position(context: Context, names: Names) -> Columns:
    return {name: context.sums.prefix[name][:-1] / context.sums.total[name] for name in names}


def _neighbour(step: int, context: Context, _names: Names) -> Columns:
    facts, is_heading = context.inputs.facts, context.sums.columns["headings"]
    lines = minimum(maximum(context.lines + step, 0), len(context.lines) - 1)
    own = context.markup, context.text, facts["words"], facts["linked"], is_heading
    return {name: (values, lines) for name, values in zip(_NEIGHBOUR, own, strict=True)}


def _window(window: str, context: Context, names: Names) -> Columns:
    return context.sums.window(window).parts(names)


def _peers(name: str, context: Context, names: Names) -> Columns:
    return _among(context.inputs.peers[PEERS.index(name)], context, names)


def _section(context: Context, names: Names) -> Columns:
    """The lines under the same heading."""
    return _among(context.sums.columns["headings"].cumsum(), context, names)


def _among(groups: Vector, context: Context, names: Names) -> Columns:
    return _shared(context.sums.among(groups), names, groups)


def _shared(summary: Summary, names: Names, places: Vector) -> dict[str, Column]:
    parts = summary.parts(names)
    return {name: (parts[name], places) for name in names}


def _heading(context: Context, _names: Names) -> Columns:
    """The heading above the line."""
    ranks, facts = context.inputs.ranks, context.inputs.facts
    heading = maximum(latest(ranks > 0), 0)
    return {
        "text_score": (context.text, heading),
        "level": (ranks, heading),
        "linked": (facts["linked"], heading),
        **{cue: (facts[f"text_cue.{cue}"], heading) for cue in _HEADING_CUES},
        "lines_away": log1p(context.lines - heading),
    }


def _ancestor(levels: int, context: Context, names: Names) -> Columns:
    around = context.inputs.containers
    for _ in range(levels):
        around = context.inputs.parents[around]
    return _within(around, context, names)


def _region(least_share: float, context: Context, names: Names) -> Columns:
    """The nearest container that has this share of the page's words."""
    shares = context.containers.sums["words"] / context.sums.total["words"]
    regions = nearest_ancestor(context.inputs.parents, shares > least_share)
    return _within(regions[context.inputs.containers], context, names)


def _within(around: Vector, context: Context, names: Names) -> Columns:
    words, containers = context.words_before, context.containers
    before = words - words[context.inputs.firsts[around]]
    return {
        **_shared(containers, [name for name in names if name != "position"], around),
        "position": before / (containers.sums["words"][around] + TINY),
    }


def _best(counted: str, context: Context, _names: Names) -> Columns:
    """The container that would score best if this sum counted the content's words."""
    inputs, sums = context.inputs, context.containers.sums
    best = first_best(sums[counted] / (sums["words"] + context.sums.total[counted]))
    summary = context.containers.parts(_BEST)
    own = {name: summary[name][best] for name in _BEST}
    return context.distance(inputs.firsts[best], inputs.stops[best]) | own


def _headline(context: Context, _names: Names) -> Columns:
    return context.distance(context.headline, context.headline + 1)


def _article(context: Context, _names: Names) -> Columns:
    """The nearest `article` element."""
    inputs = context.inputs
    article = nearest_ancestor(inputs.parents, inputs.articles)[inputs.containers]
    return {
        "has_headline": article == article[context.headline],
        "headline_in_any": article[context.headline] > 0,
        **_shared(context.containers, _ARTICLE, article),
    }


def _lead(context: Context, _names: Names) -> Columns:
    """The first paragraph."""
    inputs, sums, after = context.inputs, context.sums, context.lines - context.headline
    scores = sums.columns["has_summary"] * (0.3 + sums.likely)
    scores += 0.05 * sums.prose * sums.likely * (after > 0) / (1 + 0.2 * abs(after))
    lead = first_best(scores)
    groups = zip((*PEERS, "same_container"), (*inputs.peers, inputs.containers), strict=True)
    alike = {name: numbers == numbers[lead] for name, numbers in groups}
    return context.distance(lead, lead + 1) | alike | {"score": scores[lead]}


def _densest(context: Context, _names: Names) -> Columns:
    """The container with the most prose in lines of its own."""
    inputs, prose = context.inputs, context.sums.columns["prose"] * context.sums.likely
    densest = first_best(bincount(inputs.containers, prose, len(inputs.firsts)))
    distance = context.distance(inputs.firsts[densest], inputs.stops[densest])
    return distance | {"same_container": inputs.containers == densest}


class Group(NamedTuple):
    prefix: str
    names: Names
    """A feature's full name is the prefix and one of these."""
    compute: Callable[[Context, Names], Columns]
    """It is told which of its names are wanted, and may give more."""


_WITHIN = (*SUMMARY, "position")
GROUPS = (
    Group("", FACTS, _facts),
    Group("score.", (*_ROLES, "markup", "text", "markup_centred", "likely"), _scores),
    Group("topic.", ("content", "opening"), _topic),
    Group("kind.", KINDS, _kind),
    Group("page.", _PAGE, _page),
    Group("position.", ("words", "likely", "prose", "lines"), _position),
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
