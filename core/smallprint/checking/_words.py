"""Text as terms that survive rewording: stems, synonyms and pairs of Chinese characters."""

from __future__ import annotations

import re
import tomllib
from importlib.resources import files
from typing import Any

import Stemmer

from smallprint.text import UNSPACED, is_unspaced, normalize
from smallprint.text.figures import NUMBER_WORDS

LISTS: dict[str, Any] = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))

TOKEN = re.compile(rf"([{UNSPACED}]+)|([^\W\d_{UNSPACED}]+)(?:['’][a-z]{{1,2}}\b)?")
STOP_WORDS = {name: frozenset(words.split()) for name, words in LISTS["stop_words"].items()}


def is_character(term: str) -> bool:
    """One Chinese character, which says less than a word does."""
    return len(term) == 1 and is_unspaced(term)


class Vocabulary:
    """Makes terms in one language. Chinese text holds English words, so English is the default."""

    def __init__(self, language: str | None) -> None:
        name = language if language in STOP_WORDS else "english"
        self._stem = Stemmer.Stemmer(name).stemWord
        self._terms = dict.fromkeys((*STOP_WORDS[name], *NUMBER_WORDS), "")
        groups = [group.split() for group in LISTS["synonyms"].get(name, ())]
        self._synonyms = {self._stem(w): self._stem(group[0]) for group in groups for w in group}
        self._pairs = {w: g.split()[0] for g in LISTS["synonyms"]["chinese"] for w in g.split()}

    def terms(self, text: str) -> list[str]:
        found: list[str] = []
        for unspaced, word in TOKEN.findall(normalize(text.replace("™", " ")).lower()):
            if unspaced:
                pairs = map(str.__add__, unspaced, unspaced[1:])
                found += (self._pairs.get(pair, pair) for pair in pairs if "的" not in pair)
                found += (c for c in unspaced if c not in LISTS["stop_characters"])
                continue
            if (term := self._terms.get(word)) is None:
                stem = self._stem(word) if len(word) > 1 else ""
                term = self._terms[word] = self._synonyms.get(stem, stem)
            if term:
                found.append(term)
        return found
