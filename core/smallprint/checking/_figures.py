"""Figures that are not the page's.

A figure is said of the words near it. Each figure of the summary is therefore compared with the
page's figures that have the same words near them, and it is wrong if one that differs fits those
words far better than any that agrees.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from smallprint.checking._passages import PageIndex, PageSentence
from smallprint.checking._tracing import Trace, digits, held_by, search
from smallprint.text import is_unspaced
from smallprint.text.figures import StatedFigure, normalized, period_in, read_figures

_CLAUSE_END = re.compile(r"[,;()，；、。|·•]|\b(?:and|but|or|while|whereas|then|plus)\b|[而及和]")
_PRICE_WORDS = "price pay 价格"
_RANGE = re.compile(r" ?(?:[-~至到]|to|and|or) ?")
_DIFFERENCE = re.compile(r"(?<=\d) (?:more|less|cheaper) than")  # as in "$80 more than"
_MOST_FIGURES = 24  # in one sentence; each costs a search
_LONGEST_LABEL = 40  # characters of a line, such as a price, that needs the lines around it
_LONGEST_LIST = 8  # lines that a line above them may name
# How much of its bearing on a figure a word keeps.
_PAST_A_WORD = 0.93
_PAST_A_CLAUSE = 0.6
_NEARER_ANOTHER = 0.35  # when a figure of the same kind is nearer to it
_IN_NAME = 0.9
_IN_HEADING = 0.55
_IN_NEIGHBOUR = 0.2
_IN_SENTENCE = 0.3  # the least for a word that no other figure claims, such as the subject
_BESIDE = 0.6  # a word with more than this stands in the figure's own clause
# Evidence is counted in rare words that stand right beside both figures.
_WHOLE_SENTENCE = 2.5  # for a sentence of the page that has all the words of the summary's
_CHINESE_PAIR = 0.5  # pairs of characters overlap, so each says half as much as a word
_SLIGHT = 0.1  # too little to tell two figures apart
_SAME_UNIT = 0.4  # for the same word after two plain numbers, as in "7,000 trials"
_OBJECTION = 1.4  # how much more a word counts if it speaks for the summary's figure
_LEAD = 0.45  # what another figure needs
_LEAD_IF_GIVEN = 0.56  # if the page gives the summary's figure too
_LEAD_IF_UNLIKE = 0.7  # if it has another unit, and so may measure something else
_LEAD_IF_SWAPPED = 0.7  # for both halves of a swap together
_LEAD_IF_MERGED = 1.1  # if, as well, the sentence joins several of the page's
_LEAD_IF_COUNTED = 3.0  # if the summary may have counted for itself
_LARGEST_SLIP = 3  # a figure this many times another, with another unit, counts something else
_ROUGHEST = 1.14  # "about" covers a figure that is up to this many times another
_MOST_COUNTED = 12  # a summary may count this many things for itself
_BY_CHANCE = 0.25  # a figure that agrees with no more evidence than this is another one
_RESTATED = 0.28  # of the summary's sentence, for one of the page's to be what it restates
_CHINESE_PERIODS = {"hour": "小时", "day": "天", "week": "周", "month": "月", "year": "年"}


class Mention(NamedTuple):
    """A figure, and how much each word near it bears on it."""

    figure: StatedFigure
    near: dict[str, float]
    source: PageSentence | None = None


class Mismatch(NamedTuple):
    figure: StatedFigure
    page: int
    source: PageSentence
    given: str
    """The page's figure, as it is written."""


class _Fit(NamedTuple):
    """A figure of a page, and the evidence of each word that it shares with the summary's."""

    page: int
    mention: Mention
    evidence: dict[str, float]
    closeness: float
    """The evidence of those words alone that stand right beside the summary's figure."""

    @property
    def weight(self) -> float:
        return sum(self.evidence.values())

    def lead_over(self, other: _Fit) -> float:
        # A sentence may join two of the page's, and then each figure's own clause decides.
        least = max(other.closeness - _SLIGHT, _SLIGHT if other.weight > _BY_CHANCE else 0)
        if self.closeness < least:
            return 0
        gaps = [gain - other.evidence.get(term, 0) for term, gain in self.evidence.items()]
        gaps += (-gain for term, gain in other.evidence.items() if term not in self.evidence)
        return sum(gap if gap > 0 else _OBJECTION * gap for gap in gaps)


