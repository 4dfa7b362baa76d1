"""The cascade: which declarations apply to an element, and the values that it inherits."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import lru_cache, partial
from typing import Any

from smallprint.base import lazy_pattern
from smallprint.page._blocks import (
    BROWSER,
    INLINE,
    SHEET,
    SINGLE,
    Block,
    bits,
    declarations_of,
    shared_declarations,
    winners,
)
from smallprint.page._class_names import class_facts
from smallprint.page._declarations import Fact, Unresolved, read_declaration
from smallprint.page._elements import Elements
from smallprint.page._page_sheets import PageSheets
from smallprint.page._rule_index import PARTS, RuleIndex
from smallprint.page._views import EVERY_VIEW, VIEWS

Values = tuple[Any, ...]
"""A fact's value in each view."""

_BROWSER = BROWSER, ()
_INLINE = INLINE, ()
# What a sheet in the snapshot says outranks what a class name suggests.
_GUESSED = SHEET, ()
_UNSET: Values = (None,) * len(VIEWS)
# Custom properties that refer to each other, or fallbacks inside each other.
_DEEPEST_VARIABLE = 16
_VARIABLE = lazy_pattern(r"var\(\s*(--[^\s,()]*)\s*(,(?:[^()]|(?<!var)\([^()]*\))*)?\)")
_REFERENCE = lazy_pattern(r"var\(\s*(--[^\s,()]*)")
_UNDEFINED = "\0"
_LONGEST_VALUE = 200

_LIST_TYPES = {
    "1": "decimal",
    "a": "lower-alpha",
    "A": "upper-alpha",
    "i": "lower-roman",
    "I": "upper-roman",
}
# The browser's own sheet.
_BY_TAG = {
    "s": "text-decoration: line-through",
    "strike": "text-decoration: line-through",
    "ol": "list-style-type: decimal",
    "ul": "list-style-type: disc",
}


