"""Pairs the asterisks, daggers and raised numbers in the content with the notes that they cite."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from smallprint import Node, Page, Scope
from smallprint_exclusion.small_print._passages import Passage

_SYMBOLS = "*＊∗†‡§¶◊∆Δ±^※"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARK = rf"[{_SYMBOLS}]{{1,4}}|[{_RAISED}]{{1,2}}"
_OPENING_SYMBOL = re.compile(rf"[(（]?({_MARK})(?![{_SYMBOLS}])")
_OPENING_NUMBER = re.compile(r"[(\[]?(\d{1,2})(?:[.)\]] ?(?=\D)| (?=[A-Z]))")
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
_MOST_FOOTNOTES = 12  # more are a bibliography


def _normal(mark: str) -> str:
    return unicodedata.normalize("NFKC", mark).replace("∗", "*")


class Marks:
    def __init__(self, page: Page, scope: Scope, content: Sequence[Passage]) -> None:
        self._page, self._scope, self._content = page, scope, content
        self._has_raised_text = bool(page.rows("sup"))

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

    def opens_with_cited_number(self, passage: Passage) -> bool:
        match = _OPENING_NUMBER.match(passage.text)
        return match is not None and match[1] in self.cited

    def is_cited_item(self, passage: Passage) -> bool:
        """Whether its place in a numbered list is a number that the content cites."""
        if not self._has_raised_text:
            return False
        parents = self._page.nodes.parents
        place = self._places.get(passage.block) or self._places.get(parents[passage.block])
        return place is not None and place in self.cited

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

    def is_footnote(self, passage: Passage) -> bool:
        """Whether the content links to the passage as one of a few footnotes."""
        notes = self._footnotes
        return bool(notes) and any(note.start <= passage.start < note.end for note in notes)

    @cached_property
    def _footnotes(self) -> list[Node]:
        page, overlaps = self._page, self._scope.overlaps
        rows = {link.note for link in page.footnotes if overlaps(page.node(link.reference))}
        notes = [note for row in rows if not overlaps(note := page.node(row))]
        return notes if len(notes) <= _MOST_FOOTNOTES else []

    @cached_property
    def _places(self) -> dict[int, str]:
        return {
            item.index: str(place)
            for numbered in self._page.find("ol")
            for place, item in enumerate((c for c in numbered.children if c.tag == "li"), 1)
        }
