"""The rules that may apply to a page, found by an element's names and read when first needed."""

from __future__ import annotations

from operator import itemgetter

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
    read_selector,
    subject_of,
)
from smallprint.page._style_sheets import Rule
from smallprint.page._syntax import split
from smallprint.page._views import EVERY_VIEW

EMPHASES = bits(("bold", "italic", "script"))


class _Entry:
    """One selector of a rule. It is read when an element first needs it."""

    def __init__(self, text: str, rule: Rule, used: UsedSheet, declarations: Declarations) -> None:
        self.text, self.rule, self.used, self.declarations = text, rule, used, declarations
        self.forms: list[_Form] | None = None


class _Form:
    """A selector at rest or opened, with the rows that have its names."""

    def __init__(self, selector: Selector, elements: Elements) -> None:
        self.selector, self.rows = selector, elements.having(selector.names)
        self.ancestors = []
        for names, is_parent in reversed(selector.ancestors):
            self.ancestors.append((elements.having(names), is_parent))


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
        self._entries: dict[str, dict[str, list[_Entry]]] = {"": {}}
        """By their subjects: those of the usual facts, and those of each single property."""
        self._waiting: list[tuple[Rule, UsedSheet, Declarations]] = []
        """The rules that set only initial values, until one of their facts is active."""
        self._awaited = 0
        self._rules: list[tuple[Rule, UsedSheet]] = []
        self.notable: list[tuple[int, list[int]]] = []
        """The facts that a rule makes active, and the rows that have its selector's names."""
        for used in sheets.used:
            # Most of a sheet is for other pages, and is passed over by its names.
            rules: dict[Rule, None] = {}
            for name, found in used.sheet.by_name.items():
                for rule in found if elements.named(name) else ():
                    rules[rule] = None
            for rule in rules:
                self._add_rule(rule, used, notable)

    def _add_rule(self, rule: Rule, used: UsedSheet, notable: int) -> None:
        self._rules.append((rule, used))
        declarations = declarations_of(rule.body)
        if not declarations.active:
            self._waiting.append((rule, used, declarations))
            self._awaited |= declarations.names
            return
        for entry in self._index(rule, used, declarations, ""):
            for form in self._forms(entry) if declarations.active & notable else ():
                self._elements.spend(len(form.rows))
                rows = [row for row in form.rows if self._has_ancestors(form, row)]
                self.notable.append((entry.declarations.active, rows))

    def _index(
        self, rule: Rule, used: UsedSheet, declarations: Declarations, single: str
    ) -> list[_Entry]:
        entries, by_key = [], self._entries[single]
        for text in split(rule.selectors, ","):
            text = text.strip()
            self._elements.spend(2)
            if not (key := subject_of(text)) or not (rows := self._elements.named(key)):
                continue
            if key not in self._known_keys and key != ANY and not key.startswith(TAG):
                self._known_keys.add(key)
                for row in rows:
                    self._keys.setdefault(row, []).append(key)
            is_by_tags = "." not in text and "#" not in text
            entries.append(
                _Entry(text, rule, used, _for_tags(declarations) if is_by_tags else declarations)
            )
            by_key.setdefault(key, []).append(entries[-1])
        return entries

    def _index_waiting(self, facts: int) -> None:
        waiting, self._waiting = self._waiting, []
        self._awaited &= ~facts
        for rule, used, declarations in waiting:
            if declarations.names & facts:
                self._index(rule, used, declarations, "")
            elif declarations.names:
                self._waiting.append((rule, used, declarations))

    def _index_single(self, single: str) -> None:
        self._entries[single] = {}
        for rule, used in self._rules:
            self._elements.spend(1 + len(rule.body) // 200)
            body = rule.body.lower()
            may_set = single in body or "unset" in body or "initial" in body or "revert" in body
            if may_set and (found := declarations_of(rule.body, single)).names:
                self._index(rule, used, found, single)

    def _forms(self, entry: _Entry) -> list[_Form]:
        """Nothing if the page lacks one of the selector's names, or the rule is invalid."""
        if entry.forms is None:
            self._elements.spend(10 + len(entry.text))
            entry.forms, selectors = [], entry.rule.selectors
            for selector in read_selector(entry.text):
                form = _Form(selector, self._elements)
                if not form.rows or not all(map(itemgetter(0), form.ancestors)):
                    continue
                if "," in selectors and not are_valid(selectors):
                    break
                self._elements.spend(0 if selector.is_plain else 200 + 4 * len(selector.text))
                if selector.names or selector.is_plain or compile_selector(selector.text):
                    entry.forms.append(form)
        return entry.forms

    def defines(self, name: str) -> bool:
        """Whether a class has a rule of its own that always applies."""
        for used in self._sheets.used:
            for rule in used.sheet.by_name.get(name, ()):
                self._elements.spend(1 + len(rule.selectors) // 50)
                is_always = rule.context.views & used.context.views == EVERY_VIEW
                if is_always and "." + name in map(str.strip, rule.selectors.split(",")):
                    return True
        return False

    def active_by_name(self, row: int) -> int:
        """The facts that the rules for an element's own classes, id or attributes make active."""
        active, by_key = 0, self._entries[""]
        for key in self._keys.get(row, ()):
            entries = by_key.get(key, ())
            self._elements.spend(len(entries) // 4)
            for entry in entries:
                if entry.declarations.active & ~active and self._fitting(entry, row):
                    active |= entry.declarations.active
        return active

    def matches(self, row: int, facts: int, single: str) -> list[Block]:
        """The rules about these facts that match an element, from the least specific."""
        if single not in self._entries:
            self._index_single(single)
        if facts & self._awaited:
            self._index_waiting(facts)
        ranked: list[tuple[Specificity, tuple[int, int, int], Block]] = []
        by_key = self._entries[single]
        for key in (ANY, TAG + self._tags[row], *self._keys.get(row, ())):
            entries = by_key.get(key, ())
            self._elements.spend(len(entries) // 4)
            for entry in entries:
                for form in self._fitting(entry, row) if entry.declarations.names & facts else ():
                    if specificity := self._match(entry, form.selector, row):
                        context, outer = entry.rule.context, entry.used.context
                        source = SHEET, self._sheets.rank_of(outer.layer + context.layer)
                        views = form.selector.views & context.views & outer.views
                        position = entry.used.position, entry.rule.position, len(ranked)
                        ranked.append((specificity, position, (entry.declarations, source, views)))
        ranked.sort()
        return [block for _, _, block in ranked]

    def _fitting(self, entry: _Entry, row: int) -> list[_Form]:
        """The forms of a selector whose names an element and its ancestors have."""
        return [f for f in self._forms(entry) if row in f.rows and self._has_ancestors(f, row)]

    def _has_ancestors(self, form: _Form, row: int) -> bool:
        """Whether the element's ancestors have the selector's names, in its order."""
        reached, parents = [row], self._parents
        for rows, is_parent in form.ancestors:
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

    def _match(self, entry: _Entry, selector: Selector, row: int) -> Specificity | None:
        """The selector's specificity, if it matches an element that has the names for it."""
        self._elements.spend(4 + len(entry.declarations.facts))
        if self._has_shadow_roots and entry.used.tree != self._sheets.tree_of(row):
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
