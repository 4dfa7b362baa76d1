"""The caveats of a sentence's sources whose substance is nowhere in the summary."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smallprint.checking import _limits
from smallprint.checking._search import Entry, Index, P, Traced, words

P.update(share=0.3, many=3, rests=0.1, ownmin=0.15, tiemin=0.2, reach=5, novel=2, mark=0.65, folmin=0.3, eqmin=0.2, other=0.35, owneq=0.9)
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
            for term in words(sentence.said.terms):
                self._sayers[term].append(number)
        self._said_elsewhere: dict[tuple[str, frozenset[str]], bool] = {}

    def dropped(self, number: int) -> list[Dropped]:
        """What the sentence with this number leaves behind, the surest first."""
        found = [*self._tied(number), *self._in_sentence(number), *self._following(number)]
        unique: list[Dropped] = []
        for dropped in sorted(found, key=lambda dropped: _TIES.index(dropped.tie)):
            if not any(dropped.text in d.text or d.text in dropped.text for d in unique):
                unique.append(dropped)
        return unique

    def _tied(self, number: int) -> Iterator[Dropped]:
        """A page often makes one claim several times and marks it once, so near misses count."""
        sentence, weigh = self._sentences[number], self._index.weigh
        said = sentence.said.terms
        close = {
            "mark": [*sentence.sources, *self._repeats(sentence, P["mark"])],
            "wording": [*sentence.sources, *self._repeats(sentence, P["tie"])],
        }
        for entry in dict.fromkeys(close["mark"]):
            for claim, caveat in entry.passage.ties:
                # One sentence may hold several claims, of which the summary repeats only some.
                claimed = self._index.wording(claim.text).terms
                least = P["tiemin"] * min(weigh(said & entry.own.terms), weigh(claimed))
                is_made = weigh(claimed & said) >= least or len(entry.passage.ties) == 1 and bool(entry.passage.headers)
                if entry in close[claim.tie] and is_made:
                    if not self._is_carried(number, caveat.text, entry.own.terms | entry.context):
                        yield Dropped(entry, caveat.text, claim.tie)

    def _repeats(self, sentence: Traced, share: float) -> Iterator[Entry]:
        """The passages that match nearly as well as the best, and not as another plan does."""
        best = sentence.hits[0]
        named = {t for t in sentence.said.terms & best.entry.own.terms if t[0] == "#"}
        for entry, score in sentence.hits:
            if score < max(share * best.score, P["eqmin"]):
                break
            figures = {term for term in entry.own.terms if term[0] == "#"}
            if not (named and figures) or figures & sentence.said.terms:
                yield entry

    def _in_sentence(self, number: int) -> Iterator[Dropped]:
        sentence, index = self._sentences[number], self._index
        if sentence.hits[0].score < P["ownmin"]:
            return
        said = sentence.said
        for entry in dict.fromkeys([*sentence.sources, *self._repeats(sentence, P["owneq"])]):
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
        entry, score = self._sentences[number].hits[0]
        for other in self._index.around(entry, 0, P["reach"] if score >= P["folmin"] else 0):
            if _takes_back(other, entry):
                text = other.passage.text
                if not self._is_carried(number, text, entry.own.terms | entry.context):
                    yield Dropped(entry, text, "wording")
                return

    def _is_carried(self, number: int, caveat: str, claim: frozenset[str]) -> bool:
        """Only the words that the caveat adds to its claim can show that it was kept."""
        terms = words(self._index.wording(caveat).terms)
        substance = terms - claim or terms
        sentence = self._sentences[number]
        if self._is_enough(substance & sentence.said.terms, substance):
            return True
        for nearby in self._sentences[number : number + 2]:
            part = self._index.query(_limits.qualifying_part(nearby.text)).terms
            if part & substance or _limits.admits_conditions(nearby.text):
                return True
        if self._is_reworded(sentence, caveat, claim):
            return True
        if (caveat, substance) not in self._said_elsewhere:
            self._said_elsewhere[caveat, substance] = self._is_said(caveat, substance)
        return self._said_elsewhere[caveat, substance]

    def _is_reworded(self, sentence: Traced, caveat: str, claim: frozenset[str]) -> bool:
        """A "but" with words that nothing else on the page explains is taken for the caveat."""
        part = self._index.query(_limits.qualifying_part(sentence.text)).terms - claim
        if not _limits.has_contrast(sentence.text) or len(words(part)) < P["novel"]:
            return False
        hits = self._index.search(part)
        return not hits or hits[0].score < P["other"] or hits[0].entry.passage.text in caveat

    def _is_said(self, caveat: str, substance: frozenset[str]) -> bool:
        """By a sentence that is more about the caveat than about any other passage."""
        weigh = self._index.weigh
        for number in {n for term in substance for n in self._sayers.get(term, ())}:
            sentence = self._sentences[number]
            shared = substance & sentence.said.terms
            others = [e for e in sentence.sources if e.passage.text not in caveat]
            if len(others) < len(sentence.sources) and not others and len(shared) > 1:
                return True
            owed = words(t for e in others[:1] for t in e.own.terms & sentence.said.terms)
            is_about = weigh(shared) > weigh(owed - substance) or _limits.qualifying_part(sentence.text)
            if is_about and self._is_enough(shared, substance):
                return True
        return False

    def _is_enough(self, shared: frozenset[str], substance: frozenset[str]) -> bool:
        """A share of a short caveat, or a few rare words of a long one."""
        index = self._index
        least = min(P["share"] * index.weigh(substance), P["many"] * index.rare_weight)
        return index.weigh(shared) >= least


def _takes_back(later: Entry, claim: Entry) -> bool:
    text, is_next = later.passage.text, later.position == claim.position + 1
    if later.passage.place != claim.passage.place and later.passage.place != "content":
        return False
    if _limits.opens_with_turn(text):
        return _limits.restricts(text) or (is_next and _limits.may_restrict(text))
    if not (is_next or later.passage.xpath == claim.passage.xpath):
        return False
    is_linked = words(later.own.terms & claim.own.terms) or (is_next and _limits.refers_back(text))
    return bool(is_linked) and _limits.restricts(text)
