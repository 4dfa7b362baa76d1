"""The wording of small print, and how to find it in a line.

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
from itertools import product
from pathlib import Path
from typing import NamedTuple

from smallprint_exclusion.small_print._words import is_dense, spaced, split_words

NOISE = "noise"
CERTAIN, SURE, LIKELY = 6.0, 4.0, 2.0
_GRADES = {"certain": CERTAIN, "sure": SURE, "likely": LIKELY}

_SPACED_LANGUAGES, _DENSE_LANGUAGES = ("en", "de", "fr", "es"), ("zh", "ja")
_SIGNS = {"^": r"(?:^|(?<= \.))", "$": r"(?= \.| $)", "#": r" \d+"}
_GAP = r"(?: [^ .]+){0,8}?"
_DENSE_GAP = r"[^.]{0,20}?"
_ENDING = re.compile(r"(.*)\((.*)\)(.*)")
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

    def as_labels(self) -> Iterable[tuple[str, ...]]:
        """Every wording of a phrase of the form `^ words :`."""
        middle = self._slots[1:-1]
        is_label = self._slots == ["^", *middle, ":"] and "..." not in middle
        return product(*map(_choices, middle)) if is_label else ()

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
        if "(" in choice and (parts := _ENDING.fullmatch(choice)):
            found += [parts[1] + parts[3], parts[1] + parts[2] + parts[3]]
        else:
            found.append(choice)
    return tuple(map(" ".join, split_words(found)) if is_dense(slot) else found)


@cache
def _keys_of(slot: str, paired: bool) -> frozenset[str]:
    """A key for each choice, or nothing if some choice has none."""
    choices = _choices(slot)
    if slot in ("...", *_SIGNS) or "#" in choices or (paired and min(map(len, choices)) < 2):
        return frozenset()
    return frozenset(choice[-2:] if paired else max(choice.split(), key=len) for choice in choices)


@cache
def _rarity(need: frozenset[str]) -> tuple[bool, int, int]:
    return need.isdisjoint(_COMMON), min(map(len, need)), -len(need)


class Match(NamedTuple):
    weight: float
    kind: str
    start: int
    end: int


class Wording:
    """Phrases, indexed by their rarest word so that most lines are dismissed by one look-up."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        index: dict[str, list[tuple[frozenset[str], Phrase]]] = defaultdict(list)
        for phrase in phrases:
            rarest = sorted(phrase.needs, key=_rarity, reverse=True)[:2]
            for key in rarest[0]:
                index[key].append((rarest[-1], phrase))
        self._index, self.keys = dict(index), frozenset(index)

    def find(self, words: Sequence[str], keys: frozenset[str]) -> list[Match]:
        """The phrases in the text, strongest first. Where two overlap, the weaker is dropped."""
        absent, index = keys.isdisjoint, self._index
        possible = {
            phrase
            for key in self.keys & keys
            for second, phrase in index[key]
            if not absent(second) and not any(map(absent, phrase.needs))
        }
        if not possible:
            return []
        text = spaced(words)
        found = [
            Match(phrase.weight, phrase.kind, *match.span())
            for phrase in possible
            if (match := phrase.pattern.search(text))
        ]
        found.sort(key=lambda match: (-match.weight, match.start, -match.end, match.kind))
        distinct: list[Match] = []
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
def wording(weakest: float, dense: bool) -> Wording:
    """The built-in phrases of at least this weight. Dense text can hold Latin words too."""
    phrases = _phrases(_SPACED_LANGUAGES) + (_phrases(_DENSE_LANGUAGES) if dense else ())
    return Wording(phrase for phrase in phrases if phrase.weight >= weakest)


@cache
def labels(dense: bool) -> dict[str, str]:
    """The kind that each bare label, such as "disclaimer", announces."""
    return {
        " ".join(words): phrase.kind
        for phrase in _phrases(_DENSE_LANGUAGES if dense else _SPACED_LANGUAGES)
        if phrase.weight == CERTAIN
        for words in phrase.as_labels()
    }
