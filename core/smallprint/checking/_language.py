"""Whether a summary and its pages are in one language."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from smallprint.base import InputError
from smallprint.text import UNSPACED
from smallprint.text.ranking import STOP_WORDS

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
_NAMES = {
    "en": "english",
    "de": "german",
    "fr": "french",
    "es": "spanish",
    "it": "italian",
    "pt": "portuguese",
    "nl": "dutch",
}
_TOKEN = re.compile(rf"([{UNSPACED}]+)|([^\W\d_{UNSPACED}]+)")
_LATIN = "a language in Latin script"
_SAMPLE = 1_500  # characters
_LEAST_VOTES = 4


def require_shared_language(summary: str, pages: Sequence[tuple[str, list[str]]]) -> None:
    """Raises `InputError` if no page, given as its text and languages, is in the summary's."""
    written, texts, read = languages(summary), *zip(*pages, strict=True)
    known = [language for found in read for language in found]
    if any(language in known and language != _LATIN for language in written):
        return
    are_latin = [name == _LATIN or name in STOP_WORDS for name in (*written[:1], *known)]
    is_unsure = _LATIN in (*written, *known) and are_latin[0] and any(are_latin[1:])
    if written and all(read) and not is_unsure and not _shares_words(summary, texts):
        names = (_NAMES.get(name, name) for name in (written[0], known[0]))
        mine, theirs = (name if " " in name else name.title() for name in names)
        raise InputError(
            f"the summary seems to be in {mine} and the page{'s' if pages[1:] else ''} in {theirs};"
            " a check compares their words, so both must be in one language"
        )


def languages(text: str) -> list[str]:
    """Those that make up a fair part of the text, the main one first.

    One in Latin script is told by its commonest words, of which a short text may have none.
    """
    step = max(len(text) // _SAMPLE, 1) * 100
    sample = "".join(text[at : at + 100] for at in range(0, len(text), step)).lower()
    votes: Counter[str] = Counter()
    tokens = _TOKEN.findall(sample)
    for letter, count in Counter("".join(unspaced or word[0] for unspaced, word in tokens)).items():
        if script := _SCRIPTS.get(unicodedata.name(letter, " ").partition(" ")[0]):
            votes[script] += count
    counts = Counter([word for _, word in tokens])
    for name, words in STOP_WORDS.items():
        votes[name] = 2 * sum(map(counts.__getitem__, words & counts.keys()))
    if 10 * votes["japanese"] > votes["chinese"]:
        votes["japanese"] += votes.pop("chinese", 0)
    least = max(_LEAST_VOTES, max(votes.values(), default=0) / 2)
    found = [name for name, count in votes.most_common() if count >= least]
    is_latin = len(tokens) > 2 and all("a" <= word[:1] < "\u0250" for _, word in tokens)
    return found or ([_LATIN] if is_latin else [])


def _shares_words(summary: str, pages: Sequence[str]) -> bool:
    """Names such as "Los Angeles" and "La Paz" make a short text look foreign."""
    said = {word for _, word in _TOKEN.findall(summary.lower())}
    read = {word for page in pages for _, word in _TOKEN.findall(page.lower()) if word}
    return "" not in said and len(said & read) > 0.6 * len(said)
