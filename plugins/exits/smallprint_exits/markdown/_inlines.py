"""Writes a run of inlines, with emphasis that a GFM parser reads back as meant."""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import attrs

from smallprint.document import Inline, Label, Math, Media, NoteReference, Style, Text
from smallprint_exits.markdown._escaping import code_span, destination, escape

# From the outermost to the innermost: the field of `Style`, its delimiter and its tag.
_EMPHASES = (("struck", "~~", "del"), ("bold", "**", "strong"), ("italic", "*", "em"))
_PLAIN, _BOLD = Style(), Style(bold=True)
_BARE_ADDRESS = re.compile(r"https?://[^\s<>|\\`&$%]+")


class Mark(NamedTuple):
    """An opening or closing delimiter, not yet checked against its neighbours."""

    delimiter: str
    tag: str
    opens: bool


Token = str | Mark


@attrs.frozen
class InlineWriter:
    line_break: str
    math: Callable[[str, str, str], str]
    """Writes TeX, given the characters before and after it."""
    media: Callable[[Media, bool], str]
    """Writes media, given whether dollar signs need escaping."""
    dollars: bool

    def write(self, inlines: Sequence[Inline]) -> str:
        if len(inlines) == 1 and isinstance(only := inlines[0], Text) and only.style == _PLAIN:
            return escape(only.text, dollars=self.dollars)
        runs = list(_styled(inlines))
        return _settle(self._emphasise(runs, 0))

    def _emphasise(self, runs: list[tuple[Style, Any]], level: int) -> list[Token]:
        if level == len(_EMPHASES):
            return self._links(runs)
        field, delimiter, tag = _EMPHASES[level]
        tokens: list[Token] = []
        for marked, group in groupby(runs, lambda run: getattr(run[0], field)):
            if not marked:
                tokens += self._emphasise(list(group), level + 1)
                continue
            before, inner, after = _split_spaces(list(group))
            tokens.append(before)
            if inner:
                opening, closing = Mark(delimiter, tag, True), Mark(delimiter, tag, False)
                tokens += (opening, *self._emphasise(inner, level + 1), closing)
            tokens.append(after)
        return tokens

    def _links(self, runs: list[tuple[Style, Any]]) -> list[Token]:
        tokens: list[Token] = []
        for link, group in groupby(runs, lambda run: run[0].link):
            if link is None:
                tokens += self._leaves(list(group))
                continue
            before, inner, after = _split_spaces(list(group))
            label = _settle(self._leaves(inner))
            if [link] == [run for _, run in inner] and _BARE_ADDRESS.fullmatch(link):
                tokens += (before, f"<{link}>", after)
            else:
                tokens += (before, _Link(f"[{label}]({destination(link)})" if label else ""), after)
        return tokens

    def _leaves(self, runs: list[tuple[Style, Any]]) -> list[Token]:
        tokens: list[Token] = []
        for (code, script), group in groupby(runs, lambda run: (run[0].code, run[0].script)):
            values = [value for _, value in group]
            if code or script:
                text = "".join(values)
                written = code_span(text) if code else escape(text, dollars=self.dollars)
                tokens.append(f"<{script}>{written}</{script}>" if script else written)
                continue
            for is_text, same in groupby(values, lambda value: isinstance(value, str)):
                if is_text:
                    tokens.append(escape("".join(same), dollars=self.dollars))
                else:
                    tokens += map(self._write_object, same)
        return tokens

    def _write_object(self, inline: Inline) -> str:
        match inline:
            case Math():
                return _Formula(inline.tex, self.math)
            case Media():
                return _Link(self.media(inline, self.dollars))
            case NoteReference():
                return _Reference(f"[^{inline.number}]")
        return self.line_break


class _Link(str):
    """Markup that starts with a bracket."""


class _Reference(_Link):
    pass


class _Formula(str):
    write: Callable[[str, str, str], str]

    def __new__(cls, tex: str, write: Callable[[str, str, str], str]) -> _Formula:
        formula = super().__new__(cls, tex)
        formula.write = write
        return formula


