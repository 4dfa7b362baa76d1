"""Joins the pieces of a line, mending each place where two neighbours would read as a third."""

from __future__ import annotations

import string
import unicodedata
from typing import Literal

Role = Literal["text", "reference", "open", "close"]


class Token:
    def __init__(self, text: str, role: Role = "text", tag: str = "") -> None:
        """For a delimiter, `tag` is the element to write where the delimiter would not work."""
        self.text, self.role, self.tag = text, role, tag


def join(tokens: list[Token]) -> str:
    tokens = [token for token in tokens if token.text]
    parts = [token.text for token in tokens]
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token.role == "open":
            opened.append(index)
        elif token.role == "close":
            start = opened.pop()
            # Inside `**`, a `*` that could also close would close the wrong span.
            strict = "**" in [tokens[outer].text for outer in opened]
            if not (_works(tokens, start, 1, strict) and _works(tokens, index, -1, strict)):
                parts[start], parts[index] = f"<{token.tag}>", f"</{token.tag}>"
        elif index:
            _keep_apart(tokens, parts, index)
    return "".join(parts)


def _keep_apart(tokens: list[Token], parts: list[str], index: int) -> None:
    """`![` would be an image, `^[` an Obsidian footnote, and `[^1](` or `[^1]:` no reference."""
    before, token = parts[index - 1], tokens[index]
    # A bracket of the page's own has been escaped by now.
    if token.text.startswith("["):
        if before.endswith(("!", "^")):
            parts[index - 1] = f"{before[:-1]}\\{before[-1]}"
    elif tokens[index - 1].role == "reference" and token.text.startswith(("(", ":")):
        parts[index] = "\\" + token.text


def _works(tokens: list[Token], index: int, inwards: int, strict: bool) -> bool:
    """Whether CommonMark's flanking rules let a delimiter open (`inwards` 1) or close (-1).

    They do not between punctuation and a letter, as in `**注意：**免费`.
    """
    role, outer = tokens[index].role, index - inwards
    while 0 <= outer < len(tokens) and tokens[outer].role == role:
        outer -= inwards
    if not 0 <= outer < len(tokens):
        return True
    if tokens[outer].tag:
        return False  # it touches another span's delimiter, and the two would run together
    outside = tokens[outer].text[-1 if inwards > 0 else 0]
    inside = tokens[index + inwards].text[0 if inwards > 0 else -1]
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
