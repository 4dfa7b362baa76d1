"""Writes a run of inlines, nesting its styles the same way every time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

import attrs

from smallprint.document import Inline, Label, Math, Media, NoteReference, Style, Text
from smallprint_exits.markdown._escaping import code_span, destination, escape
from smallprint_exits.markdown._tokens import Token, join

# From the outermost to the innermost: the field of `Style`, its delimiter and its tag.
_EMPHASES = (("struck", "~~", "del"), ("bold", "**", "strong"), ("italic", "*", "em"))
_PLAIN, _BOLD = Style(), Style(bold=True)
_NOTHING = Token("")
_BARE_ADDRESS = re.compile(r"https?://[^\s<>|\\`&$%]+")
# With no link definitions anywhere, a label such as `[hidden] ` reads as itself.
_NO_LINK = re.compile(r"\[[a-z]{2,}\] ?")

# An inline's style, and its text or else its finished token.
_Run = tuple[Style, Any]


@attrs.frozen
class InlineWriter:
    line_break: str
    math: Callable[[str, str, str], str]
    """Writes TeX, given the characters before and after it."""
    media: Callable[[Media, bool], str]
    dollars: bool
    """Whether dollar signs could pair into math, and so need escaping."""
    in_cell: bool

    def write(self, inlines: Sequence[Inline]) -> str:
        runs = list(self._runs(inlines))
        styles = [style for style, _ in runs]
        used = [entry for entry in _EMPHASES if any(map(attrgetter(entry[0]), styles))]
        return join(self._emphasise(runs, used))

    def _runs(self, inlines: Sequence[Inline]) -> Iterator[_Run]:
        for index, inline in enumerate(inlines):
            match inline:
                case Text():
                    yield inline.style, inline.text
                case Label() if _NO_LINK.fullmatch(inline.text):
                    yield _PLAIN, Token(inline.text)
                case Label():
                    yield _BOLD if inline.bold else _PLAIN, inline.text
                case Math():
                    edges = _edge(inlines, index - 1, -1), _edge(inlines, index + 1, 0)
                    yield _PLAIN, Token(self._verbatim(self.math(inline.tex, *edges)))
                case Media():
                    yield _PLAIN, Token(self.media(inline, self.dollars))
                case NoteReference():
                    yield _PLAIN, Token(f"[^{inline.number}]", "reference")
                case _:
                    yield _PLAIN, Token(self.line_break)

    def _emphasise(self, runs: list[_Run], emphases: list[tuple[str, str, str]]) -> list[Token]:
        if not emphases:
            return self._links(runs)
        (field, delimiter, tag), *rest = emphases
        tokens: list[Token] = []
        for marked, group in groupby(runs, lambda run: getattr(run[0], field)):
            if not marked:
                tokens += self._emphasise(list(group), rest)
                continue
            before, inner, after = _split_spaces(list(group))
            tokens.append(before)
            if inner:
                tokens.append(Token(delimiter, "open", tag))
                tokens += self._emphasise(inner, rest)
                tokens.append(Token(delimiter, "close", tag))
            tokens.append(after)
        return tokens

    def _links(self, runs: list[_Run]) -> list[Token]:
        tokens: list[Token] = []
        for link, group in groupby(runs, lambda run: run[0].link):
            if link is None:
                tokens += self._leaves(list(group))
                continue
            before, inner, after = _split_spaces(list(group))
            tokens.append(before)
            if [text for _, text in inner] == [link] and _BARE_ADDRESS.fullmatch(link):
                tokens.append(Token(f"<{link}>"))
            elif inner:
                tokens.append(Token(f"[{join(self._leaves(inner))}]({destination(link)})"))
            tokens.append(after)
        return tokens

    def _leaves(self, runs: list[_Run]) -> list[Token]:
        tokens: list[Token] = []
        for (is_text, code, script), group in groupby(
            runs, lambda run: (isinstance(run[1], str), run[0].code, run[0].script)
        ):
            values = [value for _, value in group]
            if not is_text:
                tokens += values
                continue
            text = "".join(values)
            written = (
                self._verbatim(code_span(text)) if code else escape(text, dollars=self.dollars)
            )
            tokens.append(Token(f"<{script}>{written}</{script}>" if script else written))
        return tokens

    def _verbatim(self, markup: str) -> str:
        """A table splits at pipes before it looks for code."""
        return markup.replace("|", "\\|") if self.in_cell else markup


def _edge(inlines: Sequence[Inline], index: int, side: int) -> str:
    """The first (`side` 0) or last (-1) character of a neighbour, as far as math cares."""
    neighbour = inlines[index] if 0 <= index < len(inlines) else None
    return (
        neighbour.text[side] if isinstance(neighbour, Text) else "$" * isinstance(neighbour, Math)
    )


def _split_spaces(runs: list[_Run]) -> tuple[Token, list[_Run], Token]:
    """Move whitespace out of the edges, where it would stop a delimiter from working."""
    if len(runs) == 1 and runs[0][1] and runs[0][1] == runs[0][1].strip():
        return _NOTHING, runs, _NOTHING
    solid = [index for index, (style, text) in enumerate(runs) if style.code or text.strip()]
    start, stop = (solid[0], solid[-1] + 1) if solid else (0, 0)
    before, after = ("".join(text for _, text in edge) for edge in (runs[:start], runs[stop:]))
    inner = runs[start:stop]
    if inner and not inner[0][0].code:
        style, text = inner[0]
        inner[0] = style, text.lstrip()
        before += text.removesuffix(text.lstrip())
    if inner and not inner[-1][0].code:
        style, text = inner[-1]
        inner[-1] = style, text.rstrip()
        after = text.removeprefix(text.rstrip()) + after
    return Token(before), inner, Token(after)
