"""Gathers a line's inline content, with whitespace collapsed as HTML collapses it."""

from __future__ import annotations

import re

from smallprint.base import lazy_pattern
from smallprint.document import PLAIN, Inline, Label, LineBreak, Media, Style, Text

_SPACES = lazy_pattern("  +")
_NEWLINES = lazy_pattern("[\n\r\f\u2028\u2029]")
# Besides spaces, pages indent and pad with these.
_BLANK = " \t\xa0\u1680\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
# Editors fill an empty paragraph with a joiner, which at the edge of a word is spelling.
_UNSEEN = _BLANK + "\u200c\u200d\u2060"
_FIRST_CJK = "\u2e80"
_WRAP = lazy_pattern(r"(?<=[^\x00-\x7f])[ \t]*+\r?\n[ \t]*+(?=[^\x00-\x7f])")
# Chinese shares these with scripts that have spaces.
_SHARED_MARKS = "“”‘’…—"
_allocate = object.__new__
_set_text, _set_style = vars(Text)["text"].__set__, vars(Text)["style"].__set__


def is_blank(text: str) -> bool:
    return not text.strip().strip(_UNSEEN)


def pictures_alone(inlines: tuple[Inline, ...]) -> list[Media] | None:
    """The pictures of a line that has no words."""
    pictures = []
    for inline in inlines:
        if isinstance(inline, Text):
            if not is_blank(inline.text):
                return None
        elif isinstance(inline, Media):
            pictures.append(inline)
        elif not isinstance(inline, LineBreak):
            return None
    return pictures


class InlineBuffer:
    def __init__(self) -> None:
        self._inlines: list[Inline] = []
        self._parts: list[str] = []
        self._style = PLAIN
        self._after_space = True
        self._gap = False
        self._line_ended = False
        self._wrapped = False

    def add_text(self, text: str, style: Style) -> None:
        is_code = style.code
        wrapped = False
        if is_code:
            text = _NEWLINES.sub(" ", text)
        else:
            if (self._wrapped or "\n" in text) and not text.isascii() and _has_cjk(text):
                text, wrapped = self._unwrap(text)
            text = _collapse(text)
            if self._after_space:
                text = text.removeprefix(" ")
        self._wrapped = wrapped
        if not text:
            return
        if self._line_ended:
            if is_blank(text):
                return
            self._break_line()
        gap, self._gap = self._gap, False
        if gap and self._parts and _would_fuse(self._parts[-1][-1], text[0]):
            self.add_space(style)
        if not _are_equal(style, self._style):
            self._close_run()
            self._style = style
        self._parts.append(text)
        self._after_space = text[-1] == " " and not is_code

    def add(self, inline: Inline) -> None:
        if self._line_ended and not isinstance(inline, LineBreak):
            self._break_line()
        self._line_ended = self._wrapped = False
        self._close_run()
        self._inlines.append(inline)
        self._after_space = isinstance(inline, LineBreak) or (
            isinstance(inline, Label) and inline.text.endswith(" ")
        )

    def keep_apart(self) -> None:
        """Something stood here that parts two words without being whitespace."""
        self._gap = True

    def add_space(self, following: Style) -> None:
        """A space has a style only between two runs of that style."""
        self.add_text(" ", following if _are_equal(self._style, following) else PLAIN)

    def ends_with_space(self) -> bool:
        if not self._parts:
            return self._after_space
        last = self._parts[-1]
        return last[-1].isspace()

    def end_line(self) -> None:
        """Whatever follows starts a line, as after a block. Unlike `br`, two of these are one."""
        self._line_ended = True

    def remove_space(self) -> None:
        """Take back the space after the last word."""
        if self._parts and (last := self._parts.pop().removesuffix(" ")):
            self._parts.append(last)

    def ends_with_break(self) -> bool:
        """Whether nothing but whitespace has come since a line break."""
        for part in reversed(self._parts):
            if not is_blank(part):
                return False
        for inline in reversed(self._inlines):
            if not isinstance(inline, Text) or not is_blank(inline.text):
                return isinstance(inline, LineBreak)
        return False

    def take(self) -> tuple[Inline, ...]:
        """Empty the buffer, trimming the edges of each of its lines."""
        self._line_ended = self._wrapped = False
        if not (self._inlines or self._parts):
            return ()
        if not (self._inlines or self._style.code):  # at most one run, as in most lines
            text, self._parts = "".join(self._parts), []
            return () if is_blank(text) else (_new_text(text.strip(_BLANK), self._style),)
        self._close_run()
        inlines, self._inlines = self._inlines, []
        taken: list[Inline] = []
        for inline in inlines:
            if type(inline) is LineBreak:
                _trim_end(taken)
                if taken:
                    taken.append(inline)
            elif not isinstance(inline, Text):
                taken.append(inline)
            elif taken and type(taken[-1]) is not LineBreak:
                _append_run(taken, inline)
            elif not is_blank(inline.text):
                text = inline.text if inline.style.code else inline.text.lstrip(_BLANK)
                taken.append(inline if text is inline.text else _new_text(text, inline.style))
        _trim_end(taken)
        while taken and type(taken[-1]) is LineBreak:
            taken.pop()
        return tuple(taken)

    def _break_line(self) -> None:
        self._line_ended = False
        if not self.ends_with_break():
            self.add(LineBreak())

    def _unwrap(self, text: str) -> tuple[str, bool]:
        """Chinese without the source's line breaks, and whether one may be pending at its end.

        Between elements only a bare line break goes: an indented one parts a template's fields.
        """
        if self._wrapped and _is_unspaced(text[0]):
            self.remove_space()
        elif text[0] == "\n" and self._parts and _is_unspaced(self._parts[-1][-1]):
            text = text[1:] if _is_unspaced(text[1]) else text
        return _WRAP.sub(_without_wrap, text), text[-1] == "\n" and _is_unspaced(text[-2])

    def _close_run(self) -> None:
        if self._parts:
            self._inlines.append(_new_text("".join(self._parts), self._style))
            self._parts = []


