"""Finds the notes that qualify a sentence."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from smallprint.base import lazy_pattern
from smallprint.caveats import Placed
from smallprint.locating._model import Qualifier
from smallprint.page import AtomKind, Line, NoteLink, Page

_SIGNS = r"[*＊†‡※]{1,3}|[⁰¹²³⁴-⁹]{1,2}"
_TRAILING_SIGN = lazy_pattern(rf"(?<=[^\s*＊])({_SIGNS})(?![A-Za-z0-9*＊])")
_LEADING_SIGN = lazy_pattern(rf"\s*({_SIGNS})")
_RAISED_MARK = lazy_pattern(r"[\[(]?([0-9]{1,2}|[*＊†‡※§]{1,3})[\])]?")
_CAPTIONS = {"table": ("caption", "tfoot"), "figure": ("figcaption",)}


class Notes:
    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def marks(self) -> frozenset[int]:
        """The atoms that only point to a note. A quote may have them or not."""
        return frozenset(self._linked) | frozenset(self._raised)

    def qualifying(
        self, atoms: Sequence[int], sentence: str, tied: Sequence[Placed]
    ) -> tuple[Qualifier, ...]:
        """What bears on a sentence that is made of these atoms, given the notes tied to it."""
        found = [self._describe(placed) for placed in tied] or self._untied(atoms, sentence)
        return tuple(dict.fromkeys((*found, *self._captions(atoms[0]))))

    def _describe(self, placed: Placed) -> Qualifier:
        caveat = placed.caveat
        text = caveat.text if caveat.place == "footnote" else f"{caveat.mark} {caveat.text}"
        return Qualifier("footnote", text, caveat.xpath, caveat.hidden)

    def _untied(self, atoms: Sequence[int], sentence: str) -> list[Qualifier]:
        """Notes that are no caveats: they cite a source, were left out, or the page is held."""
        page, found = self._page, []
        for link in (link for atom in atoms for link in self._linked.get(atom, ())):
            span = page.note_spans[link]
            text = page.text(span.body, span.end)
            hidden = page.has_hidden_text(span.body, span.end)
            found.append(Qualifier("footnote", text, page.locator(link.note), hidden))
        signs = [self._raised[atom] for atom in atoms if atom in self._raised]
        for sign in (*signs, *_TRAILING_SIGN.findall(sentence)):
            lines = self._lines_by_sign.get(unicodedata.normalize("NFKC", sign), [])
            following = bisect_left(lines, atoms[-1] + 1, key=lambda line: line.start)
            for line in lines[following : following + 1]:
                xpath, hidden = page.origin(*line[:2])[0], page.has_hidden_text(*line[:2])
                found.append(Qualifier("footnote", line.text, xpath, hidden))
        return found

    def _captions(self, atom: int) -> Iterator[Qualifier]:
        for node in self._page.node(self._page.atoms.owners[atom]).ancestors():
            for child in node.children if node.tag in _CAPTIONS else ():
                is_own = child.start <= atom < child.end
                if child.tag in _CAPTIONS[node.tag] and not is_own and child.text:
                    hidden = self._page.has_hidden_text(child.start, child.end)
                    yield Qualifier("caption", child.text, child.xpath, hidden)

    @cached_property
    def _linked(self) -> dict[int, list[NoteLink]]:
        """The footnotes that each atom of a mark points to."""
        nodes, found = self._page.nodes, defaultdict(list)
        for link in self._page.footnotes:
            # A sidenote with no mark stands for itself.
            if link.reference != link.note:
                for atom in range(nodes.starts[link.reference], nodes.ends[link.reference]):
                    found[atom].append(link)
        return dict(found)

    @cached_property
    def _raised(self) -> dict[int, str]:
        """Marks in a `sup` that link nowhere. One that begins no line is an exponent."""
        return {a: m for a, m in self._in_sup.items() if m in self._lines_by_sign}

    @cached_property
    def _in_sup(self) -> dict[int, str]:
        return {
            atom: unicodedata.normalize("NFKC", match[1])
            for node in self._page.find("sup")
            if node.end - node.start <= 3 and (match := _RAISED_MARK.fullmatch(node.text))
            for atom in range(node.start, node.end)
            if atom not in self._linked
        }

    @cached_property
    def _lines_by_sign(self) -> dict[str, list[Line]]:
        """The lines that begin with a mark, counting what follows a `br` as a line."""
        found, prose = defaultdict(list), self._page.atoms.prose
        for line in self._page.lines:
            breaks = [atom + 1 for atom in range(line.start, line.end) if self._is_break(atom)]
            for start, end in zip((line.start, *breaks), (*breaks, line.end), strict=True):
                first = next((atom for atom in range(start, end) if prose[atom].strip()), None)
                if first is None:
                    continue
                leading = _LEADING_SIGN.match(prose[first])
                if sign := leading[1] if leading else self._in_sup.get(first):
                    note = Line(start, end, line.block, self._page.text(start, end))
                    found[unicodedata.normalize("NFKC", sign)].append(note)
        return found

    def _is_break(self, atom: int) -> bool:
        return self._page.atoms.kinds[atom] == AtomKind.BREAK
