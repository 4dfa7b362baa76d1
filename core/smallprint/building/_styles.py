"""The style that an element gives to the text inside it, as a set of bits."""

from __future__ import annotations

from functools import cache

from smallprint.document import PLAIN, Style
from smallprint.page import Appearance

BOLD, ITALIC, STRUCK, CODE, RAISED, LOWERED, HIDDEN = 1, 2, 4, 8, 16, 32, 64
SCRIPT = RAISED | LOWERED
TAG_STYLES = {
    **dict.fromkeys(("b", "strong"), BOLD),
    **dict.fromkeys(("i", "em"), ITALIC),
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
    "sup": RAISED,
    "sub": LOWERED,
}


def with_style(bits: int, added: int) -> int:
    """Text is raised or lowered by the innermost element that does either."""
    return (bits & ~SCRIPT if added & SCRIPT else bits) | added


def with_appearance(bits: int, appearance: Appearance) -> int:
    """Apply an element's CSS. Editors such as Google Docs and WeChat's use nothing else."""
    for bit, is_set in ((BOLD, appearance.bold), (ITALIC, appearance.italic)):
        if is_set is not None:
            bits = bits | bit if is_set else bits & ~bit
    return with_style(bits, STRUCK * appearance.struck | TAG_STYLES.get(appearance.script or "", 0))


def new_style(bits: int, link: str | None) -> Style:
    return Style(
        bold=bits & BOLD != 0,
        italic=bits & ITALIC != 0,
        struck=bits & STRUCK != 0,
        code=bits & CODE != 0,
        script="sup" if bits & RAISED else "sub" if bits & LOWERED else None,
        link=link,
        hidden=bits & HIDDEN != 0,
    )


@cache
def unlinked_style(bits: int) -> Style:
    """There are few such styles, so each is one object, and they compare by identity."""
    return new_style(bits, None) if bits else PLAIN
