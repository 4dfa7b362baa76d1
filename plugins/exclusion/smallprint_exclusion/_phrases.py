"""Set phrases, and how to find them in a line.

A wording file has a table for each kind of line and one for `noise`, which speaks against a line.
A table lists phrases by grade, one a line, in this notation:

    earn/receive      either word               ...   up to eight words, within the sentence
    link(s)           an optional ending        #     a number
    kick_back         two words as one choice   ^ $   the start and the end of a sentence
"""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from smallprint import lazy_pattern
from smallprint_exclusion._words import is_dense, keys, spaced, split_words

NOISE = "noise"
CERTAIN = 7.0  # log odds
SURE = 5.0
DECISIVE = 30.0
"""No other evidence outweighs noise of this grade."""
_GRADES = {"decisive": DECISIVE, "certain": CERTAIN, "sure": SURE, "likely": 2.0}

_HANGUL = lazy_pattern("[\uac00-\ud7af]")
_DENSE_LANGUAGES = ("ja", "zh")
_SIGNS = {"^": r"(?:^|(?<= \.))", "$": r"(?= \.| $)", "#": r" \d+"}
_GAP = r"(?: [^ .]+){0,8}?"
_DENSE_GAP = r"[^.]{0,20}?"
# Looking a phrase up by one of these would test it against nearly every line.
_COMMON = frozenset(
    """: about are article been can content for from has have information may more not only our
    page post products site that the their these this under use was website were will with you
    your""".split()
)


def _joins_words(text: str) -> bool:
    """Korean has spaces, but joins particles to its words, so it is matched as Chinese is."""
    return not text.isascii() and (is_dense(text) or _HANGUL.search(text) is not None)


class Phrase:
    """One line of a wording file. Its pattern is compiled only once a line has all its words."""

    def __init__(self, notation: str, kind: str, weight: float) -> None:
        self.kind, self.weight = kind, weight
        self._dense = _joins_words(notation)
        self._slots = notation.split()
        # A label stands alone before its colon, so it is a whole word in any script.
        paired = self._dense and self._slots[::2] != ["^", ":"]
        self.needs = [need for slot in self._slots if (need := _keys_of(slot, paired))]
        """A line must have one key from each of these sets."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        parts = [self._translate(slot) for slot in self._slots]
        return re.compile("".join(parts) + ("" if self._dense else "(?= )"))

    def _translate(self, slot: str) -> str:
        if slot == "...":
            return _DENSE_GAP if self._dense else _GAP
        if slot in _SIGNS:
            return _SIGNS[slot]
        choices = "|".join(sorted(_choices(slot), key=len, reverse=True)).replace("#", r"\d+")
        return f" ?(?:{choices})" if self._dense else f" (?:{choices})"


@cache
def _choices(slot: str) -> tuple[str, ...]:
    found: list[str] = []
    for choice in slot.replace("_", " ").split("/"):
        if "(" in choice:
            stem, _, rest = choice.rpartition("(")
            ending, _, tail = rest.partition(")")
            found += [stem + tail, stem + ending + tail]
        else:
            found.append(choice)
    return tuple(" ".join(split_words(one)) if is_dense(slot) else one for one in found)


@cache
def _keys_of(slot: str, paired: bool) -> frozenset[str]:
    """A key for each choice, or nothing if some choice has none."""
    choices = _choices(slot)
    if slot in ("...", *_SIGNS) or "#" in choices or (paired and min(map(len, choices)) < 2):
        return frozenset()
    if paired:
        return frozenset([choice[-2:] for choice in choices])
    return frozenset([max(one.split(), key=len) if " " in one else one for one in choices])


@cache
def _rarity(need: frozenset[str]) -> tuple[bool, int, int]:
    return need.isdisjoint(_COMMON), min(map(len, need)), -len(need)


class PhraseMatch(NamedTuple):
    weight: float
    kind: str
    start: int
    end: int


class _PhraseIndex:
    """Phrases, indexed by their rarest word so that most lines are dismissed by one look-up."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        index: dict[str, list[tuple[frozenset[str], Phrase]]] = defaultdict(list)
        for phrase in phrases:
            rarest = sorted(phrase.needs, key=_rarity, reverse=True)[:2]
            for key in rarest[0]:
                index[key].append((rarest[-1], phrase))
        self._index, self._keys = dict(index), frozenset(index)

    def find(self, words: Sequence[str], present: frozenset[str]) -> list[PhraseMatch]:
        """The phrases in the text, strongest first. Where two overlap, the weaker is dropped."""
        absent, index = present.isdisjoint, self._index
        possible = {
            phrase
            for key in self._keys & present
            for second, phrase in index[key]
            if not absent(second) and not any(map(absent, phrase.needs))
        }
        if not possible:
            return []
        text = spaced(words)
        found = [
            PhraseMatch(phrase.weight, phrase.kind, *match.span())
            for phrase in possible
            if (match := phrase.pattern.search(text))
        ]
        found.sort(key=lambda match: (-match.weight, match.start, -match.end, match.kind))
        distinct: list[PhraseMatch] = []
        for new in found:
            if not any(new.start < old.end and old.start < new.end for old in distinct):
                distinct.append(new)
        return distinct


class PhraseBook:
    """The phrases of a wording file, or of a folder of them. It is read when first needed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._indexes: dict[bool, _PhraseIndex] = {}

    def find(self, text: str) -> list[PhraseMatch]:
        """The phrases in a one-line text, strongest first."""
        dense, words = _joins_words(text), split_words(text)
        if dense not in self._indexes:
            self._indexes[dense] = _PhraseIndex(self._phrases(with_dense=dense))
        return self._indexes[dense].find(words, keys(words, dense))

    def _phrases(self, *, with_dense: bool) -> Iterator[Phrase]:
        """Dense text can hold Latin words too, so it is searched for all the phrases."""
        for file in sorted(self._path.glob("*.toml")) or [self._path]:
            if file.stem in _DENSE_LANGUAGES and not with_dense:
                continue
            for kind, grades in tomllib.loads(file.read_text("utf-8")).items():
                for grade, lines in grades.items():
                    for notation in filter(None, lines.splitlines()):
                        if with_dense or not _joins_words(notation):
                            yield Phrase(notation, kind, _GRADES[grade])
