"""The page's text as pieces: the units that a reviewer decides on."""

from collections.abc import Iterable, Iterator
from itertools import compress, groupby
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
from smallprint.building import separator, struck_mask
from smallprint.page import PREFORMATTED, AtomKind, Node, Page, collapse, inert_texts

_Slices = tuple[tuple[int, int], ...]


@attrs.frozen(kw_only=True, slots=False)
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
    struck: _Slices = ()
    """The slices that are struck through: of `layout`, or of `text` if there is no layout."""
    raised: _Slices = ()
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
    reader = _PieceReader(fates)
    pieces = (*reader.inert_pieces(), *filter(None, map(reader.piece, reader.runs(cuts))))
    return tuple(sorted(pieces, key=lambda piece: piece.start))


def mask_of(page: Page, nodes: Iterable[Node]) -> bytes:
    """1 for each atom inside one of the nodes, which are in document order, and otherwise 0."""
    mask, reached = bytearray(len(page.atoms.texts)), 0
    for node in nodes:
        if node.end > reached:
            mask[node.start : node.end] = b"\1" * (node.end - node.start)
            reached = node.end
    return bytes(mask)


def link_mask(page: Page) -> bytes:
    """1 for each atom inside a link, a menu or a button."""
    nodes = page.find("a", "nav", "menu", "select", "button")
    return mask_of(page, (n for n in nodes if n.tag != "a" or n.get("href") is not None))


class _PieceReader:
    def __init__(self, fates: Fates) -> None:
        self._fates, self._page, self._anchors = fates, fates.page, Anchors(fates.page)
        page, self._prose = fates.page, fates.page.atoms.prose
        self._sizes = list(map(len, map(str.strip, self._prose)))
        self._linked, self._addresses = link_mask(page), _addresses(page)
        self._struck, self._raised = struck_mask(page), mask_of(page, page.find("sup"))
        # A style sheet separates links that touch, and browsers draw controls as boxes.
        links, boxes = page.find("a"), page.find("button", "label", "select", "time")
        self._gaps = {link.start for link in links} & {link.end for link in links}
        self._gaps |= {edge for box in boxes for edge in (box.start, box.end)}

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

    def runs(self, cuts: Iterable[int]) -> Iterator[Run]:
        """Hidden words are a piece apart from those around them, so they can be removed alone."""
        hidden, edges = self._page.hidden_atoms, set(cuts)
        for run in self._fates.runs():
            for atom in range(run.start + 1, run.end):
                if atom in edges or hidden[atom] != hidden[atom - 1]:
                    yield run._replace(end=atom)
                    run = run._replace(start=atom)
            yield run

    def piece(self, run: Run) -> Piece | None:
        if (text := self._fates.text(run)) is None:
            return None
        page, (start, end), cause = self._page, run[:2], self._fates.causes[run.cause]
        block = page.lines[run.line].block
        tag, sizes = page.nodes.tags[block], self._sizes[start:end]
        # Most pieces have one text node, which needs no laying out.
        is_simple = sizes.count(0) >= len(sizes) - 1 and tag not in PREFORMATTED
        if media := not any(sizes):
            sizes = [kind == AtomKind.MEDIA for kind in page.atoms.kinds[start:end]]
        shown = text if media or is_simple else self._layout(start, end, tag)
        xpath, first, last = self._anchors.name(start, end)
        return Piece(
            text=text,
            fate=FATE_NAMES[run.fate],
            reason=cause.reason,
            component=cause.component,
            xpath=xpath,
            tail_of=page.origin(start, end)[1],
            first=first,
            last=last,
            kind=cause.kind,
            by_markup=cause.by_markup,
            hidden=bool(page.hidden_atoms[start]),
            navigation=2 * sum(compress(sizes, self._linked[start:end])) > sum(sizes),
            media=media,
            layout=None if shown == text else shown,
            struck=self._slices(self._struck, start, end, shown),
            raised=self._slices(self._raised, start, end, shown),
            addresses=tuple(dict.fromkeys(filter(None, self._addresses[start:end]))),
            tag=tag,
            table_row=page.nodes.parents[block] if tag in ("td", "th") else None,
            start=start,
            end=end,
        )

    def _layout(self, start: int, end: int, tag: str) -> str:
        """The atoms' text with its line breaks, its gaps and the point before raised cents."""
        if tag in PREFORMATTED:
            return "".join(self._prose[start:end]).strip("\n").rstrip()
        kinds = self._page.atoms.kinds
        lines = (
            "".join([self._spaced(atom, start) for atom in atoms]).split()
            for _, atoms in groupby(range(start, end), lambda atom: kinds[atom] == AtomKind.BREAK)
        )
        return "\n".join(" ".join(words) for words in lines if words)

    def _spaced(self, atom: int, start: int) -> str:
        """The atom's text, after what a reader sees between it and the one before."""
        touches = atom > start and self._sizes[atom - 1] and self._sizes[atom]
        between = separator(self._page, atom - 1, atom) if touches else ""
        return (between or " " * (atom in self._gaps)) + self._prose[atom]

    def _slices(self, mask: bytes, start: int, end: int, shown: str) -> _Slices:
        """The slices of `shown` that stand for the atoms in the mask."""
        if mask.find(1, start, end) < 0:
            return ()
        visible = [at for at, character in enumerate(shown) if not character.isspace()]
        # Preformatted text gains no point.
        is_bare = len(visible) == len("".join("".join(self._prose[start:end]).split()))
        slices, passed = [], 0
        for is_set, atoms in groupby(range(start, end), mask.__getitem__):
            texts = (self._prose[at] if is_bare else self._spaced(at, start) for at in atoms)
            size = sum(len(word) for text in texts for word in text.split())
            if is_set and size:
                slices.append((visible[passed], visible[passed + size - 1] + 1))
            passed += size
        return tuple(slices)


def _addresses(page: Page) -> list[str]:
    """For each atom, the address of the link or medium whose first shown atom it is."""
    texts = page.atoms.texts
    found = [""] * len(texts)
    for node in page.find("a", "img", "video", "audio", "iframe"):
        if address := node.get("href" if node.tag == "a" else "src"):
            for atom in range(node.start, node.end):
                if not texts[atom].isspace():
                    found[atom] = found[atom] or conceal_user(collapse(address))
                    break
    return found
