"""How an element is drawn, as far as the snapshot says: by its classes, style sheets and style."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from smallprint.page._class_names import class_facts, concealing_names
from smallprint.page._columns import PageColumns
from smallprint.page._declarations import Fact, read_declarations
from smallprint.page._rules import HIDING_STYLE
from smallprint.page._style_sheets import StyleRule, StyleSheets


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
    """Answers for one page. It keeps the page's columns and not the page, to make no cycle."""

    def __init__(self, page: PageColumns) -> None:
        self._sheets = StyleSheets(page)
        nodes = page.nodes
        self._classes, self._starts, self._ends = nodes.classes, nodes.starts, nodes.ends
        self._attribute = page.attribute
        self._styled, self._identified = page.rows_with("style"), page.rows_with("id")
        self._known: list[Appearance | None] = [None] * len(nodes.tags)

    def of(self, row: int) -> Appearance:
        if (found := self._known[row]) is None:
            classes, style = self._classes[row], self._attribute(row, "style")
            small = self._ends[row] - self._starts[row] <= _MOST_EMPHASISED
            if (rules := self._sheets.rules_for(row)) or style:
                found = _resolve(class_facts(classes), read_declarations(style or ""), small, rules)
            else:
                found = _by_classes(classes, small) if classes else UNSTYLED
            self._known[row] = found
        return found

    def concealing_rows(self) -> list[int]:
        """The elements that a class, an id or a style may take out of sight."""
        distinct = set(self._classes)
        hiding = concealing_names(" ".join(distinct))
        hiding.update([name[1:] for name in self._sheets.hiding if name[0] == "."])
        found = {names for names in distinct if not hiding.isdisjoint(names.split())}
        rows = [row for row, names in enumerate(self._classes) if names in found] if found else []
        if ids := {name[1:] for name in self._sheets.hiding if name[0] == "#"}:
            rows += [row for row in self._identified if self._attribute(row, "id") in ids]
        for row in self._styled:
            style = (self._attribute(row, "style") or "").lower()
            if ("none" in style or "visibility" in style) and HIDING_STYLE.search(style):
                rows.append(row)
        return rows


@lru_cache(maxsize=8192)
def _by_classes(classes: str, small: bool) -> Appearance:
    facts = class_facts(classes)
    return _resolve(facts, (), small, ()) if facts else UNSTYLED


@lru_cache(maxsize=4096)
def _resolve(
    named: tuple[Fact, ...], inline: tuple[Fact, ...], small: bool, rules: tuple[StyleRule, ...]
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
