"""Formulas: the source is kept, and each drawing of it goes to the ledger."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import attrs

from smallprint import BLOCKS, Page, Structure, lazy_pattern
from smallprint.markup import Answer, Deferred, FormulaRole, ReadAs, Replace, TexRole

_TAGS = frozenset({"math", "mjx-container", "script", "math-renderer"})
_TEX_ATTRIBUTES = ("data-formula", "data-latex", "data-math", "data-tex")
_MATH_CLASS = lazy_pattern(
    r"(?:^|\s)(?:katex(?:-display|--\w+)?|MathJax\w*|mwe-math-element|arithmatex"
    r"|hurmet-tex|math(?:-\w+)?)(?:\s|$)"
)
_DISPLAY_CLASS = lazy_pattern(r"display|block", re.IGNORECASE)
_TYPESETTER = lazy_pattern("mathjax|katex", re.IGNORECASE)
_TEX_LAYOUT = lazy_pattern(r"[\s{}^_]")
_LARGEST_FORMULA = 5000  # nodes
_DRAWING = "math-rendering"


@attrs.frozen
class Math:
    """Reads MathML, KaTeX, MathJax and TeX in prose as formulas."""

    def read(self, page: Page) -> Iterator[ReadAs | Deferred]:
        tree = Structure(page)
        rows = {row for tag in _TAGS - {"script"} for row in page.rows(tag)}
        # Only a script of TeX has prose.
        rows.update(
            r for r in page.rows("script") if tree.atom_count(r) and tree.prose[tree.starts[r]]
        )
        rows.update(row for name in _TEX_ATTRIBUTES for row in page.rows_with(name))
        named = page.rows_by_class("math", "katex", "hurmet", where=_MATH_CLASS.search)
        rows.update(row for row in named if tree.tags[row] != "img")
        yield Deferred(sorted(rows), partial(_read_formula, tree))
        prose = "".join(tree.prose)
        has_tex = "$$" in prose or "\\(" in prose or "\\[" in prose
        if has_tex and _has_typesetter(page):
            yield ReadAs(page.root, TexRole())


def _has_typesetter(page: Page) -> bool:
    """Whether the page's scripts would have turned TeX in its prose into formulas."""
    return any(
        _TYPESETTER.search(node.get("src") or node.raw_text[:2000]) for node in page.find("script")
    )


def _read_formula(tree: Structure, row: int) -> Iterator[Answer]:
    page, element = tree.page, tree.page.node(row)
    if tree.stops[row] - row > _LARGEST_FORMULA:
        return
    if "MathJax" in tree.classes[row] and (script := _source_after(page, row)):
        yield Replace(element, _DRAWING, says=_spelled(tree, row, tree.raw_prose(script)))
        return
    if (role := _find_source(tree, row)) is None:
        return
    source = None if isinstance(role.source, str) else role.source
    tex = tree.raw_prose(source.index) if source else str(role.source)
    if not tex.strip():
        return
    drawing = Replace(element, _DRAWING, says=_spelled(tree, row, tex), sparing=source)
    yield ReadAs(element, role, replacing=drawing)
    if source and role.notation == "mathml":
        for annotation in page.node(source.index).descendants("annotation", "annotation-xml"):
            yield Replace(annotation, _DRAWING)


def _spelled(tree: Structure, row: int, tex: str) -> str:
    """The words of a drawing that its source gives too. TeX spells the symbols as commands."""
    symbols = "".join(char for char in tree.raw_prose(row) if not char.isascii())
    return f"{tex} {_TEX_LAYOUT.sub('', tex)} {symbols}"


def _find_source(tree: Structure, row: int) -> FormulaRole | None:
    page, tags, inside = tree.page, tree.tags, range(row, tree.stops[row])
    display = any(_is_display(page, node) for node in inside[:4])
    for name in (*_TEX_ATTRIBUTES, "data-entry"):
        if tex := page.attribute(row, name):
            return FormulaRole(tex, display=display or tags[row] in BLOCKS)
    if not _is_one_formula(tree, row):
        return None
    for node in (node for node in inside if tags[node] in ("script", "annotation")):
        kind = page.attribute(node, "type" if tags[node] == "script" else "encoding") or ""
        if re.search(r"\b(?:la)?tex\b", kind, re.IGNORECASE):
            return FormulaRole(page.node(node), "tex", display or "mode=display" in kind)
    for node in (node for node in inside if tags[node] == "math"):
        tex = page.attribute(node, "alttext") or page.attribute(node, "data-latex")
        return FormulaRole(tex or page.node(node), "mathml", display or _is_display(page, node))
    for node in (node for node in inside[:4] if tags[node] == "mjx-math"):
        return FormulaRole(page.node(node), "mathjax", display)
    return FormulaRole(page.node(row), "delimited")


def _is_one_formula(tree: Structure, row: int) -> bool:
    """A class such as `math` can also mark a whole section of prose."""
    if tree.tags[row] in _TAGS or re.search("katex|MathJax|mwe-", tree.classes[row]):
        return True
    return not any(tree.outermost(row, BLOCKS | _TAGS))


def _is_display(page: Page, node: int) -> bool:
    classes = page.nodes.classes[node]
    is_named = _DISPLAY_CLASS.search(classes) and _MATH_CLASS.search(classes)
    return bool(is_named) or page.attribute(node, "display") in ("block", "true")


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
