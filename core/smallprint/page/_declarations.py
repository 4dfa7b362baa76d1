"""What CSS declarations say about an element, for the few properties that change its text."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._syntax import find, unescape, without_comments
from smallprint.page._views import EVERY_VIEW, PIXELS


class Fact(NamedTuple):
    """What a declaration means. The value `None` inherits, and `False` is the initial value."""

    name: str
    value: Any
    important: bool = False
    views: int = EVERY_VIEW


class Unresolved(NamedTuple):
    """The value of a declaration that needs an element's custom properties."""

    property: str
    text: str


REVERT = "revert"
REVERT_LAYER = "revert-layer"
_KEYWORDS = {
    "inherit": None,
    "unset": None,
    "initial": False,
    REVERT: REVERT,
    REVERT_LAYER: REVERT_LAYER,
}
# No value that matters is longer, and custom properties could otherwise double without end.
_LONGEST_VALUE = 200
# Text that is moved this many pixels is meant to be off the screen.
_FAR = 999
# Nothing but hiding moves an element this far by a round number.
_FARTHEST = 9000
_INVALID = object()

_IMPORTANT = lazy_pattern(r"!\s*important\s*$")
_LENGTH = lazy_pattern(r"([+-]?\d*\.?\d+)([a-z]*|%)")
_FONT_SIZE = lazy_pattern(r"(?<![^ ])(?:\d*\.?\d+(?:[a-z]+|%)|0)(?=[ /])")
_ROUND = lazy_pattern(r"-?(?:999+|[1-9]000+)[a-z]")
_SIZES = lazy_pattern(r"[^\s,()]+")
_NO_AREA = lazy_pattern(r"inset\(\s*(?:[5-9]\d|100)%\s*\)|circle\(\s*0[a-z%]*\s*\)")
_TRANSLATION = lazy_pattern(r"translate(?:[xy]|3d)?\(([^()]*)")
_RELATIVE_UNITS = ("em", "ex", "ch", "%")
_OTHER_DISPLAYS = """inline inline-block inline-table contents math ruby ruby-text table-caption
    table-column table-column-group table-footer-group table-header-group table-row-group
    -webkit-inline-box""".split()
_DISPLAYS = {
    **dict.fromkeys(("block", "list-item", "table", "table-row", "flow-root"), "block"),
    **dict.fromkeys(("block flow", "block flow-root"), "block"),
    **dict.fromkeys(("flex", "block flex", "-webkit-flex", "-webkit-box"), "flex"),
    **dict.fromkeys(("inline-flex", "inline flex", "-webkit-inline-flex"), "inline-flex"),
    **dict.fromkeys(("grid", "block grid", "inline-grid", "inline grid"), "grid"),
    "table-cell": "cell",
    **dict.fromkeys(("none", "inline flow", "inline flow-root", *_OTHER_DISPLAYS), False),
}
_WHITE_SPACE = {
    **dict.fromkeys(("pre", "pre-wrap", "break-spaces", "preserve"), "pre-wrap"),
    **dict.fromkeys(("pre-line", "preserve-breaks"), "pre-line"),
    **dict.fromkeys(("normal", "nowrap", "collapse"), False),
}

_Reader = Callable[[str], Any]


def _one_of(true: str, false: str) -> _Reader:
    values = dict.fromkeys(true.split(), True) | dict.fromkeys(false.split(), False)
    return lambda value: values.get(value.split()[0], _INVALID)


def _pixels(value: str) -> float | None:
    length = _LENGTH.fullmatch(value)
    return float(length[1]) * PIXELS.get(length[2], 1) if length else None


def _remoteness(value: str) -> str | bool:
    """How surely an offset puts an element off the screen.

    A carousel also shifts its track far, but by a computed distance and not by a round one.
    """
    pixels = _pixels(value) or 0
    if abs(pixels) >= _FARTHEST and _ROUND.match(value):
        return "farthest"
    return "far" if pixels <= -_FAR else False


def _is_translated_far(value: str) -> bool:
    return "farthest" in map(_remoteness, _SIZES.findall(" ".join(_TRANSLATION.findall(value))))


def _smallness(value: str) -> str | bool:
    return "zero" if _pixels(value) == 0 else "tiny" if value == "1px" else False


def _is_clipped_away(value: str) -> bool:
    edges = [_pixels(size) for size in _SIZES.findall(value)[1:]]
    sides = ((edges[0], edges[2]), (edges[3], edges[1])) if len(edges) == 4 else ()
    return any(end is not None and end - (start or 0) <= 1 for start, end in sides)


def _is_bold(value: str) -> Any:
    weight = _pixels(value)
    return _BOLD_WORD(value) if weight is None else weight >= 600


def _is_zero_font(value: str) -> bool | None:
    # A multiple of the size around it changes nothing when that is zero.
    length = _LENGTH.fullmatch(value)
    if value in ("smaller", "larger") or (length and length[2] in _RELATIVE_UNITS):
        return True if length and not float(length[1]) else None
    return _pixels(value) == 0


def _font_size(value: str) -> bool | None:
    size = _FONT_SIZE.search(value)
    return _is_zero_font(size[0]) if size else False


def _list_style_type(value: str) -> str:
    words = [word for word in value.split() if word not in ("inside", "outside")]
    return next((word for word in words if "(" not in word and word != "none"), None) or (
        "none" if "none" in words else "disc"
    )


