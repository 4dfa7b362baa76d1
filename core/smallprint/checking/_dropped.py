"""The caveats of a sentence's sources whose substance is nowhere in the summary."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smallprint.caveats import Caveat
from smallprint.checking import _limits
from smallprint.checking._search import Entry, Index, Traced, words
from smallprint.checking._words import is_character
from smallprint.document import mark_hidden

# How nearly a passage must match the best one for its caveats to count. The surest come first.
_TIES = {"mark": 0.65, "sentence": 0.9, "wording": 0.75}
# The least score of a source, of a passage that repeats it, and of a source that is sure.
_LEAST_SOURCE, _LEAST_REPEAT, _CLOSE_SOURCE = 0.15, 0.2, 0.3
_FOLLOWING = 5  # sentences
_CLAIM_SHARE, _MAIN_CLAUSE_SHARE, _OTHER_CLAUSE_SHARE = 0.2, 0.1, 0.25
_CAVEAT_SHARE, _RARE_WORDS = 0.3, 3
_PAIRED_SHARE = 0.6  # of the pairs of Chinese characters, about so many are words
_TERSE = 90  # bytes, so that a Chinese character counts for three letters
_EXPLAINED = 0.35  # a score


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
        for dropped in sorted(found, key=lambda dropped: list(_TIES).index(dropped.tie)):
            if not any(dropped.text in d.text or d.text in dropped.text for d in unique):
                unique.append(dropped)
        return unique

    def _tied(self, number: int) -> Iterator[Dropped]:
        """A page often makes one claim several times and marks it once, so near misses count."""
        sentence, weigh = self._sentences[number], self._index.weigh
        said = sentence.said.terms
        for tie in ("mark", "wording"):
            for entry in self._sources(sentence, tie):
                passage, known = entry.passage, entry.own.terms | entry.context
                for claim, caveat in passage.ties:
                    # One sentence may hold several claims, of which the summary repeats only some.
                    claimed = self._index.wording(claim.text).terms
                    least = _CLAIM_SHARE * min(weigh(said & entry.own.terms), weigh(claimed))
                    is_made = passage.headers or weigh(claimed & said) >= least
                    is_due = is_made and claim.tie == tie and _is_credible(caveat, tie)
                    if is_due and not self._is_carried(number, caveat.text, known):
                        yield Dropped(entry, mark_hidden(caveat.text, caveat.hidden), tie)

    def _sources(self, sentence: Traced, tie: str) -> list[Entry]:
        """A note's own limits are judged with the claim that it qualifies."""
        entries = dict.fromkeys([*sentence.sources, *self._repeats(sentence, _TIES[tie])])
        return [entry for entry in entries if tie == "mark" or entry.passage.place != "note"]

    def _repeats(self, sentence: Traced, share: float) -> Iterator[Entry]:
        """The passages that match nearly as well as the best, but for those with other figures."""
        best = sentence.hits[0]
        named = {t for t in sentence.said.terms & best.entry.own.terms if t[0] == "#"}
        for entry, score in sentence.hits:
            if score < max(share * best.score, _LEAST_REPEAT):
                break
            figures = {term for term in entry.own.terms if term[0] == "#"}
            if not (named and figures) or figures & sentence.said.terms:
                yield entry

    def _in_sentence(self, number: int) -> Iterator[Dropped]:
        sentence = self._sentences[number]
        if sentence.hits[0].score >= _LEAST_SOURCE:
            for entry in self._sources(sentence, "sentence"):
                for limit in _limits.limits_in(entry.passage.text):
                    if self._drops(number, entry, limit):
                        yield Dropped(entry, limit.text, "sentence")

    def _drops(self, number: int, source: Entry, limit: _limits.Limit) -> bool:
        """Whether the sentence repeats what the limit is on, and not the limit."""
        sentence, index = self._sentences[number], self._index
        said, (best, score) = sentence.said, sentence.hits[0]
        # A sign that the rest of the source explains does not stand for the limit.
        signs = len(limit.signs.findall(sentence.text))
        if signs > (0 if limit.is_bound else len(limit.signs.findall(limit.rest))):
            return False
        if not limit.is_bound:
            repeated = index.weigh(index.wording(limit.subject).terms & said.terms)
            share = _MAIN_CLAUSE_SHARE if source is best else _OTHER_CLAUSE_SHARE
            return repeated >= share * index.weigh(said.terms) and not self._is_carried(
                number, limit.text, index.wording(limit.rest).terms
            )
        own = index.wording(limit.text)
        if own.figures:
            return any(mine.agrees_with(bound) for mine in said.figures for bound in own.figures)
        return source is best and score >= _CLOSE_SOURCE and bool(words(own.terms & said.terms))

    def _following(self, number: int) -> Iterator[Dropped]:
        """The first of the next few sentences that takes something back."""
        entry, score = self._sentences[number].hits[0]
        for other in self._index.around(entry, 0, _FOLLOWING if score >= _CLOSE_SOURCE else 0):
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
            part = words(self._index.query(_limits.qualifying_part(nearby.text)).terms)
            if nearby is not sentence and _is_about_other(nearby, caveat):
                break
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
        if not _limits.has_contrast(sentence.text) or len(words(part)) < 2:
            return False
        hits = self._index.search(part)
        return not hits or hits[0].score < _EXPLAINED or hits[0].entry.passage.is_part_of(caveat)

    def _is_said(self, caveat: str, substance: frozenset[str]) -> bool:
        """By a sentence that is more about the caveat than about any other passage."""
        weigh = self._index.weigh
        for number in {n for term in substance for n in self._sayers.get(term, ())}:
            sentence = self._sentences[number]
            shared = substance & sentence.said.terms
            others = [e for e in sentence.sources if not e.passage.is_part_of(caveat)]
            if sentence.sources and not others and len(shared) > 1:
                return True
            owed = words(t for e in others[:1] for t in e.own.terms & sentence.said.terms)
            if weigh(shared) > weigh(owed - substance) and self._is_enough(shared, substance):
                return True
        return False

    def _is_enough(self, shared: frozenset[str], substance: frozenset[str]) -> bool:
        """A share of a short caveat, or a few rare words of a long one."""
        index = self._index
        least = min(_CAVEAT_SHARE * index.weigh(substance), _RARE_WORDS * index.rare_weight)
        is_paired = 2 * sum(is_character(term[0]) for term in substance) > len(substance)
        return index.weigh(shared) >= (_PAIRED_SHARE * least if is_paired else least)


