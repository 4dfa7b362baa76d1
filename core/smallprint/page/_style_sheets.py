"""The rules in a page's own `style` elements, found by the class or id that they apply to.

Style sheets are often larger than the page's text, and tokenising them would take longer than the
whole extraction. So they are only split at their braces, and a rule is read when it is asked for.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from smallprint.base import lazy_pattern
from smallprint.page._columns import PageColumns
from smallprint.page._declarations import Fact, read_declarations

_COMMENT = lazy_pattern(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_ALWAYS = lazy_pattern(r"@(?:layer\b.*|media\s+(?:only\s+)?(?:all|screen)\s*)", re.DOTALL)
_NEVER = lazy_pattern(r"@(?:media\s+(?:only\s+)?print\s*|(?:-\w+-)?keyframes\b.*)", re.DOTALL)
# The last class or id of each selector in a list.
_SUBJECTS = lazy_pattern(r"([.#][\w-]++)[^\s,.#>+~]*+\s*+(?:,|$)")
_COMPOUND = lazy_pattern(r"([a-zA-Z][\w-]*+)?((?:[.#][\w-]++)*+)(.*)", re.DOTALL)
_NAME = lazy_pattern(r"[.#][\w-]+")
_PSEUDO_ELEMENT = lazy_pattern(r"::|:(?:before|after|first-l)")
_MOST_RULES = 40  # for one name; the last are kept, since they win
_MOST_ANCESTORS = 24
_LONGEST_SELECTORS = 2000


class Compound(NamedTuple):
    tag: str | None
    names: frozenset[str]
    """Classes and ids, each with its `.` or `#`."""
    is_parent: bool = False
    """Whether a `>` follows it."""


class Rule(NamedTuple):
    rank: tuple[int, int]
    """Its specificity, then its position."""
    subject: Compound
    ancestors: tuple[Compound, ...]
    """From the nearest outwards."""
    certain: bool
    """False if it depends on the screen or on a state, or if its selector is not a simple one."""
    facts: tuple[Fact, ...]


class StyleSheets:
    def __init__(self, page: PageColumns) -> None:
        self._sources: dict[str, list[tuple[int, str, str, bool]]] = {}
        self._rules: dict[str, list[Rule]] = {}
        self._count = 0
        self.hiding: set[str] = set()
        """The names to which some rule may give no size or no display."""
        self._candidates: dict[tuple[str, str, str | None], list[Rule]] = {}
        nodes, self._attribute = page.nodes, page.attribute
        self._tags, self._classes, self._parents = nodes.tags, nodes.classes, nodes.parents
        self._names: list[set[str] | None] = [None] * len(nodes.tags)
        for row in page.rows("style"):
            # A shadow root's rules, and those for a browser without scripts, are not the page's.
            if nodes.tags[nodes.parents[row]] not in ("template", "noscript"):
                media = (page.attribute(row, "media") or "all").strip()
                source = "".join(page.atoms.texts[nodes.starts[row] : nodes.ends[row]])
                if media != "print":
                    self._index(
                        _COMMENT.sub("", source) if "/*" in source else source,
                        media in ("all", "screen"),
                    )

    def rules_for(self, row: int) -> tuple[Rule, ...]:
        """The rules that match an element."""
        if not self._sources:
            return ()
        tag, classes, identifier = self._tags[row], self._classes[row], self._attribute(row, "id")
        if not classes and identifier is None:
            return ()
        if (rules := self._candidates.get((tag, classes, identifier))) is None:
            names = self._names_of(row)
            rules = self._candidates[tag, classes, identifier] = []
            for name in sorted([name for name in names if name in self._sources]):
                for rule in self._named_rules(name):
                    if rule.subject.names <= names and rule.subject.tag in (None, tag):
                        rules.append(rule)
        return tuple([rule for rule in rules if self._has_ancestors(row, rule.ancestors)])

    def _names_of(self, row: int) -> set[str]:
        if (names := self._names[row]) is None:
            names = self._names[row] = {f".{name}" for name in self._classes[row].split()}
            if identifier := self._attribute(row, "id"):
                names.add(f"#{identifier}")
        return names

    def _has_ancestors(self, row: int, ancestors: tuple[Compound, ...]) -> bool:
        steps = _MOST_ANCESTORS
        for ancestor in ancestors:
            tag, names, is_parent = ancestor[0], ancestor[1], ancestor[2]
            while True:
                row, steps = self._parents[row], steps - 1
                if row <= 0 or steps < 0:
                    return False
                if (tag is None or tag == self._tags[row]) and names <= self._names_of(row):
                    break
                if is_parent:
                    return False
        return True

    def _named_rules(self, name: str) -> list[Rule]:
        """The rules whose subject has this class or id."""
        if name not in self._rules:
            sources = self._sources[name][-_MOST_RULES:]
            self._rules[name] = [rule for source in sources for rule in _read(name, *source)]
        return self._rules[name]

    def _index(self, source: str, unconditional: bool) -> None:
        # For each open block: True if its rules always apply, None if they never do.
        applies: list[bool | None] = [unconditional]
        for piece in source.split("}"):
            head, brace, body = piece.rpartition("{")
            if not brace:
                if len(applies) > 1:
                    applies.pop()
                continue
            if "{" in head:
                *blocks, head = head.split("{")
                for block in blocks:
                    applies.append(_within(applies[-1], block.rpartition(";")[2].strip()))
            if applies[-1] is None or not _matters(body) or len(head) > _LONGEST_SELECTORS:
                continue
            names = _SUBJECTS.findall(head)
            self._count += 1
            for name in names:
                self._sources.setdefault(name, []).append((self._count, head, body, applies[-1]))
            if applies[-1] and _may_hide(body):
                self.hiding.update(names)


def _within(outer: bool | None, prelude: str) -> bool | None:
    if outer is None or _NEVER.fullmatch(prelude):
        return None
    return outer and _ALWAYS.fullmatch(prelude) is not None


def _matters(body: str) -> bool:
    return (
        "display" in body
        or "font-weight" in body
        or "visibility" in body
        or "line-through" in body
        or "italic" in body
        or "super" in body
        or "clip:" in body
    )


def _may_hide(body: str) -> bool:
    return (
        "display:none" in body or "display: none" in body or "visibility" in body or "clip:" in body
    )


def _read(name: str, position: int, head: str, body: str, certain: bool) -> list[Rule]:
    rules = []
    for selector in head.rpartition(";")[2].split(","):
        if name not in selector or _PSEUDO_ELEMENT.search(selector):
            continue
        compounds: list[Compound] = []
        simple = True
        for part in selector.replace(">", " > ").split():
            if part == ">" and compounds:
                compounds[-1] = compounds[-1]._replace(is_parent=True)
            elif match := _COMPOUND.fullmatch(part):
                tag, names, rest = match.groups()
                compounds.append(Compound(tag and tag.lower(), frozenset(_NAME.findall(names))))
                simple = simple and not rest
        if name in compounds[-1].names and (facts := read_declarations(body)):
            specificity = 10_000 * selector.count("#") + 100 * selector.count(".")
            specificity += 100 * (not simple) + len([one for one in compounds if one.tag])
            ancestors = tuple(compounds[-2::-1]) if simple else ()
            rank = specificity, position
            rules.append(Rule(rank, compounds[-1], ancestors, certain and simple, facts))
    return rules
