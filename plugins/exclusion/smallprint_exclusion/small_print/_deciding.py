"""Turns the findings of small print into decisions, by the policy's options."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from smallprint import ConfigError, Decision, Page, Scope, Span
from smallprint.text import letters, split_sentences
from smallprint_exclusion._words import is_dense, plain
from smallprint_exclusion.small_print._finding import Finder, Finding
from smallprint_exclusion.small_print._model import load_model
from smallprint_exclusion.small_print._offers import Offers
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages

if TYPE_CHECKING:
    from smallprint_exclusion.small_print._policy import SmallPrint

_REASON = "small-print"

Findings = dict[PagePassage, Finding]


def check(options: SmallPrint) -> None:
    for phrase in chain(*options.phrases.values(), options.ignore):
        if not plain(phrase).strip(" .:"):
            raise ConfigError(f"the small-print phrase {phrase!r} has no letters or digits")
    if options.model is not None:
        load_model(options.model)


def decide(options: SmallPrint, page: Page, scope: Scope) -> Iterator[Decision]:
    passages = PagePassages(page, scope, every=bool(options.phrases))
    finder = Finder(page, passages, load_model(options.model))
    inside = _apply_options(options, finder.inside(), passages.content)
    outside = _apply_options(options, finder.outside(), passages.outside)
    markup = finder.surroundings.markup
    offers, said_until = Offers(page, scope, passages, markup), 0
    for passage, finding in sorted((inside | _without_repeats(page, outside, inside)).items()):
        is_inside = passage in inside
        span = Span(passage.start, passage.end) if is_inside else passages.as_notice(passage)
        # The content gives a condition its context, except in a dialog, which may be set aside.
        needs_offer = not is_inside or "dialog" in markup.places(passage)
        if finding.kind == "limitation" and needs_offer and not finding.is_wanted:
            qualified = offers.qualified_by(passage, said_until, in_run=finding.run is not None)
            if qualified is None:
                continue
            for lead in qualified:
                if lead.end == passage.start and not is_inside and not scope.overlaps(lead):
                    span = Span(lead.start, span.end)
                else:
                    yield Decision.keep(lead, _REASON)
        yield Decision.keep(span, _REASON, kind=finding.kind, words=finding.words)
        said_until = span.end


def _apply_options(options: SmallPrint, found: Findings, passages: list[PagePassage]) -> Findings:
    wanted = [(_needle(text), kind) for kind, texts in options.phrases.items() for text in texts]
    unwanted = [_needle(text) for text in options.ignore]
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


def _without_repeats(page: Page, outside: Findings, inside: Findings) -> Findings:
    """Of several copies the fullest is kept, and a visible one before a hidden one."""
    said = {sentence for passage in (inside if outside else ()) for sentence in _sentences(passage)}
    kept = set()
    for passage in sorted(outside, key=lambda p: (-len(p.text), page.hidden_atoms[p.start], p)):
        if not (sentences := _sentences(passage)) <= said:
            said |= sentences
            kept.add(passage)
    # A note that repeats another keeps its place, unless its whole run is a copy.
    runs = {outside[passage].run for passage in kept} - {None}
    return {one: found for one, found in outside.items() if one in kept or found.run in runs}


def _sentences(passage: PagePassage) -> set[str]:
    return {letters(passage.text[start:end]) for start, end in split_sentences(passage.text)} - {""}
