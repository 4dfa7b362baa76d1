"""What every reading exit shows, and in which order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

import attrs

from smallprint.base import lazy_pattern
from smallprint.document._hidden import mark_hidden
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
from smallprint.text import is_unspaced, normalize

_ENGLISH = {
    "heading": "Small print",
    "disclosure": "Disclosure",
    "limitation": "Limitation",
    "correction": "Correction",
    "licence": "Licence",
    "attribution": "Attribution",
    "mark": " (About: {})",
    "wording": " (Probably about: {})",
    "partial": "Partial content: {}",
    "more": " and {} more",
}
_CHINESE = {
    "heading": "附注与声明",
    "disclosure": "披露",
    "limitation": "限制",
    "correction": "更正",
    "licence": "许可",
    "attribution": "来源",
    "mark": "（针对：{}）",
    "wording": "（推测针对：{}）",
    "partial": "内容不完整：{}",
    "more": "及另外{}处",
}
_SCRIPTS = tuple(map(lazy_pattern, ("[\u3400-\u9fff]+", "[\u3040-\u30ff]+", "[a-z]+")))
_SAMPLE = 4000
_MOST_CLAIMS = 2
_LONGEST_CLAIM = 60  # characters
_SHORTEST_CLAIM = (
    20  # bytes, since Chinese says more in a character; below this it needs its context
)
_STRUCK = lazy_pattern("~~[^~]*~~")


def is_chinese(text: str) -> bool:
    """Goes by the words, since many Chinese pages keep their template's `lang="en"`."""
    # The shared test comes first, since each pattern with so wide a range is slow to compile.
    if not is_unspaced(text[:_SAMPLE]):
        return False
    han, kana, latin = (len("".join(runs.findall(text, 0, _SAMPLE))) for runs in _SCRIPTS)
    return 6 * han > latin and han > 10 * kana


@attrs.frozen
class Reading:
    """A reading exit shows these three parts, in this order, and nothing else of the page."""

    blocks: tuple[Block, ...]
    """The content, then our note if it is partial. For a held page, only the reason."""
    footnotes: tuple[Footnote, ...] = ()
    notices: tuple[Block, ...] = ()
    """A heading, then a `Callout` for each kind of notice."""


class _Claim(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def context(self) -> str: ...
    @property
    def tie(self) -> str: ...
    @property
    def hidden(self) -> bool: ...


class _Notice(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def mark(self) -> str | None: ...
    @property
    def claims(self) -> Sequence[_Claim]: ...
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
    def partial(self) -> str | None: ...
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
    blocks = result.document.blocks
    if result.partial:
        blocks = (*blocks, _partial_note(result.partial))
    if not result.notices:
        return Reading(blocks, result.document.footnotes)
    words = _CHINESE if is_chinese(block_text(result.document.blocks[:20])) else _ENGLISH
    by_kind: dict[str, list[Paragraph]] = {}
    for notice in result.notices:
        inlines = (*_mark(notice), *notice.inlines, *_about(notice.claims, words))
        by_kind.setdefault(notice.kind, []).append(Paragraph(inlines, notice.xpath))
    callouts = [
        Callout(kind, (Label(words[kind], bold=True),), tuple(paragraphs), paragraphs[0].xpath)
        for kind, paragraphs in by_kind.items()
    ]
    heading = Heading(2, (Label(words["heading"]),))
    return Reading(blocks, result.document.footnotes, (heading, *callouts))


def _partial_note(reason: str) -> Paragraph:
    """The paragraph of ours that ends a content which is only a part."""
    words = _CHINESE if is_chinese(reason) else _ENGLISH
    return Paragraph((Label(words["partial"].format(" ".join(reason.split()))),))


def _mark(notice: _Notice) -> Iterator[Label]:
    """A note's mark, where only its list or a style sheet gave it one."""
    if notice.mark and notice.inlines:
        first = notice.inlines[0]
        shown = (first.text if isinstance(first, Label) else "") + notice.text
        plain = normalize(shown).replace("∗", "*")
        # A number counts only at the start, since the note's own words may have it too.
        opening = rf"\W*(?:hidden\W*|Note |注释?)?(?:\d+,)*{re.escape(notice.mark)}(?![\d%])"
        if not (re.match(opening, plain) if notice.mark.isalnum() else notice.mark in plain):
            yield Label(f"{notice.mark} ")


def _about(claims: Sequence[_Claim], words: Mapping[str, str]) -> Iterator[Label]:
    for tie in ("mark", "wording") if claims else ():
        names = list(dict.fromkeys(_name(claim) for claim in claims if claim.tie == tie))
        more = words["more"].format(len(names) - _MOST_CLAIMS) if names[_MOST_CLAIMS:] else ""
        if names:
            yield Label(words[tie].format("; ".join(names[:_MOST_CLAIMS]) + more))


def _name(claim: _Claim) -> str:
    """A label cannot be struck through, and unmarked an old price would read as the price."""
    text = " ".join(_STRUCK.sub("", claim.text).split()).rstrip(".。")
    if len(text.encode()) >= _SHORTEST_CLAIM or not claim.context:
        return mark_hidden(f"“{_shorten(text)}”", claim.hidden)
    place = ", ".join(_STRUCK.sub("", claim.context).split(" › ")[-2:])
    return f"{_shorten(' '.join(place.split()))}, {mark_hidden(f'“{text}”', claim.hidden)}"


def _shorten(text: str) -> str:
    """Never inside a word or a number."""
    if len(text) <= _LONGEST_CLAIM:
        return text
    opening = text[: _LONGEST_CLAIM + 1]
    whole = opening.rpartition(" ")[0]
    return (whole if 2 * len(whole) > len(opening) else opening.rstrip("0123456789.,")) + "…"
