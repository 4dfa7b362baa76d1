"""The page's text as pieces: the units that a reviewer decides on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal

import attrs

from smallprint.accounting import (
    CORE,
    FATE_NAMES,
    Anchors,
    Choice,
    Fates,
    KeptAs,
    NoticeKind,
    Run,
    Verdict,
)
from smallprint.base import conceal_user
from smallprint.page import PREFORMATTED, AtomKind, Page, collapse, inert_texts
from smallprint.result._layout import Layout, link_mask


@attrs.frozen(kw_only=True)
class Piece:
    """A line of the page, or the part of one that shares a fate and is hidden or shown."""

    text: str
    """With whitespace collapsed. For pictures without words, their alternative text."""
    fate: Literal["omitted", "content", "notice"]
    reason: str
    component: str
    xpath: str
    tail_of: str | None = None
    first: str | None = None
    """For a part of the element at `xpath`, the XPath of its first text node or picture."""
    last: str | None = None
    kind: NoticeKind | None = None
    hidden: bool = False
    by_markup: bool = False
    """Left out because it only draws something, as a script or a line's number does."""
    inert: bool = False
    """Never prose, as a script is."""
    navigation: bool = False
    """Mostly links, menus or buttons."""
    media: bool = False
    """Shows only pictures or other media."""
    layout: str | None = None
    """The text with its line breaks and the gaps between its links, if that differs."""
    struck: tuple[tuple[int, int], ...] = ()
    """The slices that are struck through: of `layout`, or of `text` if there is no layout."""
    raised: tuple[tuple[int, int], ...] = ()
    """Likewise the superscripts, without which "IP68²" would read as "IP682"."""
    addresses: tuple[str, ...] = ()
    """Of its links and media, as the page wrote them."""
    tag: str
    """The tag of the nearest block, such as `h2` or `li`."""
    table_row: int | None = None
    """For a table's cell, a number that it shares with the other cells of its row."""
    start: int
    """The position in the page. It holds for this run only, so never store it."""
    end: int

    def verdict(self, action: Choice, *, kind: KeptAs | None = None, note: str = "") -> Verdict:
        """A decision on exactly this piece."""
        return Verdict(
            action=action,
            xpath=self.xpath,
            text=self.text,
            first=self.first,
            last=self.last,
            kind=kind,
            note=note,
        )


def read_pieces(fates: Fates, cuts: Iterable[int] = ()) -> tuple[Piece, ...]:
    """In document order. A new piece also starts at each atom in `cuts`."""
    reader = _PieceReader(fates, set(cuts))
    pieces = (*reader.inert_pieces(), *filter(None, map(reader.piece, reader.runs())))
    return tuple(sorted(pieces, key=lambda piece: piece.start))


class _PieceReader:
    def __init__(self, fates: Fates, cuts: set[int]) -> None:
        self._fates, self._cuts = fates, cuts
        self._page, self._anchors = fates.page, Anchors(fates.page)
        self._layout, self._linked = Layout(fates.page), link_mask(fates.page)
        self._addresses = _addresses(fates.page)

    def inert_pieces(self) -> Iterator[Piece]:
        page = self._page
        for (start, end, node, reason), text in inert_texts(page.nodes, page.atoms, page.inert):
            yield Piece(
                text=text,
                fate="omitted",
                reason=reason,
                component=CORE,
                xpath=page.locator(node),
                by_markup=True,
                inert=True,
                tag=page.nodes.tags[node],
                start=start,
                end=end,
            )

    def runs(self) -> Iterator[Run]:
        """Hidden words are a piece apart from those around them, so they can be removed alone."""
        hidden, cuts = self._page.hidden_atoms, self._cuts
        for run in self._fates.runs():
            inside = range(run.start + 1, run.end)
            edges = [atom for atom in inside if atom in cuts or hidden[atom] != hidden[atom - 1]]
            for start, end in pairwise([run.start, *edges, run.end]):
                yield run._replace(start=start, end=end)

    def piece(self, run: Run) -> Piece | None:
        if (text := self._fates.text(run)) is None:
            return None
        page, (start, end), cause = self._page, run[:2], self._fates.causes[run.cause]
        block = page.lines[run.line].block
        tag = page.nodes.tags[block]
        sizes = {atom: len(page.atoms.prose[atom].strip()) for atom in range(start, end)}
        media = not any(sizes.values())
        if media:
            sizes = {atom: page.atoms.kinds[atom] == AtomKind.MEDIA for atom in sizes}
        linked = sum(size for atom, size in sizes.items() if self._linked[atom])
        anchor = self._anchors.name(start, end)
        shown = text if media else self._layout.shown(start, end, preformatted=tag in PREFORMATTED)
        return Piece(
            text=text,
            fate=FATE_NAMES[run.fate],
            reason=cause.reason,
            component=cause.component,
            xpath=anchor.xpath,
            tail_of=page.origin(start, end)[1],
            first=anchor.first,
            last=anchor.last,
            kind=cause.kind,
            by_markup=cause.by_markup,
            hidden=bool(page.hidden_atoms[start]),
            navigation=2 * linked > sum(sizes.values()),
            media=media,
            layout=None if shown == text else shown,
            struck=self._layout.struck(start, end, shown),
            raised=self._layout.raised(start, end, shown),
            addresses=tuple(dict.fromkeys(filter(None, map(self._addresses.get, sizes)))),
            tag=tag,
            table_row=page.nodes.parents[block] if tag in ("td", "th") else None,
            start=start,
            end=end,
        )


def _addresses(page: Page) -> dict[int, str]:
    """The address of each link or medium, by its first atom that shows something."""
    found: dict[int, str] = {}
    for node in page.find("a", "img", "video", "audio", "iframe"):
        if address := node.get("href" if node.tag == "a" else "src"):
            shown = (a for a in range(node.start, node.end) if not page.atoms.texts[a].isspace())
            found.setdefault(next(shown, -1), conceal_user(collapse(address)))
    return found
