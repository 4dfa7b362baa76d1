"""Ticks and crosses, which say whether a feature is included, and icons that may say so."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import attrs

from smallprint import HEADINGS, Node, Page, Span, Structure, collapse, lazy_pattern
from smallprint.document import Label
from smallprint.markup import Answer, CellRole, Deferred, Doubt, ReadAs, Replace, Shown
from smallprint.text import is_price
from smallprint_markup._generated import read_generated
from smallprint_markup._greyed import is_disabled, is_greyed, switched_off
from smallprint_markup._icon_names import CROSS, DASH, TICK, sign_of_name
from smallprint_markup._icon_signs import (
    drawing_of,
    first_rows,
    is_drawn,
    is_ligature,
    label_of,
    read_arrow,
    sign_of,
    sign_of_style,
)
from smallprint_markup.units import Grid, find_grid

_NAMED_BY = frozenset({"aria-label", "title", "data-icon", "data-lucide", "disabled"})
# A cross in one of these closes or removes something.
_CONTROLS = HEADINGS | {"a", "button", "summary", "label"}
_SWITCHED_OFF = lazy_pattern(r"(?:^|\s|--|is-)(?:disabled?|inactive|no|off|na)(?!\S)")
_EXCLUSIONS = lazy_pattern(
    r"(?<![a-z])(?<!pros-)(?<!and-)(?:exclu(?:sions?|de[ds]?)|not-?included|cons)(?![a-z])"
)
_PLAN = lazy_pattern("pric|plan|feature|package", re.IGNORECASE)
_CELLS = ("td", "th")
_TYPED_TICKS = "✓✔✅"
_TYPED_CROSSES = "✗✘✕❌"
_GREYED = "(greyed out)"
_LARGEST_ITEM = 40  # atoms
_FARTHEST_ITEM = 5  # ancestors of its icon
_SECTION_HEIGHT = 6  # ancestors of an item, enough to hold the other plans of a pricing table
_UNREAD = (
    "unread-icon",
    "Icons here could not be read. Each drawing is shown as [icon] with its own number.",
)


@attrs.frozen
class Icons:
    """Shows ticks and crosses as ✓ and ✗, and numbers the icons that may mean the same."""

    def read(self, page: Page) -> Iterator[Deferred]:
        icons = _Icons(page)
        yield Deferred(icons.candidates, icons.read_icon)
        yield Deferred(icons.tree.tables(), icons.read_table)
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
        self._named.update(page.generated)
        self._is_ticked: dict[int, bool] = {}
        self._telling: dict[int, set[str]] = {}
        self._ticked_atoms: set[int] = set()
        self._grids: dict[int, Grid | None] = {}
        self._numbers: dict[str, int] = {}
        self._first_ticks: dict[int, tuple[int, int]] = {}
        self.candidates = self._find_candidates()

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
        if (item or sign) and (cell := self._grid_cell(row, item)):
            yield from self._read_cells([cell])
            if not tree.raw_prose(cell).strip():
                return
        if item and sign and not self._is_in_sign(row):
            # With no tick near it, a dash is a bullet, and a loose cross closes a banner.
            is_sure = sign != DASH and (sign != CROSS or tree.tags[item] in ("li", *_CELLS))
            if is_sure or self._has_tick(self._section(item)):
                yield from self._place(row, item, self._unless_off(sign, row, item))
        if "down" in tree.classes[row] or "up" in tree.classes[row]:
            yield from read_arrow(tree, row)
        if "material-" in tree.classes[row] and is_ligature(self._page, row):
            # An icon font's ligature, such as `check`, is not page text.
            yield Replace(self._page.node(row), "icon")

    def read_list(self, holder: int) -> Iterator[Answer]:
        tree = self.tree
        items = [row for row in tree.children(holder) if tree.tags[row] == "li"]
        found, drawn = self._icons_of(holder), self._drawn_by_style(holder, items)
        signed = {item for _, item, sign in found if sign}
        for item in items:
            if item not in signed and (sign := self._sign_by_class(item) or drawn.get(item)):
                yield from self._place(item, item, self._unless_off(sign, item, item))
                signed.add(item)
        yield from self._mark_greyed([item for item in items if item not in signed], items)
        if any(sign == TICK for _, _, sign in found):
            # In a list of ticks, an item with another icon may well be the one that is left out.
            others = (
                item for item in items if item not in signed and tree.tags[holder] in ("ul", "ol")
            )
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
            yield from self._place(icon, item, self._unread_sign(icon))
        if is_doubtful:
            yield Doubt(self._page.node(holder), *_UNREAD)

    def _drawn_by_style(self, holder: int, items: list[int]) -> dict[int, str | None]:
        """With no cross among them, the ticks that a style sheet draws are only bullets."""
        if _EXCLUSIONS.search(self.tree.classes[holder]):
            return dict.fromkeys(items, CROSS)
        signs = {item: sign_of_style(self._page, item) for item in items if item in self._named}
        return signs if CROSS in signs.values() else {}

    def read_feature(self, row: int) -> Iterator[Answer]:
        """One of a plan's features that is switched off, where they are no list."""
        tree, series = self.tree, self._page.siblings.series
        first, lines = series[row], self._page.lines_in(tree.starts[row], tree.ends[row])
        has_icon = any(map(self._sign, self._within(row)))
        if first != row and len(lines) == 1 and not has_icon and not is_price(lines[0].text):
            yield from self._mark_greyed([row], [first])

    def _unless_off(self, sign: str, icon: int, item: int) -> str:
        """A tick is a cross if it is disabled, or greyed out beside the first of its list."""
        if sign != TICK:
            return sign
        tree = self.tree
        is_cell = tree.tags[item] in _CELLS
        group = tree.ancestors(item, 2)[-1] if is_cell else tree.parents[item]
        first_item, first_icon = self._first_ticks.setdefault(group, (item, icon))
        pairs = [(icon, first_icon), (self._first_word(item), self._first_word(first_item))]
        for part, usual in pairs:
            if is_disabled(tree, item, part):
                return CROSS
            if item != first_item and is_greyed(tree, (item, part), (first_item, usual)):
                return CROSS
        return TICK

    def _mark_greyed(self, unsigned: list[int], items: list[int]) -> Iterator[Replace]:
        """Without a drawn tick, grey may also be a remark's colour, so it is only described."""
        tree = self.tree
        if not unsigned or not self._lists_features(items[0]):
            return
        usual = items[0], self._first_word(items[0])
        for item in unsigned:
            word = self._first_word(item)
            is_off = is_disabled(tree, item, word) or is_greyed(tree, (item, word), usual)
            worded = self._worded(item) if is_off else []
            if worded and tree.prose[worded[0]].strip()[0] not in _TYPED_CROSSES:
                start = tree.starts[item]
                yield Replace(Span(start, start), "icon", _GREYED, says="", beside=worded[0])

    def _lists_features(self, item: int) -> bool:
        around = (self.tree.classes[up] for up in (item, *self.tree.ancestors(item, 3)))
        is_ticked = any(
            self.tree.prose[atom].strip()[0] in _TYPED_TICKS for atom in self._worded(item)[:1]
        )
        return is_ticked or any(map(_PLAN.search, around))

    def _worded(self, item: int) -> list[int]:
        """The atoms of an item that have words, other than an icon font's."""
        tree = self.tree
        return [
            atom
            for atom in range(tree.starts[item], tree.ends[item])[:_LARGEST_ITEM]
            if tree.prose[atom].strip() and not is_ligature(self._page, tree.owners[atom])
        ]

    def _first_word(self, item: int) -> int:
        """The element that holds an item's first word."""
        return next((self.tree.owners[atom] for atom in self._worded(item)), item)

    def read_table(self, table: int) -> Iterator[Answer]:
        """Comparison tables say yes and no with icons."""
        return self._read_cells([cell for row in self.tree.table_rows(table) for cell in row.cells])

    def _grid_cell(self, icon: int, item: int) -> int | None:
        """The cell in which an icon stands alone, in a grid of `div`s. Its item is its row."""
        around = (icon, *self.tree.ancestors(icon, _FARTHEST_ITEM + 2))
        for row, holder in pairwise(around):
            if holder not in self._grids:
                self._grids[holder] = find_grid(self.tree, holder)
            if (grid := self._grids[holder]) and grid.is_flat:
                return row
            if grid and row in grid.rows and row <= item:
                return next(
                    (cell for cell in grid.rows[row] if cell > item and cell in around), None
                )
        return None

    def _read_cells(self, all_cells: list[int]) -> Iterator[Answer]:
        page, tree = self._page, self.tree
        cells = list(filter(self._may_be_icon, all_cells))
        signs = {cell: found for cell in cells if (found := self._sign_in(cell))}
        others = [cell for cell in cells if cell not in signs]
        drawings = {sign for _, sign in signs.values()} | {_empty_class(tree, c) for c in others}
        for cell, (icon, sign) in signs.items():
            if icon.tag == "img" and not tree.raw_prose(cell).strip():
                yield Replace(icon, "icon", sign, says="")
            yield ReadAs(page.node(cell), CellRole(sign, icon))
        for cell in others:
            if role := self._other_icon(cell, among_icons=len(drawings - {""}) > 1):
                yield ReadAs(page.node(cell), role)

    def _sign(self, row: int) -> str | None:
        """What an element would draw, if it stands where an icon means something."""
        if row not in self._signs:
            page, tag, classes = self._page, self.tree.tags[row], self.tree.classes[row]
            is_named = tag in ("svg", "img") or "icon" in tag or row in self._named
            may_be_icon = is_named or "material-" in classes or sign_of_name(classes, False)
            self._signs[row] = sign_of(page, row, in_cell=False) if may_be_icon else None
        return self._signs[row]

    def _is_in_sign(self, row: int) -> bool:
        """Whether it is only a part of another icon that has been read."""
        around = self.tree.ancestors(row, _FARTHEST_ITEM)
        return any(self._within(x)[:1] == [x] and self._sign(x) and self._item(x) for x in around)

    def _within(self, row: int) -> list[int]:
        rows = self.candidates
        return rows[bisect_left(rows, row) : bisect_left(rows, self.tree.stops[row])]

    def _icons_of(self, holder: int) -> list[tuple[int, int, str | None]]:
        """Each icon of a list's own items, with its item and its sign."""
        tree, icons = self.tree, []
        for item in tree.outermost(holder, {"li"}) if self._within(holder) else ():
            for row in self._within(item) if tree.atom_count(item) <= 2 * _LARGEST_ITEM else ():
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
        ancestors = tree.ancestors(icon, _FARTHEST_ITEM)
        for index, row in enumerate(ancestors):
            if tree.tags[row] in _CONTROLS or tree.atom_count(row) > _LARGEST_ITEM:
                return 0
            if tree.raw_prose(row).strip() != own:
                outer = ancestors[index : index + 3]
                tags = [tree.tags[up] for up in outer]
                if not _CONTROLS.isdisjoint(tags[:2]) or self._hides([icon, *ancestors[:index]]):
                    return 0
                return outer[tags.index("li")] if "li" in tags else row
            if tree.tags[row] in _CELLS:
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
            lists = {tree.parents[item] for item in items if tree.tags[item] == "li"}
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
        worded = [atom for atom in self._worded(item) if atom not in own]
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

    def _unread_sign(self, icon: int) -> Label:
        drawing = drawing_of(self._page, icon)
        return Label(f"[icon {self._numbers.setdefault(drawing, len(self._numbers) + 1)}]")

    def _may_be_icon(self, cell: int) -> bool:
        rows = self.candidates
        place = bisect_left(rows, cell)
        return place < len(rows) and rows[place] in first_rows(self._page, cell)

    def _sign_in(self, cell: int) -> tuple[Node, str] | None:
        page = self._page
        for row in first_rows(page, cell):
            if (sign := sign_of(page, row, in_cell=True)) and not page.appearance(row).hidden:
                return page.node(row), self._unless_off(sign, row, cell)
        return None

    def _other_icon(self, cell: int, *, among_icons: bool) -> CellRole | None:
        """Any other icon shows its own name, or else a number."""
        page, inside = self._page, first_rows(self._page, cell)[1:]
        if words := collapse(self.tree.raw_prose(cell)):
            icon = next((row for row in inside if is_ligature(page, row)), None)
            return CellRole(Label(f"[{words}]"), page.node(icon)) if icon else None
        for row in inside:
            if name := collapse(label_of(page, row)):
                return CellRole(Label(f"[{name}]"), page.node(row))
        for row in inside:
            if is_drawn(self.tree, row) or (among_icons and _empty_class(self.tree, cell)):
                return CellRole(self._unread_sign(row), page.node(row), _UNREAD)
        return None


def _empty_class(tree: Structure, cell: int) -> str:
    """The class of a lone, empty `span`: a place for a script's value, or a style sheet's icon."""
    nodes = tree.page.nodes
    lone = nodes.stops[cell] == cell + 2 and nodes.tags[cell + 1] == "span"
    return nodes.classes[cell + 1] if lone and not tree.atom_count(cell + 1) else ""
