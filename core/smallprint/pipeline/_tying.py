"""Asks the tie finders, each as late as its answer is needed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

import attrs

from smallprint.accounting import Decision, Fates, Span
from smallprint.caveats import Placed, SmallPrint, Tie, Ties
from smallprint.document import Document
from smallprint.hooks import Component, TieFinder
from smallprint.result import Notice


class Tying:
    """Ties by mark change fates, so they come first. Those of notices show in reading exits.
    The rest wait until `caveats` is read.
    """

    def __init__(
        self, fates: Fates, decisions: Sequence[Decision], finders: Sequence[Component[TieFinder]]
    ) -> None:
        self.ties, self._page, self._decisions = Ties(fates), fates.page, decisions
        self._by_wording = [finder for finder in finders if not _is_by_mark(finder)]
        self._notices: list[tuple[SmallPrint, Notice]] = []
        self._tied_notices: list[Placed] = []
        self._footnotes: set[str] = set()
        for finder in filter(_is_by_mark, finders):
            self.ties.state(finder.offer.name, self._ask(finder))

    def tie_notices(
        self, notices: Sequence[tuple[Span, Notice]], document: Document
    ) -> tuple[Notice, ...]:
        """The same notices, each with its mark and the kept claims that it qualifies."""
        self.ties.document = document
        self._footnotes = {note.xpath for note in document.footnotes}
        if not notices:
            return ()
        text = self.ties.text
        passages = [SmallPrint(text.range_of(span), notice.kind) for span, notice in notices]
        self._infer(passages, in_content=False)
        self._tied_notices = self.ties.tied(in_content=False)
        tied = [notice for _, notice in notices]
        inside: dict[int, list[Placed]] = {}
        for placed in self._tied_notices:
            index = bisect_right(passages, placed.range.start, key=lambda p: p.range.end)
            inside.setdefault(index, []).append(placed)
        for index, found in inside.items():
            claims = (
                claim
                for placed in found
                for claim, where in zip(placed.caveat.claims, placed.claims, strict=True)
                if text.is_content(where)
            )
            mark, unique = found[0].caveat.mark, tuple(dict.fromkeys(claims))
            tied[index] = attrs.evolve(tied[index], mark=mark, claims=unique)
        self._notices = list(zip(passages, tied, strict=True))
        return tuple(tied)

    @cached_property
    def placed(self) -> list[Placed]:
        passages = self.ties.small_print_in_content(self._decisions)
        self._infer(passages, in_content=True)
        tied = [*self._tied_notices, *self.ties.tied(self._footnotes, in_content=True)]
        whole = {passage.range: notice for passage, notice in self._notices}
        untied = [
            placed._replace(caveat=notice.as_caveat())
            if (notice := whole.get(placed.range))
            else placed
            for placed in self.ties.untied([*(p for p, _ in self._notices), *passages], tied)
        ]
        return sorted([*tied, *untied], key=lambda placed: placed.range)

    def _infer(self, passages: Sequence[SmallPrint], *, in_content: bool) -> None:
        self.ties.ask_about(passages, in_content=in_content)
        if in_content or self.ties.text.small_print:
            for finder in self._by_wording:
                self.ties.infer(self._ask(finder))

    def _ask(self, component: Component[TieFinder]) -> list[Tie]:
        with component.blamed() as finder:
            return list(self._checked(finder))

    def _checked(self, finder: TieFinder) -> Iterator[Tie]:
        text = self.ties.text
        for tie in finder.find_ties(self._page, text):
            if not isinstance(tie, Tie):
                raise TypeError(f"it gave {type(tie).__name__}, not a Tie")
            for start, end in filter(None, (tie.caveat, tie.claim, tie.marker)):
                if not (isinstance(start, int) and isinstance(end, int)):
                    raise TypeError("its tie has a range whose start or end is not an int")
                if not 0 <= start < end <= len(text.string):
                    raise ValueError(f"its range {start}:{end} is empty or outside the page's text")
            if tie.caveat is None and tie.mark is None:
                raise ValueError("its tie has neither a caveat nor a mark")
            # With no space at its ends, a range has the fate and the locator of its words.
            if claim := text.strip(tie.claim):
                caveat = tie.caveat and text.strip(tie.caveat)
                if (claim, caveat) == (tie.claim, tie.caveat):
                    yield tie
                elif caveat or not tie.caveat:
                    yield attrs.evolve(tie, claim=claim, caveat=caveat)


def _is_by_mark(finder: Component[TieFinder]) -> bool:
    return getattr(finder.instance, "tie", "wording") == "mark"
