"""Financial tables, which give a figure's currency sign and brackets cells of their own."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint import lazy_pattern
from smallprint.markup import GridCell
from smallprint.text import CURRENCY_SIGNS

_CURRENCY = rf"(?:[A-Z]{{0,3}}[{CURRENCY_SIGNS}]|RMB|USD|EUR|GBP|CHF|Rs\.?|人民币)"
_OPENING_SIGN = lazy_pattern(rf"[(（]?\s?{_CURRENCY}\s?[(（]?|[-+−(（]")
# A note's mark or a unit can share a cell with the closing sign.
_UNIT = r"(?:[x×¢*]|bps?|pts?|pp|(?:\s?[(\[]\w[)\]]){1,2})"
_CLOSING_SIGN = lazy_pattern(rf"(?:[)）]\s?[%％]?|[%％‰]\s?[)）]?)\s?{_UNIT}?|[{CURRENCY_SIGNS}]")
_LONE_UNIT = lazy_pattern(_UNIT)
_FIGURE = lazy_pattern(rf"[-−–+(（\s{CURRENCY_SIGNS}]*(?:\.?\d.{{0,30}}|[-−–—]+|(?i:n/?[am]|nil))")
_LONGEST_SIGN = 8  # characters


def pair_signs(rows: Sequence[Sequence[GridCell]]) -> list[tuple[GridCell, GridCell]] | None:
    """Each sign or bracket that has a cell of its own, with the cell of its figure."""
    if not (signs := _find_signs([cell for row in rows for cell in row])):
        return None
    pairs = []
    for row in rows:
        # A currency sign between two figures belongs to the second, unless the row ends with one.
        trails = bool(row) and row[-1] in signs and row[-1].text in CURRENCY_SIGNS
        figure, opening = None, list[GridCell]()
        for cell in row:
            is_sign = cell in signs
            closes = is_sign and (trails or cell.text not in CURRENCY_SIGNS)
            if figure and closes and (_closes(cell) or _LONE_UNIT.fullmatch(cell.text)):
                pairs.append((cell, figure))
                continue
            figure = cell if not is_sign and _FIGURE.fullmatch(cell.text) else None
            if figure:
                pairs += [(sign, figure) for sign in opening]
            opens = is_sign and _OPENING_SIGN.fullmatch(cell.text)
            opening = [*opening[-2:], cell] if opens else []
    return pairs


def _closes(cell: GridCell) -> bool:
    return _CLOSING_SIGN.fullmatch(cell.text) is not None


def _find_signs(cells: list[GridCell]) -> set[GridCell]:
    """A column that also holds words, such as one of units, is a real column and has no signs."""
    short = [cell for cell in cells if len(cell.text) <= _LONGEST_SIGN]
    signs = {cell for cell in short if _OPENING_SIGN.fullmatch(cell.text) or _closes(cell)}
    if not signs:
        return signs
    closing = {(cell.left, cell.right) for cell in signs if cell.text[0] in ")）%％"}
    signs |= {x for x in short if (x.left, x.right) in closing and _LONE_UNIT.fullmatch(x.text)}
    others = [cell for cell in cells if cell not in signs]
    # With nothing beside it, a word above a currency's sign is the header of the figure.
    lefts = {(cell.row, cell.left) for cell in cells}
    currencies = {cell.left for cell in signs if cell.text in CURRENCY_SIGNS}
    worded = {
        (cell.left, cell.right)
        for cell in others
        if any(map(str.isalpha, cell.text))
        if cell.left not in currencies or (cell.row, cell.right) in lefts
    }
    # A dash is a minus only in a column of signs that shares its header with the next column.
    shared = {cell.left for cell in others if cell.right - cell.left > 1}
    shared -= {cell.left for cell in others if cell.right - cell.left == 1}
    return {
        cell
        for cell in signs
        if (cell.left, cell.right) not in worded or cell.text[0] in ")）"
        if cell.text not in "-+−" or cell.left in shared
    }
