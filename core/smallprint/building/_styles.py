"""The style that an element gives to the text inside it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

import attrs

from smallprint.document import PLAIN, Style

TAG_STYLES: dict[str, tuple[str, Any]] = {
    **dict.fromkeys(("b", "strong"), ("bold", True)),
    **dict.fromkeys(("i", "em"), ("italic", True)),
    **dict.fromkeys(("s", "del", "strike"), ("struck", True)),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), ("code", True)),
    "sup": ("script", "sup"),
    "sub": ("script", "sub"),
}
STRUCK_CLASSES = frozenset({"line-through", "strikethrough", "strike-through", "strike"})

_LONGEST_STYLE = 4000  # characters; a longer one embeds a picture
_DECLARATIONS = [
    (re.compile(rf"{name}(?<![-\w]{name}){pattern}"), field, value)
    for name, pattern, field, value in [
        ("font-weight", r"\s*:\s*(?:bold|[6-9]00)", "bold", True),
        ("font-weight", r"\s*:\s*(?:normal|400)", "bold", False),
        ("font-style", r"\s*:\s*italic", "italic", True),
        ("text-decoration", r"(?:-line)?\s*:[^;]{0,40}line-through", "struck", True),
        ("vertical-align", r"\s*:\s*super", "script", "sup"),
        ("vertical-align", r"\s*:\s*sub\b", "script", "sub"),
    ]
]


@lru_cache(maxsize=512)
def with_field(style: Style, field: str, value: Any) -> Style:
    changed = attrs.evolve(style, **{field: value})
    return PLAIN if changed == PLAIN else changed


def with_declarations(style: Style, declarations: str) -> Style:
    """Apply a `style` attribute. Editors such as Google Docs and WeChat's use nothing else."""
    for field, value in _declared(declarations[:_LONGEST_STYLE]):
        style = with_field(style, field, value)
    return style


@lru_cache(maxsize=512)
def _declared(declarations: str) -> tuple[tuple[str, Any], ...]:
    lowered = declarations.lower()
    return tuple(
        (field, value) for pattern, field, value in _DECLARATIONS if pattern.search(lowered)
    )
