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
_FUNCTIONS = frozenset(
    "sin cos tan cot sec csc sinh cosh tanh log ln exp lim max min det gcd sup inf".split()
)
_SYMBOLS = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {"\\": r"\backslash ", "−": "-", "×": r"\times ", "·": r"\cdot ", "⋅": r"\cdot "}
    | {"±": r"\pm ", "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "∞": r"\infty "}
    | {"∑": r"\sum ", "∏": r"\prod ", "∫": r"\int ", "∮": r"\oint "}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)
_ALPHABETS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal"}
_PRESCRIPTS = "\0"  # parts the scripts after a base from those before it; no page's text has it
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
    if tag == "mfrac" and (node.get("linethickness") or "1").rstrip("ptxem") == "0":
        template = r"{{{0} \atop {1}}}"
    if template and len(operands) == len(set(re.findall(r"\d", template))):
        return _lay_out(tag, template, operands)
    match tag:
        case "mi" | "mo" | "mtext" | "ms" if joined:
            return _token(tag, joined, node.get("mathvariant") or "")
        case "msqrt" | "mphantom":
            return f"\\{tag[1:]}{{{joined}}}"
        case "mspace":
            return "\\ "
        case "mmultiscripts" if operands:
            return _multiscripts(operands)
        case "mprescripts" if not joined:
            return _PRESCRIPTS
        case "menclose" if node.get("notation") in _ENCLOSURES:
            return f"\\{_ENCLOSURES[node.get('notation') or '']}{{{joined}}}"
        case "mfenced":
            opening, closing = node.attributes.get("open", "("), node.attributes.get("close", ")")
            return opening.translate(_SYMBOLS) + ",".join(operands) + closing.translate(_SYMBOLS)
        case "mtr" | "mlabeledtr":
            # A row's number is written first, and drawn last.
            return " & ".join(operands if tag == "mtr" else operands[1:] + operands[:1])
        case "maction":
            return "".join(operands[:1])
        case "mtable":
            return "\\begin{matrix}" + " \\\\ ".join(operands) + "\\end{matrix}"
    return joined


def _token(tag: str, text: str, variant: str) -> str:
    if tag in ("mtext", "ms"):
        return f"\\text{{{text}}}"
    if text in _FUNCTIONS or text in _GREEK:
        return f"\\{_GREEK.get(text, text)} "
    return f"\\{_ALPHABETS[variant]}{{{text}}}" if variant in _ALPHABETS else text


def _multiscripts(operands: list[str]) -> str:
    """The base is followed by pairs of a lower and an upper script."""
    base, *scripts = operands
    split = scripts.index(_PRESCRIPTS) if _PRESCRIPTS in scripts else len(scripts)
    after, before = (
        "".join(f"{{}}{'_^'[place % 2]}{{{tex}}}" for place, tex in enumerate(side) if tex)
        for side in (scripts[:split], scripts[split + 1 :])
    )
    return before + base + after


def _lay_out(tag: str, template: str, operands: list[str]) -> str:
    operands = [operand.strip() for operand in operands]
    if tag == "mover" and operands[1] in _ACCENTS:
        return f"\\{_ACCENTS[operands[1]]}{{{operands[0]}}}"
    if tag in _LAYOUTS:
        base, *scripts = operands
        operands = [base if _SINGLE.fullmatch(base) else f"{{{base}}}"]
        operands += [script if len(script) == 1 else f"{{{script}}}" for script in scripts]
    return template.format(*operands)
