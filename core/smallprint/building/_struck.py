"""Which of a page's text is struck through, as an old price is."""

from __future__ import annotations

from smallprint.page import Page

_FARTHEST = 12  # ancestors that are asked about one atom


def struck_mask(page: Page) -> bytes:
    """1 for each atom that is struck through, otherwise 0."""
    nodes, mask, reached = page.nodes, bytearray(len(page.atoms.texts)), 0
    for row, (start, end) in enumerate(zip(nodes.starts, nodes.ends, strict=True)):
        if end > max(start, reached) and _strikes(page, row):
            mask[start:end] = b"\1" * (end - start)
            reached = end
    return bytes(mask)


def is_struck(page: Page, atom: int) -> bool:
    """The same for one atom, without a pass over the page."""
    row = page.atoms.owners[atom]
    for _ in range(_FARTHEST):
        if row <= 0:
            break
        if _strikes(page, row):
            return True
        row = page.nodes.parents[row]
    return False


def _strikes(page: Page, row: int) -> bool:
    may_be_struck = page.nodes.classes[row] or row in page.styled_rows
    return page.nodes.tags[row] == "del" or bool(may_be_struck and page.appearance(row).struck)
