"""How an element is drawn, as far as the snapshot says: by its classes, style sheets and style."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from smallprint.page._class_names import class_facts, concealing_names
from smallprint.page._columns import PageColumns
from smallprint.page._declarations import Fact, read_declarations
from smallprint.page._style_sheets import Rule, StyleSheets, has_ancestors, names_of


class Appearance(NamedTuple):
    """What an element's own CSS says. `None` means that it says nothing."""

    hidden: bool = False
    """Not drawn, at any width."""
    offscreen: bool = False
    """Meant for screen readers alone."""
    zero_size: bool | None = None
    """Its type or its box has no size. A descendant can give its own text one again."""
    block: bool = False
    """It stands on a line of its own."""
    apart: bool = False
    """Its words do not touch those beside it."""
    arranges: Literal["row", "column", "grid"] | None = None
    """How it lays out its children, if it is a flex or grid container."""
    bold: bool | None = None
    italic: bool | None = None
    struck: bool = False
    script: Literal["sup", "sub"] | None = None


UNSTYLED = Appearance()
# A class on more atoms than this styles a container, and unseen rules restyle what is inside.
_MOST_EMPHASISED = 16
_EMPHASES = frozenset({"bold", "italic", "struck", "script"})
# A well-known class ranks as the last rule with one class; a `style` attribute, above every rule.
_CLASS_RANK, _INLINE_RANK = (100, 1 << 60), (1 << 60, 0)
_HIDING = (("display", "none"), ("invisible", True))

_Ranked = tuple[bool, tuple[int, int], Fact]


class Appearances:
    """Answers for one page. It is handed the page each time, so that the two make no cycle."""

    def __init__(self, page: PageColumns) -> None:
        self._sheets = StyleSheets(page)
        self._ids = {name[1:] for name in self._sheets.names if name[0] == "#"}
        self._classes = {name[1:] for name in self._sheets.names if name[0] == "."}
        self._candidates: dict[tuple[str, str, str], list[Rule]] = {}
        self._nodes, self._attribute = page.nodes, page.attribute

    def of(self, page: PageColumns, row: int) -> Appearance:
        nodes = self._nodes
        classes, style = nodes.classes[row], self._attribute(row, "style")
        small = nodes.ends[row] - nodes.starts[row] <= _MOST_EMPHASISED
        identifier = self._attribute(row, "id") if self._ids else None
        rules: tuple[Rule, ...] = ()
        if identifier in self._ids:
            rules = self._rules_for(page, row, identifier or "")
        elif self._classes and not self._classes.isdisjoint(classes.split()):
            rules = self._rules_for(page, row, "")
        if not rules and not style:
            return _by_classes(classes, small)
        return _resolve(class_facts(classes), read_declarations(style or ""), small, rules)

    def concealing_rows(self, page: PageColumns) -> list[int]:
        """The elements that a class or an id may take out of sight."""
        classes = page.nodes.classes
        distinct = set(classes)
        hiding = concealing_names(" ".join(distinct))
        hiding.update(name[1:] for name in self._sheets.hiding if name[0] == ".")
        found = {names for names in distinct if not hiding.isdisjoint(names.split())}
        rows = [row for row, names in enumerate(classes) if names in found] if found else []
        if ids := {name[1:] for name in self._sheets.hiding if name[0] == "#"}:
            rows += (row for row in page.rows_with("id") if page.attribute(row, "id") in ids)
        return rows

    def _rules_for(self, page: PageColumns, row: int, identifier: str) -> tuple[Rule, ...]:
        tag, sheets = page.nodes.tags[row], self._sheets
        key = tag, page.nodes.classes[row], identifier
        if (rules := self._candidates.get(key)) is None:
            names = names_of(page, row)
            rules = self._candidates[key] = [
                rule
                for name in sorted(names & sheets.names)
                for rule in sheets.rules(name)
                if rule.subject.names <= names and rule.subject.tag in (None, tag)
            ]
        if not rules:
            return ()
        return tuple(
            [
                rule
                for rule in rules
                if not rule.ancestors or has_ancestors(page, row, rule.ancestors)
            ]
        )


@lru_cache(maxsize=8192)
def _by_classes(classes: str, small: bool) -> Appearance:
    facts = class_facts(classes)
    return _resolve(facts, (), small, ()) if facts else UNSTYLED


@lru_cache(maxsize=4096)
def _resolve(
    named: tuple[Fact, ...], inline: tuple[Fact, ...], small: bool, rules: tuple[Rule, ...]
) -> Appearance:
    """The cascade. A rule that may or may not apply only casts doubt on what it would outrank."""
    certain = _ranked(named, _CLASS_RANK)
    doubtful: list[_Ranked] = []
    for rule in rules:
        (certain if rule.certain else doubtful).extend(_ranked(rule.facts, rule.rank))
    if not small:
        certain = [entry for entry in certain if entry[2].name not in _EMPHASES]
    certain += _ranked(inline, _INLINE_RANK)
    if not certain:
        return UNSTYLED
    winners = {entry[2].name: entry for entry in sorted(certain, key=lambda entry: entry[:2])}
    facts = {name: entry[2].value for name, entry in winners.items()}
    for important, rank, (name, value, _) in doubtful:
        if facts.get(name, value) != value and (important, rank) > winners[name][:2]:
            # What one width hides, another shows as before.
            facts[name] = facts[name] if (name, value) in _HIDING else value
    if facts.get("sometimes_shown"):
        for name in winners.keys() & {"display", "invisible"}:
            if winners[name][:2] < (False, _INLINE_RANK) and (name, facts[name]) in _HIDING:
                facts[name], facts["spaced"] = None, True
    return _summarise(facts)


def _ranked(facts: Iterable[Fact], rank: tuple[int, int]) -> list[_Ranked]:
    return [(fact.important, rank, fact) for fact in facts]


def _summarise(facts: dict[str, Any]) -> Appearance:
    get = facts.get
    display, offscreen = get("display"), bool(get("offscreen"))
    hidden = display == "none" or bool(get("invisible"))
    out_of_flow = bool(offscreen or get("floats") or get("positioned"))
    block = display in ("block", "flex", "grid")
    arranges: Literal["row", "column", "grid"] | None = "grid" if display == "grid" else None
    if display in ("flex", "inline-flex"):
        arranges = "column" if get("column") else "row"
    no_box = get("clips") and get("zero_width") and get("zero_height") and not offscreen
    found = Appearance(
        hidden=hidden,
        offscreen=offscreen and not hidden,
        zero_size=True if no_box else get("zero_font"),
        block=block and not out_of_flow and not get("sometimes_shown"),
        apart=bool(hidden or block or out_of_flow or display == "cell" or get("spaced")),
        arranges=arranges,
        bold=get("bold"),
        italic=get("italic"),
        struck=bool(get("struck")),
        script=get("script"),
    )
    return UNSTYLED if found == UNSTYLED else found
