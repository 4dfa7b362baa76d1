"""Checks each sentence of a summary against the passages on which it rests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import get_args

from smallprint.base import InputError, LimitError
from smallprint.checking._dropped import CaveatCheck, Dropped
from smallprint.checking._limits import pattern
from smallprint.checking._mismatches import struck_words, wrong_figures
from smallprint.checking._model import LONGEST_SUMMARY, CheckedPage, CheckReport, Code, Finding
from smallprint.checking._passages import Passage, read_passages
from smallprint.checking._search import Entry, Index, P, Traced
from smallprint.checking._summary import read_summary
from smallprint.checking._words import LISTS, Vocabulary, languages_of

_SAID = {kind: pattern(words) for kind, words in LISTS["disclosed"].items()}
_DENIED = pattern(LISTS["not_sponsored"])


def check(pages: Sequence[CheckedPage], summary: str) -> CheckReport:
    if len(summary) > LONGEST_SUMMARY:
        raise LimitError(f"the summary has over {LONGEST_SUMMARY:,} characters; check it in parts")
    if not (sentences := read_summary(summary)):
        raise InputError("the summary is empty: it has no sentence to check")
    _refuse_held(pages)
    passages = list(map(read_passages, pages))
    words = " ".join(sentence.text for sentence in sentences)
    index = Index(passages, Vocabulary(_shared_language(words, passages)))
    traced = [index.trace(sentence.text, sentence.context) for sentence in sentences]
    caveats = CaveatCheck(index, traced)
    findings: list[Finding] = []
    for number, (sentence, trace) in enumerate(zip(sentences, traced, strict=True)):
        if trace.hits and (trace.said.figures or not sentence.is_label):
            findings += _doubts(index, trace, caveats.dropped(number))
        elif not sentence.is_label and len(trace.said.terms) > 1:
            findings.append(Finding("no-source", sentence.text))
    used = {0} if len(pages) == 1 else {e.page for trace in traced for e in trace.sources}
    for page in sorted(used):
        findings += _undisclosed(pages[page], page, words)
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


def _shared_language(summary: str, pages: Sequence[Sequence[Passage]]) -> str | None:
    written = languages_of(summary)
    read = [languages_of(" ".join(p.text for p in page if not p.doubt)) for page in pages]
    known = [language for languages in read for language in languages]
    if shared := [language for language in written if language in known]:
        return shared[0]
    if written and all(read):
        mine, theirs = (n if " " in n else n.title() for n in (written[0], known[0]))
        raise InputError(
            f"the summary is in {mine} and the {'page is' if len(pages) == 1 else 'pages are'} in"
            f" {theirs}; a check compares their words, so both must be in one language"
        )
    return next(iter(written + known), None)


def _doubts(index: Index, sentence: Traced, dropped: list[Dropped]) -> Iterator[Finding]:
    def finding(code: Code, entry: Entry, text: str, reason: str = "") -> Finding:
        passage, context = entry.passage, " › ".join(entry.passage.context)
        where = (sentence.text, passage.text, passage.xpath, text)
        return Finding(code, *where, context=context, reason=reason, page=entry.page)

    best, score = sentence.hits[0]
    if struck := struck_words(index, sentence.said, best):
        yield finding("unreliable-source", best, struck, "struck")
    elif best.passage.doubt and score >= P["unrel"]:
        yield finding("unreliable-source", best, best.passage.text, best.passage.doubt)
    for entry, figure in wrong_figures(index, sentence):
        yield finding("wrong-figure", entry, figure)
    for entry, text, tie in dropped:
        yield finding("dropped-caveat", entry, text, tie)


def _undisclosed(page: CheckedPage, number: int, summary: str) -> Iterator[Finding]:
    for caveat in page.caveats:
        said = _SAID.get(caveat.kind)
        if not said or said.search(summary):
            continue
        # Not every disclosure is of an interest: some only say whose opinion it is.
        if caveat.kind == "correction" or said.search(_DENIED.sub("", caveat.text)):
            yield Finding(
                "undisclosed", "", None, caveat.xpath, caveat.text, reason=caveat.kind, page=number
            )
            return
