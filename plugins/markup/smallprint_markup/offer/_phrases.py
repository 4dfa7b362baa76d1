"""The shops' phrases, compiled when a page first needs them."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path

from smallprint.text import is_unspaced


def find_phrase(kinds: str, text: str) -> re.Match[str] | None:
    """The first phrase in a lower-case text from under these keys of `phrases.toml`."""
    return _pattern(kinds, is_unspaced(text)).search(text)


@cache
def _pattern(kinds: str, has_unspaced: bool) -> re.Pattern[str]:
    """A phrase begins where a word does, which is anywhere in a script that has no spaces."""
    phrases = [phrase for kind in kinds.split() for phrase in _lists()[kind]]
    spaced = [phrase for phrase in phrases if not is_unspaced(phrase)]
    # One test of the place then serves many phrases.
    opening = "|".join(phrase[1:] for phrase in spaced if phrase[0] == "^") or "(?!)"
    inner = "|".join(phrase for phrase in spaced if phrase[0] != "^") or "(?!)"
    others = filter(is_unspaced, phrases) if has_unspaced else ()
    return re.compile("|".join([rf"(?<![^\W\d_])(?:^(?:{opening})|{inner})", *others]), re.M)


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
