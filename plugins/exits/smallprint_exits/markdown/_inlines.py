"""Writes a run of inlines, nesting its styles the same way every time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from smallprint import lazy_pattern
from smallprint.document import PLAIN, Inline, Label, Math, Media, NoteReference, Style, Text
from smallprint_exits.markdown._escaping import destination
from smallprint_exits.markdown._tokens import Token, join

# From the outermost to the innermost: the delimiter and the tag of struck, bold and italic text.
_EMPHASES = (("~~", "del"), ("**", "strong"), ("*", "em"))
_BOLD = Style(bold=True)
_BARE_ADDRESS = lazy_pattern(r"https?://[^\s<>|\\`&$%]+")
# With no link definitions anywhere, a label such as `[hidden] ` reads as itself.
_NO_LINK = lazy_pattern(r"\[[a-z]{2,}\] ?")


class _Run:
    """An inline's style, and its text or else its finished token."""

    def __init__(self, style: Style, text: str, token: Token | None = None) -> None:
        self.text, self.token = text, token
        self.link, self.code, self.script = style.link, style.code, style.script
        self.emphases = style.struck | style.bold << 1 | style.italic << 2
        """One bit for each of `_EMPHASES`."""


class InlineWriter:
    def __init__(
        self,
        line_break: str,
        text: Callable[[str, bool, bool], str],
        math: Callable[[str, str, str], str],
        media: Callable[[Media, bool], str],
        in_cell: bool,
    ) -> None:
        """`text` is `MarkdownWriter.text`. `math` writes TeX, given the characters beside it."""
        self._text = text
        self._line_break, self._math, self._media, self._in_cell = line_break, math, media, in_cell

    def write(self, inlines: Sequence[Inline]) -> str:
        # Dollar signs need escaping only where two could pair into math.
        self._dollars = sum([_dollars(inline) for inline in inlines]) > 1
        runs = [self._run(inlines, index) for index in range(len(inlines))]
        tokens: list[Token] = []
        self._emphasise(runs, 0, tokens)
        return join(tokens)

    def _run(self, inlines: Sequence[Inline], index: int) -> _Run:
        inline = inlines[index]
        if isinstance(inline, Text):
            return _Run(inline.style, inline.text)
        if isinstance(inline, Label):
            if not _NO_LINK.fullmatch(inline.text):
                return _Run(_BOLD if inline.bold else PLAIN, inline.text)
            token = Token(inline.text)
        elif isinstance(inline, Math):
            edges = _edge(inlines, index - 1, -1), _edge(inlines, index + 1, 0)
            token = Token(self._verbatim(self._math(inline.tex, *edges)))
        elif isinstance(inline, Media):
            token = Token(self._media(inline, self._dollars))
        elif isinstance(inline, NoteReference):
            token = Token(f"[^{inline.number}]", "reference")
        else:
            token = Token(self._line_break)
        return _Run(PLAIN, "", token)

    def _emphasise(self, runs: list[_Run], level: int, tokens: list[Token]) -> None:
        """Add the runs' tokens, with the emphases from this level inwards."""
        present = 0
        for run in runs:
            present |= run.emphases >> level
        if not present:
            self._links(runs, tokens)
            return
        delimiter, tag = _EMPHASES[level]
        marks = [run.emphases >> level & 1 for run in runs]
        for marked, group in _groups(runs, marks):
            if not marked:
                self._emphasise(group, level + 1, tokens)
                continue
            before, inner, after = _split_spaces(group)
            tokens.append(before)
            if inner:
                tokens.append(Token(delimiter, "open", tag))
                self._emphasise(inner, level + 1, tokens)
                tokens.append(Token(delimiter, "close", tag))
            tokens.append(after)

    def _links(self, runs: list[_Run], tokens: list[Token]) -> None:
        for link, group in _groups(runs, [run.link for run in runs]):
            if link is None:
                tokens += self._leaves(group)
                continue
            before, inner, after = _split_spaces(group)
            tokens.append(before)
            if [run.text for run in inner] == [link] and _BARE_ADDRESS.fullmatch(link):
                tokens.append(Token(f"<{link}>"))
            elif inner:
                tokens.append(Token(f"[{join(self._leaves(inner))}]({destination(link)})"))
            tokens.append(after)

    def _leaves(self, runs: list[_Run]) -> list[Token]:
        tokens: list[Token] = []
        keys = [(run.token, run.code, run.script) for run in runs]
        for (token, code, script), group in _groups(runs, keys):
            if token is None:
                text = "".join([run.text for run in group])
                text = self._text(text, code, self._dollars)
                text = self._verbatim(text) if text.startswith("`") else text
                token = Token(f"<{script}>{text}</{script}>" if script else text)
            tokens.append(token)
        return tokens

    def _verbatim(self, markup: str) -> str:
        """A table splits at pipes before it looks for code."""
        return markup.replace("|", "\\|") if self._in_cell else markup


def _groups(runs: list[_Run], keys: list[Any]) -> list[tuple[Any, list[_Run]]]:
    """Each stretch of runs that have the same key."""
    groups, start = [], 0
    for stop in range(1, len(runs) + 1):
        if stop == len(runs) or keys[stop] != keys[start]:
            groups.append((keys[start], runs[start:stop]))
            start = stop
    return groups


def _dollars(part: Inline) -> int:
    if isinstance(part, (Text, Label)):
        return part.text.count("$")
    return part.label.count("$") if isinstance(part, Media) else 2 * isinstance(part, Math)


def _edge(inlines: Sequence[Inline], index: int, side: int) -> str:
    """The first (`side` 0) or last (-1) character of a neighbour, as far as math cares."""
    neighbour = inlines[index] if 0 <= index < len(inlines) else None
    return (
        neighbour.text[side] if isinstance(neighbour, Text) else "$" * isinstance(neighbour, Math)
    )


def _split_spaces(runs: list[_Run]) -> tuple[Token, list[_Run], Token]:
    """Move whitespace out of the edges, where it would stop a delimiter from working."""
    solid = [index for index, run in enumerate(runs) if run.code or run.text.strip()]
    if not solid:
        return Token("".join([run.text for run in runs])), [], Token("")
    start, stop = solid[0], solid[-1] + 1
    before = "".join([run.text for run in runs[:start]])
    after = "".join([run.text for run in runs[stop:]])
    first, last = runs[start], runs[stop - 1]
    if not first.code:
        text, first.text = first.text, first.text.lstrip()
        before += text.removesuffix(first.text)
    if not last.code:
        text, last.text = last.text, last.text.rstrip()
        after = text.removeprefix(last.text) + after
    return Token(before), runs[start:stop], Token(after)
