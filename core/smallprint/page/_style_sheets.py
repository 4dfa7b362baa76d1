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
_COMPOUND = lazy_pattern(r"([a-zA-Z][\w-]*+)?((?:[.#][\w-]++)*+)(.*)", re.DOTALL)
_NAME = lazy_pattern(r"[.#][\w-]+")
_PSEUDO_ELEMENT = lazy_pattern(r"::|:(?:before|after|first-l)")
_MOST_RULES = 40  # for one name; the last are kept, since they win
_MOST_ANCESTORS = 24
_LONGEST_SELECTORS = 2000


class Compound:
    """A selector without combinators, such as `div.price#total`."""

    def __init__(self, tag: str | None, names: list[str]) -> None:
        self.tag = tag
        self.is_parent = False
        """Whether a `>` follows it."""
        self.classes = [name[1:] for name in names if name[0] == "."]
        self.ids = [name[1:] for name in names if name[0] == "#"]


class StyleRule(NamedTuple):
    rank: tuple[int, int]
    """Its specificity, then its position."""
    certain: bool
    """False if it depends on the screen or on a state, or if its selector is not a simple one."""
    facts: tuple[Fact, ...]


# A selector's compounds from its subject outwards, and its rule.
_Selector = tuple[list[Compound], StyleRule]


class StyleSheets:
    def __init__(self, page: PageColumns) -> None:
        self._sources: dict[str, list[tuple[int, str, str, bool]]] = {}
        self._selectors: dict[str, list[_Selector]] = {}
        self._count = 0
        self.hiding: set[str] = set()
        """The names to which some rule may give no size or no display."""
        self._ruled_classes: dict[str, list[str]] = {}
        nodes, self._attribute = page.nodes, page.attribute
        self._tags, self._classes, self._parents = nodes.tags, nodes.classes, nodes.parents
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

    def rules_for(self, row: int) -> tuple[StyleRule, ...]:
        """The rules that match an element."""
        if not self._sources:
            return ()
        classes = self._classes[row]
        if (names := self._ruled_classes.get(classes)) is None:
            dotted = sorted({f".{name}" for name in classes.split()})
            names = self._ruled_classes[classes] = [one for one in dotted if one in self._sources]
        if (identifier := self._attribute(row, "id")) and f"#{identifier}" in self._sources:
            names = [f"#{identifier}", *names]
        rules = []
        for name in names:
            for compounds, rule in self._selectors_of(name):
                if self._matches(row, compounds):
                    rules.append(rule)
        return tuple(rules)

    def _selectors_of(self, name: str) -> list[_Selector]:
        """The selectors whose subject has this class or id."""
        if (found := self._selectors.get(name)) is None:
            found = self._selectors[name] = []
            for position, head, body, certain in self._sources[name][-_MOST_RULES:]:
                if facts := read_declarations(body):
                    found += _read(name, position, head, facts, certain)
        return found

    def _matches(self, row: int, compounds: list[Compound]) -> bool:
        if not self._is(row, compounds[0]):
            return False
        steps = _MOST_ANCESTORS
        for ancestor in compounds[1:]:
            while True:
                row, steps = self._parents[row], steps - 1
                if row <= 0 or steps < 0:
                    return False
                if self._is(row, ancestor):
                    break
                if ancestor.is_parent:
                    return False
        return True

    def _is(self, row: int, compound: Compound) -> bool:
        if compound.tag is not None and compound.tag != self._tags[row]:
            return False
        classes = self._classes[row]
        for name in compound.classes:
            # Sought as a substring first, a name rules out most elements quickly.
            if name not in classes or (name != classes and name not in classes.split()):
                return False
        return not [name for name in compound.ids if self._attribute(row, "id") != name]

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
            names = _subjects(head)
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


def _subjects(head: str) -> list[str]:
    """The last class or id of each selector in a list, if its subject has one."""
    names = []
    for selector in head.split(","):
        selector = selector.rstrip()
        start = end = len(selector)
        while start and (sign := selector[start - 1]) not in ".#>+~" and not sign.isspace():
            start -= 1
            if not (sign.isalnum() or sign in "-_"):
                end = start
        if start and start < end and selector[start - 1] in ".#":
            names.append(selector[start - 1 : end])
    return names


def _read(
    name: str, position: int, head: str, facts: tuple[Fact, ...], certain: bool
) -> list[_Selector]:
    found = []
    for selector in head.rpartition(";")[2].split(","):
        if name not in selector or (":" in selector and _PSEUDO_ELEMENT.search(selector)):
            continue
        compounds: list[Compound] = []
        simple, tags = True, 0
        for part in selector.replace(">", " > ").split():
            if part == ">" and compounds:
                last = compounds[-1]
                last.is_parent = True
            elif match := _COMPOUND.fullmatch(part):
                tag, names, rest = match.groups()
                compounds.append(Compound(tag and tag.lower(), _NAME.findall(names)))
                simple, tags = simple and not rest, tags + bool(tag)
        last = compounds[-1]
        if name[1:] in (last.classes if name[0] == "." else last.ids):
            classes = selector.count(".") + (not simple)
            specificity = 10_000 * selector.count("#") + 100 * classes + tags
            rule = StyleRule((specificity, position), certain and simple, facts)
            found.append((compounds[::-1] if simple else [last], rule))
    return found
