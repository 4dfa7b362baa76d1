"""Which of a page's text is struck through, as an old price is."""

from __future__ import annotations

from smallprint.building._styles import STRUCK_CLASSES, TAG_STYLES, with_declarations
from smallprint.document import Style
from smallprint.page import Page


def struck_mask(page: Page) -> bytes:
    """1 for each atom that is struck through, otherwise 0."""
    nodes, mask, reached = page.nodes, bytearray(len(page.atoms.texts)), 0
    for row, (start, end) in enumerate(zip(nodes.starts, nodes.ends, strict=True)):
        if end > max(start, reached) and _strikes(page, row):
            mask[start:end] = b"\1" * (end - start)
            reached = end
    return bytes(mask)


def _strikes(page: Page, row: int) -> bool:
    declarations = page.attribute(row, "style")
    return (
        TAG_STYLES.get(page.nodes.tags[row]) == ("struck", True)
        or not STRUCK_CLASSES.isdisjoint(page.nodes.classes[row].split())
        or bool(declarations and with_declarations(Style(), declarations).struck)
    )
