"""What CSS declarations say about an element's appearance."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

# tinycss2 takes some 10 µs for a declaration, so it is given only those that matter.
_RELEVANT = frozenset(
    """display visibility font font-weight font-style font-size text-decoration text-decoration-line
    vertical-align flex-direction flex-flow float position clip width height overflow""".split()
)
_LONGEST_VALUE = 100
_LONGEST_BLOCK = 4000  # characters; a longer one embeds a picture
_DISPLAYS = {
    "none": "none",
    **dict.fromkeys(("block", "list-item", "table", "table-row", "flow-root"), "block"),
    **dict.fromkeys(("flex", "-webkit-flex", "-ms-flexbox", "-webkit-box"), "flex"),
    "inline-flex": "inline-flex",
    **dict.fromkeys(("grid", "inline-grid"), "grid"),
    "table-cell": "cell",
}
_RELATIVE_UNITS = ("em", "ex", "ch", "%")


class Fact(NamedTuple):
    name: str
    value: Any
    important: bool = False


@lru_cache(maxsize=2048)
def _read_block(block: str) -> tuple[Fact, ...]:
    facts = []
    for declaration in block.lower().split(";"):
        name, _, value = declaration.partition(":")
        if value and (name := name.strip()) in _RELEVANT:
            facts.append(_read_declaration(f"{name}:{value[:_LONGEST_VALUE]}"))
    return tuple(filter(None, facts))


def read_declarations(block: str) -> tuple[Fact, ...]:
    """The facts in a `style` attribute or in the body of a rule."""
    return _read_block(block[:_LONGEST_BLOCK])


@lru_cache(maxsize=2048)
def _read_declaration(source: str) -> Fact | None:
    import tinycss2

    if "((" in source or "[" in source or "{" in source:  # no value that matters nests
        return None
    declaration = tinycss2.parse_one_declaration(source, skip_comments=True)
    if declaration.type != "declaration":
        return None
    tokens = [token for token in declaration.value if token.type != "whitespace"]
    if not tokens:
        return None
    found = _interpret(declaration.lower_name, tokens)
    return found and Fact(*found, declaration.important)


def _interpret(name: str, tokens: list[Any]) -> tuple[str, Any] | None:
    first = tokens[0]
    words = [token.lower_value for token in tokens if token.type == "ident"]
    word = words[0] if words else ""
    number = first.value if first.type in ("number", "dimension", "percentage") else None
    if name == "font-weight":
        if number is None and word not in ("bold", "bolder", "normal", "lighter"):
            return None
        return "bold", word.startswith("bold") if number is None else number >= 600
    if name in ("font-size", "font"):
        unit = "%" if first.type == "percentage" else getattr(first, "lower_unit", "")
        # A multiple of the size around it changes nothing when that is zero.
        inherits = word == "inherit" or (number and unit in _RELATIVE_UNITS)
        return None if inherits else ("zero_font", number == 0)
    return {
        "display": ("display", _DISPLAYS.get(word, "inline")),
        "visibility": ("invisible", word in ("hidden", "collapse")),
        "font-style": ("italic", word in ("italic", "oblique")),
        "text-decoration": ("struck", "line-through" in words),
        "text-decoration-line": ("struck", "line-through" in words),
        "vertical-align": ("script", {"super": "sup", "sub": "sub"}.get(word)),
        "flex-direction": ("column", word.startswith("column")),
        "flex-flow": ("column", "column" in words),
        "float": ("floats", word in ("left", "right")),
        "position": ("positioned", word in ("absolute", "fixed")),
        "clip": ("offscreen", first.type == "function"),
        "width": ("zero_width", number == 0),
        "height": ("zero_height", number == 0),
        "overflow": ("clips", word in ("hidden", "clip")),
    }.get(name)
