"""The raw evidence of a live result, as flat values. Exits read it and never see the tree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from smallprint.accounting import Anchor, Anchors, Fate, Fates, Hold, Span, Verdict
from smallprint.base import InputError
from smallprint.caveats import Placed, Ties
from smallprint.page import Node

if TYPE_CHECKING:
    from smallprint.locating import Location, Qualifier
    from smallprint.locating.finder import Finder
    from smallprint.result.audit import Audit
    from smallprint.result.candidates import ScopeCandidate
    from smallprint.result.pieces import Piece
    from smallprint.result.preview import Preview


class Evidence:
    """Worked out, and imported, on first use, since most runs never ask."""

    def __init__(
        self,
        fates: Fates,
        root: Node | None,
        excluded: list[Node],
        holds: tuple[Hold, ...],
        previewer: Callable[[Sequence[ScopeCandidate]], Preview],
        caveats: Callable[[], Sequence[Placed]],
        ties: Callable[[], Ties],
    ) -> None:
        self._previewer, self._caveats, self._ties = previewer, caveats, ties
        self._fates, self._root, self._excluded = fates, root, excluded
        self._page, self._anchors = fates.page, Anchors(fates.page)
        self.holds = holds

    @cached_property
    def audit(self) -> Audit:
        """The scope's children as parsed, less what the reviewer excluded."""
        from smallprint.result.audit import Audit, audit_scope

        return audit_scope(self._root, self._excluded) if self._root else Audit()

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        """All the page's text in document order, each piece with its fate."""
        from smallprint.result.pieces import read_pieces

        return read_pieces(self._fates)

    @cached_property
    def scopes(self) -> tuple[ScopeCandidate, ...]:
        """Elements that may hold the content, the present scope among them."""
        from smallprint.result.candidates import scope_candidates

        return scope_candidates(self._page, self._root)

    @cached_property
    def preview(self) -> Preview:
        """What the next extraction will give under each scope."""
        return self._previewer(self.scopes)

    @property
    def placed_caveats(self) -> Sequence[Placed]:
        """Each of `Result.caveats` with its position in the page, and that of each claim."""
        return self._caveats()

    @cached_property
    def small_print(self) -> tuple[Qualifier, ...]:
        """The notices, and the small print that stands in the content."""
        from smallprint.locating import Qualifier

        fates, found = self._fates, []
        for index, group in groupby(fates.runs([Fate.CONTENT, Fate.NOTICE]), lambda r: r.cause):
            runs, kind = list(group), fates.causes[index].kind
            if kind or runs[0].fate == Fate.NOTICE:
                text = " ".join(filter(None, map(fates.text, runs)))
                xpath = self._page.origin(runs[0].start, runs[-1].end)[0]
                hidden = any(self._page.has_hidden_text(run.start, run.end) for run in runs)
                found.append(Qualifier(kind or "limitation", text, xpath, hidden))
        return tuple(qualifier for qualifier in found if qualifier.text)

    def extent(self, target: str | Verdict) -> Span | None:
        """The positions that a locator or a decision covers, if the page has such a place."""
        found: Node | Span | None
        if isinstance(target, str):
            found = self._anchors.lookup(target)
        else:
            try:
                anchor = Anchor(target.xpath, target.first, target.last)
                found = self._anchors.find(anchor, target.text)
            except InputError:
                return None
        return None if found is None else Span(found.start, found.end)

    def locate(self, quote: str, *, within: Span | None = None, nearest: bool = True) -> Location:
        """As `Result.locate`. `within` narrows the search, and `nearest=False` saves time."""
        return self._finder.locate(quote, self.small_print, within, nearest=nearest)

    @cached_property
    def _finder(self) -> Finder:
        from smallprint.locating.finder import Finder

        return Finder(self._fates, self._caveats(), self._ties())
