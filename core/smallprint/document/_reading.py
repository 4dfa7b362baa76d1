"""What every reading exit shows, and in which order."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from smallprint.document._model import Block, Callout, Footnote, Heading, Label, Paragraph

if TYPE_CHECKING:
    from smallprint._result import Result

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


@attrs.frozen
class Reading:
    """A reading exit shows these three parts, in this order, and nothing else of the page."""

    blocks: tuple[Block, ...]
    """The content; for a held page, one paragraph with the reason."""
    footnotes: tuple[Footnote, ...] = ()
    notices: tuple[Block, ...] = ()
    """A heading, then a `Callout` for each kind of notice."""


def reading(result: Result) -> Reading:
    if result.held:
        reasons = " ".join(item.message for item in result.review[:1])
        return Reading((Paragraph((Label(" ".join(f"Held for review: {reasons}".split())),)),))
    if not result.notices:
        return Reading(result.document.blocks, result.document.footnotes)
    words = _CHINESE if (result.metadata.language or "").lower().startswith("zh") else _ENGLISH
    by_kind: dict[str, list[Paragraph]] = {}
    for notice in result.notices:
        by_kind.setdefault(notice.kind, []).append(Paragraph(notice.inlines, notice.xpath))
    callouts = [
        Callout(kind, (Label(words[kind], bold=True),), tuple(paragraphs), paragraphs[0].xpath)
        for kind, paragraphs in by_kind.items()
    ]
    heading = Heading(2, (Label(words["heading"]),))
    return Reading(result.document.blocks, result.document.footnotes, (heading, *callouts))
