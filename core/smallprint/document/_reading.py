"""What every reading exit shows, and in which order."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Protocol

import attrs

from smallprint.document._model import (
    Block,
    Callout,
    Document,
    Footnote,
    Heading,
    Inline,
    Label,
    Paragraph,
)
from smallprint.document._text import block_text

_ENGLISH = {
    "heading": "Small print",
    "disclosure": "Disclosure",
    "limitation": "Limitation",
    "correction": "Correction",
    "licence": "Licence",
    "attribution": "Attribution",
}
_CHINESE = {
    "heading": "附注与声明",
    "disclosure": "披露",
    "limitation": "限制",
    "correction": "更正",
    "licence": "许可",
    "attribution": "来源",
}
_SCRIPTS = tuple(map(re.compile, ("[\u3400-\u9fff]+", "[\u3040-\u30ff]+", "[a-z]+")))
_SAMPLE = 4000


def is_chinese(text: str) -> bool:
    """Goes by the words, since many Chinese pages keep their template's `lang="en"`."""
    if not _SCRIPTS[0].search(text, 0, _SAMPLE):
        return False
    han, kana, latin = (len("".join(runs.findall(text, 0, _SAMPLE))) for runs in _SCRIPTS)
    return 6 * han > latin and han > 10 * kana


@attrs.frozen
class Reading:
    """A reading exit shows these three parts, in this order, and nothing else of the page."""

    blocks: tuple[Block, ...]
    """The content; for a held page, one paragraph with the reason."""
    footnotes: tuple[Footnote, ...] = ()
    notices: tuple[Block, ...] = ()
    """A heading, then a `Callout` for each kind of notice."""


class _Notice(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def inlines(self) -> tuple[Inline, ...]: ...
    @property
    def xpath(self) -> str: ...


class _ReviewItem(Protocol):
    @property
    def message(self) -> str: ...


class _Result(Protocol):
    """What a reading needs of a `Result`, which lies on a higher floor."""

    @property
    def held(self) -> bool: ...
    @property
    def document(self) -> Document: ...
    @property
    def notices(self) -> Sequence[_Notice]: ...
    @property
    def review(self) -> Sequence[_ReviewItem]: ...


def reading(result: _Result) -> Reading:
    if result.held:
        reasons = " ".join(item.message for item in result.review[:1])
        return Reading((Paragraph((Label(" ".join(f"Held for review: {reasons}".split())),)),))
    if not result.notices:
        return Reading(result.document.blocks, result.document.footnotes)
    words = _CHINESE if is_chinese(block_text(result.document.blocks[:20])) else _ENGLISH
    by_kind: dict[str, list[Paragraph]] = {}
    for notice in result.notices:
        by_kind.setdefault(notice.kind, []).append(Paragraph(notice.inlines, notice.xpath))
    callouts = [
        Callout(kind, (Label(words[kind], bold=True),), tuple(paragraphs), paragraphs[0].xpath)
        for kind, paragraphs in by_kind.items()
    ]
    heading = Heading(2, (Label(words["heading"]),))
    return Reading(result.document.blocks, result.document.footnotes, (heading, *callouts))