def _new_text(text: str, style: Style) -> Text:
    """`Text(text, style)` without the frozen class's `__init__`, which is Python."""
    run = _allocate(Text)
    _set_text(run, text)
    _set_style(run, style)
    return run


def _are_equal(one: Style, other: Style) -> bool:
    return one is other or (one.link == other.link and one.bold == other.bold and one == other)


def _collapse(text: str) -> str:
    """One space for each run of the whitespace that HTML collapses."""
    if text.isspace() and not text.strip(" \n\t\r"):
        return " "
    for space in "\n\t\r\f\u2028\u2029":
        if space in text:
            text = text.replace(space, " ")
    return _SPACES.sub(" ", text) if "  " in text else text


def _has_cjk(text: str) -> bool:
    for character in text:  # noqa: SIM110 (a generator cannot be compiled here)
        if character >= _FIRST_CJK:
            return True
    return False


def _is_unspaced(character: str) -> bool:
    """Whether it is Chinese or Japanese, which have no spaces between words. Korean has them."""
    return (
        "\u2e80" <= character <= "\u312f"
        or "\u3190" <= character <= "\u9fff"
        or "\uf900" <= character <= "\ufaff"
        or "\uff01" <= character <= "\uff9f"
        or "\U00020000" <= character <= "\U0003ffff"
    )


def _without_wrap(wrap: re.Match[str]) -> str:
    before, after = wrap.string[wrap.start() - 1], wrap.string[wrap.end()]
    if _is_unspaced(before):
        joins = _is_unspaced(after) or after in _SHARED_MARKS
    else:
        joins = before in _SHARED_MARKS and wrap[0][0] in "\r\n" and _is_unspaced(after)
    return "" if joins else wrap[0]


def _would_fuse(before: str, after: str) -> bool:
    return (
        (before.isalnum() or before in '.!?:;,%"”″')
        and after.isalnum()
        and max(before, after) < _FIRST_CJK
    )


def _append_run(taken: list[Inline], run: Text) -> None:
    """A style on nothing but whitespace shows nothing, and its neighbours may then be one run."""
    last = taken[-1]
    if run.style is not PLAIN and is_blank(run.text):
        run = _new_text(_collapse(run.text), PLAIN)
    if not isinstance(last, Text) or last.style is not PLAIN or run.style is not PLAIN:
        taken.append(run)
    else:
        text = run.text.lstrip(" ") if last.text[-1] == " " else run.text
        taken[-1] = _new_text(last.text + text, PLAIN)


def _trim_end(taken: list[Inline]) -> None:
    while taken and isinstance(last := taken[-1], Text) and not last.style.code:
        text = last.text.rstrip(_BLANK)
        if text:
            if text is not last.text:
                taken[-1] = _new_text(text, last.style)
            return
        taken.pop()
