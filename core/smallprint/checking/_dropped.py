"""The caveats and limits of a sentence's sources whose substance is nowhere in the summary.

The page itself says that a caveat matters. A limit in the source's own sentence often does not, so
a fitted model weighs each of those.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smallprint.caveats import Claim
from smallprint.checking import _limits
from smallprint.checking._limits import Limit
from smallprint.checking._passages import PageSentence, Trace, digits, words
from smallprint.checking._weights import Row, score
from smallprint.document import mark_hidden
from smallprint.text import split_sentences
from smallprint.text.figures import StatedFigure, normalized

_SURE = 0.4  # the logarithm of the odds at which a long summary has dropped a limit
_STEEPER = 4  # how much faster false alarms rise than those of figures, as that is lowered
_TIES = ("mark", "sentence", "wording")  # the surest first
_PASSING = re.compile(r"(?:if|depending|as long as) \D*$", re.IGNORECASE)
_NEAR_MISS = 0.65  # of the best score; a page often repeats a claim and qualifies it once
_CLAIM_SHARE = 0.25  # of a claim's words, for a summary to have made the claim
_MUCH = 0.4  # the same, where the tie or the source is less sure
_CLOSE = 0.6  # the score of a sentence that only restates one of the page's
_ENOUGH = 0.3  # of a qualifier's words, for a summary to have carried it
_RARE_WORDS = 3  # so many carry a long caveat
_OPENING = 200  # characters of a caveat, in which a price or a time is its point
_BEFORE_FIGURE = 45  # characters, in which words such as "up to" bound it
_AFTER_FIGURE = 16
_MOST_BY_CHANCE = 9  # two sentences often share a number up to this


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
            for term in trace.terms:
                self._sayers[term].append(trace)
        self._said = frozenset(self._sayers)

    def dropped(self, number: int, ease: float) -> list[Dropped]:
        """What the sentence with this number leaves behind, the surest first."""
        least = _SURE - ease / _STEEPER
        limits = [found for found, row in self.limits(number) if score("limit", row) > least]
        unique: list[Dropped] = []
        for new in (*self._caveats(number), *limits):
            if not any(new.text in other.text or other.text in new.text for other in unique):
                unique.append(new)
        return sorted(unique, key=lambda dropped: _TIES.index(dropped.tie))

    def _caveats(self, number: int) -> Iterator[Dropped]:
        trace = self._traces[number]
        for source in _candidates(trace):
            for claim, caveat in source.ties:
                if self._makes(trace, source, claim) and not self._carries(
                    number, source, caveat.text
                ):
                    yield Dropped(source, mark_hidden(caveat.text, caveat.hidden), claim.tie)

    def _makes(self, trace: Trace, source: PageSentence, claim: Claim) -> bool:
        """Whether the summary repeats this claim, and not another of its sentence or its table."""
        index, given = self._index, self._index.figures(claim.text)
        if _shared_figures(trace.figures, given):
            return True
        claimed, repeated = index.terms(claim.text), index.terms(source.text) & trace.terms
        kinds = {figure.kind for figure in given} & {figure.kind for figure in trace.figures}
        if claim.tie == "wording" or (kinds - {""} and source is not trace.sources[0]):
            return not given and index.share(claimed, trace.terms) > _MUCH
        if not any(map(str.isalpha, claim.text)):
            return source is trace.sources[0]
        share = max(index.share(claimed, repeated), index.share(repeated, claimed) / 2)
        return share >= _CLAIM_SHARE and (source in trace.sources or len(claimed & repeated) > 1)

    def _carries(self, number: int, source: PageSentence, caveat: str) -> bool:
        index, trace = self._index, self._traces[number]
        substance = self._substance(caveat, index.held_by(source))
        # A long caveat opens with its gist.
        gist = substance & index.terms(caveat[: split_sentences(caveat or ".")[0][1]])
        if self._has_enough(trace, substance) or (len(gist) > 1 and self._has_enough(trace, gist)):
            return True
        own = [f for f in index.figures(caveat[:_OPENING]) if f.kind and digits(f) in substance]
        if _shared_figures(trace.figures, own):
            return True
        for other in self._traces[number : number + 2]:
            text, is_own = other.sentence.text, other is trace or other.score < _MUCH
            qualifies = substance & index.terms(_limits.qualifying_part(text))
            is_on_it = is_own or other.sources[0].is_part_of(caveat)
            if is_on_it and (qualifies or _limits.admits(text, caveat)):
                return True
        # Any other sentence may rest on the caveat itself.
        others = {other for term in substance for other in self._sayers.get(term, ())} - {trace}
        return any(
            len(substance & other.terms) > (1 if other.score >= _CLOSE else 2)
            and any(source.is_part_of(caveat) for source in other.sources)
            for other in others
        )

    def _substance(self, qualifier: str, claimed: frozenset[str]) -> frozenset[str]:
        """Only the words that a qualifier adds to its claim can show that it was kept."""
        terms = words(self._index.terms(qualifier))
        return terms - claimed or terms

    def _has_enough(self, trace: Trace, substance: frozenset[str]) -> bool:
        """A share of a short qualifier, or a few rare words of a long one."""
        least = min(_ENOUGH * self._index.weigh(substance), _RARE_WORDS)
        # About half the pairs of neighbouring Chinese characters are words.
        least /= 1 if all(map(str.isascii, substance)) else 2
        return self._index.weigh(substance & trace.terms) >= least

    def limits(self, number: int) -> Iterator[tuple[Dropped, Row]]:
        """The limits that the sentence may have dropped, each with the signals for the model."""
        trace, index = self._traces[number], self._index
        for source in _candidates(trace):
            is_aside = (source.doubt or source.is_note) and source not in trace.sources
            # A caveat's own limits are judged with the claim that it qualifies.
            if is_aside or source.is_part_of(index.tied_caveats):
                continue
            repeated = words(index.terms(source.text) & trace.terms)
            if len(repeated) < 2 and not _shared_figures(trace.figures, index.figures(source.text)):
                continue
            for limit in _limits.limits_in(source.text, index.neighbour(source, 1)):
                shared = _shared_figures(trace.figures, index.figures(limit.subject))
                if self._is_open(trace, limit, shared):
                    found = Dropped(source, mark_hidden(limit.text, source.is_hidden), "sentence")
                    yield found, self._evidence(number, source, limit, shared)

    def _is_open(self, trace: Trace, limit: Limit, shared: list[StatedFigure]) -> bool:
        """Whether the sentence repeats some of what is limited, and shows no limit of that kind."""
        index, text = self._index, normalized(trace.sentence.text)
        # "Holds up to 40 kg" and "holds 40 kg" say the same, unlike a price, a share or a time.
        shared = [figure for figure in shared if figure.kind or limit.kind != "most"]
        if limit.is_bound and shared:
            start, end = shared[0].start, shared[0].end
            return not limit.is_kept_by(text[max(start - _BEFORE_FIGURE, 0) : end + _AFTER_FIGURE])
        if not shared and (
            len(words(index.terms(limit.subject) & trace.terms)) < 2
            or (limit.is_bound and index.figures(limit.subject))
            # Prose is full of these, and they seldom matter where there is no figure or offer.
            or (_PASSING.match(limit.text) and not _limits.is_offer(limit.subject))
        ):
            return False
        substance = self._substance(limit.text, index.terms(limit.rest))
        return not (
            limit.is_kept_by(text) or (not limit.is_bound and self._has_enough(trace, substance))
        )

    def _evidence(
        self, number: int, source: PageSentence, limit: Limit, shared: list[StatedFigure]
    ) -> Row:
        index, trace = self._index, self._traces[number]
        subject, claimed = index.terms(limit.subject), index.terms(limit.rest)
        substance, text = self._substance(limit.text, claimed), trace.sentence.text
        # A page that also makes the claim bare is as likely to be the summary's source there.
        bare = [index.held_by(hit) for hit in trace.hits if limit.text not in hit.text]
        return (
            1,
            *[limit.kind == kind for kind in _limits.KINDS],
            # Whether the sentence repeats what is limited.
            source is trace.sources[0],
            source in trace.sources,
            min(trace.scores[source.position], 1),
            max([0, *(index.share(index.held_by(source) & trace.terms, terms) for terms in bare)]),
            bool(source.doubt) or source.is_note,
            index.share(subject, trace.terms),
            index.share(trace.terms, subject),
            bool(shared),
            any(figure.kind in ("money", "percent") for figure in shared),
            _limits.is_offer(limit.subject) and _limits.is_offer(text),
            any(map(str.isdigit, limit.text)),
            math.log1p(len(limit.text.encode()) / 30),
            # Whether the summary has the limit after all, perhaps in words that no source explains.
            index.share(substance, trace.terms),
            index.share(substance, self._said),
            any(term[0].isdigit() for term in substance & self._said),
            bool(words(index.terms(_limits.qualifying_part(text)) - claimed)),
            index.share(trace.terms, frozenset().union(*map(index.held_by, trace.sources))),
        )


def _candidates(trace: Trace) -> list[PageSentence]:
    near = [hit for hit in trace.hits if trace.scores[hit.position] >= _NEAR_MISS * trace.score]
    return list(dict.fromkeys([*trace.sources, *near]))


def _shared_figures(
    said: Sequence[StatedFigure], given: Sequence[StatedFigure]
) -> list[StatedFigure]:
    """A year or a month in common does not show that a claim was repeated."""
    firm = [f for f in said if not f.loose and f.kind not in ("year", "month", "day")]
    # Nor does a small number that counts something else, as "four colours" beside "4 TB".
    return [
        mine
        for mine in firm
        for other in given
        if not other.loose and mine.agrees_with(other)
        if mine.kind or mine.values[0] > (1 if mine.unit == other.unit else _MOST_BY_CHANCE)
    ]
