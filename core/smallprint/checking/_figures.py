"""Figures that are not the page's.

A figure is said of the words near it. One fitted model scores how well each figure of the page
fits the words of the summary's. A second weighs the best fit that differs, its rival, against the
best that agrees, and against the signs that the summary has worked the figure out.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence, Set
from itertools import combinations, islice

from smallprint.checking._fits import ROUNDED, Fit, Wording
from smallprint.checking._limits import is_later
from smallprint.checking._mentions import NO_UNITS, Mention, PageFigures, read_mentions, significant
from smallprint.checking._passages import Trace, digits
from smallprint.checking._weights import Row, score
from smallprint.text import is_unspaced
from smallprint.text.figures import StatedFigure, normalized

_SURE = 2.0  # the logarithm of the odds at which a figure of a long summary is doubted
_EASE_IF_UNCLEAR = 0.5  # a short summary's full ease needs words that speak for the rival alone
_KINDS = ("money", "percent", "duration", "year", "month", "day")
_DIFFERENCE = re.compile(r" (?:more|less|cheaper)\b(?! [a-z]+s\b)")  # as in "$80 more"
_ASIDE = re.compile(r"[^,;]{0,12}\((?:\w* ?|~)")  # may open the same figure in another unit
_MOST_COUNTED = 12  # a summary may count this many things for itself
_ABOUT = 0.12  # the share by which a round figure after "about" may be out
_MOST_WEIGHED = 4  # rivals, and figures that agree
# The scores of fits.
_NO_FIT = -1.0  # for a figure that has nothing in common with the summary's
_BY_CHANCE = 0.5  # for one that shares no more than a common word
_SHOWN = 2.5  # for a rival to be shown although it has none of the words nearby
_PER_DISTANCE = 1.6  # is taken off a rival's, for each factor of e between the two
# The contest of words, counted in rare ones.
_OBJECTION = 2  # how much more a word counts if it speaks for the summary's figure
_SLIGHT = 0.1  # too little to tell two figures apart
_CHINESE_PERIODS = {"hour": "小时", "day": "天", "week": "周", "month": "月", "year": "年"}


class Comparison:
    """One figure of the summary, against those of all the pages.

    `trace` is its sentence's in the closest page, and `earlier` has the last sentence's figures.
    """

    def __init__(
        self, mention: Mention, fits: list[Fit], trace: Trace, earlier: Sequence[StatedFigure]
    ) -> None:
        self.figure, self.fits = mention.figure, fits
        self._partner, self._trace, self._earlier = mention.partner, trace, earlier
        self._rival: Fit | None = None
        self._for = self._against = 0.0
        self._others = [f for f in trace.figures if f != self.figure and not f.loose]

    def weigh(self) -> None:
        figure = self.figure
        self._scored = sorted(((score("fit", f.row), f) for f in self.fits), key=lambda p: -p[0])
        self._agreeing = [(weight, fit) for weight, fit in self._scored if fit.agrees]
        self._support = self._fit_of(figure)
        # A page has most small and round numbers somewhere, by chance.
        self._is_given = any(
            weight > _BY_CHANCE or (significant(figure)[1:] and fit.figure.kind == figure.kind)
            for weight, fit in self._agreeing
            if not fit.figure.loose
        )
        rivals = islice((pair for pair in self._scored if self._may_mean(pair[1])), _MOST_WEIGHED)
        best = max(rivals, key=self._likelihood, default=None)
        self._weight, self._rival = (best[0], best[1]) if best else (_NO_FIT, None)
        self._for, self._against = self._contest(self._rival) if self._rival else (0.0, 0.0)

    def _likelihood(self, scored: tuple[float, Fit]) -> float:
        """A slip is seldom far from the truth, or from the sentence's sources."""
        weight, fit = scored
        return weight + self._is_source(fit) - _PER_DISTANCE * _distance(self.figure, fit.figure)

    def _is_source(self, fit: Fit) -> bool:
        sources = self._trace.sources
        caveats = (caveat.text for source in sources for _, caveat in source.ties)
        return fit.source in sources or any(map(fit.source.is_part_of, caveats))

    def _fit_of(self, figure: StatedFigure) -> float:
        """How well a figure of that value fits this one's words."""
        fits = (weight for weight, fit in self._scored if figure.agrees_with(fit.figure))
        return max(next(fits, _NO_FIT), _NO_FIT)

    def _may_mean(self, fit: Fit) -> bool:
        figure, given = self.figure, fit.figure
        is_count = not figure.kind and not any(map(str.isdigit, figure.text))
        # A caveat often gives the price that comes later, which is no rival to its claim's.
        caveats = (caveat.text for _, other in self._agreeing for _, caveat in other.source.ties)
        return given.kind == figure.kind and not (
            fit.agrees
            or given.loose
            or digits(given) == self._partner
            or (is_count and given.values[0] % 1)
            or (figure.rough and len(significant(figure)) == 1 and fit.gap < _ABOUT)
            or any(given.text in run for run in fit.source.struck)
            or any(map(fit.source.is_part_of, caveats))
            or self._gives_later_price(fit)
            # If the summary gives that one too, this one is wrong only if the two are swapped.
            or not (self._is_given or all(other.gap(given) for other in self._others))
        )

    def _gives_later_price(self, claim: Fit) -> bool:
        """Whether it is the figure in this claim's caveat, and the summary says when it applies."""
        caveats = (caveat.text for _, caveat in claim.source.ties)
        is_in_caveat = any(fit.source.is_part_of(x) for x in caveats for _, fit in self._agreeing)
        return is_in_caveat and is_later(self._trace.sentence.text)

    def _contest(self, rival: Fit) -> tuple[float, float]:
        """The words that only the rival has, and those that only the best agreeing figure has."""
        theirs, contests = rival.wording.words_for(rival), []
        for mine in [f.wording.words_for(f) for _, f in self._agreeing[:_MOST_WEIGHED]] or [{}]:
            gaps = [theirs.get(term, 0) - mine.get(term, 0) for term in theirs | mine]
            contests.append((sum(g for g in gaps if g > 0), -sum(g for g in gaps if g < 0)))
        return min(contests, key=lambda contest: contest[0] - _OBJECTION * contest[1])

    def is_wrong(self, beside: Sequence[Comparison], said: Set[float], ease: float) -> bool:
        """`beside` are its sentence's figures, and `said` has the values in the whole summary."""
        if self._for - _OBJECTION * self._against <= _SLIGHT:
            ease *= _EASE_IF_UNCLEAR if self._for >= self._against else 0
        evidence = self.evidence(beside, said)
        return evidence is not None and score(*evidence) > _SURE - ease

    def evidence(self, beside: Sequence[Comparison], said: Set[float]) -> tuple[str, Row] | None:
        """The model that judges it, and its signals. `None` if it is beyond doubt."""
        figure, rival, index = self.figure, self._rival, self._trace.index
        if self._is_given and (not rival or self._weight < self._support):
            return None
        lines = [
            text for hit in self._trace.hits[:3] for text in (hit.text, index.neighbour(hit, 1))
        ]
        prices = (f for text in lines if figure.kind in _KINDS[:2] for f in index.figures(text))
        is_derived = _is_worked_out(figure, [*self._others[:3], *islice(prices, 6)])
        if not self._is_given and self._is_own(is_derived=is_derived):
            return None
        given, precision = rival.figure if rival else figure, len(significant(figure))
        lead = min(max(self._weight - self._support, -1), 4)
        clear = min(max(self._for - _OBJECTION * self._against, 0), 0.6)
        twins = [c for c in beside if rival and c is not self and c.figure.agrees_with(given)]
        swap = max((twin._fit_of(figure) - twin._support for twin in twins), default=0)
        close = [max(weight, 0) for weight, fit in self._scored if 0 < fit.gap <= ROUNDED]
        return "given" if self._is_given else "new", (
            1,
            # Whether a summary is likely to have counted or rounded for itself.
            *[figure.kind == kind for kind in _KINDS],
            not any(map(str.isdigit, figure.text)),
            precision == 1,
            precision > 2 and not twins,
            figure.rough,
            figure.rough * max(close, default=0),
            is_derived,
            # How good a rival it has.
            bool(rival),
            max(self._weight, _NO_FIT),
            rival.row[0] if rival else 0,
            bool(rival) and figure.unit == given.unit and figure.unit not in NO_UNITS,
            bool(rival) and significant(figure) == significant(given),
            _distance(figure, given),
            bool(rival) and not twins and given.values[0] in said,
            # How far that outdoes what agrees.
            self._support,
            any(not fit.gap and fit.figure.unit == figure.unit for _, fit in self._agreeing),
            any(fit.gap for _, fit in self._agreeing[:1]),
            lead / len(beside),
            min(self._for, 1.5),
            min(self._against, 1),
            clear / len(beside),
            # Whether another figure of the sentence would rather have this one's place.
            min(max(swap, -3), 4),
            min(max(min(swap, lead), 0), 2),
        )

    def _is_own(self, *, is_derived: bool) -> bool:
        """Whether the summary has surely worked it out, rounded it or converted it."""
        figure, text = self.figure, normalized(self._trace.sentence.text)
        is_money = figure.kind == "money"
        return (
            _is_worked_out(figure, [*self._others[:6], *self._earlier[:4]])
            or (is_money and is_derived and len(significant(figure)) > 2)
            or (is_money and bool(_DIFFERENCE.match(text, figure.end)))
            or (figure.rough and not self._rival and any(fit.gap < _ABOUT for fit in self.fits))
            or any(
                figure.unit != other.unit and _ASIDE.fullmatch(text, other.end, figure.start)
                for other in self._others
                if (other.kind == "money") == is_money and other.end < figure.start
            )
        )

    def meant(self) -> tuple[Fit | None, str]:
        """The rival and how it is written, unless it has too little in common to be shown."""
        rival = self._rival
        is_sure = self._weight > _SHOWN or self._for > 2 * _SLIGHT
        if not rival or not (is_sure or self._is_source(rival)):
            return None, ""
        text, period = rival.figure.text, rival.figure.period
        if not (period and self.figure.period) or period == self.figure.period:
            return rival, text
        return (
            rival,
            f"{text}/{_CHINESE_PERIODS.get(period, period) if is_unspaced(text) else period}",
        )


