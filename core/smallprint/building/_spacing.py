"""How a page's text is drawn: what stands between two texts, and which are struck through."""

from __future__ import annotations

from smallprint.markup import Seam, Seams
from smallprint.page import Page, Structure
from smallprint.text import CURRENCY_SIGNS

_FARTHEST_STRIKE = 11  # ancestors that are asked about one atom
_MOST_SEARCHED = 8  # atoms of an element among which its words are sought


def find_seam(page: Page, before: int, after: int) -> Seam | None:
    """How two neighbouring text atoms meet, by the markup readers and then by the page's CSS."""
    left, right = page.atoms.prose[before], page.atoms.prose[after]
    if not left or not right:
        return None
    would_fuse = _could_fuse(left, right)
    if not would_fuse and not right.lstrip()[:1].isdecimal():
        return None
    seam: Seam | None = page.markup.ask(Seams, before, after)
    if seam is not None and seam.kind != "apart":
        return seam
    if not would_fuse:
        return None
    closed, opened, parent = Structure(page).between(before, after)
    if (closed or opened) and page.appearance(parent).arranges:
        # An animated word has an element for each letter.
        return None if len(left) == len(right) == 1 else Seam("apart")
    if any(page.appearance(row).apart for row in (*closed, *opened)):
        return None if _is_initial(left, right) else Seam("apart")
    return seam


def separator(page: Page, before: int, after: int) -> str:
    """What a reader sees between two neighbouring text atoms, besides their own whitespace.

    That is nothing, a space, or the decimal point before cents that have their own element.
    """
    seam = find_seam(page, before, after)
    return "" if seam is None else " " if seam.kind == "apart" else seam.point


def spell_prices(page: Page, start: int, end: int) -> str | None:
    """The text of some atoms with its prices as the page shows them, if the markup differs."""
    prose, parts, before, differs = page.atoms.prose, [], -1, False
    for atom in range(start, end):
        if not (words := (text := prose[atom]).strip()):
            parts.append(text)
            continue
        opens_price = before == atom - 1 and text[0] in CURRENCY_SIGNS
        if before >= 0 and (opens_price or (len(words) == 2 and words.isdecimal())):
            seam = find_seam(page, before, atom)
            if seam and seam.kind == "cents":
                parts, text, differs = ["".join(parts).rstrip()], seam.point + text.lstrip(), True
            elif seam and opens_price:
                text, differs = f" {text}", True
        parts.append(text)
        before = atom
    return " ".join("".join(parts).split()) if differs else None


def has_own_line(page: Page, row: int, line: int) -> bool:
    """A block by CSS breaks no line inside a flex container, or in a box within a sentence."""
    nodes, prose, (first, last, _, _) = page.nodes, page.atoms.prose, page.lines[line]
    parent = nodes.parents[row]
    start, end = nodes.starts[parent], nodes.ends[parent]
    beside = prose[max(first, start - 4) : start] + prose[end : min(last, end + 4)]
    if any(map(str.strip, beside)) or page.appearance(parent).arranges:
        return False
    return any(map(str.strip, prose[nodes.starts[row] : nodes.ends[row]][:_MOST_SEARCHED]))


def is_struck(page: Page, atom: int) -> bool:
    """Whether an atom is struck through, as an old price is."""
    row = page.atoms.owners[atom]
    around = Structure(page).ancestors(row, _FARTHEST_STRIKE)
    return _strikes(page, row) or any(_strikes(page, up) for up in around)


def struck_mask(page: Page) -> bytes:
    """The same for all atoms at once: 1 for each that is struck through, otherwise 0."""
    nodes, mask, reached = page.nodes, bytearray(len(page.atoms.texts)), 0
    for row, (start, end) in enumerate(zip(nodes.starts, nodes.ends, strict=True)):
        if end > max(start, reached) and _strikes(page, row):
            mask[start:end], reached = b"\1" * (end - start), end
    return bytes(mask)


def _strikes(page: Page, row: int) -> bool:
    """A `del` counts whatever CSS says, because a page may draw its line in another way."""
    may_be_struck = page.nodes.classes[row] or row in page.styled_rows
    return page.nodes.tags[row] == "del" or bool(may_be_struck and page.appearance(row).struck)


def _could_fuse(left: str, right: str) -> bool:
    last, first = left[-1], right[0]
    if first in CURRENCY_SIGNS:
        # After a number, a lone sign is that number's currency.
        return (last.isalnum() or last in ".!?:;,%)") and not (last.isdigit() and len(right) == 1)
    if not first.isalnum():
        return first == "(" and last.isalnum()
    if last in ".,:":
        return not (first.isdigit() and (len(left) == 1 or left[-2].isdigit()))
    if last in CURRENCY_SIGNS:
        return (len(left) > 1 and left[-2:].strip()[:1].isdigit()) or not first.isdigit()
    return last.isalnum() or last in "!?;%)+"


def _is_initial(left: str, right: str) -> bool:
    """A drop capital floats, and is still part of its word."""
    return len(left.strip("“‘\"' ")) == 1 and left[-1].isalpha() and right[0].isalpha()
