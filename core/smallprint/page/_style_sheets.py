"""The rules of one style sheet. They are only cut apart here, and read when a page needs them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from smallprint.base import Limits, lazy_pattern
from smallprint.page._syntax import find, split, without_comments
from smallprint.page._views import EVERY_VIEW, OPENED, views_of

Layer = tuple[object, ...]
"""The names of a cascade layer, from the outermost. An anonymous layer's name equals no other."""

_LONGEST_REMEMBERED = 2_000_000  # characters, so that the cache stays small
_STRING = r"""\"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
_AT_RULE = lazy_pattern(r"@([\w-]*)\s*(.*)", re.DOTALL)
_IMPORT = lazy_pattern(
    rf"(?:url\(\s*)?(?P<address>{_STRING}|[^\s)]*)\s*\)?\s*"
    r"(?P<layered>layer(?:\((?P<layer>[^()]*)\))?)?\s*"
    r"(?:supports(?P<supports>\((?:[^()]|\([^()]*\))*\)))?(?P<media>.*)",
    re.DOTALL | re.IGNORECASE,
)
_PARENT = lazy_pattern(rf"{_STRING}|\\.|(&)")
_COUNTER_STYLE = lazy_pattern(r"counter\([^(),]*,\s*([\w-]+)")
_MARKER = lazy_pattern(r"::?(?:before|marker)(?![\w-])")
_SCOPE_END = lazy_pattern(r"\)\s*to\s*\(")


class Context:
    """What the blocks around a declaration say about it."""

    def __init__(self, views: int = EVERY_VIEW, layer: Layer = (), selectors: str = "") -> None:
        self.views, self.layer = views, layer
        self.selectors = selectors
        """Those of the innermost style rule."""


Rule = tuple[str, str, int, Layer]
"""A style rule's selectors and declarations as they were written, its views and its layer."""


class Import(NamedTuple):
    address: str
    context: Context


class StyleSheet:
    def __init__(self, text: str, limits: Limits) -> None:
        self.rules: list[Rule] = []
        self.generating: list[Rule] = []
        """Those of the rules that may give `content` to a `::before` or an `::after`."""
        self.statements: list[Import | Layer] = []
        """The sheets that it imports and the layers that it declares, in order."""
        self.steps = 0
        """The work of reading it, as `limits.style_steps` counts it."""
        self._limits, self._most_steps = limits, limits.style_steps
        self._spend(len(text) // 10)
        self._read(text.lstrip().removeprefix("<!--"))

    def _read(self, text: str) -> None:
        context, outer = Context(), list[Context]()
        start, size, is_broken = 0, len(text), False
        while start < size:
            self._spend(3)
            end = find(text, start, "{", "}")
            piece = without_comments(text[start:end])
            start = end + 1
            if end == size or text[end] == "}":
                if context.selectors:
                    self._add(piece, context)
                elif ";" in piece or end == size:
                    self._read_statements(split(piece, ";"), context)
                # A stray brace or semicolon becomes a part of the next rule, which is then invalid.
                is_broken = not outer
                context = outer.pop() if outer else context
                continue
            if ";" in piece:
                *statements, piece = split(piece, ";")
                is_broken = not self._read_statements(statements, context) or is_broken
            outer.append(context)
            context = Context(views=0) if is_broken else self._enter(piece.strip(), context)
            is_broken = False

    def _add(self, body: str, context: Context) -> None:
        if context.views and body:
            self._spend(len(context.selectors) // 10)
            selectors, views, layer = context.selectors, context.views, context.layer
            self.rules.append((selectors, body, views, layer))
            # A contract may draw its markers: `li::before {content: counter(n, lower-roman)}`.
            if "counter(" in body and (style := _COUNTER_STYLE.search(body)):
                body = f"list-style-type: {style[1]} !important"
                self.rules.append((_MARKER.sub("", selectors), body, views, layer))
            elif "content" in body and (":before" in selectors or ":after" in selectors):
                self.generating.append((selectors, body, views, layer))

    def _enter(self, head: str, context: Context) -> Context:
        views, layer, parent = context.views, context.layer, context.selectors
        if not head.startswith("@") or not (at_rule := _AT_RULE.match(head)):
            return Context(views, layer, self._nest(head, parent) if parent else head)
        self._spend(len(parent) + 4 * len(head))
        name, prelude = at_rule[1].lower(), at_rule[2]
        if name in ("media", "supports", "container"):
            return Context(views & views_of(name, prelude), layer, parent)
        if name == "layer":
            return Context(views, self._declare(prelude, context), parent)
        if name == "scope" and prelude.startswith("("):
            # The lower bound of a scope is not followed, so such rules never hide text.
            views &= OPENED if _SCOPE_END.search(prelude) else EVERY_VIEW
            return Context(views, layer, ":where" + _SCOPE_END.sub("):is(*,", prelude))
        return Context(views=0)

    def _nest(self, selectors: str, parent: str) -> str:
        """Write nested selectors out in full. Their size can double at each level."""
        nested, wrapped = [], f":is({parent})"
        self._spend(len(parent) * (1 + selectors.count("&") + selectors.count(",")))
        leading = wrapped if "," in parent else parent
        for selector in map(str.strip, split(selectors, ",")):
            rest = _PARENT.sub(lambda part: wrapped if part[1] else part[0], selector.lstrip("&"))
            if selector.startswith("&"):
                # Sass would join `&-title` to its parent's name. A browser drops the rule.
                nested.append(wrapped + rest if rest[:1] in "-_" and rest else leading + rest)
            elif rest == selector or selector.startswith((">", "+", "~")):
                nested.append(f"{leading} {rest}")
            else:
                nested.append(rest)
        return ",".join(nested)

    def _read_statements(self, statements: list[str], context: Context) -> bool:
        """Read what ends in a semicolon. False if some of it has no place there."""
        if context.selectors:
            self._add(";".join(statements), context)
            return True
        for statement in statements:
            if not (at_rule := _AT_RULE.match(statement.strip())):
                return False
            self._spend(4 * min(len(statement), 1000))
            name, prelude = at_rule[1].lower(), at_rule[2]
            if name == "layer":
                for layer in prelude.split(","):
                    self._declare(layer, context)
            elif name == "import" and not self.rules and (found := _IMPORT.match(prelude)):
                views = context.views & views_of("media", found["media"])
                views &= views_of("supports", found["supports"] or "true")
                inner = Context(views, _layer(found["layer"] or "") if found["layered"] else ())
                self.statements.append(Import(found["address"].strip("\"'"), inner))
        return True

    def _declare(self, name: str, context: Context) -> Layer:
        layer = context.layer + _layer(name)
        self._spend(len(layer) ** 2)
        if context.views:
            self.statements.append(layer)
        return layer

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self._most_steps:
            self._limits.check("style_steps", self.steps)


def _layer(name: str) -> Layer:
    return tuple(name.strip().split(".")) if name.strip() else (object(),)


_remembered = lru_cache(maxsize=32)(StyleSheet)


def read_style_sheet(text: str, limits: Limits) -> StyleSheet:
    """The pages of a site share their sheets, so the latest are remembered by their content."""
    return (_remembered if len(text) <= _LONGEST_REMEMBERED else StyleSheet)(text, limits)
