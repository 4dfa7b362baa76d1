"""A summary's sentences, without their Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from smallprint.document import plain_passage

# No indented code: a summary in a triple-quoted string is indented prose.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.disable("code")
_CITATION = re.compile(r" ?(?:\[\^?\d{1,3}(?:, ?\d{1,3})*\]|【\d[^】]{0,40}】)")
# A fence of one of these kinds holds the summary itself, and any other holds code.
_PROSE_FENCES = ("markdown", "md", "gfm", "text", "txt", "plain", "plaintext")
_CODE = re.compile(r"[={}]|\w\(\S*\)|^\$ | --\w", re.MULTILINE)
_DEEPEST_FENCE = 3
_LONGEST_CONTEXT = 200


class Sentence(NamedTuple):
    text: str
    context: str
    """Its heading, the line that introduces its list, or its column's header."""
    is_label: bool
    """A heading or the like, which need not rest on anything."""


def read_summary(summary: str) -> list[Sentence]:
    return [
        Sentence(text, context[:_LONGEST_CONTEXT], is_label or text[-1] in ":：")
        for line, context, is_label in _lines(_parse(summary))
        for text in (sentence.text for sentence in plain_passage(line, "").sentences())
        if any(map(str.isalnum, text))
    ]


def _parse(summary: str, depth: int = 0) -> list[Token]:
    tokens = []
    for token in _MARKDOWN.parse(summary):
        is_prose = token.type == "fence" and depth < _DEEPEST_FENCE and _is_prose(token)
        tokens += _parse(token.content, depth + 1) if is_prose else [token]
    return tokens


def _is_prose(fence: Token) -> bool:
    """A fence that names no language holds code if it has the signs of code."""
    kind = fence.info.strip().lower()
    return kind in _PROSE_FENCES if kind else not _CODE.search(fence.content)


def _lines(tokens: Sequence[Token]) -> Iterator[tuple[str, str, bool]]:
    heading = lead = ""
    headers: list[str] = []
    cells: list[str] = []
    for opening, token in pairwise(tokens):
        if token.type == "thead_open":
            headers = []
        elif token.type == "tr_close" and cells:
            for header, cell in zip(headers[1:], cells[1:], strict=False):
                yield f"{cells[0]}, {header}: {cell}" if cell else "", heading, False
            yield cells[0] if len(cells) == 1 else "", heading, False
            cells = []
        elif token.type == "inline":
            text = _plain(token.children or ())
            if opening.tag in ("th", "td"):
                (headers if opening.tag == "th" else cells).append(text)
            elif opening.type == "heading_open":
                heading, lead = text, ""
                yield text, "", True
            else:
                context = lead if opening.level and lead else heading
                yield from ((line, context, False) for line in text.split("\n"))
                if text.endswith((":", "：")) or not opening.level:
                    lead = text if text.endswith((":", "：")) else ""


def _plain(inlines: Sequence[Token]) -> str:
    parts, struck = [], 0
    for token in inlines:
        if token.tag == "s":
            struck += token.nesting
        elif token.type in ("softbreak", "hardbreak"):
            parts.append(" " if token.type == "softbreak" else "\n")
        elif token.type in ("text", "code_inline") and not struck:
            parts.append(token.content)
    # Markdown has no such bullet, but plain text does.
    return _CITATION.sub("", "".join(parts)).replace("• ", "\n").strip()
