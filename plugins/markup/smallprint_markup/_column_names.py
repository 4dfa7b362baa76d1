"""The columns' names for a section of a long comparison, which gives them only once at its top."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from smallprint import Structure, lazy_pattern

_YES_OR_NO = lazy_pattern(r"(?i)yes|no|[✓✔✅✗✘✕❌×–—-]|是|否|不?支持")
_ICONS = ("svg", "i")
_HEADER_CLASS = lazy_pattern(r"(?i)head|sticky")
_LEVELS = 4  # ancestors of a section, and wrappers around a header
_MOST_SECTIONS = 30  # elements between the header and a section, with their titles
_LONGEST_NAME = 40  # characters


def compares(tree: Structure, rows: Sequence[Sequence[int]]) -> bool:
    """Whether these rows of cells each name a feature, and some cell ticks it or crosses it."""
    if not all(tree.raw_prose(cells[0]).strip() for cells in rows):
        return False
    pictures: list[str | None] = []
    for cell in (cell for cells in rows for cell in cells[1:]):
        text, parts = tree.raw_prose(cell).strip(), range(cell, tree.stops[cell])
        if _YES_OR_NO.fullmatch(text) if text else any(tree.tags[x] in _ICONS for x in parts):
            return True
        pictures += (tree.page.attribute(x, "src") for x in parts if tree.tags[x] == "img")
    # A picture of a tick comes again, and one of a product does not.
    return len(set(pictures)) < len(pictures)


def names_above(tree: Structure, section: int, width: int) -> tuple[str, ...]:
    """The names in the nearest header of this width, less its first cell's. Empty if none."""
    for row in (section, *tree.ancestors(section, _LEVELS)):
        for earlier in _siblings_before(tree, row):
            if cells := _header_in(tree, earlier, width):
                names = tuple(_name(tree, cell) for cell in cells[1:])
                are_names = all(0 < len(name) <= _LONGEST_NAME for name in names)
                return names if are_names and len(set(names)) == len(names) else ()
    return ()


def _siblings_before(tree: Structure, row: int) -> Iterator[int]:
    for _ in range(_MOST_SECTIONS):
        if not (row := tree.previous(row)):
            return
        yield row


def _header_in(tree: Structure, outer: int, width: int) -> list[int]:
    """The cells of the header with which an element opens."""
    is_named = False
    for row in range(outer, min(outer + _LEVELS, tree.stops[outer])):
        if tree.tags[row] == "table":
            first = tree.table_rows(row)[:1]
            is_header = first and len(first[0].cells) == width and tree.names_columns(first[0])
            return first[0].cells if is_header else []
        is_named = is_named or _HEADER_CLASS.search(tree.classes[row]) is not None
        if len(cells := tree.children(row)) == width:
            has_corner = not tree.page.lines_in(tree.starts[cells[0]], tree.ends[cells[0]])
            is_row = len({tree.tags[cell] for cell in cells[1:]}) == 1
            if is_row and (has_corner or (is_named and tree.tags[cells[0]] == tree.tags[cells[1]])):
                return cells
    return []


def _name(tree: Structure, cell: int) -> str:
    """Its first line, since a price and a button often follow. A logo gives its description."""
    page, start, end = tree.page, tree.starts[cell], tree.ends[cell]
    lines = (line for line in page.lines_in(start, end) if line.text)
    if line := next(lines, None):
        return page.text(max(start, line.start), min(end, line.end))
    return next((image.get("alt") or "" for image in page.node(cell).descendants("img")), "")
