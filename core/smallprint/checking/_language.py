"""Whether a summary and its pages are in one language."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence

from smallprint.base import InputError
from smallprint.checking._words import STOP_WORDS, TOKEN

_SCRIPTS = {
    "CJK": "chinese",
    "HIRAGANA": "japanese",
    "KATAKANA": "japanese",
    "HANGUL": "korean",
    "CYRILLIC": "a language in Cyrillic script",
    "ARABIC": "a language in Arabic script",
    "DEVANAGARI": "a language in Devanagari script",
    "GREEK": "greek",
    "HEBREW": "hebrew",
    "THAI": "thai",
}
_LATIN = "a language in Latin script"
_SAMPLE = 3_000  # characters
_LEAST_VOTES = 4


def shared_language(summary: str, pages: Sequence[str]) -> str | None:
    """Raises `InputError` if no page is in the summary's language."""
    written, read = _languages(summary), list(map(_languages, pages))
    known = [language for languages in read for language in languages]
    if shared := [language for language in written if language in known and language != _LATIN]:
        return shared[0]
    are_latin = [name == _LATIN or name in STOP_WORDS for name in (*written[:1], *known)]
    is_unsure = _LATIN in (*written, *known) and are_latin[0] and any(are_latin[1:])
    if written and all(read) and not is_unsure and not _shares_words(summary, pages):
        mine, theirs = (name if " " in name else name.title() for name in (written[0], known[0]))
        raise InputError(
            f"the summary seems to be in {mine} and the page{'s' if pages[1:] else ''} in {theirs};"
            " a check compares their words, so both must be in one language"
        )
    return next(iter(known + written), None)


def _languages(text: str) -> list[str]:
    """Those that make up a fair part of the text, the main one first.

    One in Latin script is told by its commonest words, of which a short text may have none.
    """
    step = max(len(text) // _SAMPLE, 1) * 100
    sample = "".join(text[at : at + 100] for at in range(0, len(text), step)).lower()
    votes: Counter[str] = Counter()
    tokens = TOKEN.findall(sample)
    for unspaced, word in tokens:
        for letter in unspaced or word[0]:
            if script := _SCRIPTS.get(unicodedata.name(letter, " ").partition(" ")[0]):
                votes[script] += 1
        votes.update({name: 2 for name, words in STOP_WORDS.items() if word in words})
    if 10 * votes["japanese"] > votes["chinese"]:
        votes["japanese"] += votes.pop("chinese", 0)
    least = max(_LEAST_VOTES, max(votes.values(), default=0) / 2)
    found = [name for name, count in votes.most_common() if count >= least]
    is_latin = len(tokens) > 2 and all("a" <= word[:1] < "\u0250" for _, word in tokens)
    return found or ([_LATIN] if is_latin else [])


def _shares_words(summary: str, pages: Sequence[str]) -> bool:
    """Names such as "Los Angeles" and "La Paz" make a short text look foreign."""
    said = {word for _, word in TOKEN.findall(summary.lower())}
    read = {word for page in pages for _, word in TOKEN.findall(page.lower()) if word}
    return "" not in said and len(said & read) > 0.6 * len(said)
