"""The style that an element gives to the text inside it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

import attrs

from smallprint.document import Style
from smallprint.document._model import PLAIN

TAG_STYLES: dict[str, tuple[str, Any]] = {
    **dict.fromkeys(("b", "strong"), ("bold", True)),
    **dict.fromkeys(("i", "em"), ("italic", True)),
    **dict.fromkeys(("s", "del", "strike"), ("struck", True)),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), ("code", True)),
    "sup": ("script", "sup"),
    "sub": ("script", "sub"),
}
STRUCK_CLASSES = frozenset({"line-through", "strikethrough", "strike-through", "strike"})

_DECLARATIONS = [
    (re.compile(rf"(?<![-\w]){pattern}", re.IGNORECASE), field, value)
    for pattern, field, value in [
        (r"font-weight\s*:\s*(?:bold|[6-9]00)", "bold", True),
        (r"font-weight\s*:\s*(?:normal|400)", "bold", False),
        (r"font-style\s*:\s*italic", "italic", True),
        (r"text-decoration(?:-line)?\s*:[^;]{0,40}line-through", "struck", True),
        (r"vertical-align\s*:\s*super", "script", "sup"),
        (r"vertical-align\s*:\s*sub\b", "script", "sub"),
    ]
]


@lru_cache(maxsize=512)
def with_field(style: Style, field: str, value: Any) -> Style:
    changed = attrs.evolve(style, **{field: value})
    return PLAIN if changed == PLAIN else changed


def with_declarations(style: Style, declarations: str) -> Style:
    """Apply a `style` attribute. Editors such as Google Docs and WeChat's use nothing else."""
    for pattern, field, value in _DECLARATIONS:
        if pattern.search(declarations):
            style = with_field(style, field, value)
    return style
