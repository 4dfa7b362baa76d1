"""The caveats of a sentence's sources whose substance is nowhere in the summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from smallprint.checking._limits import HEDGE, limits_in, restricts
from smallprint.checking._search import Entry, Hit, Index, P
from smallprint.checking._summary import Sentence
from smallprint.checking._words import is_character

P.update(share=0.3, hshare=0.0, follow=2, rests=0.2, ownmin=0.25, tiemin=0.2)


class Summary:
    def __init__(self, index: Index, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.terms = [index.query(sentence.text).terms for sentence in sentences]


def dropped_caveats(
    index: Index, summary: Summary, number: int, hits: Sequence[Hit], sources: Sequence[Entry]
) -> Iterator[tuple[Entry, str, str]]:
    best, said, text = hits[0], summary.terms[number], summary.sentences[number].text
    equals = [hit.entry for hit in hits if hit.score >= P["tie"] * best.score]
    seen = set()
    words = lambda terms: {t for t in terms if t[0] != "@" and not is_character(t)}

    def carried(caveat: str, claim: frozenset[str]) -> bool:
        substance = words(index.wording(caveat).terms - claim) or words(index.wording(caveat).terms)
        for n, terms in enumerate(summary.terms):
            shared = substance & terms
            hedged = abs(n - number) <= 1 and HEDGE.search(summary.sentences[n].text)
            if len(shared) >= 3 or index.weigh(shared) >= (
                P["hshare"] if hedged else P["share"]
            ) * index.weigh(substance):
                return True
        return False

    found = []
    for entry in dict.fromkeys([*sources, *equals]):
        for claim, caveat in entry.passage.ties:
            claimed = index.wording(claim.text).terms
            if index.weigh(claimed & said) < P["tiemin"] * min(
                index.weigh(said & entry.own.terms), index.weigh(claimed)
            ):
                continue
            if not carried(caveat.text, entry.own.terms | entry.context):
                found.append((entry, caveat.text, claim.tie))
    entry = best.entry
    if best.score >= P["ownmin"]:
        for limit in limits_in(entry.passage.text):
            rest = index.wording(limit.rest).terms
            if limit.said_by:
                figures = index.wording(limit.text).figures
                mine = index.wording(text).figures
                if figures and not any(f.agrees_with(g) for f in mine for g in figures):
                    continue
                if not limit.said_by.search(text):
                    found.append((entry, limit.text, "sentence"))
            elif index.weigh(rest & said) >= P["rests"] * index.weigh(said) and not carried(
                limit.text, rest
            ):
                found.append((entry, limit.text, "sentence"))
        for other in index.around(entry, 0, 1):
            if restricts(other.passage.text) >= P["follow"] and not carried(
                other.passage.text, entry.own.terms | entry.context
            ):
                found.append((entry, other.passage.text, "wording"))
    for entry, caveat, tie in sorted(
        found, key=lambda f: ("mark", "sentence", "wording").index(f[2])
    ):
        if caveat not in seen:
            seen.add(caveat)
            yield entry, caveat, tie
