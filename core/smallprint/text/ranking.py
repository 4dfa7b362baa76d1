"""Ranks any texts against a query, by BM25 over stems, numbers and pairs of Chinese characters."""

from __future__ import annotations

import math
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray

from smallprint.text._words import UNSPACED, is_unspaced, normalize

__all__ = ["STOP_WORDS", "Ranked", "Ranking", "Vocabulary"]

_LISTS = tomllib.loads(Path(__file__).with_name("ranking.toml").read_text("utf-8"))
STOP_WORDS = {code: frozenset(words.split()) for code, words in _LISTS["stop_words"].items()}
"""By ISO 639-1 code. These are also the languages whose words are stemmed."""

_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")
_SATURATION = 1.2  # BM25's k1, at its usual value
_LENGTH_EFFECT = 0.4  # BM25's b, below the usual value so that a bare label does not beat prose
_IN_CONTEXT = 0.5  # a word of a heading counts as half an occurrence in each text under it
_CHARACTER = 0.3  # one Chinese character says less than a word does


class Ranked(NamedTuple):
    position: int
    """The text's index among those ranked."""
    score: float
    """About the share of the query, by weight, that the text holds. It can pass 1."""


class Vocabulary:
    """Turns text into terms that survive rewording. `language` is a tag such as `de-AT`.

    Text in other scripts often holds English words, so English is the default.
    """

    def __init__(self, language: str | None = None) -> None:
        code = (language or "").lower().partition("-")[0]
        code = code if code in STOP_WORDS else "en"
        self._stem = Stemmer.Stemmer(code, 0).stemWord
        self._synonyms = _synonyms(code)
        self._known: dict[str, Sequence[str]] = dict.fromkeys(STOP_WORDS[code], ())

    def terms(self, text: str) -> list[str]:
        """In order, with repeats."""
        known = self._known
        plain = text if text.isascii() else normalize(text.replace("™", " "))
        found: list[str] = []
        for token in _TOKEN.findall(plain.lower()):
            if (terms := known.get(token)) is None:
                terms = known[token] = self._read(token)
            found += terms
        return found

    def _read(self, token: str) -> Sequence[str]:
        if token[0].isdigit():
            return (_THOUSANDS.sub("", token).removesuffix(".00"),)
        if not is_unspaced(token):
            stem = self._stem(token)
            return (self._synonyms.get(stem, stem),) if len(token) > 1 else ()
        found: list[str] = []
        for run, word in re.findall(f"([{UNSPACED}]+)|([^{UNSPACED}]+)", token):
            pairs = map(str.__add__, run, run[1:])
            found += (self._synonyms.get(pair, pair) for pair in pairs if "的" not in pair)
            found += (sign for sign in run if sign not in _LISTS["stop_characters"])
            found += self.terms(word)
        return found


@cache
def _synonyms(code: str) -> dict[str, str]:
    stem, lists = Stemmer.Stemmer(code).stemWords, _LISTS["synonyms"]
    groups = [stem(group.split()) for group in (*lists.get(code, ()), *lists["zh"])]
    return {word: group[0] for group in groups for word in group}


class Ranking:
    """An index of texts, made once and asked many times.

    `contexts` gives each text its headings or the like, whose words count for less than its own.
    """

    def __init__(
        self, texts: Iterable[str], contexts: Iterable[str] = (), language: str | None = None
    ) -> None:
        self.vocabulary = Vocabulary(language)
        terms = self.vocabulary.terms
        self._in_texts: dict[str, list[int]] = defaultdict(list)
        self._in_contexts: dict[str, list[int]] = defaultdict(list)
        self._postings: dict[str, tuple[NDArray[np.intp], NDArray[np.float64]]] = {}
        sizes: list[int] = []
        for position, own in enumerate(map(terms, texts)):
            sizes.append(len(own))
            for term in own:
                self._in_texts[term].append(position)
        placed: dict[str, list[int]] = defaultdict(list)
        for position, context in enumerate(contexts):
            placed[context].append(position)
        for context, positions in placed.items():
            for term in set(terms(context)):
                self._in_contexts[term] += positions
        lengths = np.array(sizes) / max(sum(sizes) / max(len(sizes), 1), 1)
        self._damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths)
        self.weight = cache(self._weight)
        """How much a term says. Rare ones weigh more."""

    def __contains__(self, term: str) -> bool:
        return term in self._in_texts or term in self._in_contexts

    def rank(self, query: str | Iterable[str], most: int = 10) -> list[Ranked]:
        """The best texts for a query or its terms, the best first. Each shares a term with it."""
        terms = sorted(set(self.vocabulary.terms(query) if isinstance(query, str) else query))
        found = [self._posting(term) for term in terms if term in self]
        if not found:
            return []
        positions, gains = map(np.concatenate, zip(*found, strict=True))
        scores = np.bincount(positions, gains) / sum(map(self.weight, terms))
        least = np.partition(scores, -most)[-most] if 0 < most < len(scores) else 0
        leaders = np.flatnonzero((scores >= least) & (scores > 0))
        best = leaders[np.argsort(-scores[leaders], kind="stable")[:most]]
        return list(map(Ranked, best.tolist(), scores[best].tolist()))

    def _weight(self, term: str) -> float:
        # A term that no text has counts as a fairly rare one: most are the query's own wording.
        holders = len(set(self._in_texts.get(term, ()))) or 3
        # The added texts keep the weights of a short page near those of a long one.
        rarity = math.log(1 + (len(self._damping) + 20) / holders)
        return _CHARACTER * rarity if len(term) == 1 and not term.isascii() else rarity

    def _posting(self, term: str) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The texts that have a term, and what it adds to the score of each."""
        if term not in self._postings:
            counts = dict.fromkeys(self._in_contexts.get(term, ()), _IN_CONTEXT)
            counts.update(Counter(self._in_texts.get(term, ())))
            positions, count = np.array(list(counts)), np.array(list(counts.values()))
            gains = (
                self.weight(term) * (_SATURATION + 1) * count / (count + self._damping[positions])
            )
            self._postings[term] = positions, gains
        return self._postings[term]
