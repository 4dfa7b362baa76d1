"""The policy that keeps small print."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import attrs

from smallprint import ConfigError, Decision, NoticeKind, Page, Scope
from smallprint_exclusion.small_print._passages import Passage, Passages
from smallprint_exclusion.small_print._vocabulary import load_vocabulary
from smallprint_exclusion.small_print._weighing import Scales
from smallprint_exclusion.small_print._words import is_dense, plain

_REASON = "small-print"
_RIGHTS = re.compile("©|copyright|rights reserved|版[权權]", re.IGNORECASE)


def _have_words(phrases: Iterable[str]) -> None:
    for phrase in phrases:
        if not plain(phrase).strip(" .:"):
            raise ConfigError(f"the small-print phrase {phrase!r} has no letters or digits")


def _needle(phrase: str) -> str:
    """A phrase matches whole words, except in a script that has no spaces between them."""
    text = plain(phrase).removesuffix(". ")
    return text.strip() if is_dense(text) else text


def _likely_kind(passage: Passage) -> NoticeKind:
    """For a passage that no phrase or name gave a kind."""
    return "licence" if _RIGHTS.search(passage.text) else "limitation"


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
    """The path of word weights to use instead of the built-in ones."""

    def __attrs_post_init__(self) -> None:
        for phrases in (*self.phrases.values(), self.ignore):
            _have_words(phrases)
        if self.model is not None:
            load_vocabulary(self.model)

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        passages = Passages(page, scope, every=bool(self.phrases))
        scales = Scales(page, scope, passages, load_vocabulary(self.model))
        inside = self._apply_options({f.passage: f.kind for f in scales.inside()}, passages.content)
        for passage in _unsaid(sorted(inside), set()):
            yield Decision.keep(passage, _REASON, kind=inside[passage])

        found = {finding.passage: finding.kind for finding in scales.outside()}
        outside = self._apply_options(found, passages.outside)
        if not outside:
            return
        said = _sentences("\n".join(passage.text for passage in passages.content))
        # Of several copies the fullest is kept, and a visible one before a hidden one.
        ranked = sorted(outside, key=lambda p: (-len(p.text), page.hidden_atoms[p.start], p.start))
        for passage in sorted(_unsaid(ranked, said)):
            yield Decision.keep(passages.without_menus(passage), _REASON, kind=outside[passage])

    def _apply_options(
        self, found: dict[Passage, NoticeKind | None], passages: list[Passage]
    ) -> dict[Passage, NoticeKind]:
        kinds = {passage: kind or _likely_kind(passage) for passage, kind in found.items()}
        if not (self.phrases or self.ignore):
            return kinds
        wanted = [(_needle(text), kind) for kind, texts in self.phrases.items() for text in texts]
        unwanted = [_needle(text) for text in self.ignore]
        for passage in passages:
            text = plain(passage.text)
            if any(needle in text for needle in unwanted):
                kinds.pop(passage, None)
            elif kind := next((kind for needle, kind in wanted if needle in text), None):
                kinds[passage] = kind
        return kinds


def _unsaid(passages: Iterable[Passage], said: set[str]) -> Iterator[Passage]:
    """The passages that add a sentence to what has been said."""
    for passage in passages:
        if not (sentences := _sentences(passage.text)) <= said:
            said |= sentences
            yield passage
