"""Finds the separators of CSS, as opposed to the same signs in strings, comments and addresses.

Style sheets are often larger than a page's text. tinycss2 would take longer to tokenise them than
the whole extraction does, and only a few of their rules are ever read.
"""

from __future__ import annotations

import re

from smallprint.base import lazy_pattern

STRING = r""""[^"\\\n]*+(?:\\.[^"\\\n]*+)*"?|'[^'\\\n]*+(?:\\.[^'\\\n]*+)*'?"""
_COMMENT = r"/\*[^*]*+(?:\*(?!/)[^*]*+)*(?:\*/)?"
# What follows `url` when the address has no quotation marks.
_ADDRESS = r"""\((?<=[uU][rR][lL]\()(?!\s*+["'])[^)]*+\)?"""
_OPAQUE = rf"{STRING}|{_ADDRESS}|\\."
_PLAIN = r"""[^{}"'/\\(]*+"""

UP_TO_A_BRACE = lazy_pattern(rf"{_PLAIN}(?:(?:{_OPAQUE}|{_COMMENT}|[/\\(]){_PLAIN})*", re.DOTALL)
_COMMENTS = lazy_pattern(rf"{_OPAQUE}|{_COMMENT}", re.DOTALL)
_STRING = lazy_pattern(STRING, re.DOTALL)


def is_transparent(text: str) -> bool:
    """Whether every brace and semicolon in a text is what it seems."""
    return not ('"' in text or "'" in text or "\\" in text or "/*" in text or "url(" in text)


def without_comments(text: str) -> str:
    if "/*" not in text:
        return text
    return _COMMENTS.sub(lambda found: "" if found[0][0] == "/" else found[0], text)


def _skip(text: str, at: int) -> int:
    """The end of the string, escape or single character that begins here."""
    sign = text[at]
    if sign in "\"'" and (string := _STRING.match(text, at)):
        return string.end()
    return at + 2 if sign == "\\" else at + 1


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
        at = _skip(text, at) if sign in "\"'\\" else at + 1
    return size


def split(text: str, separator: str) -> list[str]:
    """Split at each comma or semicolon that is outside strings and brackets."""
    if separator not in text or (is_transparent(text) and (separator == ";" or "(" not in text)):
        return text.split(separator)
    parts, start, at, size, wanted = [], 0, 0, len(text), separator[0]
    while at < size:
        sign = text[at]
        if sign == wanted:
            parts.append(text[start:at])
            start = at + 1
        elif sign in "([":
            at = closing_bracket(text, at)
        at = _skip(text, at) if sign in "\"'\\" else at + 1
    parts.append(text[start:])
    return parts
