"""The rules that may apply to a page, found by an element's names and read when first needed."""

from __future__ import annotations

from operator import itemgetter

from smallprint.base import lazy_pattern
from smallprint.page._blocks import (
    SHEET,
    Block,
    Declarations,
    bits,
    declarations_of,
    shared_declarations,
)
from smallprint.page._elements import ANY, TAG, Element, Elements
from smallprint.page._page_sheets import PageSheets, UsedSheet
from smallprint.page._selectors import (
    Selector,
    Specificity,
    are_valid,
    compile_selector,
    owners_of,
    read_selectors,
)
from smallprint.page._style_sheets import Rule
from smallprint.page._views import EVERY_VIEW

EMPHASES = bits(("bold", "italic", "script"))
PARTS = ("::before", "::after")
"""The `content` of each is read as a single property of its element."""
_ALL = lazy_pattern(r"all\s*[:/]")  # the property that sets every other one


class _Rule:
    """A style rule with those of its selectors that may match on this page."""

    def __init__(self, selectors: list[Selector], rule: Rule, used: UsedSheet) -> None:
        self.written, self.body, views, layer = rule
        self.selectors, self.tree = selectors, used.tree
        self.views, self.layer = views & used.context.views, used.context.layer + layer
        self._lowered, self._sets_all = "", False

    def may_set(self, name: str) -> bool:
        if not self._lowered:
            self._lowered = self.body.lower()
            self._sets_all = "all" in self._lowered and _ALL.search(self._lowered) is not None
        return self._sets_all or name in self._lowered


class _Entry:
    """One selector of a rule, with what the rule declares."""

    def __init__(self, selector: Selector, rule: _Rule, position: int, found: Declarations) -> None:
        self.selector, self.rule, self.position = selector, rule, position
        is_by_tags = "." not in selector.text and "#" not in selector.text
        self.declarations = _for_tags(found) if is_by_tags else found
        self.rows: frozenset[int] | None = None
        """The rows that have the subject's names, once an element has needed them."""
        self.ancestors: list[tuple[frozenset[int], bool]] = []