class PageFigures:
    """The figures of a page's sentences, read as they are asked for."""

    def __init__(self, index: PageIndex) -> None:
        self._index = index
        self._read: dict[PageSentence, list[Mention]] = {}

    def compare(self, page: int, trace: Trace, said: Mention) -> Iterator[_Fit]:
        """The page's figures that may be meant, each with the evidence of the words in common."""
        index, figure = self._index, said.figure
        # With the figure or a month in it, the sentence would resemble whichever gives that.
        own = (f for f in trace.figures if f == figure or f.kind == figure.kind == "month")
        rest = trace.terms - index.terms(" ".join(f"{f.text} {digits(f)}" for f in own))
        near = dict.fromkeys(sorted(index.terms(trace.sentence.context)), _IN_HEADING) | said.near
        # Every price is a price, so saying so does not tell one from another.
        for term in index.terms(_PRICE_WORDS) if figure.kind == "money" else ():
            near.pop(term, None)
            rest -= {term}
        rare = index.ranking.weight("")
        weights = {
            term: bearing
            * index.ranking.weight(term)
            / rare
            * (_CHINESE_PAIR if is_unspaced(term) else 1)
            for term, bearing in near.items()
        }
        for source in self._near(trace, said) if trace.hits else ():
            alike = _WHOLE_SENTENCE * index.share(rest, held_by(index, source)) * source.trust
            for given in self._of(source):
                evidence = {t: w * given.near[t] for t, w in weights.items() if t in given.near}
                closeness = sum(gain for term, gain in evidence.items() if near[term] > _BESIDE)
                if (
                    not figure.kind
                    and figure.unit == given.figure.unit
                    and index.terms(figure.unit)
                ):
                    evidence[" "] = _SAME_UNIT
                yield _Fit(page, given, evidence | {"": alike}, closeness)

    def _near(self, trace: Trace, said: Mention) -> list[PageSentence]:
        """The sentences that have the figure's words, with the figure and without."""
        index = self._index
        terms = frozenset(term for term, bearing in said.near.items() if bearing > _IN_SENTENCE)
        hits = [*trace.hits[:5]]
        hits += islice((h for h in search(index, terms, trace.terms) if self._of(h.source)), 4)
        found = list(dict.fromkeys([*trace.sources, *(hit.source for hit in hits)]))
        if any(said.figure.agrees_with(m.figure) for s in trace.sources for m in self._of(s)):
            return found
        # Before a figure is doubted, it is sought more widely.
        own = index.terms(f"{said.figure.text} {digits(said.figure)}")
        hits += [*search(index, terms | own, trace.terms), *search(index, own, trace.terms)[:6]]
        sources = [*found, *(hit.source for hit in hits)]
        sources += (other for source in sources[:7] for other in index.around(source, 1, 2))
        return list(dict.fromkeys(sources))

    def _of(self, source: PageSentence) -> list[Mention]:
        if source not in self._read:
            self._read[source] = list(self._mentions(source))
        return self._read[source]

    def _mentions(self, source: PageSentence) -> Iterator[Mention]:
        index = self._index
        if not (found := mentions(index, source.text)):
            return
        is_label = len(source.text) <= _LONGEST_LABEL
        outer = dict.fromkeys(index.terms(" ".join(source.passage.context)), _IN_HEADING)
        neighbours = index.around(source, 2 if is_label else 1, 1)
        for other in neighbours:
            is_pair = is_label and not any(map(str.isdigit, other.text))
            is_pair = is_pair and other.position == source.position - 1
            outer |= dict.fromkeys(index.terms(other.text), _IN_NAME if is_pair else _IN_NEIGHBOUR)
        outer |= dict.fromkeys(index.terms(source.names), _IN_NAME)
        # A line such as "Minimum:" names the short lines under it.
        above = index.around(source, _LONGEST_LIST, 0) if is_label else []
        for lead in [other.text for other in above if other.text.endswith((":", "："))][-1:]:
            outer |= dict.fromkeys(index.terms(lead), _IN_NAME)
        # A statistic often stands alone, above the words that say what it measures.
        if source.text == found[0].figure.text and found[0].figure.kind == "percent":
            for caption in index.sentences[source.position + 1 : source.position + 2]:
                outer |= dict.fromkeys(index.terms(caption.text), _IN_NAME)
        # A column's header, or the line under a price, may say what time the price pays for.
        under = (other.text for other in neighbours if other.position > source.position)
        labels = [text for text in under if len(text) <= _LONGEST_LABEL and not text.istitle()]
        period = (
            period_in(
                " ".join([source.names, *(text for text in labels if not read_figures(text))])
            )
            if is_label
            else ""
        )
        for figure, near, _ in found:
            if period and figure.kind == "money" and not figure.period:
                figure = figure._replace(period=period)
            yield Mention(figure, outer | near, source)


