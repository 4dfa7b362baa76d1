"""Formulas as TeX."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from smallprint.accounting import REVIEWER
from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._mathjax import drawing_to_tex
from smallprint.building._mathml import to_tex
from smallprint.markup import FormulaRole
from smallprint.page import visible_text

_DELIMITED = lazy_pattern(r"(?s)\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+)")
_IN_PROSE = lazy_pattern(
    r"(?s)\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!\\\[).){1,2000}?)\\\]|\$\$([^$]{1,2000})\$\$"
)
_TEX_COMMENT = lazy_pattern(r"(?<!\\)%.*")


class Formula(NamedTuple):
    tex: str
    display: bool = False


def read_formula(context: BuildContext, row: int, role: FormulaRole) -> Formula | None:
    """The formula that an element shows, or `None` to read it as ordinary text."""
    source, notation, display = role
    start, end = context.starts[row], context.ends[row]
    first, last = (end, end) if isinstance(source, str) else (source.start, source.end)
    if "".join(context.kept_texts(start, first) + context.kept_texts(last, end)).strip():
        return None  # the formula would hide these words
    found: Formula | None
    if isinstance(source, str):
        found = _undelimited(source) or Formula(source, display)
    elif notation == "delimited":
        found = _undelimited(context.kept_prose(source.index))
    elif notation == "tex":
        # Pages hide the source behind its drawing, so only a reviewer's removal of it counts.
        fates = context.fates
        removed = any(
            fates.is_removed(a) and fates.cause(a).component == REVIEWER for a in range(first, last)
        )
        found = None if removed else Formula(context.raw_prose(source.index), display)
    else:
        convert = to_tex if notation == "mathml" else drawing_to_tex
        found = Formula(convert(context, source.index), display)
    tex = found and _tidy(*found)
    return Formula(tex, found.display) if found and tex else None


def split_prose(text: str) -> Iterator[str | Formula]:
    position = 0
    for match in _IN_PROSE.finditer(text):
        if tex := _tidy(match[match.lastindex or 0], display=match[1] is None):
            yield text[position : match.start()]
            yield Formula(tex, match[1] is None)
            position = match.end()
    yield text[position:]


def _undelimited(text: str) -> Formula | None:
    match = _DELIMITED.fullmatch(text.strip())
    if match is None or "$" in (match[4] or "") or "\\)" in (match[1] or ""):
        return None
    return Formula(match[match.lastindex or 0], display=match.lastindex in (2, 3, 5))


def _tidy(tex: str, display: bool) -> str:
    lines = visible_text(tex).strip().splitlines()
    if not display and len(lines) > 1:
        # On one line, a comment would swallow the rest of the formula.
        lines = [_TEX_COMMENT.sub("", line) for line in lines]
    return ("\n" if display else " ").join(" ".join(line.split()) for line in lines if line.strip())