class RuleIndex:
    def __init__(self, elements: Elements, sheets: PageSheets, notable: int) -> None:
        """`notable` holds the facts for which every element that may have one is sought."""
        self._elements, self._sheets = elements, sheets
        self._tags, self._parents = elements.nodes.tags, elements.nodes.parents
        self._has_shadow_roots = bool(sheets.shadow_roots())
        self._tested: dict[tuple[str, int], bool] = {}
        self._keys: dict[int, list[str]] = {}
        """The classes, ids and attributes of each row that some selector's subject has."""
        self._known_keys: set[str] = set()
        self._entries: dict[str, dict[str, list[_Entry]]] = {}
        """By their subjects: those of the usual facts, and those of each single property."""
        self._rules: list[_Rule] = []
        self.defined: set[str] = set()
        """The selectors that always apply, such as `.hide`."""
        self.notable: list[tuple[int, list[int]]] = []
        """The facts that a rule makes active, and the rows that have its selector's names."""
        self._names = elements.names()
        for used in sheets.used:
            for written in used.sheet.rules:
                self._add_rule(written, used, self._rules)
        for rule in self._rules:
            self._define(rule)
        for entries in self._index("").values():
            for entry in entries:
                self._note(entry, notable)

    def _define(self, rule: _Rule) -> None:
        for selector in rule.selectors if rule.views == EVERY_VIEW else ():
            self.defined.add(selector.text)

    def _note(self, entry: _Entry, facts: int) -> None:
        if entry.declarations.active & facts:
            self._elements.spend(len(self._rows(entry)))
            fitting = [row for row in self._rows(entry) if self._has_ancestors(entry, row)]
            self.notable.append((entry.declarations.active, fitting))

    def _add_rule(self, written: Rule, used: UsedSheet, rules: list[_Rule]) -> None:
        self._elements.spend(1 + len(written[0]) // 20)
        if selectors := read_selectors(written[0], self._names):
            self._elements.spend(10 * len(selectors))
            rules.append(_Rule(selectors, written, used))

    def _rules_for(self, part: str) -> list[_Rule]:
        """The rules for a part such as `::before`, with the selectors of its element."""
        rules: list[_Rule] = []
        for used in self._sheets.used:
            for selectors, body, views, layer in used.sheet.generating:
                if owners := owners_of(selectors, part):
                    self._add_rule((owners, body, views, layer), used, rules)
        return rules

    def generating_rows(self, part: str) -> set[int]:
        """The elements to whose part some rule may give text."""
        rows: set[int] = set()
        for entries in self._index(part).values():
            for entry in entries:
                if entry.declarations.active:
                    self._elements.spend(len(self._rows(entry)))
                    rows.update([row for row in self._rows(entry) if self._fits(entry, row)])
        return rows

    def _index(self, single: str) -> dict[str, list[_Entry]]:
        """The rules that set any of the usual facts, or else a `single` property."""
        by_key = self._entries[single] = {}
        rules = self._rules_for(single) if single in PARTS else self._rules
        single = "content" if single in PARTS else single
        for position, rule in enumerate(rules):
            self._elements.spend(1 + len(rule.body) // 200)
            if single and not rule.may_set(single):
                continue
            declarations = declarations_of(rule.body, single)
            for selector in rule.selectors if declarations.names else ():
                key = selector.key()
                by_key.setdefault(key, []).append(_Entry(selector, rule, position, declarations))
                if key not in self._known_keys and key != ANY and not key.startswith(TAG):
                    self._known_keys.add(key)
                    for row in self._elements.named(key):
                        self._keys.setdefault(row, []).append(key)
        return by_key

    def _rows(self, entry: _Entry) -> frozenset[int]:
        """The rows that have the names of a selector's subject. An invalid rule has none."""
        if entry.rows is None:
            selector, elements, written = entry.selector, self._elements, entry.rule.written
            entry.rows = elements.having(selector.names)
            for names, is_parent in reversed(selector.ancestors):
                entry.ancestors.append((elements.having(names), is_parent))
            elements.spend(0 if selector.is_plain else 200 + 4 * len(selector.text))
            is_possible = entry.rows and all(map(itemgetter(0), entry.ancestors))
            if is_possible and not (selector.names or selector.is_plain):
                is_possible = compile_selector(selector.text) is not None
            if not is_possible or ("," in written and not are_valid(written)):
                entry.rows = frozenset()
        return entry.rows

    def active_by_name(self, row: int) -> int:
        """The facts that the rules for an element's own classes, id or attributes make active."""
        active, by_key = 0, self._entries[""]
        for key in self._keys.get(row, ()):
            entries = by_key.get(key, ())
            self._elements.spend(len(entries) // 4)
            for entry in entries:
                if entry.declarations.active & ~active and self._fits(entry, row):
                    active |= entry.declarations.active
        return active

    def matches(self, row: int, facts: int, single: str) -> list[Block]:
        """The rules about these facts that match an element, from the least specific."""
        by_key = self._entries[single] if single in self._entries else self._index(single)
        ranked: list[tuple[Specificity, int, int, Block]] = []
        for key in (ANY, TAG + self._tags[row], *self._keys.get(row, ())):
            entries = by_key.get(key, ())
            self._elements.spend(len(entries) // 4)
            for entry in entries:
                is_wanted = entry.declarations.names & facts and self._fits(entry, row)
                if is_wanted and (specificity := self._match(entry, row)):
                    source = SHEET, self._sheets.rank_of(entry.rule.layer)
                    block = entry.declarations, source, entry.selector.views & entry.rule.views
                    ranked.append((specificity, entry.position, len(ranked), block))
        ranked.sort()
        return [block for _, _, _, block in ranked]

    def _fits(self, entry: _Entry, row: int) -> bool:
        """Whether an element and its ancestors have the selector's names."""
        return row in self._rows(entry) and self._has_ancestors(entry, row)

    def _has_ancestors(self, entry: _Entry, row: int) -> bool:
        """Whether the element's ancestors have the selector's names, in its order."""
        reached, parents = [row], self._parents
        for rows, is_parent in entry.ancestors:
            if is_parent:
                reached = [parents[row] for row in reached if parents[row] in rows]
            else:
                row, reached, steps = reached[0], [], 0
                while row > 0:
                    row, steps = parents[row], steps + 1
                    if row in rows:
                        reached.append(row)
                self._elements.spend(1 + steps // 8)
            if not reached:
                return False
        return True

    def _match(self, entry: _Entry, row: int) -> Specificity | None:
        """The selector's specificity, if it matches an element that has the names for it."""
        selector = entry.selector
        self._elements.spend(4 + len(entry.declarations.facts))
        if self._has_shadow_roots and entry.rule.tree != self._sheets.tree_of(row):
            return None
        if selector.is_plain:
            return selector.specificity()
        if not (compiled := compile_selector(selector.text)):
            return None
        if (key := (selector.text, row)) not in self._tested:
            self._tested[key] = compiled[0](Element(self._elements, row))
        return compiled[1] if self._tested[key] else None


def _for_tags(declarations: Declarations) -> Declarations:
    """What a rule with only tags says of emphasis is the site's typography, and is left out."""
    if not declarations.names & EMPHASES:
        return declarations
    facts = [fact for fact in declarations.facts if not bits([fact.name]) & EMPHASES]
    return shared_declarations(tuple(facts))
