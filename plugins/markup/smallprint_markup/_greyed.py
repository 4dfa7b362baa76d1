"""Features that a pricing table lists but switches off, by a state or by greying them out."""

from __future__ import annotations

from typing import NamedTuple

from smallprint import Structure, lazy_pattern

_DISABLED = lazy_pattern(
    r"(?:^|\s|--|__|is-|feature-|item-|text-)(?:disabled?|inactive|unavailable)(?!\S)"
)
# These stand in for the colour or opacity that a missing style sheet would give.
_FADED = lazy_pattern(
    r"(?<![\w:])(?:muted|dimmed|faded|gr[ae]yed(?:-out)?|opacity-[1-6][05]"
    r"|text-(?:gr[ae]y|slate|zinc|neutral|stone)-[34]00)(?![\w-])"
)
_DEEPEST = 6  # elements between an item and its icon or its first word
# Next to its neighbour's, an opacity below this share looks switched off.
_FAINT_SHARE = 0.65
# The colour channels of a grey differ by less than this. Most palettes tint their greys.
_GREY_SPREAD = 0.17
# A grey must lie this much nearer to the background than its neighbour's colour does.
_FAINTER_BY = 0.2
# On a light page, a darker grey than this is ordinary secondary text.
_LIGHT_GREY = 0.55


class _Paint(NamedTuple):
    opacity: float
    lightness: float
    is_grey: bool
    is_named_faded: bool


def switched_off(tree: Structure) -> list[int]:
    """The blocks outside lists whose own markup may switch them off."""
    page = tree.page
    rows = {*page.rows_by_class("disab", "inactive", "unavail", "opacity-", "muted", "faded")}
    rows.update(page.rows_with("aria-disabled"))
    rows.update(
        x for x in page.rows_with("style") if "opacity" in (page.attribute(x, "style") or "")
    )
    return sorted([row for row in rows if tree.tags[row] in ("div", "p")])


def is_disabled(tree: Structure, item: int, part: int) -> bool:
    """Whether an item, or an element on the way down to a part of it, says that it is off."""
    return any(
        tree.page.attribute(row, "aria-disabled") == "true" or _DISABLED.search(tree.classes[row])
        for row in _path(tree, item, part)
    )


def is_greyed(tree: Structure, faint: tuple[int, int], usual: tuple[int, int]) -> bool:
    """Whether a part of one item is greyed out beside the same part of another.

    Each pair holds an item and its part. A colour alone says nothing, since pages can be dark.
    """
    own, other = _paint(tree, *faint), _paint(tree, *usual)
    if own.is_named_faded and not other.is_named_faded:
        return True
    if 0 < own.opacity < _FAINT_SHARE * other.opacity:
        return True
    if not other.is_grey:
        return own.is_grey and own.lightness > _LIGHT_GREY
    if other.lightness > 1 - _FAINTER_BY:
        return own.is_grey and other.lightness - own.lightness > 2 * _FAINTER_BY
    return own.is_grey and own.lightness > max(_LIGHT_GREY, other.lightness + _FAINTER_BY)


def _path(tree: Structure, item: int, part: int) -> list[int]:
    return [row for row in (part, *tree.ancestors(part, _DEEPEST)) if row >= item]


def _paint(tree: Structure, item: int, part: int) -> _Paint:
    page, path = tree.page, _path(tree, item, part)
    red, green, blue, opacity = _channels(page.computed_style(part, "color"))
    for row in path:
        if value := page.computed_style(row, "opacity"):
            opacity *= _channels(f"rgb(0 0 0 / {value})")[3]
    spread = max(red, green, blue) - min(red, green, blue)
    is_named = not page.has_all_styles and any(_FADED.search(tree.classes[row]) for row in path)
    return _Paint(opacity, (red + green + blue) / 3, spread < _GREY_SPREAD, is_named)


def _channels(colour: str | None) -> tuple[float, float, float, float]:
    """Red, green, blue and alpha, from 0 to 1. A colour that cannot be read counts as black."""
    if colour is None:
        return 0, 0, 0, 1
    from tinycss2.color4 import parse_color

    found = parse_color(colour)
    space = getattr(found, "space", None)
    if space in ("srgb", "hsl", "hwb"):
        red, green, blue = (channel or 0 for channel in found.to("srgb").coordinates)
        return red, green, blue, found.alpha
    if space == "oklch":
        # Tailwind's palette. Its chroma is about half the spread of the channels.
        lightness, chroma, _ = (channel or 0 for channel in found.coordinates)
        return lightness + chroma, lightness, lightness - chroma, found.alpha
    return 0, 0, 0, 1
