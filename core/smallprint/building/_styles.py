"""The style that an element gives to the text inside it."""

from __future__ import annotations

from functools import cache
from typing import Any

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


_FIELDS = ("bold", "italic", "struck", "code", "script", "hidden")


def with_field(style: Style, field: str, value: Any) -> Style:
    if getattr(style, field) == value:
        return style
    values = [style.bold, style.italic, style.struck, style.code, style.script, style.hidden]
    values[_FIELDS.index(field)] = value
    changed = _unlinked(*values)
    return changed if style.link is None else with_link(changed, style.link)


def with_link(style: Style, link: str | None) -> Style:
    if link is None:
        return _unlinked(
            style.bold, style.italic, style.struck, style.code, style.script, style.hidden
        )
    return Style(
        bold=style.bold,
        italic=style.italic,
        struck=style.struck,
        code=style.code,
        script=style.script,
        link=link,
        hidden=style.hidden,
    )


@cache
def _unlinked(*values: Any) -> Style:
    """There are few such styles, so each is one object, and most compare by identity."""
    return Style(**dict(zip(_FIELDS, values, strict=True))) if any(values) else PLAIN


def with_appearance(style: Style, appearance: Appearance) -> Style:
    """Apply an element's CSS. Editors such as Google Docs and WeChat's use nothing else."""
    if appearance.bold is not None:
        style = with_field(style, "bold", appearance.bold)
    if appearance.italic is not None:
        style = with_field(style, "italic", appearance.italic)
    if appearance.struck:
        style = with_field(style, "struck", True)
    return with_field(style, "script", appearance.script) if appearance.script else style
