"""Tables that only align the parts of equations, and set their numbers beside them."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.base import lazy_pattern
from smallprint.document import Block, Math, MathBlock, Paragraph, Text, block_text

_NUMBER = lazy_pattern(r"[(（\[](?:[A-Z]{1,2}[.-]?)?\d[\d.–-]{0,8}[a-z′']?[)）\]]")
_SIGNS = lazy_pattern(r"[\s=<>≤≥≈≡+−,.;，。-]+")
_RELATES = (
    r":?[=<>≤≥≈≡]"
    r"|\\(?:[lg]eq?|neq?|approx|equiv|sim|in|to|propto|(?:colon|triangle)eqq?|leftarrow)(?![a-z])"
)
_RELATION = lazy_pattern(_RELATES)
_OPENING_RELATION = lazy_pattern(rf"(?:\\displaystyle|[\s{{}}])*(?:{_RELATES})")
_Cell = Sequence[Block]


def read_equations(rows: Sequence[Sequence[_Cell]]) -> list[Block] | None:
    """One formula for each row of filled cells, and its number. `None` for any other table.

    Formulas side by side are data, unless they are numbered or a relation joins them.
    """
    blocks: list[Block] = []
    is_aligned = False
    for row in rows:
        before, parts, after = list[Block](), list[str](), list[Block]()
        for cell in row:
            if tex := _tex(cell):
                parts.append(tex)
            elif len(row) == 1 or _is_numbered(row) or _is_number(cell):
                (after if parts or _is_number(cell) else before).extend(cell)
            else:
                return None
        if not all(map(_SIGNS.fullmatch, parts)):
            # Words such as "subject to" can open an equation, but they open a row of data too.
            if before and not any(map(_RELATION.search, parts)):
                return None
            is_aligned = is_aligned or bool(after) or any(map(_OPENING_RELATION.match, parts[1:]))
            blocks += (*before, MathBlock(" ".join(parts), row[0][0].xpath), *after)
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
