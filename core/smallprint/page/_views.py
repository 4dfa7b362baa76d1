"""The views in which a page is judged, and the at-rules that hold in each.

A page is judged in a wide window and on a phone, each at rest and with everything opened that a
reader can open. A set of views is an integer with one bit for each.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise

from smallprint.base import lazy_pattern

VIEWS = WIDE, PHONE, _WIDE_OPENED, _PHONE_OPENED = 1, 2, 4, 8
AT_REST = WIDE | PHONE
OPENED = _WIDE_OPENED | _PHONE_OPENED
EVERY_VIEW = AT_REST | OPENED

PIXELS = {"": 1.0, "px": 1.0, "em": 16.0, "rem": 16.0, "pt": 4 / 3, "in": 96.0, "cm": 37.8}
_SCREEN = """color 8, resolution 1, device-pixel-ratio 1, prefers-color-scheme light,
    prefers-reduced-motion no-preference, prefers-contrast no-preference, forced-colors none,
    scripting enabled, display-mode browser, monochrome 0"""
_DEVICES = {
    WIDE | _WIDE_OPENED: "width 1280, height 800, aspect-ratio 1.6, orientation landscape,"
    " hover hover, pointer fine",
    PHONE | _PHONE_OPENED: "width 390, height 844, aspect-ratio 0.46, orientation portrait,"
    " hover none, pointer coarse",
}
_FEATURES = {
    views: dict(map(str.split, f"{own}, {_SCREEN}".split(","))) for views, own in _DEVICES.items()
}
_UNITS = PIXELS | {"dppx": 1.0, "x": 1.0, "dpi": 1 / 96}
# Brackets are evaluated in passes, so a longer condition, which no real page has, never holds.
_LONGEST_CONDITION = 1000

_INNERMOST = lazy_pattern(r"\(([^()]*)\)")
_FUNCTION = lazy_pattern(r"(?<![\w-])(?!not\(|and\(|or\()[\w-]+\(")
_CALCULATION = lazy_pattern(r"calc\(([^()]*)\)")
_TERM = lazy_pattern(r"(-?)\s*(\d*\.?\d+)([a-z]*)")
_COMPARISON = lazy_pattern(r"([<>]=?|=)")
_FEATURE_PREFIX = lazy_pattern(r"-webkit-|any-|device-(?!pixel)")
_OTHER_BROWSERS = lazy_pattern(r"-(?:moz|ms|o|apple)-|-webkit-(?:touch-callout|overflow-scrolling)")
_LOGIC = frozenset({"not", "and", "or", "true", "false"})
_TRUE = frozenset({"true", "all", "screen"})


@lru_cache(maxsize=2048)
def views_of(at_rule: str, condition: str) -> int:
    """Where the rules inside a `media`, `supports` or `container` rule apply."""
    condition = condition.lower().strip()
    if len(condition) > _LONGEST_CONDITION:
        return 0
    if at_rule == "supports":
        return EVERY_VIEW * _holds(_FUNCTION.sub("(", condition), _is_supported)
    if at_rule == "container":
        # A container's size is unknown, so its rules can show text but never hide it.
        return OPENED
    queries = _CALCULATION.sub(lambda found: str(_number(found[1])), condition or "all").split(",")
    return sum(
        views
        for views in _FEATURES
        if any(_holds(query, partial(_has_feature, views)) for query in queries)
    )


def _holds(condition: str, test: Callable[[str], bool]) -> bool:
    def evaluate(bracket: re.Match[str]) -> str:
        is_logic = _LOGIC.issuperset(bracket[1].split())
        return " true " if (_combine if is_logic else test)(bracket[1]) else " false "

    found = 1
    while found:
        condition, found = _INNERMOST.subn(evaluate, condition)
    return _combine(condition)


def _combine(condition: str) -> bool:
    """The value of a condition without brackets, such as `not screen and true`."""
    words = condition.split()
    negated = words[:1] == ["not"]
    words = words[1:] if negated or words[:1] == ["only"] else words
    values = [word in _TRUE for word in words[::2]]
    if not values or not {"and", "or"}.issuperset(words[1::2]):
        return False
    return (any(values) if "or" in words else all(values)) != negated


def _is_supported(declaration: str) -> bool:
    return not _OTHER_BROWSERS.search(declaration)


@lru_cache(maxsize=2048)
def _has_feature(views: int, test: str) -> bool:
    features = _FEATURES[views]
    name, colon, wanted = map(str.strip, _FEATURE_PREFIX.sub("", test).partition(":"))
    if colon:
        sign = {"min-": ">=", "max-": "<="}.get(name[:4])
        name = f"{name[4:]}{sign}{wanted}" if sign else f"{name}={wanted}"
    terms = [term.strip() for term in _COMPARISON.split(name)]
    if features.keys().isdisjoint(terms):
        return False
    if len(terms) == 1:
        return features[name] not in ("0", "none", "no-preference")
    values = [features.get(term, term) for term in terms[::2]]
    if not all(map(_TERM.match, values)):
        return values[0] == values[1]
    return all(
        ("<" if left < right else ">" if left > right else "=") in sign
        for (left, right), sign in zip(pairwise(map(_number, values)), terms[1::2], strict=True)
    )


def _number(text: str) -> float:
    """The value of a length, a sum of lengths or a ratio."""
    above, below = (
        sum(float(sign + size) * _UNITS.get(unit, 1) for sign, size, unit in _TERM.findall(part))
        for part in text.partition("/")[::2]
    )
    return above / (below or 1)