def mentions(index: PageIndex, text: str) -> list[Mention]:
    """The figures of a sentence. A word bears less on one the further it stands from it."""
    text = normalized(text)
    figures = read_figures(text)[:_MOST_FIGURES]
    if not figures:
        return []
    # Each term and figure gets a place on a line, on which a distance is a loss of bearing.
    word_step, clause_step = -math.log(_PAST_A_WORD), -math.log(_PAST_A_CLAUSE)
    spans = sorted({(figure.start, figure.end) for figure in figures})
    placed: list[tuple[str, float]] = []
    places: dict[tuple[int, int], float] = {}
    at = 0.0
    for (_, start), span in pairwise([(0, 0), *spans, (len(text), len(text))]):
        for number, clause in enumerate(_CLAUSE_END.split(text[start : span[0]])):
            at += clause_step if number else 0
            for term in index.ranking.vocabulary.terms(clause):
                placed.append((term, at := at + word_step / (3 if is_unspaced(term) else 1)))
        places[span] = at
    found = []
    for figure in figures:
        here = places[figure.start, figure.end]
        alike = [
            places[f.start, f.end] for f in figures if f.kind == figure.kind and not f.loose
        ] or [here]
        near: dict[str, float] = defaultdict(float)
        for term, place in placed:
            distance = abs(place - here)
            bearing = math.exp(-distance)
            if min(abs(place - other) for other in alike) < distance - word_step * 1.5:
                bearing *= _NEARER_ANOTHER
            else:
                bearing = max(bearing, _IN_SENTENCE)
            near[term] = max(near[term], bearing)
        # A sum and its year place each other, as do the two ends of a range.
        for other in figures:
            is_other_kind = other.kind not in (figure.kind, "month", "day")
            places_it = is_other_kind or _RANGE.fullmatch(_between(text, figure, other))
            if places_it and other.start != figure.start and not other.loose:
                near[digits(other)] = math.exp(-abs(places[other.start, other.end] - here))
        found.append(Mention(figure, dict(near)))
    return found


class _Comparison:
    """One figure of the summary, against those of all the pages."""

    def __init__(
        self, said: Sequence[Mention], traces: Sequence[Trace], pages: Sequence[PageFigures]
    ) -> None:
        self.figure = said[0].figure
        self.fits = [
            fit for at, page in enumerate(pages) for fit in page.compare(at, traces[at], said[at])
        ]
        agreeing = (fit for fit in self.fits if self.figure.agrees_with(fit.mention.figure))
        self.agreeing = sorted(agreeing, key=lambda fit: -fit.weight)[:_MOST_FIGURES]
        self.support = self.agreeing[0].weight if self.agreeing else 0

    def rivals(self) -> list[tuple[float, _Fit]]:
        """The figures that fit its words clearly better than any that agrees, the best first."""
        found = []
        # A caveat often gives the price that comes later, which is no rival to its claim's.
        sources = filter(None, (fit.mention.source for fit in self.agreeing[:2]))
        caveats = "\n".join(caveat.text for source in sources for _, caveat in source.ties)
        for fit in self.fits:
            given, _, source = fit.mention
            is_struck = source and any(given.text in run for run in source.passage.struck)
            # What was left out is full of figures, and none of them outweighs one that agrees.
            if source and (source.is_part_of(caveats) or (source.is_left_out and self.agreeing)):
                continue
            if given.kind != self.figure.kind or given.loose or is_struck or fit.weight < _LEAD:
                continue
            lead = min(map(fit.lead_over, self.agreeing), default=fit.weight)
            if not self.figure.agrees_with(given) and lead >= self._lead_needed(fit):
                found.append((lead, fit))
        return sorted(found, key=lambda rival: self._order(*rival), reverse=True)

    def _lead_needed(self, rival: _Fit) -> float:
        """The more ways there are for the summary to be right, the firmer the evidence must be."""
        figure, given = self.figure, rival.mention.figure
        is_alike, is_given = _is_alike(figure, given), self.support > _BY_CHANCE
        is_small = figure.kind in ("", "duration") and figure.values[0] in range(_MOST_COUNTED + 1)
        smaller, larger = sorted((figure.values[0], given.values[0]))
        is_near = larger <= _LARGEST_SLIP * smaller or bool(is_alike and figure.kind)
        is_round = len(digits(figure).strip("0")) == 1
        is_rounded = figure.rough and is_round and larger <= _ROUGHEST * smaller
        if is_rounded or not (is_alike or is_near) or (is_small and given.values[0] % 1):
            return math.inf
        if not is_alike or (is_small and not is_near):
            return _LEAD_IF_COUNTED if is_small or is_given else _LEAD_IF_UNLIKE
        # A sentence that draws on several of the page's has words of each near its figures.
        is_restated = rival.evidence[""] >= _RESTATED * _WHOLE_SENTENCE
        if not is_near or ((is_given or is_small) and not is_restated):
            return _LEAD_IF_MERGED
        return _LEAD_IF_GIVEN if is_given else _LEAD

    def _order(self, lead: float, fit: _Fit) -> tuple[bool, float]:
        return _is_alike(self.figure, fit.mention.figure), lead + _WHOLE_SENTENCE * fit.closeness

    def objection_to(self, other: StatedFigure) -> float:
        """How much worse that other figure would fit its words than it does itself."""
        fits = (fit.weight for fit in self.fits if other.agrees_with(fit.mention.figure))
        return self.support - max(fits, default=0)


