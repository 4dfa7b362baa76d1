"""Finds where a page might become too costly for Lexbor, which has no limits and cannot be stopped.

The standard's tree builder takes quadratic time on deep nesting, and it copies each unclosed
formatting element into every later block. The estimate errs high and refuses no page for either:
it names a prefix that is still cheap to parse, and the real tree of that prefix decides.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from smallprint.base import Limits, lazy_pattern
from smallprint.parsers._markup import (
    ATTRIBUTES,
    COMMENT,
    FLAGS,
    NAME,
    NAME_END,
    RAW_TEXT,
    split_attributes,
)

FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())
_MERGED = frozenset({"html", "body"})
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_SHAPES = frozenset("circle ellipse line path polygon polyline rect stop use".split())
_ENDED_BY = {
    "p": ("p",),
    "li": ("li", "p"),
    "dd": ("dd", "dt", "p"),
    "dt": ("dd", "dt", "p"),
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
    "option": ("option",),
}
# The standard keeps this many identical formatting elements active, and one link.
_MOST_ALIKE = 3
_CHARACTERS_PER_NODE = 200
# Ten times the depth limit in tags, all of them nested, takes Lexbor about half a second.
_HARMLESS_DEPTHS = 10

_COPIED_TAG = lazy_pattern(
    rf"<({'|'.join(sorted(FORMATTING | _MERGED))}){NAME_END}({ATTRIBUTES})", FLAGS
)
_TOKEN = lazy_pattern(rf"<(?:(/?)({NAME})({ATTRIBUTES})|{COMMENT})", FLAGS)
_RAW_TEXT_END = {name: lazy_pattern(rf"</{name}{NAME_END}|\Z", FLAGS) for name in RAW_TEXT}


def risky_prefixes(text: str, limits: Limits) -> Iterator[int]:
    """The length of each prefix to try against the limits before any more is parsed."""
    tags = text.count("<")
    copied = Counter(_COPIED_TAG.findall(text))
    # Every `body` tag adds its attributes to the one element, and so does every `html` tag.
    merged = (rest for name, rest in copied if name.lower() in _MERGED)
    limits.check("element_attributes", len({a for r in merged for a in split_attributes(r)}))
    if tags <= _HARMLESS_DEPTHS * limits.depth and tags * _full_weight(copied) <= 2 * limits.nodes:
        return
    yield from _scan(text, limits)


def _weight(attributes: str) -> int:
    """What one copy of an element costs, in nodes."""
    return 1 + len(split_attributes(attributes)) + len(attributes) // _CHARACTERS_PER_NODE


def _full_weight(copied: Counter[tuple[str, str]]) -> int:
    """What a block would cost if no formatting element were ever closed."""
    longest_link = max((rest for name, rest in copied if name in "aA"), key=len, default="")
    return _weight(longest_link) + sum(
        _weight(rest) * min(count, _MOST_ALIKE)
        for (name, rest), count in copied.items()
        if name not in "aA"
    )


class _Open(NamedTuple):
    """An element that may still be open, with totals for it and all around it."""

    name: str
    source: str
    weight: int
    link_weight: int
    foreign: bool


class _Unclosed:
    """The elements not known to be closed. Only an end tag of the innermost one is believed."""

    def __init__(self) -> None:
        self.stack = [_Open("", "", 0, 0, False)]
        self._alike = Counter[str]()

    def start(self, name: str, rest: str) -> None:
        while self.stack[-1].name in _ENDED_BY.get(name, ()):
            self.stack.pop()
        _, _, weight, link_weight, foreign = self.stack[-1]
        if name in _VOID or (foreign and name in _SHAPES and rest.endswith("/>")):
            return
        source = ""
        if name == "a":
            link_weight = max(link_weight, _weight(rest))
        elif name in FORMATTING:
            source = name + rest
            self._alike[source] += 1
            weight += _weight(rest) if self._alike[source] <= _MOST_ALIKE else 0
        foreign = foreign or name in ("svg", "math")
        self.stack.append(_Open(name, source, weight, link_weight, foreign))

    def end(self, name: str) -> bool:
        if name != self.stack[-1].name:
            return False
        if source := self.stack.pop().source:
            self._alike[source] -= 1
        return True


def _scan(text: str, limits: Limits) -> Iterator[int]:
    unclosed, position, copies = _Unclosed(), 0, 0
    # Each false alarm doubles its threshold, so that the prefixes together stay linear in cost.
    most_open, most_copies = 2 * limits.depth, limits.nodes
    while token := _TOKEN.search(text, position):
        position = token.end()
        slash, name, rest = token.groups()
        if name is None:
            continue
        name = name.lower()
        if not slash:
            unclosed.start(name, rest)
        elif unclosed.end(name):
            continue
        innermost = unclosed.stack[-1]
        copies += innermost.weight + innermost.link_weight
        if len(unclosed.stack) > most_open:
            most_open *= 2
            yield position
        elif copies > most_copies:
            most_copies *= 2
            yield position
        if name in _RAW_TEXT_END and not (slash or innermost.foreign):
            end = _RAW_TEXT_END[name].search(text, position)
            position = end.start() if end else position
