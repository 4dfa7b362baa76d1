"""Math as TeX, once: the source is kept, and each drawing of it goes to the ledger."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.building._context import TEX_ATTRIBUTES, BuildContext
from smallprint.building._mathjax import drawing_to_tex
from smallprint.building._mathml import to_tex
from smallprint.page import BLOCKS, Page, visible_text

MATH_TAGS = frozenset({"math", "mjx-container", "script", "math-renderer"})
_MATH_CLASS = lazy_pattern(
    r"(?:^|\s)(?:katex(?:-display|--\w+)?|MathJax\w*|mwe-math-element|arithmatex"
    r"|hurmet-tex|math(?:-\w+)?)(?:\s|$)"
)
_DISPLAY_CLASS = lazy_pattern(r"display|block", re.IGNORECASE)
_DELIMITED = lazy_pattern(
    r"\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+)", re.DOTALL
)
_IN_PROSE = lazy_pattern(
    r"\\\(((?:(?!\\\().){1,2000}?)\\\)|\\\[((?:(?!\\\[).){1,2000}?)\\\]|\$\$([^$]{1,2000})\$\$",
    re.DOTALL,
)
_TYPESETTER = lazy_pattern("mathjax|katex", re.IGNORECASE)
_TEX_COMMENT = lazy_pattern(r"(?<!\\)%.*")
_TEX_LAYOUT = lazy_pattern(r"[\s{}^_]")
_LARGEST_FORMULA = 5000  # nodes


class Formula(NamedTuple):
    tex: str
    """Empty for a drawing whose source stands elsewhere."""
    display: bool = False


def names_math(classes: str) -> bool:
    return ("ath" in classes or "tex" in classes) and _MATH_CLASS.search(classes) is not None


def read_formula(context: BuildContext, row: int) -> Formula | None:
    """The formula that an element shows, or `None` to read it as ordinary text."""
    page = context.page
    nodes = page.nodes
    if nodes.stops[row] - row > _LARGEST_FORMULA:
        return None
    if "MathJax" in nodes.classes[row] and (script := _source_after(page, row)):
        drawing = [(nodes.starts[row], nodes.ends[row])]
        return (
            Formula("")
            if _drop_drawing(context, row, drawing, context.kept_prose(script))
            else None
        )
    found = _find_source(context, row)
    if found is None or not (tex := _tidy(found.tex, found.display)):
        return None
    start, end = nodes.starts[row], nodes.ends[row]
    kept = (nodes.starts[found.node], nodes.ends[found.node]) if found.node else (end, end)
    drawing = [(start, kept[0]), (kept[1], end)]
    return Formula(tex, found.display) if _drop_drawing(context, row, drawing, tex) else None


def _drop_drawing(
    context: BuildContext, row: int, drawing: list[tuple[int, int]], tex: str
) -> bool:
    """False if the drawing has kept words that the TeX lacks. It spells symbols as commands."""
    symbols = "".join(char for char in context.raw_prose(row) if not char.isascii())
    shown = f"{tex} {_TEX_LAYOUT.sub('', tex)} {symbols}"
    return context.set_aside_ranges(drawing, "math-rendering", row, shown)


def has_typesetter(page: Page) -> bool:
    """Whether the page's scripts would have turned TeX in its prose into formulas."""
    return any(
        _TYPESETTER.search(node.get("src") or node.raw_text[:2000]) for node in page.find("script")
    )


def split_prose(text: str) -> Iterator[str | Formula]:
    position = 0
    for match in _IN_PROSE.finditer(text):
        if tex := _tidy(match[match.lastindex or 0], display=match[1] is None):
            yield text[position : match.start()]
            yield Formula(tex, match[1] is None)
            position = match.end()
    yield text[position:]


class _Source(NamedTuple):
    tex: str
    display: bool
    node: int | None = None
    """The element whose text is the source. An attribute has none."""


def _find_source(context: BuildContext, row: int) -> _Source | None:
    page = context.page
    nodes = page.nodes
    inside = range(row, nodes.stops[row])
    display = any(_is_display(page, node) for node in inside[:4])
    for name in (*sorted(TEX_ATTRIBUTES), "data-entry"):
        if tex := page.attribute(row, name):
            return _undelimited(tex) or _Source(tex, display or nodes.tags[row] in BLOCKS)
    if not _is_one_formula(context, row):
        return None
    for node in inside:
        if nodes.tags[node] not in ("script", "annotation"):
            continue
        kind = page.attribute(node, "type" if nodes.tags[node] == "script" else "encoding") or ""
        if re.search(r"\b(?:la)?tex\b", kind, re.IGNORECASE):
            return _Source(context.raw_prose(node), display or "mode=display" in kind, node)
    for node in inside:
        if nodes.tags[node] == "math":
            display |= _is_display(page, node)
            if tex := page.attribute(node, "alttext") or page.attribute(node, "data-latex"):
                return _Source(tex, display)
            return _Source(to_tex(context, node), display, node)
    for node in inside[:4]:
        if nodes.tags[node] == "mjx-math":
            return _Source(drawing_to_tex(context, node), display, node)
    written = _undelimited(context.kept_prose(row))
    return written and _Source(written.tex, written.display, row)


def _is_one_formula(context: BuildContext, row: int) -> bool:
    """A class such as `math` can also mark a whole section of prose."""
    nodes = context.page.nodes
    if nodes.tags[row] in MATH_TAGS or re.search("katex|MathJax|mwe-", nodes.classes[row]):
        return True
    return not any(context.outermost(row, BLOCKS | MATH_TAGS))


def _undelimited(text: str) -> _Source | None:
    match = _DELIMITED.fullmatch(text.strip())
    if match is None or "$" in (match[4] or "") or "\\)" in (match[1] or ""):
        return None
    return _Source(match[match.lastindex or 0], display=match.lastindex in (2, 3, 5))


def _is_display(page: Page, node: int) -> bool:
    marked = page.attribute(node, "display") in ("block", "true")
    classes = page.nodes.classes[node]
    return marked or (names_math(classes) and _DISPLAY_CLASS.search(classes) is not None)


def _source_after(page: Page, row: int) -> int | None:
    """MathJax 2 puts a preview and a drawing before the `script` that holds the TeX."""
    nodes, sibling = page.nodes, row
    for _ in range(3):
        sibling = nodes.stops[sibling]
        if sibling >= nodes.stops[nodes.parents[row]]:
            return None
        if nodes.tags[sibling] == "script":
            is_tex = (page.attribute(sibling, "type") or "").lower().startswith("math/tex")
            return sibling if is_tex else None
        if "MathJax" not in nodes.classes[sibling]:
            return None
    return None


def _tidy(tex: str, display: bool) -> str:
    lines = visible_text(tex).strip().splitlines()
    if not display and len(lines) > 1:
        # On one line, a comment would swallow the rest of the formula.
        lines = [_TEX_COMMENT.sub("", line) for line in lines]
    return ("\n" if display else " ").join(" ".join(line.split()) for line in lines if line.strip())