def _styled(inlines: Sequence[Inline]) -> Iterator[tuple[Style, Any]]:
    """Each inline's style, and its text or else itself."""
    for inline in inlines:
        if isinstance(inline, Text):
            yield inline.style, inline.text
        elif isinstance(inline, Label):
            yield _BOLD if inline.bold else _PLAIN, inline.text
        else:
            yield _PLAIN, inline


def _split_spaces(runs: list[tuple[Style, Any]]) -> tuple[str, list[tuple[Style, Any]], str]:
    """Move whitespace out of the edges, where it would stop a delimiter from working."""
    edges = ["", ""]
    runs = runs.copy()
    for side, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while runs and not runs[side][0].code:
            style, text = runs[side]
            rest = strip(text)
            spaces = text[len(rest) :] if side else text[: len(text) - len(rest)]
            edges[side] = spaces + edges[side] if side else edges[side] + spaces
            if rest:
                runs[side] = style, rest
                break
            del runs[side]
    return edges[0], runs, edges[1]


def _settle(tokens: list[Token]) -> str:
    """Join tokens, mending each place where two neighbours would read as something else."""
    tokens = [token for token in tokens if token]
    parts = [token.delimiter if isinstance(token, Mark) else token for token in tokens]
    for index, token in enumerate(tokens):
        before = parts[index - 1] if index else ""
        if isinstance(token, _Formula):
            after = parts[index + 1][0] if index + 1 < len(parts) else ""
            parts[index] = token.write(str(token), before[-1:], after)
        elif isinstance(token, _Link) and token[0] == "[" and before.endswith(("!", "^")):
            parts[index - 1] = before if before[-2:] == "\\^" else f"{before[:-1]}\\{before[-1]}"
        elif index and isinstance(tokens[index - 1], _Reference) and parts[index][0] in "(:":
            parts[index] = "\\" + parts[index]
    _mend_emphasis(tokens, parts)
    return "".join(parts)


def _mend_emphasis(tokens: list[Token], parts: list[str]) -> None:
    """Write as tags each pair of delimiters that might not work where it stands.

    That is a delimiter between punctuation and a letter, as in `**注意：**免费`, and one that
    touches the delimiter of a neighbouring span.
    """
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if not isinstance(token, Mark):
            continue
        if token.opens:
            opened.append(index)
            continue
        start = opened.pop()
        if not (_flanks(tokens, parts, start, 1) and _flanks(tokens, parts, index, -1)):
            parts[start], parts[index] = f"<{token.tag}>", f"</{token.tag}>"


def _flanks(tokens: list[Token], parts: list[str], index: int, inwards: int) -> bool:
    """Whether the delimiter at `index` can only open (`inwards` 1) or only close (-1), or has a
    letter inside it and no other span around it to be confused with."""
    outer, inner = index - inwards, index + inwards
    outside = parts[outer][-1 if inwards > 0 else 0] if 0 <= outer < len(parts) else " "
    inside = parts[inner][0 if inwards > 0 else -1]
    if 0 <= outer < len(parts) and isinstance(neighbour := tokens[outer], Mark):
        if neighbour.opens != (inwards > 0):
            return False
        # Nested delimiters stand or fall by what is outside them all.
        return _is_open_space(parts, tokens, outer, inwards)
    if outside.isspace():
        return True
    if isinstance(tokens[inner], Mark):
        return _is_punctuation(outside) and _is_open_space(parts, tokens, index, inwards)
    return _is_letter(inside) or _is_punctuation(outside)


def _is_open_space(parts: list[str], tokens: list[Token], index: int, inwards: int) -> bool:
    while 0 <= index < len(parts) and isinstance(tokens[index], Mark):
        index -= inwards
    if not 0 <= index < len(parts):
        return True
    outside = parts[index][-1 if inwards > 0 else 0]
    return outside.isspace() or _is_punctuation(outside)


def _is_punctuation(char: str) -> bool:
    return char in string.punctuation or unicodedata.category(char).startswith("P")


def _is_letter(char: str) -> bool:
    """Parsers disagree on whether symbols are punctuation, so a symbol counts as neither."""
    return unicodedata.category(char)[0] in "LNM"