def compare(
    traces: Sequence[Trace], pages: Sequence[PageFigures], earlier: Sequence[StatedFigure]
) -> list[Comparison]:
    """`traces` are one sentence's in each page."""
    closest, found = max(traces, key=lambda trace: trace.score), []
    stated = [read_mentions(trace.index, trace.sentence.text) for trace in traces]
    for mentions in zip(*stated, strict=True) if closest.hits else ():
        if not mentions[0].figure.loose:
            wordings = enumerate(map(Wording, mentions, traces, pages))
            fits = [fit for page, wording in wordings for fit in wording.fits(page)]
            found.append(Comparison(mentions[0], fits, closest, earlier))
    return found


def _distance(figure: StatedFigure, other: StatedFigure) -> float:
    return min(abs(math.log((figure.values[0] or 1) / (other.values[0] or 1))), 2.5)


def _is_worked_out(figure: StatedFigure, stated: Sequence[StatedFigure]) -> bool:
    """Whether it is a total of stated prices, or the saving between two."""
    prices = sorted({f.values[0] for f in stated if f.kind == "money" and f != figure})
    pairs, value = list(combinations(prices, 2)), figure.values[0]
    if figure.kind == "percent":
        return any(abs(100 - 100 * low / high - value) < 1 for low, high in pairs)
    results = [*(high - low for low, high in pairs), *map(sum, (*pairs, *combinations(prices, 3)))]
    tolerance = 0.02 if figure.rough else 0.002
    return figure.kind == "money" and any(abs(r - value) <= tolerance * value for r in results)
