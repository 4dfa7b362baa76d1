"""Searches a page for a quote, and describes each place."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import accumulate, groupby, pairwise

from smallprint.accounting import FATE_NAMES, Fate, Fates, Span
from smallprint.base import ConfigError
from smallprint.building import is_struck, separator
from smallprint.caveats import Placed, Ties
from smallprint.locating._folding import shortened_parts, spellings
from smallprint.locating._haystack import Edge, Haystack, Hit, Point
from smallprint.locating._model import Location, Match, Qualifier
from smallprint.locating._qualifiers import Qualifiers
from smallprint.page import SOURCE_CODE, AtomKind, collapse
from smallprint.text import raise_digits, split_sentences

_MOST_MATCHES = 20
_FARTHEST_CONTEXT = 400  # characters on each side, for text that never ends a sentence
_RANK = {Fate.CONTENT: 0, Fate.NOTICE: 1, Fate.OMITTED: 2}
_Search = Callable[[Haystack], Iterable[tuple[Hit, Edge]]]


class Finder:
    def __init__(self, fates: Fates, caveats: Sequence[Placed], ties: Ties) -> None:
        self._ties, self._caveats = ties, caveats
        self._fates, self._page = fates, fates.page
        self._qualifiers = Qualifiers(fates.page, ties.text, ties.marked, caveats)

    def locate(
        self, quote: str, notices: tuple[Qualifier, ...], within: Span | None, *, nearest: bool
    ) -> Location:
        needles = spellings(quote)
        if not needles:
            raise ConfigError("the quote is empty, or has only spaces and quotation marks")
        hits, edge = self._search((partial(Haystack.search, needle=n) for n in needles), within)
        if parts := [] if hits else shortened_parts(quote):
            hits, edge = self._search([partial(Haystack.search_parts, parts=parts)], within)
        hits.sort(key=lambda found: (_RANK[self._fate(found[1].start.atom)], found[1].start))
        untied = (placed.caveat for placed in self._caveats if not placed.claims)
        page_wide = tuple(Qualifier(c.kind, c.text, c.xpath, c.hidden) for c in untied)
        return Location(
            quote=quote,
            matches=tuple(self._describe(*found) for found in hits[:_MOST_MATCHES]),
            count=len(hits),
            whole_words=edge != Edge.INSIDE_A_WORD,
            notices=page_wide if self._caveats else notices,
            nearest=self._nearest(needles[-1]) if nearest and not hits else None,
            shortened=bool(parts and hits),
        )

    def _search(
        self, searches: Iterable[_Search], within: Span | None
    ) -> tuple[list[tuple[Haystack, Hit]], Edge]:
        """The cleanest hits of the first spelling that has any."""
        best: dict[Point, tuple[Haystack, Hit]] = {}
        cleanest = Edge.BROKEN
        for search in searches:
            for haystack in self._haystacks:
                for hit, edge in search(haystack):
                    if within and not (
                        within.start <= hit.end.atom and hit.start.atom < within.end
                    ):
                        continue
                    if edge > cleanest:
                        best, cleanest = {}, edge
                    if edge == cleanest != Edge.BROKEN:
                        best.setdefault(hit.start, (haystack, hit))
            if cleanest == Edge.CLEAN:
                break
        return list(best.values()), cleanest

    def _nearest(self, needle: str) -> Match | None:
        for haystack in (self._as_parsed, self._beside_prose):
            if hit := haystack.nearest(needle):
                return self._describe(haystack, hit)
        return None

    @cached_property
    def _haystacks(self) -> list[Haystack]:
        """A quote may come from our output or from a browser, and with note marks or without."""
        everything, marks = self._as_parsed.texts, self._qualifiers.marks
        content = {a: text for a, text in everything.items() if self._fates.of[a] == Fate.CONTENT}
        views = [Haystack(content), self._as_parsed, self._beside_prose]
        for texts in (content, everything) if marks else ():
            views.append(Haystack({a: text for a, text in texts.items() if a not in marks}))
        if points := self._decimal_points():
            views.append(Haystack({a: text + points.get(a, "") for a, text in everything.items()}))
        return views

    def _decimal_points(self) -> dict[int, str]:
        """The point that our output puts before cents, by the atom that it follows."""
        texts, page = self._as_parsed.texts, self._page
        worded = [atom for atom, text in texts.items() if not text.isspace()]
        cents = ((a, b) for a, b in pairwise(worded) if texts[b].strip().isdecimal())
        return {a: point for a, b in cents if (point := separator(page, a, b).strip())}

    @cached_property
    def _as_parsed(self) -> Haystack:
        return Haystack({atom: text for atom, text in enumerate(self._page.atoms.prose) if text})

    @cached_property
    def _beside_prose(self) -> Haystack:
        """Alternative text, and the ledger's text that is never prose, such as the title."""
        page, atoms, texts = self._page, self._page.atoms, {}
        for atom, (kind, owner) in enumerate(zip(atoms.kinds, atoms.owners, strict=True)):
            if kind == AtomKind.MEDIA:
                texts[atom] = collapse(page.attribute(owner, "alt") or "")
            elif kind == AtomKind.INERT and page.nodes.tags[owner] not in SOURCE_CODE:
                texts[atom] = collapse(atoms.texts[atom])
        return Haystack(texts)

    def _fate(self, atom: int) -> Fate:
        inert = self._page.atoms.kinds[atom] == AtomKind.INERT
        return Fate.OMITTED if inert else Fate(self._fates.of[atom])

    def _reason(self, atom: int) -> str:
        if self._page.atoms.kinds[atom] == AtomKind.INERT:
            return next(span.reason for span in self._page.inert if span.start <= atom < span.end)
        return self._fates.cause(atom).reason

    def _describe(self, haystack: Haystack, hit: Hit) -> Match:
        first, last = hit.start.atom, hit.end.atom
        worded = [a for a in haystack.between(first, last + 1) if haystack.texts[a].strip()]
        fates = {self._fate(atom) for atom in worded}
        weakest = max(worded, key=lambda atom: _RANK[self._fate(atom)])
        if haystack is self._beside_prose:
            texts, atoms = haystack.texts, worded
            shown = [f"{texts[atom]} " for atom in atoms]
        else:
            atoms = self._context(first, last, fates)
            shown = self._spaced(atoms)
        offsets, passage = [0, *accumulate(map(len, shown))], "".join(shown)
        start = offsets[atoms.index(first)] + hit.start.offset
        end = offsets[atoms.index(last)] + hit.end.offset
        opening, closing = self._sentence(atoms, shown, start, end)
        sentence = " ".join(passage[opening:closing].split())
        inside = atoms[bisect_right(offsets, opening) - 1 : bisect_right(offsets, closing - 1)]
        xpath, tail_of = self._page.origin(first, last + 1)
        is_prose = haystack is not self._beside_prose
        words = " ".join(passage[start:end].split())
        is_content = is_prose and Fate.CONTENT in fates
        return Match(
            text=words,
            context=self._ties.context(words, xpath) if is_content else "",
            sentence=sentence,
            fate=FATE_NAMES[self._fate(first)] if len(fates) == 1 else "mixed",
            reason=self._reason(weakest),
            hidden=any(self._page.hidden_atoms[atom] for atom in worded),
            struck=any(is_struck(self._page, atom) for atom in worded),
            xpath=xpath,
            tail_of=tail_of,
            notes=self._qualifiers.notes(hit if is_prose else None, inside),
            caveats=self._qualifiers.caveats(hit) if is_prose else (),
            start=first,
        )

    def _context(self, first: int, last: int, fates: set[Fate]) -> list[int]:
        """The atoms of the hit's lines that share its fate, so no ad enters a kept sentence."""
        lines, texts = self._page.lines, self._as_parsed.texts
        around = self._as_parsed.between(
            lines[self._line(first)].start, lines[self._line(last)].end
        )
        # Nor do hidden words enter the sentence of a hit that is not marked as hidden.
        hidden = self._page.hidden_atoms
        is_visible = not self._page.has_hidden_text(first, last + 1)
        return [
            atom
            for atom in around
            if texts[atom].isspace()
            or (self._fate(atom) in fates and not (is_visible and hidden[atom]))
        ]

    def _line(self, atom: int) -> int:
        return bisect_right(self._page.lines, atom, key=lambda line: line.end)

    def _spaced(self, atoms: Sequence[int]) -> list[str]:
        """Each atom's text at its own length, and then what a reader sees before the next."""
        page, shown = self._page, list[str]()
        for _, line in groupby(atoms, self._line):
            before = None
            for atom in line:
                text = page.atoms.prose[atom]
                if before is not None and not text.isspace() and not shown[-1][-1].isspace():
                    gap = separator(page, before, atom)
                    if not gap.strip() and shown[-1][-1].isalnum() and self._is_raised(atom):
                        text = raise_digits(text)
                    else:
                        shown[-1] += gap
                shown.append(text)
                before = atom
            shown[-1] += " "
        return shown

    def _is_raised(self, atom: int) -> bool:
        page = self._page
        owner = page.atoms.owners[atom]
        is_raised = page.nodes.tags[owner] == "sup" or page.appearance(owner).script == "sup"
        return page.atoms.prose[atom].strip().isdecimal() and (
            is_raised or atom in self._qualifiers.marks
        )

    def _sentence(
        self, atoms: Sequence[int], shown: Sequence[str], start: int, end: int
    ) -> tuple[int, int]:
        """The extent of the sentences around `start:end`, with the marks that follow them."""
        marks = self._qualifiers.marks
        plain = "".join(
            "*" * len(text.rstrip()) + text[len(text.rstrip()) :] if atom in marks else text
            for atom, text in zip(atoms, shown, strict=True)
        )
        opening = max(0, start - _FARTHEST_CONTEXT)
        closing = min(len(plain), end + _FARTHEST_CONTEXT)
        found = [(opening + a, opening + b) for a, b in split_sentences(plain[opening:closing])]
        touched = [span for span in found if span[0] < end and start < span[1]] or [(start, end)]
        return touched[0][0], touched[-1][1]
