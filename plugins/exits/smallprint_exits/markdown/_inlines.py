"""Writes a run of inlines, nesting its styles the same way every time."""

import string
import unicodedata
from collections.abc import Sequence
from typing import Any

from smallprint import lazy_pattern
from smallprint.document import (
    PLAIN,
    Inline,
    Label,
    Math,
    Media,
    NoteReference,
    Style,
    Text,
    media_name,
)
from smallprint_exits.markdown._escaping import code_span, destination, escape

# The levels at which styles nest, from the outermost: struck, bold, italic, a link, and the rest.
_DELIMITERS = ("~~", "**", "*")
_LINK_LEVEL = 3
_LAST_LEVEL = 4
# The element to write where a delimiter would not work.
_TAGS = {"~~": "del", "**": "strong", "*": "em"}
_BOLD = Style(bold=True)
_BARE_ADDRESS = lazy_pattern(r"https?://[^\s<>|\\`&$%]+")
# With no link definitions anywhere, a label such as `[hidden] ` reads as itself.
_NO_LINK = lazy_pattern(r"\[[a-z]{2,}\] ?")
# TeX that a GFM parser with no math extension would change.
_FRAGILE_TEX = lazy_pattern(
    r"[`\[\]<&~|$@]|\\(?![A-Za-z])|://|www\.|%%|==|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])"
)

# A token is a piece of Markdown and its role. A delimiter opens or closes a span.
_TEXT, _REFERENCE, _OPEN, _CLOSE = range(4)
_Token = tuple[str, int]


class InlineWriter:
    def inlines(self, inlines: Sequence[Inline], line_break: str, *, in_cell: bool = False) -> str:
        """Every run of inlines passes through here, in a paragraph, a heading or a cell."""
        only = inlines[0] if len(inlines) == 1 else None
        if type(only) is Text and only.style is PLAIN:
            return self.text(only.text, False, only.text.count("$") > 1)
        return _Line(self, in_cell).write(inlines, line_break)

    def text(self, text: str, is_code: bool, dollars: bool) -> str:
        """A run of prose or of inline code. `dollars` says whether two could pair into math."""
        return code_span(text) if is_code else escape(text, dollars)

    def inline_math(self, tex: str, before: str, after: str) -> str:
        """`before` and `after` are the neighbouring characters, if there are any."""
        crowded = "$" in (before, after) or after.isdigit()
        return f"${code_span(tex)}$" if crowded or _FRAGILE_TEX.search(tex) else f"${tex}$"

    def media(self, media: Media, dollars: bool) -> str:
        is_picture = media.kind == "image" and media.url
        label = self.text(media.label if is_picture else media_name(media), False, dollars)
        if label.startswith("^"):  # GFM reads `![^` as a `!` before a footnote or a link
            label = "\\" + label
        if media.kind == "image" and media.url:
            image = f"![{label}]({destination(media.url)})"
            return f"[{image}]({destination(media.link)})" if media.link else image
        url = media.url or media.link
        return f"[{label}]({destination(url)})" if url else label


class _Run:
    """An inline's style at each level, and its text or else its finished token."""

    def __init__(self, style: Style, text: str, token: _Token | None = None) -> None:
        self.text, self.code = text, style.code
        rest = token, self.code, style.script
        self.styles: tuple[Any, ...] = style.struck, style.bold, style.italic, style.link, rest


