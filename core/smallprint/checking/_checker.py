"""Checks each sentence of a summary against the passages on which it rests."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import get_args

import attrs

from smallprint.base import InputError, LimitError
from smallprint.checking import _limits
from smallprint.checking._dropped import CaveatCheck
from smallprint.checking._figures import compare
from smallprint.checking._language import require_shared_language
from smallprint.checking._mentions import PageFigures
from smallprint.checking._model import (
    LONGEST_SUMMARY,
    CheckedPage,
    CheckReport,
    Code,
    Finding,
    SentenceSources,
    SourcePassage,
)
from smallprint.checking._passages import PageSentence, Trace, index_of, words
from smallprint.checking._summary import read_summary
from smallprint.document import mark_hidden

_LONG_SUMMARY = 11  # sentences and figures
_EASING = (
    2.2  # keeps the share of faithful summaries that are doubted about the same at each length
)
_OTHER_PAGE = 0.7  # of the best page's score, for a sentence to rest on another page too
# The ledger is long and much in it matches by chance, so a sentence must rest on little else.
_OWED_TO_LEDGER = 0.7
_OWED_TO_HIDDEN = 0.4
_FEWEST_WORDS = 6  # a long summary has short sentences that only link or sum up the others
_BY_CHANCE = 1 / 6  # the share of a sentence's words that any page may have


def check(pages: Sequence[CheckedPage], summary: str) -> CheckReport:
    if len(summary) > LONGEST_SUMMARY:
        raise LimitError(f"the summary has over {LONGEST_SUMMARY:,} characters; check it in parts")
    if not (sentences := read_summary(summary)):
        raise InputError("the summary is empty: it has no sentence to check")
    _refuse_held(pages)
    indexes = list(map(index_of, pages))
    plain = " ".join(sentence.text for sentence in sentences)
    require_shared_language(plain, [(index.text, index.languages) for index in indexes])
    figures = list(map(PageFigures, indexes))
    stated = (figure for sentence in sentences for figure in indexes[0].figures(sentence.text))
    said = {figure.values[0] for figure in stated if not figure.loose}
    # Each sentence and figure is another chance of a false alarm, so fewer need less evidence.
    ease = _EASING * max(math.log(_LONG_SUMMARY / (len(sentences) + len(said))), 0)
    findings: list[Finding] = []
    traced: list[list[Trace]] = []
    for sentence in sentences:
        traces = [Trace(sentence, index) for index in indexes]
        compared = compare(traces, figures, traced[-1][0].figures if traced else ())
        for comparison in compared:
            comparison.weigh()
        if wrong := [each for each in compared if each.is_wrong(compared, said, ease)]:
            page, closest = max(enumerate(traces), key=lambda found: found[1].score)
            for meant, text in (comparison.meant() for comparison in wrong):
                where = meant[:2] if meant else (page, closest.sources[0])
                findings.append(_finding("wrong-figure", sentence.text, *where, text))
            traces = [Trace(sentence, index, (w.figure for w in wrong)) for index in indexes]
        elif all(_has_no_source(trace, is_long=not ease) for trace in traces):
            findings.append(Finding("no-source", sentence.text))
        traced.append(traces)
    caveats = list(map(CaveatCheck, zip(*traced, strict=True)))
    sources = []
    for number, traces in enumerate(traced):
        least, sentence = _OTHER_PAGE * max(t.score for t in traces), sentences[number]
        used = {page: t for page, t in enumerate(traces) if t.hits and t.score >= least}
        passages = (_source(page, source) for page, t in used.items() for source in t.sources)
        sources.append(SentenceSources(sentence.text, tuple(passages)))
        for page, found in used.items():
            if found.figures or not sentence.is_label:
                findings += _unreliable(page, found) if len(used) == 1 else ()
                findings += (
                    _finding("dropped-caveat", sentence.text, page, *dropped)
                    for dropped in caveats[page].dropped(number, ease)
                )
    read = {passage.page for found in sources for passage in found.passages[:1]}
    for page in sorted(read) if pages[1:] else [0]:
        findings += _undisclosed(pages[page], page, plain)
    ranked = sorted(dict.fromkeys(findings), key=lambda found: get_args(Code).index(found.code))
    return CheckReport(tuple(ranked), len(sentences), tuple(sources))


def _refuse_held(pages: Sequence[CheckedPage]) -> None:
    if not pages:
        raise InputError("there is no page to check the summary against")
    for number, page in enumerate(pages, 1):
        if page.held:
            name = "the page" if len(pages) == 1 else f"page {number}"
            reason = "".join(item.message for item in page.review[:1])
            raise InputError(f"{name} is held for review and has no content to check: {reason}")


def _source(page: int, source: PageSentence) -> SourcePassage:
    text = mark_hidden(source.text, source.is_hidden)
    caveats = tuple(attrs.evolve(caveat, claims=(claim,)) for claim, caveat in source.ties)
    context = " › ".join(source.context)
    return SourcePassage(text, source.xpath, context, caveats, source.doubt, page)


def _finding(
    code: Code, sentence: str, page: int, source: PageSentence, text: str, reason: str = ""
) -> Finding:
    shown = _source(page, source)
    # A finding about hidden words says so in its reason.
    where = (source.text if reason == "hidden" else shown.text, shown.xpath)
    return Finding(code, sentence, *where, text, context=shown.context, reason=reason, page=page)


def _has_no_source(found: Trace, *, is_long: bool) -> bool:
    """A sentence about the page itself, or about what it does not say, needs no source."""
    said, sentence = {term for term in words(found.terms) if term.isalpha()}, found.sentence
    if sentence.is_label or len(said) < (_FEWEST_WORDS if is_long else 2):
        return False
    if _limits.is_comment(sentence.text):
        return False
    # One word in common, such as the product's name, is no resemblance.
    known = sum(term in found.index.ranking for term in words(found.terms))
    return known <= max(1, _BY_CHANCE * len(said)) and known < len(said) - 1


def _unreliable(page: int, found: Trace) -> Iterator[Finding]:
    index, best, sentence = found.index, found.sources[0], found.sentence.text
    # A further source may be what the sentence denies, as in "It costs £4 and has no support".
    for source in [best] if _limits.is_denial(sentence) else found.sources:
        if struck := _struck_words(found, source):
            yield _finding("unreliable-source", sentence, page, source, struck, "struck")
            return
    if best.doubt:
        kept = (hit for hit in found.hits if not hit.doubt)
        shown = max((index.share(found.terms, index.held_by(s)) for s in kept), default=0)
        owed = index.share(found.terms, index.held_by(best))
        if owed - shown >= (_OWED_TO_HIDDEN if best.doubt == "hidden" else _OWED_TO_LEDGER):
            yield _finding("unreliable-source", sentence, page, best, best.text, best.doubt)


def _struck_words(found: Trace, source: PageSentence) -> str:
    """The struck words on which the sentence rests, unless it also gives what replaced them."""
    index = found.index
    for run in source.struck:
        old = [f for f in found.figures if any(map(f.agrees_with, index.figures(run)))]
        if kinds := {figure.kind for figure in old if not figure.loose}:
            is_replaced = sum(f.kind in kinds and not f.loose for f in found.figures) > len(old)
            standing = index.figures(source.standing)
            if not (is_replaced or any(f.agrees_with(g) for f in old for g in standing)):
                return run
        else:
            live = index.terms(source.standing) & found.terms
            if index.weigh(index.terms(run) & found.terms - live) > index.weigh(live):
                return run
    return ""


def _undisclosed(page: CheckedPage, number: int, summary: str) -> Iterator[Finding]:
    for caveat in page.caveats:
        if _limits.is_undisclosed(caveat.kind, caveat.text, summary):
            text, kind = mark_hidden(caveat.text, caveat.hidden), caveat.kind
            yield Finding("undisclosed", "", None, caveat.xpath, text, reason=kind, page=number)
            return
