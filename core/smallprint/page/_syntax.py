# cython: boundscheck=False, wraparound=False
"""Finds the separators of CSS, as opposed to the same signs in strings, comments and brackets.

Style sheets are often larger than a page's text. tinycss2 would take longer to tokenise them than
the whole extraction does, and only a few of their rules are ever read. Compiled, a character
is read without a check of its position, so each loop must test that itself.
"""

from __future__ import annotations

import re

from smallprint.base import lazy_pattern

ESCAPE = lazy_pattern(r"\\(?:([\da-fA-F]{1,6})\s?|(.)|$)", re.DOTALL)


def find(text: str, at: int, one: str, other: str) -> int:
    """The position of the next of two separators, or the length of the text."""
    size = len(text)
    while at < size:
        sign = text[at]
        if sign in (one, other):
            return at
        if sign in "([":
            at = closing_bracket(text, at) + 1
        else:
            at = _skip(text, at) if sign in "\"'\\/" else at + 1
    return size


def split(text: str, separator: str) -> list[str]:
    parts, start, size = [], 0, len(text)
    while (end := find(text, start, separator, separator)) < size:
        parts.append(text[start:end])
        start = end + 1
    parts.append(text[start:])
    return parts


def closing_bracket(text: str, at: int) -> int:
    """The position of the bracket that closes the one here, or the length of the text."""
    depth, size = 0, len(text)
    while at < size:
        sign = text[at]
        if sign in "([":
            depth += 1
        elif sign in ")]":
            depth -= 1
            if depth == 0:
                return at
        at = _skip(text, at) if sign in "\"'\\/(" else at + 1
    return size


def without_comments(text: str) -> str:
    if "/*" not in text:
        return text
    parts, start, at, size = [], 0, 0, len(text)
    while at < size:
        sign = text[at]
        end = _skip(text, at) if sign in "\"'\\/(" else at + 1
        if sign == "/" and end > at + 1:
            parts.append(text[start:at])
            start = end
        at = end
    return "".join(parts) + text[start:]


def unescape(text: str) -> str:
    return ESCAPE.sub(_unescaped, text)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(min(int(escape[1], 16), 0x10FFFF)) if escape[1] else escape[2] or ""


def _skip(text: str, at: int) -> int:
    """The end of the string, escape, comment or bare address that begins here, if one does."""
    sign, size = text[at], len(text)
    if sign == "\\":
        return at + 2
    if sign == "/":
        return _after(text, "*/", at + 2) if text.startswith("*", at + 1) else at + 1
    if sign == "(":
        is_address = at >= 3 and text[at - 1] in "lL" and text[at - 3 : at].lower() == "url"
        if is_address and not text[at + 1 : at + 80].lstrip().startswith(('"', "'")):
            return _after(text, ")", at) - 1  # its bracket is left for the caller to count
        return at + 1
    at += 1
    while at < size and text[at] != sign and text[at] != "\n":
        at += 2 if text[at] == "\\" else 1
    return at + 1


def _after(text: str, ending: str, at: int) -> int:
    found = text.find(ending, at)
    return len(text) + 1 if found < 0 else found + len(ending)
