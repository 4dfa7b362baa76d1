"""Formulas as TeX."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint.accounting import REVIEWER
from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.markup import FormulaRole
from smallprint.page import visible_text

_IN_PROSE = lazy_pattern(
    r"(?s)\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!\\\[).){1,2000}?)\\\]|\$\$([^$]{1,2000})\$\$"
)
_TEX_COMMENT = lazy_pattern(r"(?<!\\)%.*")


def read_formula(context: BuildContext, row: int, role: FormulaRole) -> FormulaRole | None:
    """The formula that an element shows, or `None` to read it as ordinary text."""
    fates, start, end = context.fates, context.starts[row], context.ends[row]
    first, last = (role.source.start, role.source.end) if role.source else (end, end)
    if "".join(context.kept_texts(start, first) + context.kept_texts(last, end)).strip():
        return None  # the formula would hide these words
    removed = [a for a in range(first, last) if fates.is_removed(a) and context.prose[a].strip()]
    # Pages hide a whole source behind its drawing. Any other removal must not be undone.
    is_reviewed = any(fates.cause(atom).component == REVIEWER for atom in removed)
    if is_reviewed or (removed and "".join(context.kept_texts(first, last)).strip()):
        return None
    return FormulaRole(tex, role.display) if (tex := _tidy(role.tex, role.display)) else None


def split_prose(text: str) -> Iterator[str | FormulaRole]:
    position = 0
    for match in _IN_PROSE.finditer(text):
        if tex := _tidy(match[match.lastindex or 0], display=match[1] is None):
            yield text[position : match.start()]
            yield FormulaRole(tex, match[1] is None)
            position = match.end()
    yield text[position:]


def _tidy(tex: str, display: bool) -> str:
    lines = visible_text(tex).strip().splitlines()
    if not display and len(lines) > 1:
        # On one line, a comment would swallow the rest of the formula.
        lines = [_TEX_COMMENT.sub("", line) for line in lines]
    return ("\n" if display else " ").join(" ".join(line.split()) for line in lines if line.strip())
