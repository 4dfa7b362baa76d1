"""The caveats of a sentence's sources whose substance is nowhere in the summary."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from smallprint.checking import _limits
from smallprint.checking._search import Entry, Index, P, Traced
from smallprint.checking._words import is_character

P.update(share=0.3, many=3, rests=0.2, ownmin=0.15, tiemin=0.2, reach=3, link=1, novel=2, mark=0.75, folmin=0.25, owneq=0.95, cue=1)
_TIES = ("mark", "sentence", "wording")


class Dropped(NamedTuple):
    source: Entry
    text: str
    tie: str


class CaveatCheck:
    def __init__(self, index: Index, sentences: Sequence[Traced]) -> None:
        self._index, self._sentences = index, sentences
        self._sayers: dict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            for term in _words(sentence.said.terms):
                self._sayers[term].append(number)
        self._said_elsewhere: dict[tuple[str, frozenset[str]], bool] = {}

    def dropped(self, number: int) -> list[Dropped]:
        """What the sentence with this number leaves behind, the surest first."""
        found = [*self._tied(number), *self._in_sentence(number), *self._following(number)]
        unique: dict[str, Dropped] = {}
        for dropped in sorted(found, key=lambda dropped: _TIES.index(dropped.tie)):
            if not any(dropped.text in text for text in unique):
                unique[dropped.text] = dropped
        return list(unique.values())

    def _tied(self, number: int) -> Iterator[Dropped]:
        """A page often makes one claim several times, and marks it once."""
        sentence, weigh = self._sentences[number], self._index.weigh
        said, close = sentence.said.terms, sentence.within(P["tie"])
        for entry in dict.fromkeys([*sentence.sources, *sentence.within(P["mark"])]):
            for claim, caveat in entry.passage.ties:
                if claim.tie == "wording" and entry not in (*sentence.sources, *close):
                    continue
                claimed = self._index.wording(claim.text).terms
                least = P["tiemin"] * min(weigh(said & entry.own.terms), weigh(claimed))
                if weigh(claimed & said) >= least and not self._is_carried(
                    number, caveat.text, entry.own.terms | entry.context
                ):
                    yield Dropped(entry, caveat.text, claim.tie)

    def _in_sentence(self, number: int) -> Iterator[Dropped]:
        sentence, index = self._sentences[number], self._index
        if sentence.hits[0].score < P["ownmin"]:
            return
        said = sentence.said
        for entry in dict.fromkeys([sentence.hits[0].entry]):
            for limit in _limits.limits_in(entry.passage.text):
                if limit.said_by:
                    bounded = index.wording(limit.text).figures
                    repeated = any(f.agrees_with(b) for f in said.figures for b in bounded)
                    if repeated and not limit.said_by.search(sentence.text):
                        yield Dropped(entry, limit.text, "sentence")
                    continue
                rest = index.wording(limit.rest).terms
                rests = index.weigh(rest & said.terms) >= P["rests"] * index.weigh(said.terms)
                if rests and not self._is_carried(number, limit.text, rest):
                    yield Dropped(entry, limit.text, "sentence")

    def _following(self, number: int) -> Iterator[Dropped]:
        """The first of the next few sentences that takes something back."""
        best = self._sentences[number].hits[0]
        entry = best.entry
        if best.score < P["folmin"]:
            return
        for other in self._index.around(entry, 0, P["reach"]):
            text, is_next = other.passage.text, other.position == entry.position + 1
            if _limits.opens_with_turn(text):
                limits = (is_next and _limits.may_restrict(text)) or _limits.restricts(text)
            else:
                linked = len(_words(other.own.terms & entry.own.terms)) >= P["link"]
                limits = _limits.restricts(text) and (linked or (is_next and _limits.refers_back(text)))
            if limits:
                if not self._is_carried(number, text, entry.own.terms | entry.context):
                    yield Dropped(entry, text, "wording")
                return

    def _is_carried(self, number: int, caveat: str, claim: frozenset[str]) -> bool:
        """Only the words that the caveat adds to its claim can show that it was kept."""
        terms = _words(self._index.wording(caveat).terms)
        substance = terms - claim or terms
        if self._is_enough(substance & self._sentences[number].said.terms, substance):
            return True
        for sentence in self._sentences[number : number + 2]:
            own = sentence is self._sentences[number]
            if _limits.admits_conditions(sentence.text):
                return True
            part = _words(self._index.query(_limits.qualifying_part(sentence.text)).terms)
            if part & substance:
                return True
            if own and len(part - claim) >= P["novel"] and P["cue"] and _limits._CONTRAST.search(sentence.text):
                return True
        if (caveat, substance) not in self._said_elsewhere:
            self._said_elsewhere[caveat, substance] = self._is_said(caveat, substance)
        return self._said_elsewhere[caveat, substance]

    def _is_said(self, caveat: str, substance: frozenset[str]) -> bool:
        """By any sentence, in words that it does not owe to some other passage."""
        for number in {n for term in substance for n in self._sayers.get(term, ())}:
            sentence = self._sentences[number]
            shared = substance & sentence.said.terms
            for source in sentence.sources[:1]:
                text = source.passage.text
                is_same = text in caveat or caveat in text
                if is_same and text in caveat and len(shared) > 1:
                    return True
                if not is_same and not self._is_enough(substance & source.own.terms, substance, 0.6):
                    shared -= source.own.terms
            if self._is_enough(shared, substance):
                return True
        return False

    def _is_enough(self, shared: frozenset[str], substance: frozenset[str], share=None) -> bool:
        weigh = self._index.weigh
        if share:
            return weigh(shared) >= share * weigh(substance)
        return weigh(shared) >= min(P["share"] * weigh(substance), P["many"] * self._index.weight("\0"))


def _words(terms: Iterable[str]) -> frozenset[str]:
    return frozenset(term for term in terms if term[0] != "@" and not is_character(term))
