"""Month names. English is at hand, and CLDR's other languages are loaded when first needed."""

from __future__ import annotations

import json
from functools import cache, lru_cache
from pathlib import Path

_ENGLISH_NAMES = """january february march april may june july august september october november
    december""".split()
_ENGLISH = {"sept": 9} | {
    form: number for number, name in enumerate(_ENGLISH_NAMES, 1) for form in (name, name[:3])
}
# Templates leave `lang="en"` on pages in these languages, whose abbreviations are no other words.
_WIDESPREAD = ("de", "fr", "es")
_SHORTEST_NAME = 4


def month_number(word: str, language: str | None) -> int:
    """From 1 to 12, or 0. The page's language decides where a name means different months."""
    name = word.casefold().replace(".", "")
    primary = (language or "en").partition("-")[0]
    own = 0 if primary == "en" else _names_in(primary).get(name, 0)
    return own or _ENGLISH.get(name) or _names_anywhere().get(name, 0)


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    data = json.loads(Path(__file__).with_name("month_names.json").read_bytes())
    languages: dict[str, dict[str, list[str]]] = data["languages"]
    return languages


def _numbered(months: list[str]) -> dict[str, int]:
    return {name: number for number, forms in enumerate(months, 1) for name in forms.split()}


@lru_cache(maxsize=16)
def _names_in(language: str) -> dict[str, int]:
    widths = _languages().get(language, {}).values()
    return {name: number for months in widths for name, number in _numbered(months).items()}


@cache
def _names_anywhere() -> dict[str, int]:
    """The full names that mean one month in every language. "Pro" is December only in Czech."""
    names: dict[str, int] = {}
    for widths in _languages().values():
        for name, number in _numbered(widths["wide"]).items():
            if len(name.encode()) >= _SHORTEST_NAME:
                names[name] = number if names.get(name, number) == number else 0
    for language in _WIDESPREAD:
        names |= _names_in(language)
    return names