class _Line:
    def __init__(self, writer: InlineWriter, in_cell: bool) -> None:
        self._writer, self._in_cell = writer, in_cell

    def write(self, inlines: Sequence[Inline], line_break: str) -> str:
        # Dollar signs need escaping only where two could pair into math.
        self._dollars = sum([_dollars(inline) for inline in inlines]) > 1
        runs = [self._run(inlines, index, line_break) for index in range(len(inlines))]
        return _join(self._tokens(runs, 0))

    def _run(self, inlines: Sequence[Inline], index: int, line_break: str) -> _Run:
        inline, role = inlines[index], _TEXT
        if isinstance(inline, Text):
            return _Run(inline.style, inline.text)
        if isinstance(inline, Label):
            if not _NO_LINK.fullmatch(inline.text):
                return _Run(_BOLD if inline.bold else PLAIN, inline.text)
            text = inline.text
        elif isinstance(inline, Math):
            edges = _edge(inlines, index - 1, -1), _edge(inlines, index + 1, 0)
            text = self._verbatim(self._writer.inline_math(inline.tex, *edges))
        elif isinstance(inline, Media):
            text = self._writer.media(inline, self._dollars)
        elif isinstance(inline, NoteReference):
            text, role = f"[^{inline.number}]", _REFERENCE
        else:
            text = line_break
        return _Run(PLAIN, "", (text, role))

    def _tokens(self, runs: list[_Run], level: int) -> list[_Token]:
        """Writes each stretch of runs that agree at this level, with the levels inside it."""
        tokens: list[_Token] = []
        start, styles = 0, [run.styles[level] for run in runs]
        for stop in range(1, len(runs) + 1):
            if stop < len(runs) and styles[stop] == styles[start]:
                continue
            style, group, start = styles[start], runs[start:stop], stop
            if level == _LAST_LEVEL:
                token, code, script = style
                tokens += [token] * len(group) if token else [self._words(group, code, script)]
            elif not style:
                tokens += self._tokens(group, level + 1)
            else:
                before, inner, after = _split_spaces(group)
                enclosed = self._enclosed(inner, level, style) if inner else []
                tokens += [(before, _TEXT), *enclosed, (after, _TEXT)]
        return tokens

    def _enclosed(self, runs: list[_Run], level: int, style: Any) -> list[_Token]:
        inner = self._tokens(runs, level + 1)
        if level != _LINK_LEVEL:
            return [(_DELIMITERS[level], _OPEN), *inner, (_DELIMITERS[level], _CLOSE)]
        if [run.text for run in runs] == [style] and _BARE_ADDRESS.fullmatch(style):
            return [(f"<{style}>", _TEXT)]
        return [(f"[{_join(inner)}]({destination(style)})", _TEXT)]

    def _words(self, runs: list[_Run], code: bool, script: str | None) -> _Token:
        text = self._writer.text("".join([run.text for run in runs]), code, self._dollars)
        text = self._verbatim(text) if text.startswith("`") else text
        return f"<{script}>{text}</{script}>" if script else text, _TEXT

    def _verbatim(self, markup: str) -> str:
        """A table splits at pipes before it looks for code."""
        return markup.replace("|", "\\|") if self._in_cell else markup


def _dollars(part: Inline) -> int:
    if isinstance(part, (Text, Label)):
        return part.text.count("$")
    return part.label.count("$") if isinstance(part, Media) else 2 * isinstance(part, Math)


def _edge(inlines: Sequence[Inline], index: int, side: int) -> str:
    """The first (`side` 0) or last (-1) character of a neighbour, as far as math cares."""
    neighbour = inlines[index] if 0 <= index < len(inlines) else None
    if isinstance(neighbour, Text):
        return neighbour.text[side]
    return "$" if isinstance(neighbour, Math) else ""


def _split_spaces(runs: list[_Run]) -> tuple[str, list[_Run], str]:
    """Move whitespace out of the edges, where it would stop a delimiter from working."""
    solid = [index for index, run in enumerate(runs) if run.code or run.text.strip()]
    if not solid:
        return "".join([run.text for run in runs]), [], ""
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
    return before, runs[start:stop], after


def _join(tokens: list[_Token]) -> str:
    """Mends each place where two neighbours would read as something else."""
    tokens = [token for token in tokens if token[0]]
    parts = [token[0] for token in tokens]
    opened: list[int] = []
    for index, (text, role) in enumerate(tokens):
        if role == _OPEN:
            opened.append(index)
        elif role == _CLOSE:
            start = opened.pop()
            # Inside `**`, a `*` that could also close would close the wrong span.
            strict = "**" in [tokens[outer][0] for outer in opened]
            if not (_works(tokens, start, 1, strict) and _works(tokens, index, -1, strict)):
                parts[start], parts[index] = f"<{_TAGS[text]}>", f"</{_TAGS[text]}>"
        elif index and text[0] == "[" and (before := parts[index - 1])[-1] in "!^":
            # This would be an image or an Obsidian footnote. The page's own brackets are escaped.
            parts[index - 1] = f"{before[:-1]}\\{before[-1]}"
        elif index and text[0] in "(:" and tokens[index - 1][1] == _REFERENCE:
            parts[index] = "\\" + text  # or it would be a link or a definition
    return "".join(parts)


def _works(tokens: list[_Token], index: int, inwards: int, strict: bool) -> bool:
    """Whether CommonMark's flanking rules let a delimiter open (`inwards` 1) or close (-1).

    They do not between punctuation and a letter, as in `**注意：**免费`.
    """
    role, outer = tokens[index][1], index - inwards
    while 0 <= outer < len(tokens) and tokens[outer][1] == role:
        outer -= inwards
    if not 0 <= outer < len(tokens):
        return True
    if tokens[outer][1] in (_OPEN, _CLOSE):
        return False  # it touches another span's delimiter, and the two would run together
    outside = tokens[outer][0][-1 if inwards > 0 else 0]
    inside = tokens[index + inwards][0][0 if inwards > 0 else -1]
    if outside.isspace():
        return True
    if outer != index - inwards:
        return _is_punctuation(outside)
    return (all if strict else any)((_is_punctuation(outside), _is_letter(inside)))


def _is_punctuation(char: str) -> bool:
    return char in string.punctuation or unicodedata.category(char).startswith("P")


def _is_letter(char: str) -> bool:
    """Parsers disagree on whether symbols are punctuation, so a symbol counts as neither."""
    return unicodedata.category(char).startswith(("L", "N", "M"))
