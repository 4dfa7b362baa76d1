"""The policy that keeps small print."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import attrs

from smallprint import ConfigError, Decision, NoticeKind, Page, Scope
from smallprint_exclusion.small_print._model import Model, load_model
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages
from smallprint_exclusion.small_print._scoring import Finding, Scorer
from smallprint_exclusion.small_print._words import is_dense, plain

_REASON = "small-print"


def _have_words(phrases: Iterable[str]) -> None:
    for phrase in phrases:
        if not plain(phrase).strip(" .:"):
            raise ConfigError(f"the small-print phrase {phrase!r} has no letters or digits")


def _needle(phrase: str) -> str:
    """A phrase matches whole words, except in a script that has no spaces between them."""
    text = plain(phrase).removesuffix(". ")
    return text.strip() if is_dense(text) else text


def _sentences(text: str) -> set[str]:
    lines = text.lower().replace(". ", "\n").replace("。", "\n").split("\n")
    return {line.strip(" .!*") for line in lines} - {""}


@attrs.frozen
class SmallPrint:
    """Keeps the passages that qualify the content, wherever on the page they stand."""

    phrases: dict[NoticeKind, tuple[str, ...]] = attrs.field(factory=dict, hash=False)
    """More wording by kind. A passage that has one of these is always small print."""
    ignore: tuple[str, ...] = ()
    """A passage that has one of these is never small print."""
    model: str | None = None
    """The path of trained weights to use instead of the built-in ones."""

    def __attrs_post_init__(self) -> None:
        for phrases in (*self.phrases.values(), self.ignore):
            _have_words(phrases)
        if self.model is not None:
            load_model(self.model)

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        passages, model = (
            PagePassages(page, scope, every=bool(self.phrases)),
            load_model(self.model),
        )
        if not (passages.content or passages.outside):
            return
        scorer = Scorer(page, passages, model)
        inside = self._apply_options(scorer.inside(), passages.content)
        outside = self._apply_options(scorer.outside(), passages.outside)
        kinds = _kinds([*inside.values(), *outside.values()], model)
        for passage in sorted(inside):
            yield Decision.keep(passage, _REASON, kind=kinds[passage], words=inside[passage].words)
        if not outside:
            return
        said = _sentences("\n".join(passage.text for passage in passages.content))
        # Of several copies the fullest is kept, and a visible one before a hidden one.
        ranked = sorted(outside, key=lambda p: (-len(p.text), page.hidden_atoms[p.start], p.start))
        kept = set(_unsaid(ranked, said))
        # A note that repeats another keeps its place, unless its whole run is a copy.
        runs = {outside[passage].run for passage in kept} - {None}
        kept.update(passage for passage in outside if outside[passage].run in runs)
        for passage in sorted(kept):
            yield Decision.keep(passages.without_menus(passage), _REASON, kind=kinds[passage])

    def _apply_options(
        self, findings: Iterable[Finding], passages: list[PagePassage]
    ) -> dict[PagePassage, Finding]:
        found = {finding.passage: finding for finding in findings}
        if not (self.phrases or self.ignore):
            return found
        wanted = [(_needle(text), kind) for kind, texts in self.phrases.items() for text in texts]
        unwanted = [_needle(text) for text in self.ignore]
        for passage in passages:
            text = plain(passage.text)
            if any(needle in text for needle in unwanted):
                found.pop(passage, None)
            elif kind := next((kind for needle, kind in wanted if needle in text), None):
                found[passage] = Finding(passage, kind=kind)
        return found


def _kinds(findings: list[Finding], model: Model) -> dict[PagePassage, NoticeKind]:
    """The model names the kind where nothing else has."""
    unknown = [finding for finding in findings if not finding.kind]
    guessed = model.kinds([" ".join(one.words) or one.passage.text for one in unknown])
    kinds = {finding.passage: finding.kind for finding in findings if finding.kind}
    return kinds | {one.passage: kind for one, kind in zip(unknown, guessed, strict=True)}


def _unsaid(passages: Iterable[PagePassage], said: set[str]) -> Iterator[PagePassage]:
    """The passages that add a sentence to what has been said."""
    for passage in passages:
        if not (sentences := _sentences(passage.text)) <= said:
            said |= sentences
            yield passage
