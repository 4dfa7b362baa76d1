"""Set phrases that confirm or refute what the model suspects, and how to find them in a line.

A file in `wording/` has a table for each kind of notice and one for `noise`, which speaks against
a line. A table lists phrases by grade, one a line, in this notation:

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

from smallprint_exclusion.small_print._words import is_dense, keys, spaced, split_words

NOISE = "noise"
CERTAIN = 7.0  # log odds
_GRADES = {"certain": CERTAIN, "sure": 5.0, "likely": 2.0}

_SPACED_LANGUAGES, _DENSE_LANGUAGES = ("en", "de", "fr", "es"), ("zh", "ja")
_SIGNS = {"^": r"(?:^|(?<= \.))", "$": r"(?= \.| $)", "#": r" \d+"}
_GAP = r"(?: [^ .]+){0,8}?"
_DENSE_GAP = r"[^.]{0,20}?"
# Looking a phrase up by one of these would test it against nearly every line.
_COMMON = frozenset(
    """: about are article been can content for from has have information may more not only our
    page post products site that the their these this under use was website were will with you
    your""".split()
)


class Phrase:
    """One line of a wording file. Its pattern is compiled only once a line has all its words."""

    def __init__(self, notation: str, kind: str, weight: float) -> None:
        self.kind, self.weight = kind, weight
        self._dense = is_dense(notation)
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
    return tuple(map(" ".join, split_words(found)) if is_dense(slot) else found)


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


def _read(path: Path) -> Iterator[Phrase]:
    for kind, grades in tomllib.loads(path.read_text("utf-8")).items():
        for grade, lines in grades.items():
            for notation in lines.splitlines():
                yield Phrase(notation, kind, _GRADES[grade])


@cache
def _phrases(languages: tuple[str, ...]) -> tuple[Phrase, ...]:
    folder = Path(__file__).with_name("wording")
    return tuple(phrase for name in languages for phrase in _read(folder / f"{name}.toml"))


@cache
def _index(dense: bool) -> _PhraseIndex:
    """Dense text can hold Latin words too."""
    return _PhraseIndex(_phrases(_SPACED_LANGUAGES) + (_phrases(_DENSE_LANGUAGES) if dense else ()))


def find_phrases(texts: Sequence[str]) -> Iterator[list[PhraseMatch]]:
    """The built-in phrases in each text, strongest first."""
    for text, words in zip(texts, split_words(texts), strict=True):
        dense = is_dense(text)
        yield _index(dense).find(words, keys(words, dense))
