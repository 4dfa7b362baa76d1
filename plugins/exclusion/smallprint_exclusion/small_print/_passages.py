"""Cuts a page into the passages that are judged, and makes whole notices of those kept."""

from __future__ import annotations

import re
from typing import NamedTuple

from smallprint import AtomKind, Page, Scope, Span
from smallprint_exclusion.small_print._labels import label_kind

STOPS = (".", "!", "。", "！", ".)", '."', ".”", "。”", "。）")
"""How a finished sentence ends."""

_LETTER = re.compile(r"\w")
_SENTENCE_PUNCTUATION = frozenset(",.，、。")
_COMMAS = (",", "，", "、")
_DIVIDERS = frozenset("|｜·•–—-")
# Code and the entries of a drop-down list are never small print.
_LISTINGS = frozenset({"pre", "option", "textarea"})
_BREAK = AtomKind.BREAK.value
_SHORTEST_LINKED_SENTENCE = 30  # characters
# A piece with fewer spaces before a line break is a name or a part of an address.
_FEWEST_SPACES_IN_CLAUSE = 5
_LONGEST_WIDGET_LABEL = 20  # characters
_LONGEST_LEAD_IN = 200  # characters, with what stands between it and the passage
_SHORTEST_MENU = 2  # links
_new = tuple.__new__  # three times as quick as calling `PagePassage`


class PagePassage(NamedTuple):
    """A line, or the part of one between line breaks."""

    start: int
    end: int
    block: int
    text: str
    line: int
    linked: bool = False
    """Whether all its words are in links."""


def _may_matter(text: str, linked: bool) -> bool:
    """Whether a line could be a sentence, a label, a credit or a marked note."""
    is_short = len(text) < _SHORTEST_LINKED_SENTENCE
    if linked or not is_short:
        return not linked or (not is_short and text.endswith(STOPS))
    if not text[0].isalpha() or text[-1] == "." or not text.isascii() or text.count(" ") > 1:
        return True
    return ":" in text or label_kind(text) is not None


