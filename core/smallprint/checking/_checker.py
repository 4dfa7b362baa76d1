"""Checks each sentence of a summary against the passages on which it rests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import get_args

from smallprint.base import InputError, LimitError
from smallprint.checking._dropped import CaveatCheck
from smallprint.checking._language import shared_language
from smallprint.checking._limits import pattern
from smallprint.checking._mismatches import struck_words, wrong_figures
from smallprint.checking._model import LONGEST_SUMMARY, CheckedPage, CheckReport, Code, Finding
from smallprint.checking._passages import read_sources
from smallprint.checking._search import Entry, Index, Traced, words
from smallprint.checking._summary import read_summary
from smallprint.checking._words import LISTS, Vocabulary
from smallprint.document import mark_hidden

# Scores. The ledger is long, and much in it matches by chance.
_LEAST_UNRELIABLE, _SURELY_UNRELIABLE = 0.25, 0.45
_SAID = {kind: pattern(words) for kind, words in LISTS["disclosed"].items()}
_DENIED = pattern(LISTS["not_sponsored"])


def check(pages: Sequence[CheckedPage], summary: str) -> CheckReport:
    if len(summary) > LONGEST_SUMMARY:
        raise LimitError(f"the summary has over {LONGEST_SUMMARY:,} characters; check it in parts")
    if not (sentences := read_summary(summary)):
        raise InputError("the summary is empty: it has no sentence to check")
    _refuse_held(pages)
    passages = list(map(read_sources, pages))
    plain = " ".join(sentence.text for sentence in sentences)
    texts = [" ".join(passage.text for passage in page if not passage.doubt) for page in passages]
    index = Index(passages, Vocabulary(shared_language(plain, texts)))
    findings: list[Finding] = []
    traced = []
    for text, context, is_label in sentences:
        sentence = index.trace(text, context)
        if wrong := wrong_figures(index, sentence):
            findings += (_finding("wrong-figure", text, *found) for found in wrong.values())
            # Another plan's price would bring the other plan's caveats.
            sentence = index.trace(text, context, without=(figure.term for figure in wrong))
        elif not sentence.hits and not is_label and len(words(sentence.said.terms)) > 1:
            findings.append(Finding("no-source", text))
        traced.append(sentence)
    caveats = CaveatCheck(index, traced)
    for number, sentence in enumerate(traced):
        if sentence.hits and (sentence.said.figures or not sentences[number].is_label):
            findings += _unreliable(index, sentence)
            findings += (
                _finding("dropped-caveat", sentence.text, *d) for d in caveats.dropped(number)
            )
    used = {0} if len(pages) == 1 else {e.page for trace in traced for e in trace.sources}
    for page in sorted(used):
        findings += _undisclosed(pages[page], page, plain)
    ranked = sorted(dict.fromkeys(findings), key=lambda found: get_args(Code).index(found.code))
    return CheckReport(tuple(ranked), len(sentences))


def _refuse_held(pages: Sequence[CheckedPage]) -> None:
    if not pages:
        raise InputError("there is no page to check the summary against")
    for number, page in enumerate(pages, 1):
        if page.held:
            name = "the page" if len(pages) == 1 else f"page {number}"
            reason = "".join(item.message for item in page.review[:1])
            raise InputError(f"{name} is held for review and has no content to check: {reason}")


def _finding(code: Code, sentence: str, source: Entry, text: str, reason: str = "") -> Finding:
    passage, context = source.passage, " › ".join(source.passage.context)
    # A finding about hidden words says so in its reason.
    hidden = passage.doubt == "hidden" and reason != "hidden"
    where = (mark_hidden(passage.text, hidden), passage.xpath)
    return Finding(code, sentence, *where, text, context=context, reason=reason, page=source.page)


def _unreliable(index: Index, sentence: Traced) -> Iterator[Finding]:
    best, score = sentence.hits[0]
    if struck := struck_words(index, sentence.said, best):
        yield _finding("unreliable-source", sentence.text, best, struck, "struck")
    elif doubt := best.passage.doubt:
        kept = max((hit.score for hit in sentence.hits if not hit.entry.passage.doubt), default=0)
        if score >= _SURELY_UNRELIABLE or (score >= _LEAST_UNRELIABLE and score >= 2 * kept):
            yield _finding("unreliable-source", sentence.text, best, best.passage.text, doubt)


def _undisclosed(page: CheckedPage, number: int, summary: str) -> Iterator[Finding]:
    for caveat in page.caveats:
        said = _SAID.get(caveat.kind)
        if not said or said.search(summary):
            continue
        # Not every disclosure is of an interest: some only say whose opinion it is.
        if caveat.kind == "correction" or said.search(_DENIED.sub("", caveat.text)):
            text, kind = mark_hidden(caveat.text, caveat.hidden), caveat.kind
            yield Finding("undisclosed", "", None, caveat.xpath, text, reason=kind, page=number)
            return
