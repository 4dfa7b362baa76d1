"""Presentation MathML as TeX, for formulas that come with no source."""

from __future__ import annotations

import re

from smallprint import Node, lazy_pattern

# Each layout element's TeX, with its children's in the numbered places.
_LAYOUTS = {
    "msup": "{0}^{1}",
    "msub": "{0}_{1}",
    "msubsup": "{0}_{1}^{2}",
    "munderover": "{0}_{1}^{2}",
}
_COMMANDS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
}
_ACCENTS = {
    "^": "hat",
    "ˆ": "hat",
    "¯": "bar",
    "‾": "overline",
    "→": "vec",
    "~": "tilde",
    "˙": "dot",
}
_ENCLOSURES = {
    "top": "overline",
    "bottom": "underline",
    "box": "boxed",
    "updiagonalstrike": "cancel",
}
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
        tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi
        Omega""".split(),
        strict=True,
    )
)
_FUNCTIONS = frozenset("sin cos tan cot sec csc log ln exp lim max min det gcd sup inf".split())
_SYMBOLS = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {"\\": r"\backslash ", "−": "-", "×": r"\times ", "·": r"\cdot ", "⋅": r"\cdot "}
    | {"±": r"\pm ", "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "∞": r"\infty "}
    | {"∑": r"\sum ", "∏": r"\prod ", "∫": r"\int ", "∮": r"\oint "}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)
_SINGLE = lazy_pattern(r".|\\[A-Za-z]+")


def to_tex(formula: Node) -> str:
    """Children follow their parent in the table, so going backwards needs no recursion."""
    converted: dict[int, str] = {}
    for node in reversed([formula, *formula.descendants()]):
        converted[node.index] = convert(node, node.tag, read_operands(node, converted))
    return converted[formula.index].strip()


def read_operands(node: Node, converted: dict[int, str]) -> list[str]:
    """The TeX of the node's children and of the loose text between them, in order."""
    page, operands, position = node.page, [], node.start
    for child in (*node.children, None):
        loose = "".join(page.atoms.prose[position : child.start if child else node.end])
        if loose.strip():
            operands.append(" ".join(loose.split()).translate(_SYMBOLS))
        if child:
            tex, position = converted.pop(child.index), child.end
            operands += [] if child.tag.startswith(("#", "annotation")) else [tex]
    return operands


def convert(node: Node, tag: str, operands: list[str]) -> str:
    joined = "".join(operands)
    template = _LAYOUTS.get(tag) or _COMMANDS.get(tag)
    if template and len(operands) == len(set(re.findall(r"\d", template))):
        return _lay_out(tag, template, operands)
    match tag:
        case "mi" | "mo" if joined in _FUNCTIONS:
            return f"\\{joined} "
        case "mi" if joined in _GREEK:
            return f"\\{_GREEK[joined]} "
        case "mtext" | "ms" if joined:
            return f"\\text{{{joined}}}"
        case "msqrt":
            return f"\\sqrt{{{joined}}}"
        case "menclose" if node.get("notation") in _ENCLOSURES:
            return f"\\{_ENCLOSURES[node.get('notation') or '']}{{{joined}}}"
        case "mfenced":
            opening, closing = node.get("open") or "(", node.get("close") or ")"
            return opening.translate(_SYMBOLS) + ",".join(operands) + closing.translate(_SYMBOLS)
        case "mtr":
            return " & ".join(operands)
        case "mtable":
            return "\\begin{matrix}" + " \\\\ ".join(operands) + "\\end{matrix}"
    return joined


def _lay_out(tag: str, template: str, operands: list[str]) -> str:
    operands = [operand.strip() for operand in operands]
    if tag == "mover" and operands[1] in _ACCENTS:
        return f"\\{_ACCENTS[operands[1]]}{{{operands[0]}}}"
    if tag in _LAYOUTS:
        base, *scripts = operands
        operands = [base if _SINGLE.fullmatch(base) else f"{{{base}}}"]
        operands += [script if len(script) == 1 else f"{{{script}}}" for script in scripts]
    return template.format(*operands)
