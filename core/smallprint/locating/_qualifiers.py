"""Finds the caveats, notes and captions that qualify a place in the page."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs

from smallprint.accounting import Span
from smallprint.caveats import Caveat, Claim, PageText, Placed, TextRange, Tie
from smallprint.locating._haystack import Hit
from smallprint.locating._model import Qualifier
from smallprint.page import NoteLink, Page

_CAPTIONS = {"table": ("caption", "tfoot"), "figure": ("figcaption",)}


class Qualifiers:
    def __init__(
        self, page: Page, text: PageText, marked: Sequence[Tie], placed: Sequence[Placed]
    ) -> None:
        self._page, self._text, self._placed = page, text, placed
        self._signs = sorted(
            (tie.marker, tie.caveat, tie.mark or "") for tie in marked if tie.marker and tie.caveat
        )

    @cached_property
    def marks(self) -> frozenset[int]:
        """The atoms that only point to a note. A quote may have them or not."""
        text, prose = self._text, self._page.atoms.prose
        return frozenset(self._linked).union(
            atom
            for marker, _, _ in self._signs
            for atom in range(*text.atoms_of(marker))
            if prose[atom].strip() in text.string[marker.start : marker.end]
        )

    def caveats(self, hit: Hit) -> tuple[Caveat, ...]:
        touched = self._touching(self._range(hit))
        return tuple(attrs.evolve(caveat, claims=claims) for caveat, claims in touched)

    def notes(self, hit: Hit | None, atoms: Sequence[int]) -> tuple[Qualifier, ...]:
        """What bears on the sentence that these atoms make. Only prose has a `hit`."""
        sentences: list[TextRange] = []
        tied: list[Qualifier] = []
        if hit:
            words, text = self._range(hit), self._text
            around = text.sentences(text.range_of(Span(atoms[0], atoms[-1] + 1)))
            sentences = [one for one in around if one.start < words.end and words.start < one.end]
            # The hit's own marks count or, if it has none, those in the rest of its sentence.
            tied = next(filter(None, map(self._marked_in, (words, *sentences))), [])
        found = tied or self._untied(atoms, sentences)
        return tuple(dict.fromkeys((*found, *self._captions(atoms[0]))))

    def _range(self, hit: Hit) -> TextRange:
        start, end = self._text.range_of(Span(hit.start.atom, hit.end.atom))
        return TextRange(start + hit.start.offset, end + hit.end.offset)

    def _touching(self, words: TextRange) -> Iterator[tuple[Caveat, tuple[Claim, ...]]]:
        for placed in self._placed:
            claims = tuple(
                claim
                for claim, (start, end) in zip(placed.caveat.claims, placed.claims, strict=True)
                if start < words.end and words.start < end
            )
            if claims:
                yield placed.caveat, claims

    def _marked_in(self, words: TextRange) -> list[Qualifier]:
        touched = self._touching(words)
        return [self._describe(caveat) for caveat, claims in touched if claims[0].tie == "mark"]

    def _describe(self, caveat: Caveat) -> Qualifier:
        text = caveat.text if caveat.place == "footnote" else f"{caveat.mark} {caveat.text}"
        return Qualifier("footnote", text, caveat.xpath, caveat.hidden)

    def _untied(self, atoms: Sequence[int], sentences: Sequence[TextRange]) -> list[Qualifier]:
        """Notes that are no caveats: they cite a source, were left out, or the page is held."""
        page, found = self._page, []
        for link in (link for atom in atoms for link in self._linked.get(atom, ())):
            span = page.note_spans[link]
            words = page.text(span.body, span.end)
            hidden = page.has_hidden_text(span.body, span.end)
            found.append(Qualifier("footnote", words, page.locator(link.note), hidden))
        text, signs = self._text, self._signs
        for sentence in sentences:
            # A raised mark may follow the sentence's full stop.
            first, last = (bisect_right(signs, at, key=lambda s: s[0].start) for at in sentence)
            for marker, note, mark in signs[first:last]:
                if text.atom_at(marker.start) not in self._linked:
                    words, xpath = f"{mark} {text.read(note)}", page.origin(*text.atoms_of(note))[0]
                    found.append(Qualifier("footnote", words, xpath, text.is_hidden(note)))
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
