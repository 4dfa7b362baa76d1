"""Text as terms that survive rewording: stems, synonyms and pairs of Chinese characters."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections import Counter
from importlib.resources import files
from typing import Any

import Stemmer

LISTS: dict[str, Any] = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"

_TOKEN = re.compile(rf"([{UNSPACED}]+)|([^\W\d_{UNSPACED}]+)(?:['’][a-z]{{1,2}}\b)?")
# NFKC would turn a raised note number into a digit of the figure before it.
_RAISED = re.compile("[⁰¹²³⁴-⁹①-⑳™℠]+")
_STOP_WORDS = {name: frozenset(words.split()) for name, words in LISTS["stop_words"].items()}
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
_SAMPLE = 3_000


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", _RAISED.sub(" ", text)).replace("’", "'")


def is_character(term: str) -> bool:
    """One Chinese character, which says less than a word does."""
    return len(term) == 1 and term > "\u0dff"


def languages_of(text: str) -> list[str]:
    """The languages that make up a fair part of the text, the main one first.

    One in Latin script is told by its commonest words, so a few words may have none.
    """
    step = max(len(text) // _SAMPLE, 1) * 100
    sample = " ".join(text[at : at + 100] for at in range(0, len(text), step)).lower()
    votes: Counter[str] = Counter()
    for unspaced, word in _TOKEN.findall(sample):
        for letter in unspaced or word[0]:
            if script := _SCRIPTS.get(unicodedata.name(letter, " ").partition(" ")[0]):
                votes[script] += 1
        if word:
            votes.update({name: 2 for name, words in _STOP_WORDS.items() if word in words})
    if 10 * votes["japanese"] > votes["chinese"]:
        votes["japanese"] += votes.pop("chinese", 0)
    most = max(votes.values(), default=0)
    return [name for name, count in votes.most_common() if count >= max(4, most / 2)]


class Vocabulary:
    """Makes terms in one language. Chinese text holds English words, so English is the default."""

    def __init__(self, language: str | None) -> None:
        name = language if language in _STOP_WORDS else "english"
        self._stem = Stemmer.Stemmer(name).stemWord
        self._terms = dict.fromkeys(_STOP_WORDS[name], "")
        groups = [group.split() for group in LISTS["synonyms"].get(name, ())]
        self._synonyms = {self._stem(w): self._stem(group[0]) for group in groups for w in group}
        self._pairs = {w: g.split()[0] for g in LISTS["synonyms"]["chinese"] for w in g.split()}

    def terms(self, text: str) -> list[str]:
        found: list[str] = []
        for unspaced, word in _TOKEN.findall(fold(text).lower()):
            if unspaced:
                pairs = map(str.__add__, unspaced, unspaced[1:])
                found += (self._pairs.get(pair, pair) for pair in pairs)
                found += (c for c in unspaced if c not in LISTS["stop_characters"])
                continue
            if (term := self._terms.get(word)) is None:
                stem = self._stem(word) if len(word) > 1 else ""
                term = self._terms[word] = self._synonyms.get(stem, stem)
            if term:
                found.append(term)
        return found
