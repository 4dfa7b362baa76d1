"""How an element is drawn, as far as the snapshot says: by its classes, style sheets and style."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import compress
from typing import Any, Literal, NamedTuple

from smallprint.base import Limits
from smallprint.page._blocks import INLINE, Block, bits, winners
from smallprint.page._cascade import Cascade
from smallprint.page._class_index import ClassIndex
from smallprint.page._class_names import CONCEALING_HINTS, conceals
from smallprint.page._columns import PageColumns
from smallprint.page._elements import Elements
from smallprint.page._page_sheets import FindSheet, PageSheets
from smallprint.page._rule_index import EMPHASES, PARTS
from smallprint.page._views import AT_REST, EVERY_VIEW, VIEWS, WIDE


class Appearance(NamedTuple):
    """What an element's own CSS says. `None` means that it says nothing."""

    hidden: bool = False
    """Not drawn, at any width."""
    offscreen: bool = False
    """Out of sight, but read aloud by screen readers."""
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
    phone_only: bool = False
    """Drawn on a phone, but not in a wide window."""


class Concealment(NamedTuple):
    """The views in which each way of hiding applies to an element."""

    undisplayed: int = 0
    invisible: int = 0
    visible: int = 0
    """It is visible even inside an invisible element."""
    moved: int = 0
    """It lies off the screen, and no class says that it is for screen readers."""
    offscreen: int = 0
    """It is moved or clipped away."""

    @property
    def hidden(self) -> int:
        return self.undisplayed | self.invisible

    @property
    def is_offscreen(self) -> bool:
        return self.hidden != EVERY_VIEW and self.hidden | self.offscreen == EVERY_VIEW

    @property
    def is_phone_only(self) -> bool:
        return self.hidden & AT_REST == WIDE


UNSTYLED = Appearance()
IN_SIGHT = Concealment()
# A class on more atoms than this styles a container, and unseen rules restyle what is inside.
_MOST_EMPHASISED = 16
_OFFSETS = ("far_left", "far_right", "far_top")
_OFFSCREEN = (*_OFFSETS, "far_translation", "far_indent", "clipped", "clipped_path", "width")
_CONCEALING = bits(("undisplayed", "invisible", *_OFFSCREEN))
_ZERO_FONT = bits(("zero_font",))
_ZERO_SIZE = bits(("zero_font", "width"))
_STRUCK_OR_RAISED = bits(("struck", "script"))
_WHITE_SPACE = bits(("white-space",))
_NOTABLE = _CONCEALING | _ZERO_SIZE | _STRUCK_OR_RAISED | _WHITE_SPACE
_SIGHT = _CONCEALING | bits(("offscreen", "positioned", "movable", "height", "overflow"))
_LAYOUT = _SIGHT | bits("display floats column spaced zero_font struck".split())


class Appearances:
    """Answers for one page. It keeps the page's columns and not the page, to make no cycle."""

    def __init__(
        self, page: PageColumns, classes: ClassIndex, find: FindSheet | None, limits: Limits
    ) -> None:
        self._elements, self._classes = Elements(page, classes, limits), classes
        self.sheets = PageSheets(page, self._elements, find)
        self._cascade = Cascade(self._elements, self.sheets, _NOTABLE)
        self._starts, self._ends = page.nodes.starts, page.nodes.ends
        self._known: dict[int, Appearance] = {}
        self._in_zero_font = self._inside(self._may_have(_ZERO_FONT))
        named = () if self.sheets.is_whole else classes.rows(["whitespace-"], None)
        self._may_keep_spaces = self._inside(self._may_have(_WHITE_SPACE).union(named))

    def of(self, row: int) -> Appearance:
        if (found := self._known.get(row)) is None:
            is_small = self._ends[row] - self._starts[row] <= _MOST_EMPHASISED
            facts = _LAYOUT | EMPHASES if is_small else _LAYOUT
            active = self._cascade.active_by_name(row) | _ZERO_FONT * self._in_zero_font[row]
            blocks = self._cascade.blocks(row, facts, active)
            found = self._known[row] = _summarise(blocks, is_small) if blocks else UNSTYLED
        return found

    def concealment(self, row: int) -> Concealment:
        blocks = self._cascade.blocks(row, _SIGHT)
        return _concealment(blocks) if blocks else IN_SIGHT

    def concealing_rows(self) -> set[int]:
        """The elements that a rule, a class or an attribute may take out of sight or bring back."""
        named = () if self.sheets.is_whole else self._classes.rows(CONCEALING_HINTS, conceals)
        return self._may_have(_CONCEALING).union(named)

    def sizeless_rows(self) -> list[int]:
        return sorted(self._may_have(_ZERO_SIZE))

    def styled_rows(self) -> frozenset[int]:
        return frozenset(self._may_have(_STRUCK_OR_RAISED).union(self._cascade.styles))

    def _may_have(self, facts: int) -> set[int]:
        return {row for row, active in self._cascade.notable.items() if active & facts}

    def computed(self, row: int, name: str) -> str | None:
        if name == "white-space" and not self._may_keep_spaces[row]:
            return None
        if name == "opacity" or name in PARTS:
            value = self._cascade.own(row, name, "content" if name in PARTS else name)
        else:
            value = self._cascade.inherited(row, name)[0]
        return value or None

    def generating_rows(self) -> frozenset[int]:
        return frozenset(self._cascade.generating_rows())

    def _inside(self, rows: Iterable[int]) -> bytearray:
        """1 for each of these rows and their descendants."""
        stops = self._elements.nodes.stops
        mask = bytearray(len(stops))
        for row in sorted(rows):
            if not mask[row]:
                mask[row : stops[row]] = b"\1" * (stops[row] - row)
        return mask


