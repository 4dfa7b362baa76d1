"""Turns the findings of small print into decisions, by the policy's options."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Protocol

from smallprint import ConfigError, Decision, NoticeKind, Page, Scope, Span
from smallprint_exclusion._words import is_dense, plain
from smallprint_exclusion.small_print._model import Model, load_model
from smallprint_exclusion.small_print._offers import Offers
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages
from smallprint_exclusion.small_print._scoring import Detection, Scorer

_REASON = "small-print"
_MOST_SEARCHES = 8  # past which it is quicker to split the content


class Options(Protocol):
    @property
    def phrases(self) -> Mapping[NoticeKind, tuple[str, ...]]: ...
    @property
    def ignore(self) -> tuple[str, ...]: ...
    @property
    def model(self) -> str | None: ...


def check(options: Options) -> None:
    for phrase in chain(*options.phrases.values(), options.ignore):
        if not plain(phrase).strip(" .:"):
            raise ConfigError(f"the small-print phrase {phrase!r} has no letters or digits")
    if options.model is not None:
        load_model(options.model)


def _needle(phrase: str) -> str:
    """A phrase matches whole words, except in a script that has no spaces between them."""
    text = plain(phrase).removesuffix(". ")
    return text.strip() if is_dense(text) else text


def _sentences(text: str) -> set[str]:
    lines = text.lower().replace(". ", "\n").replace("。", "\n").split("\n")
    return {line.strip(" .!*") for line in lines} - {""}


def decide(options: Options, page: Page, scope: Scope) -> Iterator[Decision]:
    passages = PagePassages(page, scope, every=bool(options.phrases))
    model = load_model(options.model)
    if not (passages.content or passages.outside):
        return
    scorer = Scorer(page, passages, model)
    inside = _apply_options(options, scorer.inside(), passages.content)
    outside = _apply_options(options, scorer.outside(), passages.outside)
    kinds = _kinds([*inside.values(), *outside.values()], model)
    offers = Offers(page, scope, passages, scorer.surroundings.markup)
    said_until = 0
    for passage in sorted([*inside, *_without_repeats(page, outside, passages.content)]):
        is_inside, kind = passage in inside, kinds[passage]
        finding = inside[passage] if is_inside else outside[passage]
        span = Span(passage.start, passage.end) if is_inside else passages.as_notice(passage)
        # The content gives a condition its context, except in a dialog, which may be set aside.
        needs_offer = not is_inside or "dialog" in scorer.surroundings.markup.places(passage)
        is_guess = finding.run is None and not finding.is_wanted
        if kind == "limitation" and needs_offer and is_guess:
            qualified = offers.qualified_by(passage, said_until)
            if qualified is None:
                continue
            for lead in qualified:
                if lead.end == passage.start and not is_inside and not scope.overlaps(lead):
                    span = Span(lead.start, span.end)
                else:
                    yield Decision.keep(lead, _REASON)
        yield Decision.keep(span, _REASON, kind=kind, words=finding.words)
        said_until = span.end


def _without_repeats(
    page: Page, found: dict[PagePassage, Detection], content: list[PagePassage]
) -> set[PagePassage]:
    """Of several copies the fullest is kept, and a visible one before a hidden one."""
    if not found:
        return set()
    ranked = sorted(found, key=lambda p: (-len(p.text), page.hidden_atoms[p.start], p.start))
    kept = set(_unsaid(ranked, _said(found, content)))
    # A note that repeats another keeps its place, unless its whole run is a copy.
    runs = {found[passage].run for passage in kept} - {None}
    return kept | {passage for passage in found if found[passage].run in runs}


def _apply_options(
    options: Options, findings: Iterable[Detection], passages: list[PagePassage]
) -> dict[PagePassage, Detection]:
    found = {finding.passage: finding for finding in findings}
    if not (options.phrases or options.ignore):
        return found
    wanted = [(_needle(text), kind) for kind, texts in options.phrases.items() for text in texts]
    unwanted = [_needle(text) for text in options.ignore]
    for passage in passages:
        text = plain(passage.text)
        if any(needle in text for needle in unwanted):
            found.pop(passage, None)
        elif kind := next((kind for needle, kind in wanted if needle in text), None):
            found[passage] = Detection(passage, kind, is_wanted=True)
    return found


def _kinds(findings: list[Detection], model: Model) -> dict[PagePassage, NoticeKind]:
    """The model names the kind where nothing else has."""
    unknown = [finding for finding in findings if not finding.kind]
    guessed = model.kinds([" ".join(one.words) or one.passage.text for one in unknown])
    kinds = {finding.passage: finding.kind for finding in findings if finding.kind}
    return kinds | {one.passage: kind for one, kind in zip(unknown, guessed, strict=True)}


def _said(outside: Iterable[PagePassage], content: list[PagePassage]) -> set[str]:
    """The content's sentences, or at least those that these passages repeat."""
    text = "\n".join([passage.text.lower() for passage in content])
    wanted = set().union(*(_sentences(passage.text) for passage in outside))
    is_new = len(wanted) <= _MOST_SEARCHES and not any(words in text for words in wanted)
    return set() if is_new else _sentences(text)


def _unsaid(passages: Iterable[PagePassage], said: set[str]) -> Iterator[PagePassage]:
    """The passages that add a sentence to what has been said."""
    for passage in passages:
        if not (sentences := _sentences(passage.text)) <= said:
            said |= sentences
            yield passage