def _is_about_other(sentence: Traced, caveat: str) -> bool:
    """Whether it surely rests on a passage that is no part of the caveat."""
    return any(
        score >= _EXPLAINED and not entry.passage.is_part_of(caveat)
        for entry, score in sentence.hits[:1]
    )


def _is_credible(caveat: Caveat, tie: str) -> bool:
    """In running prose, many inferred ties are to a sentence that only goes on with the subject."""
    text = caveat.text
    if tie == "mark" or caveat.place != "content" or not text[:1].isalnum():
        return True
    is_terse = len(text.encode()) <= _TERSE
    return is_terse or _limits.restricts(text) or _limits.opens_with_turn(text)


def _takes_back(later: Entry, claim: Entry) -> bool:
    text, is_next = later.passage.text, later.position == claim.position + 1
    if later.passage.place not in ("content", "ledger"):
        return False
    if _limits.opens_with_turn(text):
        return _limits.restricts(text) or (is_next and _limits.may_restrict(text))
    is_same_block = later.passage.xpath == claim.passage.xpath
    if not (is_next or is_same_block):
        return False
    if is_next and is_same_block and _limits.refers_back(text) and _limits.has_limit(text):
        return True
    is_linked = words(later.own.terms & claim.own.terms) or (is_next and _limits.refers_back(text))
    return bool(is_linked) and _limits.restricts(text)
