"""MathJax's HTML drawing as TeX, for formulas that come with neither source nor MathML."""

from __future__ import annotations

import unicodedata

from smallprint import Node
from smallprint_markup._mathml import convert, read_operands

# The drawing names the boxes that hold each operand. These are in MathML's order.
_OPERANDS = {
    "mfrac": ("num", "den"),
    "mover": ("base", "over"),
    "munder": ("base", "under"),
    "munderover": ("base", "under", "over"),
    "mroot": ("base", "root"),
}
_BOXES = frozenset({"num", "den", "base", "over", "under", "root"})


def drawing_to_tex(drawing: Node) -> str:
    """Children follow their parent in the table, so going backwards needs no recursion."""
    page, tags, row = drawing.page, drawing.page.nodes.tags, drawing.index
    converted: dict[int, str] = {}
    boxes: dict[int, dict[str, str]] = {}
    scripts: dict[int, list[str]] = {}
    for index in reversed(range(row, page.nodes.stops[row])):
        node, parent = page.node(index), page.nodes.parents[index]
        tag, inside = tags[index].removeprefix("mjx-"), boxes.pop(index, {})
        operands = [_upright(tex) for tex in read_operands(node, converted) if tex]
        converted[index] = ""
        # A `munderover` is drawn as a box above a `munder`.
        is_lower_half = (
            tag == "munder"
            and tags[parent] == "mjx-box"
            and (tags[page.nodes.parents[parent]] == "mjx-munderover")
        )
        if tag in _BOXES:
            inside = {tag: "".join(operands)}
        elif tag == "script":
            scripts[parent] = operands
        elif tag in _OPERANDS and not is_lower_half:
            inside.setdefault("base", "".join(operands))
            operands = [inside.get(name, "") for name in _OPERANDS[tag]]
            converted[index], inside = convert(node, tag, operands), {}
        elif index in scripts:
            # The upper script is drawn first.
            converted[index] = convert(node, tag, ["".join(operands), *reversed(scripts[index])])
        elif tag != "surd":
            converted[index] = convert(node, "" if is_lower_half else tag, operands)
        if inside:
            boxes.setdefault(parent, {}).update(inside)
    return converted[row].strip()


def _upright(tex: str) -> str:
    """Variables are drawn with the italic letters of Unicode's mathematical alphabets."""
    is_italic = len(tex) == 1 and (tex == "ℎ" or "MATHEMATICAL ITALIC" in unicodedata.name(tex, ""))
    return unicodedata.normalize("NFKC", tex) if is_italic else tex
