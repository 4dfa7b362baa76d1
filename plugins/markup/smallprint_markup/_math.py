"""Formulas: the source is kept, and each drawing of it goes to the ledger."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import attrs

from smallprint import BLOCKS, Node, Page, Structure, lazy_pattern
from smallprint.markup import Answer, Deferred, FormulaRole, ReadAs, Replace, TexRole
from smallprint_markup._mathjax import drawing_to_tex
from smallprint_markup._mathml import to_tex

_TAGS = frozenset({"math", "mjx-container", "script", "math-renderer"})
_TEX_ATTRIBUTES = ("data-formula", "data-latex", "data-math", "data-tex")
_MATH_CLASS = lazy_pattern(
    r"(?:^|\s)(?:katex(?:-display|--\w+)?|MathJax\w*|mwe-math-element|arithmatex"
    r"|hurmet-tex|math(?:-\w+)?)(?:\s|$)"
)
_DISPLAY_CLASS = lazy_pattern(r"display|block", re.IGNORECASE)
_TYPESETTER = lazy_pattern("mathjax|katex", re.IGNORECASE)
_DELIMITED = lazy_pattern(r"(?s)\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+)")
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
        prose = "".join([line.text for line in page.lines])
        has_tex = "$$" in prose or ("\\" in prose and ("\\(" in prose or "\\[" in prose))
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
    if (role := _find_source(tree, row)) is None or not role.tex.strip():
        return
    written = page.text(role.source.start, role.source.end) if role.source else ""
    says = _spelled(tree, row, f"{role.tex} {written}")
    yield ReadAs(
        element, role, replacing=Replace(element, _DRAWING, says=says, sparing=role.source)
    )
    if isinstance(role.source, Node) and role.source.tag == "math":
        for annotation in role.source.descendants("annotation", "annotation-xml"):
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
            return _undelimited(tex) or FormulaRole(tex, display or tags[row] in BLOCKS)
    if not _is_one_formula(tree, row):
        return None
    for node in (node for node in inside if tags[node] in ("script", "annotation")):
        kind = page.attribute(node, "type" if tags[node] == "script" else "encoding") or ""
        if re.search(r"\b(?:la)?tex\b", kind, re.IGNORECASE):
            display = display or "mode=display" in kind
            return FormulaRole(tree.raw_prose(node), display, page.node(node))
    for node in (node for node in inside if tags[node] == "math"):
        display = display or _is_display(page, node)
        if tex := page.attribute(node, "alttext") or page.attribute(node, "data-latex"):
            return _undelimited(tex) or FormulaRole(tex, display)
        return FormulaRole(to_tex(page.node(node)), display, page.node(node))
    for node in (node for node in inside[:4] if tags[node] == "mjx-math"):
        return FormulaRole(drawing_to_tex(page.node(node)), display, page.node(node))
    return _undelimited(tree.raw_prose(row), page.node(row))


def _undelimited(text: str, source: Node | None = None) -> FormulaRole | None:
    """The formula in a text that is TeX between signs such as `$$`."""
    match = _DELIMITED.fullmatch(text.strip())
    if match is None or "$" in (match[4] or "") or "\\)" in (match[1] or ""):
        return None
    return FormulaRole(match[match.lastindex or 0], match.lastindex in (2, 3, 5), source)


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
