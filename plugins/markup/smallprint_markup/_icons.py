"""Ticks and crosses, which say whether a feature is included, and icons that may say so."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator

import attrs

from smallprint import HEADINGS, Page, Span, Structure, lazy_pattern
from smallprint.markup import Answer, Deferred, Doubt, Replace, Shown
from smallprint.text import is_price
from smallprint_markup._generated import read_generated
from smallprint_markup._greyed import is_disabled, is_greyed, switched_off
from smallprint_markup._icon_cells import IconCells
from smallprint_markup._icon_marks import CELLS, FARTHEST_ITEM, LARGEST_ITEM, UNREAD, IconMarks
from smallprint_markup._icon_names import CROSS, DASH, TICK, sign_of_name
from smallprint_markup._icon_signs import (
    drawing_of,
    first_rows,
    is_drawn,
    is_ligature,
    read_arrow,
    sign_of,
    sign_of_drawing,
    sign_of_style,
)

_NAMED_BY = frozenset({"aria-label", "title", "data-icon", "data-lucide", "disabled"})
# A cross in one of these closes or removes something.
_CONTROLS = HEADINGS | {"a", "button", "summary", "label"}
_SWITCHED_OFF = lazy_pattern(r"(?:^|\s|--|is-)(?:disabled?|inactive|no|off|na)(?!\S)")
_EXCLUSIONS = lazy_pattern(
    r"(?<![a-z])(?<!pros-)(?<!and-)(?:exclu(?:sions?|de[ds]?)|not-?included|cons)(?![a-z])"
)
_PLAN = lazy_pattern("pric|plan|feature|package", re.IGNORECASE)
_TYPED_TICKS = "✓✔✅"
_TYPED_CROSSES = "✗✘✕❌"
_GREYED = "(greyed out)"
_SECTION_HEIGHT = 6  # ancestors of an item, enough to hold the other plans of a pricing table


@attrs.frozen
class Icons:
    """Shows ticks and crosses as ✓ and ✗, and numbers the icons that may mean the same."""

    def read(self, page: Page) -> Iterator[Deferred]:
        icons = _Icons(page)
        yield Deferred(icons.candidates, icons.read_icon)
        yield Deferred(icons.tree.tables(), icons.cells.read_table)
        yield Deferred(
            sorted({page.nodes.parents[row] for row in page.rows("li")}), icons.read_list
        )
        yield Deferred(switched_off(icons.tree), icons.read_feature)
        yield read_generated(icons.tree)


class _Icons:
    def __init__(self, page: Page) -> None:
        self._page, self.tree = page, Structure(page)
        self._signs: dict[int, str | None] = {}
        self._items: dict[int, int] = {}
        self._named = {row for name in _NAMED_BY for row in page.rows_with(name)}
        self._named.update(page.generating_rows)
        self._is_ticked: dict[int, bool] = {}
        self._telling: dict[int, set[str]] = {}
        self._ticked_atoms: set[int] = set()
        self._read_holders: set[int] = set()
        self.candidates, self._marks = self._find_candidates(), IconMarks(self.tree)
        self.cells = IconCells(self.tree, self.candidates, self._marks)

    def _find_candidates(self) -> list[int]:
        """The elements with a name and no words, or whose one word a font draws as a picture."""
        page, tree, written, rows = self._page, self.tree, self._page.nodes.tags, []
        for row in range(1, len(tree.starts)):
            size = tree.atom_count(row)
            if size > 1 or (
                size == 1 and (text := tree.prose[tree.starts[row]]) and not text.isspace()
            ):
                continue
            tag = written[row]
            if tree.classes[row] or tag == "img" or "icon" in tag or row in self._named:
                rows.append(row)
        return sorted({*rows, *page.rows("svg"), *page.rows_by_class("material-")})

    def read_icon(self, row: int) -> Iterator[Answer]:
        sign, tree = self._sign(row), self.tree
        item = self._item(row) if sign or tree.tags[row] == "svg" else 0
        if (item or sign) and (cell := self.cells.grid_cell(row, item)):
            yield from self.cells.read_cells([cell])
            if not tree.raw_prose(cell).strip():
                return
        if item and sign and not self._is_in_sign(row):
            # With no tick near it, a dash is a bullet, and a loose cross closes a banner.
            is_sure = sign != DASH and (sign != CROSS or tree.tags[item] in ("li", *CELLS))
            if is_sure or self._has_tick(self._section(item)):
                yield from self._place(row, item, self._marks.unless_off(sign, row, item))
        elif item and not sign and tree.tags[item] in ("div", "p"):
            yield from self.read_list(tree.parents[item])
        if "down" in tree.classes[row] or "up" in tree.classes[row]:
            yield from read_arrow(tree, row)
        if "material-" in tree.classes[row] and is_ligature(self._page, row):
            # An icon font's ligature, such as `check`, is not page text.
            yield Replace(self._page.node(row), "icon")

    def read_list(self, holder: int) -> Iterator[Answer]:
        if holder in self._read_holders:
            return
        self._read_holders.add(holder)
        items = self._items_in(holder)
        found, drawn = self._icons_of(holder), self._drawn_by_style(holder, items)
        signed = {item for _, item, sign in found if sign}
        for item in items:
            if item not in signed and (sign := self._sign_by_class(item) or drawn.get(item)):
                yield from self._place(item, item, self._marks.unless_off(sign, item, item))
                signed.add(item)
        yield from self._mark_greyed([item for item in items if item not in signed], items)
        if any(sign == TICK for _, _, sign in found):
            # In a list of ticks, an item with another icon may well be the one that is left out.
            others = (item for item in items if item not in signed)
            unread = [(icon, item) for item in others if (icon := self._drawn_in(item))]
            # Many drawings only illustrate their items.
            is_doubtful = 0 < len({drawing_of(self._page, icon) for icon, _ in unread}) <= 2
            unread = unread if is_doubtful else []
        else:
            telling = self._telling_in(self._section(holder)) if found else set()
            unread = [
                (i, item)
                for i, item, sign in found
                if not sign and drawing_of(self._page, i) in telling
            ]
            is_doubtful = bool(unread and self._two_drawings(holder))
        for icon, item in unread:
            yield from self._place(icon, item, self._marks.unread_sign(icon))
        if is_doubtful:
            yield Doubt(self._page.node(holder), *UNREAD)

    def _items_in(self, holder: int) -> list[int]:
        """A list's items, or else the like children of one line each that stand for them."""
        tree, children = self.tree, self.tree.children(holder)
        if items := [row for row in children if tree.tags[row] == "li"]:
            return items
        series = self._page.siblings.series
        rows = [row for row in children if self._within(row) and self._is_one_line(row)]
        return rows if len(rows) > 2 and len({series[row] for row in rows}) == 1 else []

    def _is_one_line(self, row: int) -> bool:
        if self.tree.atom_count(row) > LARGEST_ITEM:
            return False
        lines = self._page.lines_in(self.tree.starts[row], self.tree.ends[row])
        return sum(bool(line.text) for line in lines) == 1

    def _drawn_by_style(self, holder: int, items: list[int]) -> dict[int, str | None]:
        """With no cross among them, the ticks that a style sheet draws are only bullets."""
        if _EXCLUSIONS.search(self.tree.classes[holder]):
            return dict.fromkeys(items, CROSS)
        signs = {item: sign_of_style(self._page, item) for item in items if item in self._named}
        return signs if CROSS in signs.values() else {}

    def read_feature(self, row: int) -> Iterator[Answer]:
        """One of a plan's features that is switched off, where they are no list."""
        tree, series = self.tree, self._page.siblings.series
        is_read = tree.parents[row] in self._read_holders or any(map(self._sign, self._within(row)))
        is_later = series[row] != row and not is_read and self._is_one_line(row)
        if is_later and not is_price(self._page.node(row).text):
            yield from self._mark_greyed([row], [series[row]])

    def _mark_greyed(self, unsigned: list[int], items: list[int]) -> Iterator[Replace]:
        """Without a drawn tick, grey may also be a remark's colour, so it is only described."""
        tree = self.tree
        if not unsigned or not self._lists_features(items[0]):
            return
        usual = items[0], self._marks.first_word(items[0])
        for item in unsigned:
            word = self._marks.first_word(item)
            is_off = is_disabled(tree, item, word) or is_greyed(tree, (item, word), usual)
            worded = self._marks.worded(item) if is_off else []
            if worded and tree.prose[worded[0]].strip()[0] not in _TYPED_CROSSES:
                start = tree.starts[item]
                yield Replace(Span(start, start), "icon", _GREYED, says="", beside=worded[0])

    def _lists_features(self, item: int) -> bool:
        around = (self.tree.classes[up] for up in (item, *self.tree.ancestors(item, 3)))
        is_ticked = any(
            self.tree.prose[atom].strip()[0] in _TYPED_TICKS
            for atom in self._marks.worded(item)[:1]
        )
        return is_ticked or any(map(_PLAN.search, around))

    def _sign(self, row: int) -> str | None:
        """What an element would draw, if it stands where an icon means something."""
        if row not in self._signs:
            page, tag, classes = self._page, self.tree.tags[row], self.tree.classes[row]
            is_named = tag in ("svg", "img") or "icon" in tag or row in self._named
            may_be_icon = is_named or "material-" in classes or sign_of_name(classes, False)
            sign = sign_of(page, row, in_cell=False) if may_be_icon else None
            if not sign and tag == "svg" and not self._is_in_control(row):
                sign = sign_of_drawing(page, row)
            self._signs[row] = sign
        return self._signs[row]

    def _is_in_control(self, row: int) -> bool:
        return any(self.tree.tags[up] in _CONTROLS for up in self.tree.ancestors(row, 2))

    def _is_in_sign(self, row: int) -> bool:
        """Whether it is only a part of another icon that has been read."""
        around = self.tree.ancestors(row, FARTHEST_ITEM)
        return any(self._within(x)[:1] == [x] and self._sign(x) and self._item(x) for x in around)

    def _within(self, row: int) -> list[int]:
        rows = self.candidates
        return rows[bisect_left(rows, row) : bisect_left(rows, self.tree.stops[row])]

    def _icons_of(self, holder: int) -> list[tuple[int, int, str | None]]:
        """Each icon of a list's own items, with its item and its sign."""
        tree, icons = self.tree, []
        for item in self._items_in(holder) if self._within(holder) else ():
            for row in self._within(item) if tree.atom_count(item) <= 2 * LARGEST_ITEM else ():
                sign = self._sign(row)
                if (sign or tree.tags[row] == "svg") and self._item(row) == item:
                    icons.append((row, item, sign))
        return icons

    def _item(self, icon: int) -> int:
        """The small element whose text the icon belongs to, or 0."""
        if icon not in self._items:
            self._items[icon] = self._find_item(icon)
        return self._items[icon]

    def _find_item(self, icon: int) -> int:
        tree = self.tree
        own = tree.raw_prose(icon).strip()
        ancestors = tree.ancestors(icon, FARTHEST_ITEM)
        for index, row in enumerate(ancestors):
            if tree.tags[row] in _CONTROLS or tree.atom_count(row) > LARGEST_ITEM:
                return 0
            if tree.raw_prose(row).strip() != own:
                outer = ancestors[index : index + 3]
                tags = [tree.tags[up] for up in outer]
                if not _CONTROLS.isdisjoint(tags[:2]) or self._hides([icon, *ancestors[:index]]):
                    return 0
                return outer[tags.index("li")] if "li" in tags else row
            if tree.tags[row] in CELLS:
                return 0  # the table reads it
        return 0

    def _hides(self, rows: list[int]) -> bool:
        return any(self._page.appearance(row).hidden for row in rows)

    def _section(self, row: int) -> int:
        return (row, *self.tree.ancestors(row, _SECTION_HEIGHT))[-1]

    def _has_tick(self, section: int) -> bool:
        if section not in self._is_ticked:
            ticks = (row for row in self._within(section) if self._sign(row) == TICK)
            self._is_ticked[section] = any(map(self._item, ticks))
        return self._is_ticked[section]

    def _two_drawings(self, holder: int) -> set[str]:
        """Two drawings that share a list's items tell them apart, as a tick and a cross would."""
        icons = self._icons_of(holder)
        unread = [(icon, item) for icon, item, sign in icons if not sign]
        drawings = {drawing_of(self._page, icon) for icon, _ in unread}
        is_one_to_an_item = len(unread) == len({item for _, item in unread})
        is_telling = len(drawings) == 2 and len(unread) > 2 and is_one_to_an_item
        return drawings if is_telling and all(sign != TICK for _, _, sign in icons) else set()

    def _telling_in(self, section: int) -> set[str]:
        """The drawings that tell items apart in any list here, and so mean something in all."""
        if section not in self._telling:
            tree = self.tree
            items = (self._item(row) for row in self._within(section) if tree.tags[row] == "svg")
            lists = {tree.parents[item] for item in items if item}
            self._telling[section] = set().union(*map(self._two_drawings, lists))
        return self._telling[section]

    def _drawn_in(self, item: int) -> int | None:
        inside = first_rows(self._page, item)[1:]
        icon = next((row for row in inside if is_drawn(self.tree, row)), None)
        return icon if icon and self._item(icon) == item else None

    def _sign_by_class(self, item: int) -> str | None:
        """A style sheet draws the sign of an item such as `<li class="not-included">`."""
        classes = self.tree.classes
        # A post's classes name its tags, as in `tag-red-cross`.
        if not classes[item] or classes[item].count(" ") >= 4:
            return None
        if _SWITCHED_OFF.search(classes[item]) and self._lists_features(item):
            return CROSS
        sign = sign_of_name(classes[item], False)
        return sign if sign in (TICK, CROSS) else None

    def _place(self, icon: int, item: int, sign: Shown) -> Iterator[Replace]:
        """Show the sign beside the item's words: after those before the icon, if there are any."""
        page, tree, start = self._page, self.tree, self.tree.starts[icon]
        own = range(start, tree.ends[icon] if icon != item else start)
        worded = [atom for atom in self._marks.worded(item) if atom not in own]
        if not worded:
            return
        beside = max((atom for atom in worded if atom < start), default=worded[0])
        # A page may type the sign as well, or draw one tick for narrow screens and one for wide.
        is_repeat = beside >= start and (
            tree.prose[beside].strip()[0] in (_TYPED_TICKS if sign == TICK else _TYPED_CROSSES)
            or (sign == TICK and beside in self._ticked_atoms)
        )
        if sign == TICK and beside >= start:
            self._ticked_atoms.add(beside)
        target = page.node(icon) if len(own) == 1 else Span(start, start + bool(own))
        yield Replace(target, "icon", None if is_repeat else sign, says="", beside=beside)
