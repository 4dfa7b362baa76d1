"""A piece's words as a person should see them, which its bare text does not always tell."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from smallprint.building import separator, struck_mask
from smallprint.page import AtomKind, Node, Page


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


class Layout:
    def __init__(self, page: Page) -> None:
        self._page, self._atoms, self._struck = page, page.atoms, struck_mask(page)
        # A style sheet separates links that touch, and browsers draw controls as boxes.
        links, boxes = page.find("a"), page.find("button", "label", "select", "time")
        self._gaps = {link.start for link in links} & {link.end for link in links}
        self._gaps |= {edge for box in boxes for edge in (box.start, box.end)}
        self._raised = mask_of(page, page.find("sup"))

    def shown(self, start: int, end: int, *, preformatted: bool) -> str:
        """The atoms' text with its line breaks, its gaps and the point before raised cents."""
        prose, kinds = self._atoms.prose, self._atoms.kinds
        if preformatted:
            return "".join(prose[start:end]).strip("\n").rstrip()
        lines = (
            "".join(self._spaced(atom, start) for atom in atoms).split()
            for _, atoms in groupby(range(start, end), lambda atom: kinds[atom] == AtomKind.BREAK)
        )
        return "\n".join(" ".join(words) for words in lines if words)

    def _spaced(self, atom: int, start: int) -> str:
        """The atom's text, after what a reader sees between it and the one before."""
        prose = self._atoms.prose
        touches = atom > start and prose[atom - 1].strip() and prose[atom].strip()
        between = separator(self._page, atom - 1, atom) if touches else ""
        return (between or " " * (atom in self._gaps)) + prose[atom]

    def struck(self, start: int, end: int, shown: str) -> tuple[tuple[int, int], ...]:
        """The slices of `shown` that are struck through."""
        return self._slices(self._struck, start, end, shown)

    def raised(self, start: int, end: int, shown: str) -> tuple[tuple[int, int], ...]:
        """The slices of `shown` that are superscripts."""
        return self._slices(self._raised, start, end, shown)

    def _slices(self, mask: bytes, start: int, end: int, shown: str) -> tuple[tuple[int, int], ...]:
        if mask.find(1, start, end) < 0:
            return ()
        visible = [at for at, character in enumerate(shown) if not character.isspace()]
        # Preformatted text gains no point.
        is_bare = len(visible) == len("".join("".join(self._atoms.prose[start:end]).split()))
        slices, passed = [], 0
        for is_set, atoms in groupby(range(start, end), mask.__getitem__):
            texts = (self._atoms.prose[at] if is_bare else self._spaced(at, start) for at in atoms)
            size = sum(len(word) for text in texts for word in text.split())
            if is_set and size:
                slices.append((visible[passed], visible[passed + size - 1] + 1))
            passed += size
        return tuple(slices)
