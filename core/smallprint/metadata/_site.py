"""Tells a site's name from the titles and authors that it is mixed with."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from smallprint.base import lazy_pattern
from smallprint.metadata._candidates import Candidate
from smallprint.text import letters

# Chinese titles join their parts with a bare hyphen or underscore.
SEPARATOR = lazy_pattern(
    r"( [-–—·•»«>/:~⋆]{1,2} | ?[|｜丨] ?|(?<=[^\0-\u2fff])(?:_|-{1,2}|——)|[_-](?=[^\0-\u2fff]))"
)
PLACEHOLDERS = frozenset({"home", "homepage", "home page", "index", "untitled", "首页"})
_COLLECTIVE = lazy_pattern(
    r"\b(?:ltd|inc|llc|gmbh|ag|e\. ?v|team|staff|editors|editorial|media|redaktion|rédaction"
    r"|redacción|redazione|redactie)\b",
    re.IGNORECASE,
)
_HOST = lazy_pattern(r"\w+://([^/:]+)")
_LONGEST_SECTION = 24  # characters
_LONGEST_ADDITION = 16  # letters, around a site's name in a title's last part

_letters = lru_cache(maxsize=64)(letters)


class SiteNames:
    """The names that a page declares for its site, and those in its host."""

    def __init__(self, names: Sequence[Candidate], url: str | None) -> None:
        self._names = {_letters(name.value) for name in names} - {""}
        host = match[1].removeprefix("www.") if (match := _HOST.match(url or "")) else ""
        self._labels = [_letters(label) for label in host.split(".")[:-1] if len(label) > 3]
        self._names |= {_letters(host), *self._labels} - {""}

    def is_name(self, text: str) -> bool:
        letters = _letters(text)
        return letters in self._names or letters.removeprefix("the") in self._names

    def is_owner(self, author: str) -> bool:
        """Whether an author is the site itself, as "Acme Ltd" or "Acme Team" is."""
        rest = _COLLECTIVE.sub("", author)
        return self.is_name(author) or self.is_name(rest) or not _letters(rest)

    def resembles(self, text: str) -> bool:
        letters = _letters(text)
        return any(
            name in letters and len(letters) <= len(name) + _LONGEST_ADDITION
            for name in self._names
        ) or (len(letters) > 2 and any(name.startswith(letters) for name in self._labels))


def without_site(title: str, site: SiteNames) -> str:
    """A title such as `Story - Section | Site`, less its site and section."""
    pieces = SEPARATOR.split(title)
    if len(pieces) == 1:
        return title
    if site.is_name(pieces[0]) and not site.resembles(pieces[-1]):
        return "".join(pieces[2:]).strip() or title
    last = pieces[-1]
    if site.resembles(last) or len(last) < len(title) / 2:
        del pieces[-2:]
    while len(pieces) > 1 and (site.is_name(pieces[-1]) or _is_section(pieces)):
        del pieces[-2:]
    shorter = "".join(pieces).strip()
    return last.strip() if not shorter or shorter.lower() in PLACEHOLDERS else shorter


def _is_section(pieces: list[str]) -> bool:
    return len(pieces[-1]) <= _LONGEST_SECTION and len(pieces[-1]) < len(pieces[0]) * 0.6