def wrong_figures(
    traces: Sequence[Trace], pages: Sequence[PageFigures], earlier: Sequence[StatedFigure]
) -> Iterator[Mismatch]:
    """`traces` are one sentence's in each page. `earlier` has the previous sentence's figures."""
    stated = zip(*(mentions(trace.index, trace.sentence.text) for trace in traces), strict=True)
    compared = [_Comparison(said, traces, pages) for said in stated if not said[0].figure.loose]
    text = normalized(traces[0].sentence.text)
    for comparison in compared:
        figure = comparison.figure
        if _is_worked_out(figure, traces[0].figures) or _DIFFERENCE.match(text, figure.end):
            continue
        for lead, (page, rival, *_) in comparison.rivals():
            # If the summary gives the other figure too, this one is wrong only if they are swapped.
            twins = [other for other in compared if other.figure.agrees_with(rival.figure)]
            objection = max((twin.objection_to(figure) for twin in twins), default=0)
            is_range = any(_RANGE.fullmatch(_between(text, figure, twin.figure)) for twin in twins)
            is_swapped = not is_range and objection < 0 and lead - objection >= _LEAD_IF_SWAPPED
            if rival.source and (is_swapped or not twins):
                yield Mismatch(figure, page, rival.source, _written(rival.figure, figure))
                break
        else:
            page, best = max(enumerate(traces), key=lambda found: found[1].score)
            is_new = not comparison.agreeing and not _is_worked_out(figure, earlier)
            if best.hits and is_new and _is_invented(figure, traces):
                yield Mismatch(figure, page, best.sources[0], "")


def _is_invented(figure: StatedFigure, traces: Sequence[Trace]) -> bool:
    """Whether no page has its digits. A summary may count, round and convert for itself."""
    is_exact = figure.kind in ("money", "percent") or (
        not figure.kind and figure.text[0].isdecimal() and figure.values[0] > _MOST_COUNTED
    )
    known = (
        term in trace.index.ranking
        for trace in traces
        for term in (digits(figure), *(t for t in trace.index.terms(figure.text) if t[0].isdigit()))
    )
    return is_exact and not figure.rough and not any(known)


def _is_alike(figure: StatedFigure, other: StatedFigure) -> bool:
    """Whether two figures surely measure the same thing."""
    is_unit_free = figure.kind not in ("", "duration")
    return figure.kind == other.kind and (is_unit_free or figure.unit == other.unit)


def _between(text: str, one: StatedFigure, other: StatedFigure) -> str:
    return text[min(one.end, other.end) : max(one.start, other.start)]


def _is_worked_out(figure: StatedFigure, stated: Sequence[StatedFigure]) -> bool:
    """Whether it is the total of two stated prices, or the saving between them."""
    prices = sorted(f.values[0] for f in stated if f.kind == "money" and f != figure)
    for low, high in combinations(prices, 2):
        sums = {"money": (high - low, high + low), "percent": (100 - 100 * low / (high or 1),)}
        if any(math.isclose(n, figure.values[0], rel_tol=0.02) for n in sums.get(figure.kind, ())):
            return True
    return False


def _written(given: StatedFigure, said: StatedFigure) -> str:
    """With its period, where that is what differs."""
    if not (given.period and said.period) or given.period == said.period:
        return given.text
    period = _CHINESE_PERIODS.get(given.period) if is_unspaced(given.text) else None
    return f"{given.text}/{period or given.period}"
