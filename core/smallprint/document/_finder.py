"""Finds the passages in which a claim or a caveat stands: by its locator, and then its words."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from smallprint.document._model import Text
from smallprint.document._passages import ContentPassage
from smallprint.text import letters

_WINDOW = 16  # letters that identify a piece of a claim
_GRAM = 3  # letters
_FEW = 64  # passages, which are quicker to search than to index


class PassageFinder:
    def __init__(self, passages: Sequence[ContentPassage]) -> None:
        self._passages = passages
        self._forms: dict[int, tuple[str, ...]] = {}
        self._found: dict[tuple[str, str], tuple[int, ...]] = {}
        self._below: dict[str, set[int]] = {}
        self._at: dict[str, set[int]] = {}
        for index, passage in enumerate(passages):
            self._at.setdefault(passage.xpath, set()).add(index)

    def find(self, text: str, xpath: str) -> tuple[int, ...]:
        """The indexes of the passages that hold these words of that element, the closest first.

        Empty for words that are in none, such as those outside the content.
        """
        key = letters(text), xpath
        if key not in self._found:
            self._found[key] = tuple(self._find(*key))
        return self._found[key]

    def _find(self, wanted: str, xpath: str) -> list[int]:
        own = self._at.get(xpath, set())
        around = next((self._at[path] for path in _ancestors(xpath) if path in self._at), set())
        found = (
            self._holding(own, wanted)
            or self._holding(around, wanted)
            or self._holding(self._inside(xpath), wanted)
            or self._pieces(own | self._inside(xpath), wanted)
            or self._pieces(around, wanted)
            # A tick or a cross has no letters.
            or (own if len(own) == 1 else set())
        )
        return sorted(found, key=lambda at: (abs(len(self._letters(at)[-1]) - len(wanted)), at))

    def _pieces(self, candidates: set[int], wanted: str) -> set[int]:
        """Words that run over several passages, or that have a mark inside, are found in pieces."""
        last = len(wanted) - _WINDOW
        starts = (*range(0, last, _WINDOW), last) if last > 0 else ()
        windows = {wanted[start : start + _WINDOW] for start in starts}
        found = {index for window in windows for index in self._holding(candidates, window)}
        for index in candidates if len(candidates) <= _FEW else ():
            if (form := self._letters(index)[-1]) and form in (
                wanted[: len(form)],
                wanted[-len(form) :],
            ):
                found.add(index)
        return found

    def _holding(self, candidates: set[int], wanted: str) -> set[int]:
        # One element can hold thousands of claims in thousands of passages.
        if len(candidates) > _FEW and len(wanted) >= _GRAM:
            rarest = min((self._by_gram.get(gram, []) for gram in _grams([wanted])), key=len)
            candidates = candidates.intersection(rarest)
        return {i for i in candidates if wanted and any(wanted in f for f in self._letters(i))}

    def _letters(self, index: int) -> tuple[str, ...]:
        """With and without raised text, since a claim has its powers but not its marks."""
        if index not in self._forms:
            runs = [run for run in self._passages[index].inlines if isinstance(run, Text)]
            level = [run for run in runs if run.style.script != "sup"]
            forms = (runs, level) if len(level) < len(runs) else (runs,)
            self._forms[index] = tuple(letters("".join(r.text for r in form)) for form in forms)
        return self._forms[index]

    def _inside(self, xpath: str) -> set[int]:
        if xpath not in self._below:
            # "0" follows "/" in the order of characters.
            first, last = (bisect_left(self._xpaths, xpath + ending) for ending in "/0")
            self._below[xpath] = {i for path in self._xpaths[first:last] for i in self._at[path]}
        return self._below[xpath]

    @cached_property
    def _xpaths(self) -> list[str]:
        return sorted(self._at)

    @cached_property
    def _by_gram(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index in range(len(self._passages)):
            for gram in _grams(self._letters(index)):
                found[gram].append(index)
        return found


def _ancestors(xpath: str) -> Iterator[str]:
    """The nearest first."""
    while xpath := xpath.rpartition("/")[0]:
        yield xpath


def _grams(forms: Iterable[str]) -> set[str]:
    return {form[at : at + _GRAM] for form in forms for at in range(len(form) - _GRAM + 1)}
