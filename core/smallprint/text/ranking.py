"""Ranks any texts against a query, by BM25 over stems, numbers and pairs of Chinese characters."""

from __future__ import annotations

import math
import re
import threading
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray

from smallprint.text._words import UNSPACED, is_unspaced, normalize

__all__ = ["STOP_WORDS", "Ranked", "Ranking", "Vocabulary", "best"]

_LISTS = tomllib.loads(Path(__file__).with_name("ranking.toml").read_text("utf-8"))
STOP_WORDS = {code: frozenset(words.split()) for code, words in _LISTS["stop_words"].items()}
"""By ISO 639-1 code. These are also the languages whose words are stemmed."""

_STOP_CHARACTERS = frozenset(_LISTS["stop_characters"])
_MOST_WORDS = 50_000  # that a vocabulary remembers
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


class Vocabulary(dict[str, Sequence[str]]):
    """Turns text into terms that survive rewording, and remembers the terms of each word."""

    def __init__(self, code: str) -> None:
        self._stem, self._stop_words = Stemmer.Stemmer(code, 0).stemWord, STOP_WORDS[code]
        lines = (*_LISTS["synonyms"].get(code, ()), *_LISTS["synonyms"]["zh"])
        groups = [list(map(self._stem, line.split())) for line in lines]
        self._synonyms = {word: group[0] for group in groups for word in group}
        # A stemmer keeps state while it works.
        self._lock = threading.Lock()

    def terms(self, text: str) -> list[str]:
        """In order, with repeats."""
        plain = text if text.isascii() else normalize(text.replace("™", " "))
        return list(chain.from_iterable(map(self.__getitem__, _TOKEN.findall(plain.lower()))))

    def __missing__(self, token: str) -> Sequence[str]:
        if is_unspaced(token):
            return self._of_characters(token)
        if token[0].isdigit():
            return (_THOUSANDS.sub("", token).removesuffix(".00"),)
        if len(self) > _MOST_WORDS:
            self.clear()
        with self._lock:
            stem = self._stem(token)
        is_idle = len(token) < 2 or token in self._stop_words
        self[token] = terms = () if is_idle else (self._synonyms.get(stem, stem),)
        return terms

    def _of_characters(self, token: str) -> list[str]:
        found: list[str] = []
        for run, word in re.findall(f"([{UNSPACED}]+)|([^{UNSPACED}]+)", token):
            pairs = map(str.__add__, run, run[1:])
            found += [self._synonyms.get(pair, pair) for pair in pairs if "的" not in pair]
            found += [sign for sign in run if sign not in _STOP_CHARACTERS]
            found += self[word] if word else ()
        return found


# Pages share most of their words, so one vocabulary serves all those of a language.
_vocabulary = cache(Vocabulary)


class Ranking:
    """An index of texts, made once and asked many times.

    `contexts` gives each text its headings or the like, whose words count for less than its own.
    `language` is a tag such as `de-AT`. Text in other scripts often holds English words, so
    English is the default.
    """

    def __init__(
        self, texts: Iterable[str], contexts: Iterable[str] = (), language: str | None = None
    ) -> None:
        code = (language or "").lower().partition("-")[0]
        self.vocabulary = _vocabulary(code if code in STOP_WORDS else "en")
        self.holders: dict[str, list[int]] = defaultdict(list)
        """For each term, the position of its text at each occurrence."""
        self._in_contexts: dict[str, list[int]] = defaultdict(list)
        self._postings: dict[str, tuple[NDArray[np.intp], NDArray[np.float64]]] = {}
        holders, sizes = self.holders, []
        for position, own in enumerate(map(self.vocabulary.terms, texts)):
            sizes.append(len(own))
            for term in own:
                holders[term].append(position)
        placed: dict[str, list[int]] = defaultdict(list)
        for position, context in enumerate(contexts):
            placed[context].append(position)
        for context, positions in placed.items():
            for term in set(self.vocabulary.terms(context)):
                self._in_contexts[term] += positions
        lengths = np.array(sizes) / max(sum(sizes) / max(len(sizes), 1), 1)
        self._damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths)
        self.weight = cache(self._weight)
        """How much a term says. Rare ones weigh more."""

    def __contains__(self, term: str) -> bool:
        return term in self.holders or term in self._in_contexts

    def rank(self, query: str, most: int = 10) -> list[Ranked]:
        """The best texts for a query, the best first. Each shares a term with it."""
        scores = self.scores(set(self.vocabulary.terms(query)))
        return [Ranked(position, float(scores[position])) for position in best(scores, most)]

    def scores(self, terms: Iterable[str]) -> NDArray[np.float64]:
        """The score of every text."""
        # In order, so that the rounding of the sums does not depend on a set's order.
        terms = sorted(terms)
        if not (found := [self._posting(term) for term in terms if term in self]):
            return np.zeros(len(self._damping))
        positions, gains = map(np.concatenate, zip(*found, strict=True))
        totals = np.bincount(positions, gains, len(self._damping))
        return totals / float(sum(map(self.weight, terms)))

    def _weight(self, term: str) -> float:
        # A term that no text has counts as a fairly rare one: most are the query's own wording.
        holders = len(set(self.holders.get(term, ()))) or 3
        # The added texts keep the weights of a short page near those of a long one.
        rarity = math.log(1 + (len(self._damping) + 20) / holders)
        return _CHARACTER * rarity if len(term) == 1 and not term.isascii() else rarity

    def _posting(self, term: str) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The texts that have a term, and what it adds to the score of each."""
        if term not in self._postings:
            counts: dict[int, float] = dict.fromkeys(self._in_contexts.get(term, ()), _IN_CONTEXT)
            counts.update(Counter(self.holders.get(term, ())))
            positions, count = np.array(list(counts)), np.array(list(counts.values()))
            most = self.weight(term) * (_SATURATION + 1)
            self._postings[term] = positions, most * count / (count + self._damping[positions])
        return self._postings[term]


def best(scores: NDArray[np.float64], most: int) -> list[int]:
    """The positions of the highest scores above zero, the highest first."""
    least = np.partition(scores, -most)[-most] if 0 < most < len(scores) else 0
    leaders = (scores >= least if least > 0 else scores > 0).nonzero()[0]
    found: list[int] = leaders[(-scores[leaders]).argsort(kind="stable")[:most]].tolist()
    return found
