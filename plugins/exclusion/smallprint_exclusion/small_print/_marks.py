"""Pairs the asterisks, daggers and raised numbers in the content with the notes that they cite."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from smallprint import Page, Scope
from smallprint_exclusion.small_print._passages import Passage

_SYMBOLS = "*＊∗†‡§¶◊∆Δ±^※"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARK = rf"[{_SYMBOLS}]{{1,4}}|[{_RAISED}]{{1,2}}"
_OPENING_SYMBOL = re.compile(rf"[(（]?({_MARK})(?![{_SYMBOLS}])")
_OPENING_NUMBER = re.compile(r"[(\[]?(\d{1,2})(?:[.)\]、．）] ?(?=\D)| (?=[A-Z]))")
# A mark clings to the word before it; in `2*3` or `a * b` it is arithmetic.
_CITED = re.compile(
    rf"[{_SYMBOLS}{_RAISED}](?<=[^\s(].)[{_SYMBOLS}{_RAISED}]{{0,3}}(?![a-zA-Z0-9])"
)
# After a space it is a mark only where it ends a phrase, as in `Price *:`.
_CITED_APART = re.compile(
    r"[*＊∗†‡](?<=[^\s*＊∗†‡][^\S\n].)[*＊∗†‡]{0,3}(?=\s?(?:$|[:;)：；，。）]|[.,](?!\S)))",
    re.MULTILINE,
)
_RAISED_MARK = re.compile(rf"[{_SYMBOLS}]{{1,4}}|\d{{1,2}}")
_LONGEST_RAISED = 5  # atoms
_DEEPEST_IN_ITEM = 3  # elements


def _normal(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).replace("∗", "*")


class Marks:
    def __init__(self, page: Page, scope: Scope, content: Sequence[Passage]) -> None:
        self._page, self._scope, self._content = page, scope, content

    def opening(self, passage: Passage) -> str | None:
        """The symbol or raised number that a passage opens with."""
        if match := _OPENING_SYMBOL.match(passage.text):
            return _normal(match[1])
        if not passage.text[0].isdigit():
            return None
        atoms, nodes = self._page.atoms, self._page.nodes
        first = next(a for a in range(passage.start, passage.end) if atoms.prose[a].strip())
        owner = atoms.owners[first]
        raised = "sup" in (nodes.tags[owner], nodes.tags[nodes.parents[owner]])
        return atoms.prose[first].strip().rstrip(".)") if raised else None

    def of(self, passage: Passage) -> str | None:
        """A note's mark or number, as it opens the passage or as its list gives it."""
        if mark := self.opening(passage):
            return mark
        if match := _OPENING_NUMBER.match(passage.text):
            return match[1]
        item = self.list_item(passage)
        return None if item is None else self._numbers[item]

    def list_item(self, passage: Passage) -> int | None:
        """The row of the item of a numbered list that the passage stands in."""
        row, parents = passage.block, self._page.nodes.parents
        for _ in range(_DEEPEST_IN_ITEM):
            if row in self._numbers:
                return row
            row = max(parents[row], 0)
        return None

    @cached_property
    def cited(self) -> frozenset[str]:
        """The marks that stand in the content."""
        page, tags = self._page, self._page.nodes.tags
        prose = "\n".join(passage.text for passage in self._content if tags[passage.block] != "pre")
        marks = _CITED.findall(prose) + _CITED_APART.findall(prose)
        for node in page.find("sup"):
            if node.end - node.start <= _LONGEST_RAISED and self._scope.overlaps(node):
                marks += _RAISED_MARK.findall(node.raw_text[:12])
        return frozenset(map(_normal, marks))

    @cached_property
    def footnote_atoms(self) -> bytearray:
        """1 for each atom of a note that the content links to."""
        page, nodes = self._page, self._page.nodes
        mask = bytearray(len(page.atoms.texts))
        rows = {
            link.note for link in page.footnotes if self._scope.overlaps(page.node(link.reference))
        }
        reached = 0
        for row in sorted(rows):
            start, end = nodes.starts[row], nodes.ends[row]
            if end > reached:
                mask[start:end], reached = b"\1" * (end - start), end
        return mask

    @cached_property
    def _numbers(self) -> dict[int, str]:
        """The number of each item of a numbered list."""
        numbers = {}
        for numbered in self._page.find("ol"):
            number = _integer(numbered.get("start"), 1)
            for item in numbered.children:
                if item.tag == "li":
                    number = _integer(item.get("value"), number)
                    numbers[item.index], number = str(number), number + 1
        return numbers


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default
