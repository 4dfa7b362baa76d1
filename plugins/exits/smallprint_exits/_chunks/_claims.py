"""Finds the chunks in which a claim stands: by its locator first, and then by its words."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from smallprint import Claim
from smallprint.document import CodeBlock, Text, own_inlines, walk
from smallprint_exits._chunks._splitter import Blocks

_NOT_LETTERS = re.compile(r"[\W_]+")
_WINDOW = 16  # letters that identify a piece of a claim
_GRAM = 3
_FEW_CHUNKS = 8


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).casefold()


def _searchable(blocks: Blocks) -> str:
    """The letters with and without raised text, since a claim has its powers but not its marks."""
    runs: list[Text] = []
    for block in walk(blocks):
        inlines = (Text(block.text),) if isinstance(block, CodeBlock) else own_inlines(block)
        runs += (inline for inline in inlines if isinstance(inline, Text))
    level = [run for run in runs if run.style.script != "sup"]
    forms = (runs, level) if len(level) < len(runs) else (runs,)
    return " ".join(_letters("".join(run.text for run in form)) for form in forms)


def _ancestors(xpath: str) -> Iterator[str]:
    while xpath := xpath.rpartition("/")[0]:
        yield xpath


class ClaimFinder:
    def __init__(self, chunks: Sequence[Blocks]) -> None:
        self._chunks = chunks
        self._texts: dict[int, str] = {}
        self._found: dict[tuple[str, str], set[int]] = {}
        self._at: defaultdict[str, set[int]] = defaultdict(set)
        for index, blocks in enumerate(chunks):
            for block in walk(blocks):
                self._at[block.xpath].add(index)

    def chunks_of(self, claim: Claim) -> set[int]:
        """Empty for a claim that is not in the content."""
        key = claim.xpath, claim.text
        if key not in self._found:
            self._found[key] = self._find(claim.xpath, _letters(claim.text))
        return self._found[key]

    def _find(self, xpath: str, letters: str) -> set[int]:
        own = self._at.get(xpath, set())
        around = next((self._at[path] for path in _ancestors(xpath) if path in self._at), set())
        for candidates in (own, around):
            if found := self._matching(candidates, letters):
                return found
        if found := self._matching(self._below.get(xpath, set()), letters):
            return found
        return own if len(own) == 1 else set()

    def _matching(self, candidates: set[int], letters: str) -> set[int]:
        """A claim that was split between chunks, or that has a mark inside, is found in pieces."""
        if whole := set(self._containing(candidates, letters)):
            return whole
        last = len(letters) - _WINDOW
        starts = (*range(0, last, _WINDOW), last) if last > 0 else ()
        windows = {letters[start : start + _WINDOW] for start in starts}
        return {index for window in windows for index in self._containing(candidates, window)}

    def _containing(self, candidates: set[int], letters: str) -> Iterable[int]:
        # One element can hold thousands of claims in thousands of chunks.
        if len(candidates) > _FEW_CHUNKS and len(letters) >= _GRAM:
            rarest = min((self._by_gram.get(gram, []) for gram in _grams(letters)), key=len)
            candidates = candidates.intersection(rarest)
        return (index for index in candidates if letters and letters in self._text(index))

    def _text(self, index: int) -> str:
        if index not in self._texts:
            self._texts[index] = _searchable(self._chunks[index])
        return self._texts[index]

    @cached_property
    def _by_gram(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index in range(len(self._chunks)):
            for gram in _grams(self._text(index)):
                found[gram].append(index)
        return found

    @cached_property
    def _below(self) -> dict[str, set[int]]:
        """The chunks that have a block inside each element, for a claim of several lines."""
        found: defaultdict[str, set[int]] = defaultdict(set)
        for xpath, indexes in self._at.items():
            for path in _ancestors(xpath):
                if indexes <= found[path]:
                    break
                found[path] |= indexes
        return found


def _grams(letters: str) -> set[str]:
    return {letters[start : start + _GRAM] for start in range(len(letters) - _GRAM + 1)}
