"""Tables that only align the parts of equations, and set their numbers beside them."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.base import lazy_pattern
from smallprint.document import Block, Math, MathBlock, Paragraph, Text, block_text

_NUMBER = lazy_pattern(r"[(（\[](?:[A-Z]{1,2}[.-]?)?\d[\d.–-]{0,8}[a-z′']?[)）\]]")
_SIGNS = lazy_pattern(r"[\s=<>≤≥≈≡+−,.;，。-]+")
_RELATION = lazy_pattern(
    r"(?:\\displaystyle|[\s{}])*(?:[=<>≤≥≈≡]|\\(?:[lg]eq?|approx|equiv|sim)(?![a-z]))"
)
_Cell = Sequence[Block]


def read_equations(rows: Sequence[Sequence[_Cell]]) -> list[Block] | None:
    """One formula for each row of filled cells, and its number. `None` for any other table.

    Formulas side by side are data, unless they are numbered or a relation joins them.
    """
    blocks: list[Block] = []
    is_aligned = False
    for row in rows:
        numbers, parts = list[Block](), list[str]()
        for cell in row:
            if tex := _tex(cell):
                parts.append(tex)
            elif len(row) == 1 or (parts and _is_numbered(row)) or _is_number(cell):
                numbers += cell
            else:
                return None
        if not all(map(_SIGNS.fullmatch, parts)):
            is_aligned = is_aligned or bool(numbers) or any(map(_RELATION.match, parts[1:]))
            blocks += (MathBlock(" ".join(parts), row[0][0].xpath), *numbers)
        elif len(row) > 1:
            return None
        else:
            blocks += (block for cell in row for block in cell)
    return blocks if is_aligned else None


def _is_number(cell: _Cell) -> bool:
    return len(cell) == 1 and _NUMBER.fullmatch(block_text(cell)) is not None


def _is_numbered(row: Sequence[_Cell]) -> bool:
    """Beside a displayed formula, a number needs no brackets."""
    is_displayed = len(row) == 2 and isinstance(row[0][0], MathBlock)
    return _is_number(row[-1]) or (is_displayed and block_text(row[1]).isdecimal())


def _tex(cell: _Cell) -> str | None:
    """The TeX of a cell that holds nothing but formulas and signs."""
    parts = []
    for block in cell:
        for part in block.inlines if isinstance(block, Paragraph) else (block,):
            if isinstance(part, Math | MathBlock):
                parts.append(part.tex)
            elif isinstance(part, Text) and _SIGNS.fullmatch(part.text):
                parts.append(part.text)
            else:
                return None
    return "".join(parts)
