"""Turns the findings of small print into decisions, by the policy's options."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import chain

from smallprint import ConfigError, Decision, NoticeKind, Page, Scope, Span
from smallprint.text import letters, split_sentences
from smallprint_exclusion._words import is_dense, plain
from smallprint_exclusion.small_print._finding import Finder, Finding
from smallprint_exclusion.small_print._model import load_model
from smallprint_exclusion.small_print._offers import Offers
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages

_REASON = "small-print"

Findings = dict[PagePassage, Finding]
Phrases = Mapping[NoticeKind, tuple[str, ...]]


def check(phrases: Phrases, ignore: tuple[str, ...], model: str | None) -> None:
    for phrase in chain(*phrases.values(), ignore):
        if not plain(phrase).strip(" .:"):
            raise ConfigError(f"the small-print phrase {phrase!r} has no letters or digits")
    if model is not None:
        load_model(model)


def decide(
    page: Page, scope: Scope, phrases: Phrases, ignore: tuple[str, ...], model: str | None
) -> Iterator[Decision]:
    passages = PagePassages(page, scope, every=bool(phrases))
    finder = Finder(page, passages, load_model(model))
    inside = _apply_options(phrases, ignore, finder.inside(), passages.content)
    outside = _apply_options(phrases, ignore, finder.outside(), passages.outside)
    outside = _without_repeats(page, outside, inside, passages.content) if outside else {}
    markup = finder.surroundings.markup
    offers, said_until = Offers(page, scope, passages, markup), 0
    for passage, finding in sorted((inside | outside).items()):
        if finding.leans_on and offers.is_foreign(finding.leans_on):
            continue
        is_inside = passage in inside
        own = Span(passage.start, passage.end)
        span = own if is_inside else passages.as_notice(passage, said_until)
        # The content gives a condition its context, except in a dialog, which may be set aside.
        needs_offer = not is_inside or "dialog" in markup.places(passage)
        if finding.kind == "limitation" and needs_offer and not finding.is_wanted:
            qualified = offers.qualified_by(passage, said_until, in_run=finding.run is not None)
            if qualified is None:
                continue
            for lead in qualified:
                if lead.end == passage.start and not is_inside and not scope.overlaps(lead):
                    span = Span(min(lead.start, span.start), span.end)
                else:
                    yield Decision.keep(lead, _REASON)
        yield Decision.keep(span, _REASON, kind=finding.kind, words=finding.words)
        said_until = span.end


def _apply_options(
    phrases: Phrases, ignore: tuple[str, ...], found: Findings, passages: list[PagePassage]
) -> Findings:
    wanted = [(_needle(text), kind) for kind, texts in phrases.items() for text in texts]
    unwanted = [_needle(text) for text in ignore]
    for passage in passages if wanted or unwanted else ():
        text = plain(passage.text)
        if any(needle in text for needle in unwanted):
            found.pop(passage, None)
        elif kind := next((kind for needle, kind in wanted if needle in text), None):
            found[passage] = Finding(kind, is_wanted=True)
    return found


def _needle(phrase: str) -> str:
    """A phrase matches whole words, except in a script that has no spaces between them."""
    text = plain(phrase).removesuffix(". ")
    return text.strip() if is_dense(text) else text


def _without_repeats(
    page: Page, outside: Findings, inside: Findings, content: list[PagePassage]
) -> Findings:
    """Of several copies the fullest is kept, and a visible one before a hidden one."""
    said = {sentence for passage in inside for sentence in _sentences(passage)}
    kept, shown = set(), {passage.text for passage in content}
    for passage in sorted(outside, key=lambda p: (-len(p.text), page.hidden_atoms[p.start], p)):
        if passage.text not in shown and not (sentences := _sentences(passage)) <= said:
            said |= sentences
            kept.add(passage)
    # A note that repeats another keeps its place, unless its whole run is a copy.
    runs = {outside[passage].run for passage in kept} - {None}
    return {one: found for one, found in outside.items() if one in kept or found.run in runs}


def _sentences(passage: PagePassage) -> set[str]:
    return {letters(passage.text[start:end]) for start, end in split_sentences(passage.text)} - {""}