class Cascade:
    def __init__(self, elements: Elements, sheets: PageSheets, notable: int) -> None:
        """`notable` holds the facts for which every element that may have one is sought."""
        self._elements, self._is_whole = elements, sheets.is_whole
        self._classes, self._parents = elements.nodes.classes, elements.nodes.parents
        self._rules = RuleIndex(elements, sheets, notable) if sheets.used else None
        self._guesses: dict[str, Block | None] = {}
        self._inherited: dict[str, dict[int, Values]] = {}
        self._resolving: list[tuple[int, str]] = []
        self._defaults = _browser_defaults(elements, is_whole=sheets.is_whole)
        self.styles = {
            row: elements.attributes.get(row, "style") or ""
            for row in elements.attributes.rows_with("style")
        }
        """Each `style` attribute, by its row."""
        self.notable: dict[int, int] = {}
        """The notable facts that each element may have, class names aside."""
        found = [(declarations_of(body).active, (row,)) for row, body in self._defaults.items()]
        found += [(declarations_of(body).active, (row,)) for row, body in self.styles.items()]
        for active, rows in (*found, *(self._rules.notable if self._rules else ())):
            for row in rows if active & notable else ():
                self.notable[row] = self.notable.get(row, 0) | active

    def blocks(self, row: int, facts: int, active: int = 0, single: str = "") -> tuple[Block, ...]:
        """The blocks that decide these facts for an element, or else its `single` property.

        Rules are sought only for a fact that is `active`, or that the element's attributes or a
        notable rule make so. Any other has its initial value, which spares most selectors a test.
        """
        blocks: list[Block] = []
        if row in self._defaults:
            blocks.append((declarations_of(self._defaults[row], single), _BROWSER, EVERY_VIEW))
        if row in self.styles:
            self._elements.spend(len(self.styles[row]) // 100)
            blocks.append((declarations_of(self.styles[row], single), _INLINE, EVERY_VIEW))
        classes = self._classes[row]
        if classes and not self._is_whole and not single and (guess := self._guess(classes)):
            blocks.append(guess)
        if self._rules is not None:
            for declarations, _, _ in blocks:
                active |= declarations.active
            active, sought, matched = active | self.notable.get(row, 0), 0, []
            # A rule that is found for one fact can make another active.
            while facts & active & ~sought:
                sought = facts & active
                matched = self._rules.matches(row, sought, single)
                for declarations, _, _ in matched:
                    active |= declarations.active
            blocks += matched
        for index in range(len(blocks)):
            declarations = blocks[index][0]
            if declarations.unresolved & facts:
                blocks[index] = self._resolve(blocks[index], row, facts)
        return tuple(blocks)

    def active_by_name(self, row: int) -> int:
        return 0 if self._rules is None else self._rules.active_by_name(row)

    def generating_rows(self) -> set[int]:
        if self._rules is None:
            return set()
        return self._rules.generating_rows(PARTS[0]) | self._rules.generating_rows(PARTS[1])

    def own(self, row: int, single: str, name: str) -> Any:
        """A single property that is not inherited, in a wide window."""
        return winners(self.blocks(row, SINGLE, SINGLE, single))[0].get(name)

    def _guess(self, classes: str) -> Block | None:
        """What well-known class names stand for, unless a sheet in the snapshot defines them."""
        if (guess := _guessed(classes)) is None or self._rules is None:
            return guess
        if classes not in self._guesses:
            undefined = [name for name in classes.split() if f".{name}" not in self._rules.defined]
            self._guesses[classes] = _guessed(" ".join(undefined))
        return self._guesses[classes]

    def inherited(self, row: int, name: str) -> Values:
        """The value that an element has by itself, or else inherits."""
        known, path = self._inherited.setdefault(name, {0: _UNSET}), []
        facts = bits((name,))
        single = name.replace("list-style-type", "list-style") if facts == SINGLE else ""
        while (values := known.get(row)) is None:
            self._elements.spend(4)
            blocks = self.blocks(row, facts, facts, single)
            own = tuple([view.get(name) for view in winners(blocks)]) if blocks else _UNSET
            path.append((row, own))
            row = self._parents[row] if None in own else 0
        for row, own in reversed(path):
            if own is not _UNSET:
                values = tuple([o if v is None else v for v, o in zip(own, values, strict=True)])
            known[row] = values
        return values

    def _resolve(self, block: Block, row: int, wanted: int) -> Block:
        """The block with an element's custom properties in place of each `var()`."""
        facts = []
        for fact in block[0].facts:
            if isinstance(fact.value, Unresolved) and bits((fact.name,)) & wanted:
                self._elements.spend(len(fact.value.text))
                facts += _substituted(fact, self._variables(fact.value, row))
            elif not isinstance(fact.value, Unresolved):
                facts.append(fact)
        self._elements.spend(4 * len(facts))
        return shared_declarations(tuple(facts)), block[1], block[2]

    def _variables(self, value: Unresolved, row: int) -> tuple[tuple[str, Values], ...]:
        """The custom properties that a value names, apart from those that need it in turn."""
        if len(self._resolving) > _DEEPEST_VARIABLE:
            return ()
        self._resolving.append((row, value.property))
        names = [
            name for name in _REFERENCE.findall(value.text) if (row, name) not in self._resolving
        ]
        found = tuple([(name, self.inherited(row, name)) for name in names])
        self._resolving.pop()
        return found


@lru_cache(maxsize=1024)
def _substituted(fact: Fact, variables: tuple[tuple[str, Values], ...]) -> list[Fact]:
    """The fact in each view, given the values of the custom properties there."""
    views_by_text: dict[str, int] = defaultdict(int)
    for index, view in enumerate(VIEWS):
        known = {name: values[index] for name, values in variables}
        text = fact.value.text
        for _ in range(text.count("var(")):
            text = _VARIABLE.sub(partial(_variable, known), text)[:_LONGEST_VALUE]
        views_by_text[text] |= view
    facts = []
    for text, views in views_by_text.items():
        is_defined = _UNDEFINED not in text and "var(" not in text
        read = read_declaration(fact.value.property, text) if is_defined else ()
        # An invalid value inherits, unless it is a custom property's.
        invalid = False if fact.name.startswith("--") else None
        value = next((one.value for one in read if one.name == fact.name), invalid)
        facts.append(Fact(fact.name, value, fact.important, views))
    return facts


def _variable(known: dict[str, Any], reference: re.Match[str]) -> str:
    value = known.get(reference[1])
    return value if isinstance(value, str) else reference[2][1:] if reference[2] else _UNDEFINED


def _browser_defaults(elements: Elements, *, is_whole: bool) -> dict[int, str]:
    """The declarations of the browser's own sheet, for the elements that have any."""
    attributes, by_tag = elements.attributes, elements.by_tag
    found = {row: body for tag, body in _BY_TAG.items() for row in by_tag.get(tag, ())}
    for row in attributes.rows_with("type"):
        if elements.nodes.tags[row] in ("ol", "li"):
            marker = _LIST_TYPES.get(attributes.get(row, "type") or "")
            found[row] = f"list-style-type: {marker}" if marker else found.get(row, "")
    closed = [row for row in by_tag.get("dialog", ()) if attributes.get(row, "open") is None]
    # A sheet that the snapshot lacks usually upholds the `hidden` attribute.
    hiding = "; display: none" if is_whole else "; display: none !important"
    # Alpine.js cloaks what it will not show at first, such as the prices for a yearly plan.
    cloaked = [row for row in attributes.rows_with("x-cloak") if attributes.get(row, "x-show")]
    for row in (*attributes.rows_with("hidden"), *closed, *(() if is_whole else cloaked)):
        found[row] = found.get(row, "") + hiding
    return found


@lru_cache(maxsize=1024)
def _guessed(classes: str) -> Block | None:
    facts = class_facts(classes)
    return (shared_declarations(facts), _GUESSED, EVERY_VIEW) if facts else None