@lru_cache(maxsize=4096)
def _concealment(blocks: tuple[Block, ...]) -> Concealment:
    return _concealment_in(winners(blocks))


def _concealment_in(views: tuple[Mapping[str, Any], ...]) -> Concealment:
    if views[0] is views[-1]:
        return Concealment(*[EVERY_VIEW * applies for applies in _conceals(views[0])])
    ways = zip(*map(_conceals, views), strict=True)
    return Concealment(*[sum(compress(VIEWS, way)) for way in ways])


@lru_cache(maxsize=4096)
def _summarise(blocks: tuple[Block, ...], is_small: bool) -> Appearance:
    views = winners(blocks)
    concealment = _concealment_in(views)
    hidden = concealment.hidden
    unseen = hidden | concealment.offscreen
    # Emphasis and layout are those of the first view that shows the element.
    shown = [facts for facts, view in zip(views, VIEWS, strict=True) if not hidden & view] or views
    get = shown[0].get
    display = get("display")
    out_of_flow = get("floats") or get("positioned") or unseen
    is_block = display in ("block", "flex", "grid")
    arranges: Literal["row", "column", "grid"] | None = "grid" if display == "grid" else None
    if display in ("flex", "inline-flex"):
        arranges = "column" if get("column") else "row"
    sizes = [_has_no_box(facts) or facts.get("zero_font") for facts in shown]
    inline = tuple([block for block in blocks if block[1][0] == INLINE])
    emphasis = get if is_small else winners(inline)[0].get
    found = Appearance(
        hidden=hidden == EVERY_VIEW,
        offscreen=concealment.is_offscreen,
        zero_size=False if False in sizes else None if None in sizes else not concealment.offscreen,
        block=is_block and not out_of_flow,
        apart=bool(is_block or out_of_flow or display == "cell" or get("spaced")),
        arranges=arranges,
        bold=emphasis("bold"),
        italic=emphasis("italic"),
        struck=bool(get("struck") or (is_small and get("guessed_struck"))),
        script=emphasis("script") or None,
        phone_only=concealment.is_phone_only,
    )
    return UNSTYLED if found == UNSTYLED else found


def _has_no_box(facts: Mapping[str, Any]) -> bool:
    return bool(facts.get("overflow")) and facts.get("width") == facts.get("height") == "zero"


def _conceals(facts: Mapping[str, Any]) -> tuple[bool, ...]:
    """The fields of a `Concealment`, in one view."""
    get = facts.get
    offsets = [get(name) for name in _OFFSETS]
    is_moved = bool(
        (get("positioned") and any(offsets))
        or (get("movable") and "farthest" in offsets)
        or get("far_translation")
    )
    is_dot = get("overflow") and get("width") and get("height") and not _has_no_box(facts)
    is_clipped = (get("clipped") and get("positioned")) or get("clipped_path") or is_dot
    return (
        bool(get("undisplayed")),
        get("invisible") is True,
        get("invisible") is False,
        is_moved and not get("offscreen"),
        bool(is_moved or is_clipped or get("far_indent") or get("offscreen")),
    )