class PagePassages:
    def __init__(self, page: Page, scope: Scope, *, every: bool = False) -> None:
        self._page, self._prose, self._kinds = page, page.atoms.prose, page.atoms.kinds
        self.content: list[PagePassage] = []
        self.outside: list[PagePassage] = []
        """What lies outside the scope, less links and stray words unless `every` is set."""
        self._content_lines = bytearray(len(page.lines))
        self._unlinked = self._find_unlinked()
        inside = bytearray(len(self._prose))
        for start, end in scope.ranges:
            inside[start:end] = b"\1" * (end - start)
        for node in page.markup.dormant:
            inside[node.start : node.end] = b"\2" * (node.end - node.start)
        self._cut(inside, every)

    def _cut(self, inside: bytearray, every: bool) -> None:
        """`inside` is 1 for an atom of the content, and 2 for one of a dormant state."""
        lines, tags = self._page.lines, self._page.nodes.tags
        for place in range(len(lines)):
            start, end, block, text = lines[place][:]  # a plain tuple unpacks faster
            if not text or inside[start] == inside[end - 1] == 2:
                continue
            several, linked = end - start > 1, False
            is_content = inside[start] == 1 or (several and inside.find(1, start, end) >= 0)
            if is_content:
                self._content_lines[place] = 1
            else:
                linked = self._is_linked(start, end)
                if not every and not _may_matter(text, linked):
                    continue
            if tags[block] in _LISTINGS and not every:
                continue
            if text[-1] in ":：" and several and not is_content:
                end, text = self._without_label(start, end, text)
            found = self.content if is_content else self.outside
            if several and self._kinds.find(_BREAK, start, end) >= 0:
                found += self._split(start, end, block, place)
            else:
                found.append(_new(PagePassage, (start, end, block, text, place, linked)))

    def _without_label(self, start: int, end: int, text: str) -> tuple[int, str]:
        """The line's end and text less a last label, such as "Share:", in an element of its own."""
        last = next(atom for atom in reversed(range(start, end)) if self._prose[atom].strip())
        label = self._prose[last].strip()
        rest = text.removesuffix(label).rstrip()
        return (last, rest) if rest and 1 < len(label) <= _LONGEST_WIDGET_LABEL else (end, text)

    def near_content(self, passage: PagePassage) -> bool:
        return 1 in self._content_lines[max(passage.line - 2, 0) : passage.line + 3]

    def as_notice(self, passage: PagePassage, said_until: int) -> Span:
        """The passage as whole sentences, less any row of links, such as `Privacy | Terms`.

        `said_until` is the end of the notice before it.
        """
        atoms = range(passage.start, passage.end)
        start, end = passage.start + self._menu(atoms), passage.end - self._menu(atoms[::-1])
        lines, place = self._page.lines, passage.line
        if start == lines[place].start and self._runs_on(place - 1):
            start = lines[place - 1].start
        elif start == passage.start:
            start = self._lead_in(max(lines[place].start, said_until), start)
        if end == lines[place].end and self._runs_on(place):
            end = lines[place + 1].end
        return Span(start, end)

    def _lead_in(self, first: int, start: int) -> int:
        """Words such as "For members only:" say what the rest of their paragraph is about."""
        cut = self._kinds.find(_BREAK, first, start)
        if cut < 0 or len(self._page.text(first, start)) > _LONGEST_LEAD_IN:
            return start
        return first if self._page.text(first, cut).endswith((":", "：")) else start

    def _runs_on(self, place: int) -> bool:
        """Whether a sentence goes on from this line outside the content to the next."""
        lines, parents = self._page.lines, self._page.nodes.parents
        if not 0 <= place < len(lines) - 1 or 1 in self._content_lines[place : place + 2]:
            return False
        first, second = lines[place], lines[place + 1]
        is_open = first.text[-1:].isalpha() or first.text.endswith(_COMMAS)
        goes_on = second.text.partition(" ")[0].isalpha() and second.text[0].islower()
        are_siblings = parents[first.block] in (parents[second.block], second.block)
        return is_open and goes_on and second.text.endswith(STOPS) and are_siblings

    def _menu(self, atoms: range) -> int:
        """How many of the first atoms are links with nothing but separators between them."""
        prose, links, size, is_divided = self._page.atoms.prose, 0, 0, False
        for count, atom in enumerate(atoms, 1):
            text = prose[atom].strip()
            if not self._unlinked[atom]:
                # A link that is a sentence, such as "Terms apply.", is no entry of a menu.
                links, size = links + bool(text and not text.endswith(STOPS)), count
            elif _LETTER.search(text) or text in _SENTENCE_PUNCTUATION:
                # A sentence can run into or out of links, as "licensed under A / B" does.
                is_apart = text.endswith((".", "。")) if atoms.step < 0 else not text[0].islower()
                is_menu = links >= _SHORTEST_MENU and (is_apart or is_divided)
                return size if is_menu else 0
            elif not _DIVIDERS.isdisjoint(text):
                is_divided = True
        return 0

    def _find_unlinked(self) -> bytearray:
        page = self._page
        tags, starts, ends = page.nodes.tags, page.nodes.starts, page.nodes.ends
        mask, reached = bytearray(b"\1" * len(self._prose)), 0
        for row in page.rows_with("href"):
            start, end = starts[row], ends[row]
            if end > reached and tags[row] == "a":
                for atom in range(max(start, reached), end):
                    mask[atom] = 0
                reached = end
        return mask

    def _is_linked(self, start: int, end: int) -> bool:
        has_link = False
        for atom in range(start, end):
            text = self._prose[atom]
            if not self._unlinked[atom]:
                has_link = True
            elif text and (text[0].isalnum() or (not text.isspace() and _LETTER.search(text))):
                return False
        return has_link

    def _split(self, first: int, end: int, block: int, place: int) -> list[PagePassage]:
        """A passage for each sentence that a `br` ends."""
        found, start = [], first
        for cut in range(first, end + 1):
            is_break = cut < end - 1 and self._kinds[cut] == _BREAK
            if cut == end or (is_break and self._ends_sentence(start, cut, end)):
                if text := " ".join("".join(self._prose[start:cut]).split()):
                    linked = self._is_linked(start, cut)
                    found.append(_new(PagePassage, (start, cut, block, text, place, linked)))
                start = cut + 1
        return found

    def _ends_sentence(self, start: int, cut: int, end: int) -> bool:
        """A designer also breaks a line inside a sentence, which then ends in a later piece."""
        prose = self._prose
        before = prose[cut - 1].rstrip()[-1:] if cut > start else ""
        if prose[cut + 1].lstrip()[:1].islower() or before in _COMMAS:
            return False
        if before.islower() and not self._unlinked[cut + 1]:
            return False
        if not before.isalnum():
            return True
        following = self._kinds.find(_BREAK, cut + 1, end)
        rest = "".join(prose[cut + 1 : end if following < 0 else following]).strip()
        if not rest.endswith(STOPS):
            return True
        clause = "".join(prose[start:cut]).strip().rpartition(". ")[2]
        return clause.count(" ") < _FEWEST_SPACES_IN_CLAUSE and "，" not in clause