def _string(value: str) -> str | bool:
    """The text of one quoted string. A picture, a counter or an attribute gives none."""
    is_quoted = value[0] in "\"'" and value.find(value[0], 1) == len(value) - 1
    return (is_quoted and unescape(value[1:-1]).strip()) or False


_BOLD_WORD = _one_of("bold bolder", "normal lighter")
_BOLD_IN_FONT = lazy_pattern(r"(?:[a-z-]+ )*(?:bold|bolder|[6-9]00) ")
_STRUCK: dict[str, _Reader] = {"struck": lambda value: "line-through" in value.split()}
_COLUMN: dict[str, _Reader] = {"column": lambda value: "column" in value}
_LINE_BREAKS: dict[str, _Reader] = {
    "white-space": lambda value: _WHITE_SPACE.get(value.split()[0], _INVALID)
}
# For each property, the facts that it sets and how each is read from its value.
_PROPERTIES: dict[str, dict[str, _Reader]] = {
    "display": {
        "display": lambda value: _DISPLAYS.get(value, _INVALID),
        "undisplayed": lambda value: value == "none" if value in _DISPLAYS else _INVALID,
    },
    "visibility": {"invisible": _one_of("hidden collapse", "visible")},
    "font-weight": {"bold": _is_bold},
    "font-style": {"italic": _one_of("italic oblique", "normal")},
    "font-size": {"zero_font": _is_zero_font},
    "font": {
        "zero_font": _font_size,
        "bold": lambda value: bool(_BOLD_IN_FONT.match(value)),
        "italic": lambda value: "italic" in value.split()[:3],
    },
    "text-decoration": _STRUCK,
    "text-decoration-line": _STRUCK,
    "vertical-align": {"script": lambda value: {"super": "sup", "sub": "sub"}.get(value, False)},
    "flex-direction": _COLUMN,
    "flex-flow": _COLUMN,
    "float": {"floats": lambda value: value != "none"},
    "position": {
        "positioned": _one_of("absolute fixed", "static relative sticky"),
        "movable": _one_of("absolute fixed relative", "static sticky"),
    },
    "left": {"far_left": _remoteness},
    "right": {"far_right": _remoteness},
    "top": {"far_top": lambda value: value[0] == "-" and _remoteness(value)},
    "transform": {"far_translation": _is_translated_far},
    "text-indent": {"far_indent": _remoteness},
    "clip": {"clipped": _is_clipped_away},
    "clip-path": {"clipped_path": lambda value: bool(_NO_AREA.fullmatch(value))},
    "width": {"width": _smallness},
    "height": {"height": _smallness},
    "overflow": {"overflow": _one_of("hidden clip", "visible auto scroll")},
    "white-space": _LINE_BREAKS,
    "white-space-collapse": _LINE_BREAKS,
}
FACTS = (
    *dict.fromkeys(name for facts in _PROPERTIES.values() for name in facts),
    # Only well-known class names give these.
    *("offscreen", "spaced", "guessed_struck"),
)
_PROPERTIES["all"] = {name: lambda _: _INVALID for facts in _PROPERTIES.values() for name in facts}
# Themes take most sizes from custom properties, but no size that hides text.
_SIZED = frozenset("font-size left right top transform text-indent width height".split())
# These are seldom needed, so each is read by itself, as a custom property is.
_SINGLE: dict[str, dict[str, _Reader]] = {
    "list-style-type": {"list-style-type": str},
    "list-style": {"list-style-type": _list_style_type},
    "content": {"content": _string},
    "color": {"color": lambda value: None if value == "currentcolor" else value},
}


def read_declarations(block: str, single: str = "") -> tuple[Fact, ...]:
    """The facts in a block, or else those of a `single` property or its shorthand."""
    facts: list[Fact] = []
    spellings = single, single + "-type"
    block, start = without_comments(block).lower(), 0
    while (colon := find(block, start, ":", ";")) < len(block):
        end = find(block, colon, ";", ";")
        name, start = block[start:colon].strip() if colon < end else "", end + 1
        if single and name == "all" and block[colon + 1 : end].split("!")[0].strip() in _KEYWORDS:
            name = "" if single.startswith("--") else single
        if name in spellings if single else name in _PROPERTIES:
            facts += read_declaration(name, block[colon + 1 : min(end, colon + 1 + _LONGEST_VALUE)])
    return tuple(facts)


@lru_cache(maxsize=8192)
def read_declaration(name: str, value: str) -> tuple[Fact, ...]:
    """The facts that one declaration sets. An invalid one sets none."""
    value, important = _IMPORTANT.subn("", value) if "!" in value else (value, 0)
    value = " ".join(value.split())
    readers = _PROPERTIES.get(name) or _SINGLE.get(name) or {name: str}
    values: dict[str, Any]
    if value in _KEYWORDS:
        values = dict.fromkeys(readers, _KEYWORDS[value])
    elif "var(" in value and name not in _SIZED:
        values = dict.fromkeys(readers, Unresolved(name, value))
    elif not name.startswith("--") and (not value or _is_garbled(name, value)):
        return ()
    else:
        values = {fact: read(value) for fact, read in readers.items()}
    return tuple(
        Fact(fact, found, bool(important))
        for fact, found in values.items()
        if found is not _INVALID
    )


def _is_garbled(name: str, value: str) -> bool:
    """Such values are aimed at old browsers. Only a string can have these signs."""
    return name != "content" and ("\\" in value or "!" in value)
