"""The style that an element gives to the text inside it."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import attrs

from smallprint.document import PLAIN, Style
from smallprint.page import Appearance

TAG_STYLES: dict[str, tuple[str, Any]] = {
    **dict.fromkeys(("b", "strong"), ("bold", True)),
    **dict.fromkeys(("i", "em"), ("italic", True)),
    **dict.fromkeys(("s", "del", "strike"), ("struck", True)),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), ("code", True)),
    "sup": ("script", "sup"),
    "sub": ("script", "sub"),
}


@lru_cache(maxsize=512)
def with_field(style: Style, field: str, value: Any) -> Style:
    changed = attrs.evolve(style, **{field: value})
    return PLAIN if changed == PLAIN else changed


def with_appearance(style: Style, appearance: Appearance) -> Style:
    """Apply an element's CSS. Editors such as Google Docs and WeChat's use nothing else."""
    if appearance.bold is not None:
        style = with_field(style, "bold", appearance.bold)
    if appearance.italic is not None:
        style = with_field(style, "italic", appearance.italic)
    if appearance.struck:
        style = with_field(style, "struck", True)
    return with_field(style, "script", appearance.script) if appearance.script else style
