"""The caveats and limits of a sentence's sources whose substance is nowhere in the summary."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smallprint.caveats import Caveat, Claim
from smallprint.checking import _limits
from smallprint.checking._passages import PageSentence
from smallprint.checking._summary import Sentence
from smallprint.checking._tracing import Trace, digits, held_by, words
from smallprint.document import mark_hidden
from smallprint.text.figures import StatedFigure, read_figures

_PASSING = re.compile(r"(?:if|depending|as long as) \D*$", re.IGNORECASE)
_NEAR_MISS = 0.65  # of the best score
_LEAST_NEAR_MISS = 0.2
_MOST_CANDIDATES = 6  # sentences whose own limits are read
_CLAIM_SHARE = 0.25  # of a claim's words, for a summary to have made the claim
# The share of the words that a limit is on, for a summary to have repeated them.
_LITTLE = 0.15  # enough where it repeats their figure
_MUCH = 0.4
_NEARLY_ALL = 0.8
_CAVEAT_SHARE = 0.3  # of a caveat's words, for a summary to have carried it
_RARE_WORDS = 3  # so many carry a long caveat
_MOST_BY_CHANCE = 9  # two sentences often share a number up to this
_CLOSE = 0.6  # the score of a sentence that only restates one of the page's
_EXPLAINED = 0.35  # the score at which words surely come from some other sentence of the page


class Dropped(NamedTuple):
    source: PageSentence
    text: str
    tie: str


class CaveatCheck:
    """`traces` are those of the whole summary in one page."""

    def __init__(self, traces: Sequence[Trace]) -> None:
        self._traces, self._index = traces, traces[0].index
        self._sayers: dict[str, list[Trace]] = defaultdict(list)
        for trace in traces:
            for term in words(trace.terms):
                self._sayers[term].append(trace)
        self._resting: dict[tuple[str, frozenset[str]], set[Sentence]] = {}

    def dropped(self, number: int) -> list[Dropped]:
        """What the sentence with this number leaves behind, the surest first."""
        unique: list[Dropped] = []
        for dropped in (*self._tied(number), *self._in_sentence(number)):
            if not any(dropped.text in d.text or d.text in dropped.text for d in unique):
                unique.append(dropped)
        return sorted(
            unique, key=lambda dropped: ("mark", "sentence", "wording").index(dropped.tie)
        )

    def _candidates(self, trace: Trace) -> list[PageSentence]:
        """A page often repeats a claim and qualifies it once, so near misses count."""
        least = max(_NEAR_MISS * trace.score, _LEAST_NEAR_MISS)
        near = (hit.source for hit in trace.hits if hit.score >= least)
        return list(dict.fromkeys([*trace.sources, *near]))

    def _tied(self, number: int) -> Iterator[Dropped]:
        trace = self._traces[number]
        for source in self._candidates(trace):
            for claim, caveat in source.ties:
                if self._makes(trace, source, claim) and not self._carries(number, source, caveat):
                    yield Dropped(source, mark_hidden(caveat.text, caveat.hidden), claim.tie)

    def _makes(self, trace: Trace, source: PageSentence, claim: Claim) -> bool:
        """Whether the summary repeats this claim, and not another of its sentence or its table."""
        index, given = self._index, read_figures(claim.text)
        if _shares_figure(trace.figures, given):
            return True
        kinds = {figure.kind for figure in given} & {figure.kind for figure in trace.figures}
        if claim.tie == "wording" or (kinds - {""} and source is not trace.sources[0]):
            return not given and index.share(index.terms(claim.text), trace.terms) > _MUCH
        claimed, repeated = index.terms(claim.text), index.terms(source.text) & trace.terms
        if not any(map(str.isalpha, claim.text)):
            return source is trace.sources[0]
        share = max(index.share(claimed, repeated), index.share(repeated, claimed) / 2)
        return share >= _CLAIM_SHARE and (source in trace.sources or len(claimed & repeated) > 1)

    def _carries(self, number: int, source: PageSentence, caveat: Caveat) -> bool:
        """Only the words that a caveat adds to its claim can show that it was kept."""
        index, trace = self._index, self._traces[number]
        terms = words(index.terms(caveat.text))
        substance = terms - held_by(index, source) or terms
        if self._is_enough(substance & trace.terms, substance):
            return True
        for nearby in self._traces[number : number + 2]:
            is_about_other = nearby.score >= _EXPLAINED and not nearby.sources[0].is_part_of(
                caveat.text
            )
            text = nearby.sentence.text
            if nearby is trace or not is_about_other:
                part = index.terms(_limits.qualifying_part(text))
                if part & substance or _limits.admits(text, caveat.text):
                    return True
        if (caveat.text, substance) not in self._resting:
            self._resting[caveat.text, substance] = self._rest_on(caveat, substance)
        return bool(self._resting[caveat.text, substance] - {trace.sentence})

    def _rest_on(self, caveat: Caveat, substance: frozenset[str]) -> set[Sentence]:
        """The sentences of the summary that rest on the caveat itself."""
        return {
            trace.sentence
            for term in substance
            for trace in self._sayers.get(term, ())
            if len(substance & trace.terms) > (1 if trace.score >= _CLOSE else 2)
            and any(s.is_part_of(caveat.text) for s in trace.sources)
        }

    def _is_enough(self, shared: frozenset[str], substance: frozenset[str]) -> bool:
        """A share of a short caveat, or a few rare words of a long one."""
        index = self._index
        rare = _RARE_WORDS * index.ranking.weight("")
        least = min(_CAVEAT_SHARE * index.weigh(substance), rare)
        # About half the pairs of neighbouring Chinese characters are words.
        return index.weigh(shared) >= (least if all(map(str.isascii, substance)) else least / 2)

    def _in_sentence(self, number: int) -> Iterator[Dropped]:
        trace = self._traces[number]
        for source in self._candidates(trace)[:_MOST_CANDIDATES]:
            is_aside = (source.doubt or source.is_note) and source not in trace.sources
            # A caveat's own limits are judged with the claim that it qualifies.
            if is_aside or source.is_part_of(self._index.tied_caveats):
                continue
            for limit in _limits.limits_in(source.text):
                if self._repeats(trace, source, limit) and not self._keeps(number, limit):
                    yield Dropped(source, mark_hidden(limit.text, source.is_hidden), "sentence")

    def _repeats(self, trace: Trace, source: PageSentence, limit: _limits.Limit) -> bool:
        """Whether the summary's sentence repeats what the limit is on."""
        index, is_source = self._index, source in trace.sources
        text = limit.text if limit.is_bound else limit.subject
        subject, given = index.terms(text), read_figures(text)
        share, shared = index.share(subject, trace.terms), len(words(subject & trace.terms))
        # "Holds up to 40 kg" and "holds 40 kg" say the same, unlike a price, a share or a time.
        if _shares_figure(trace.figures, [f for f in given if f.kind or limit.kind != "most"]):
            is_telling = any(figure.kind for figure in given) and share >= _LITTLE
            return (is_source and (limit.is_bound or is_telling)) or share >= _MUCH
        if limit.is_bound:
            return is_source and not given and shared > 1 and share >= _MUCH
        # Prose is full of these, and they seldom matter where there is no figure or offer.
        if _PASSING.match(limit.text) and not _limits.is_offer(text):
            return False
        if source is trace.sources[0] and shared > 2:
            return max(share, index.share(trace.terms, subject)) >= _MUCH
        return is_source and shared > 1 and share >= _NEARLY_ALL

    def _keeps(self, number: int, limit: _limits.Limit) -> bool:
        index, trace = self._index, self._traces[number]
        # A sign that the rest of the source explains does not stand for the limit.
        explained = 0 if limit.is_bound else limit.signs_in(limit.rest)
        if limit.signs_in(trace.sentence.text) > explained:
            return True
        if limit.is_bound:
            return False
        substance = words(index.terms(limit.text) - index.terms(limit.rest))
        own = {digits(figure) for figure in read_figures(limit.text) if not figure.loose}
        if not substance or any(term in self._sayers for term in own):
            return True
        nearby = self._traces[max(number - 1, 0) : number + 2]
        if any(self._is_enough(substance & other.terms, substance) for other in nearby):
            return True
        part = index.terms(_limits.qualifying_part(trace.sentence.text))
        return bool(words(part - index.terms(limit.rest)))


def _shares_figure(said: Sequence[StatedFigure], given: Sequence[StatedFigure]) -> bool:
    """A year or a month in common does not show that a claim was repeated."""
    firm = [f for f in said if not f.loose and f.kind not in ("year", "month", "day")]
    pairs = ((mine, other) for mine in firm for other in given if not other.loose)
    # Nor does a small number that counts something else, as "four colours" beside "4 TB".
    return any(
        mine.kind or mine.values[0] > (1 if mine.unit == other.unit else _MOST_BY_CHANCE)
        for mine, other in pairs
        if mine.agrees_with(other)
    )
