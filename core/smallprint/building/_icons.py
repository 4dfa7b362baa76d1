"""Ticks and crosses, which say whether a feature is included, and icons that may say so."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from smallprint.accounting import ReviewItem
from smallprint.base import lazy_pattern
from smallprint.building._context import BuildContext
from smallprint.building._icon_names import (
    CROSS,
    DASH,
    LIGATURE_CLASSES,
    LIGATURES,
    TICK,
    sign_of_drawing,
    sign_of_label,
    sign_of_name,
)
from smallprint.building._scans import icon_rows, is_near
from smallprint.document import Inline, Label, Text
from smallprint.page import HEADINGS, Page, collapse

_NAMING_ATTRIBUTES = ("data-icon", "data-lucide", "data-testid", "icon", "name")
_SOURCES = ("data-src", "src", "href", "xlink:href")
# A cross in one of these closes or removes something.
_CONTROLS = HEADINGS | {"a", "button", "summary", "label"}
_SWITCHED_OFF = lazy_pattern(r"(?:^|\s|--|is-)(?:disabled?|inactive|no|off|na)(?!\S)")
_PLAN = lazy_pattern("pric|plan|feature|package", re.IGNORECASE)
_CELLS = ("td", "th")
_LARGEST_ICON = 8  # nodes that are read
_LARGEST_ITEM = 40  # atoms
_FARTHEST_ITEM = 5  # ancestors
_LONGEST_NAME = 40


def read_icons(context: BuildContext, root: int) -> None:
    """Put the sign of each icon before or after the kept text beside it."""
    _Icons(context).read(root)


class _Icons:
    def __init__(self, context: BuildContext) -> None:
        self._context, self._page = context, context.page

    def read(self, root: int) -> None:
        context = self._context
        signs: list[tuple[int, int, str]] = []
        unread: dict[int, list[tuple[int, int]]] = {}
        reached = 0
        for row in icon_rows(context, root):
            # The kept text beside it may have been an earlier icon's word.
            start, end = context.starts[row], context.ends[row]
            if row < reached or not is_near(context.fates.of, context.fate, start, end):
                continue
            sign = _sign(self._page, row, in_cell=False)
            if _is_ligature(self._page, row):
                # Its word is no word of the page's, whatever it draws.
                if not context.set_aside(row, "icon"):
                    continue
            elif sign is None and context.tags[row] != "svg":
                continue
            if (item := self._item(row)) is None:
                continue
            if sign:
                reached = self._page.nodes.stops[row]
                signs.append((row, item, sign))
            elif context.tags[item] == "li" and context.tags[row] == "svg":
                unread.setdefault(self._page.nodes.parents[item], []).append((row, item))
        self._place_signs(signs)
        with_ticks = {self._page.nodes.parents[item] for _, item, sign in signs if sign == TICK}
        self._place_unread({row: icons for row, icons in unread.items() if row not in with_ticks})
        signed = {item for _, item, _ in signs}
        self._place_unread_among(signed, with_ticks)
        self._read_item_classes(root, signed)

    def _item(self, icon: int) -> int | None:
        """The small element whose text the icon belongs to."""
        context = self._context
        if context.is_removed(icon) or self._page.appearance(icon).hidden:
            return None
        own = context.raw_prose(icon).strip()
        ancestors = context.ancestors(icon, _FARTHEST_ITEM)
        for index, row in enumerate(ancestors):
            if context.tags[row] in _CONTROLS or context.atom_count(row) > _LARGEST_ITEM:
                return None
            if context.raw_prose(row).strip() != own:
                outer = ancestors[index : index + 3]
                if any(context.tags[up] in _CONTROLS for up in outer[:2]):
                    return None
                return next((up for up in outer if context.tags[up] == "li"), row)
            if context.tags[row] in _CELLS:
                return None  # the table reads it
        return None

    def _place_signs(self, signs: list[tuple[int, int, str]]) -> None:
        """With no tick on the page, a dash is a bullet, and a loose cross closes a banner."""
        context = self._context
        ticked = any(sign == TICK for _, _, sign in signs)
        for row, item, sign in signs:
            listed = context.tags[item] in ("li", *_CELLS)
            if not ticked and (sign == DASH or (sign == CROSS and not listed)):
                continue
            if context.tags[row] != "img" or context.set_aside_media(row, "icon"):
                self._place(row, item, Text(sign))

    def _place_unread(self, lists: dict[int, list[tuple[int, int]]]) -> None:
        """Two drawings that share a list's items tell them apart, as a tick and a cross would."""
        page, telling = self._page, set[str]()
        for row, icons in lists.items():
            drawings = {_drawing(page, icon) for icon, _ in icons}
            if len(drawings) == 2 < len(icons) == len({item for _, item in icons}):
                telling |= drawings
                report_unread(self._context, row)
        for icons in lists.values() if telling else ():
            for icon, item in icons:
                if _drawing(page, icon) in telling:
                    self._place(icon, item, _unread_sign(self._context, icon))

    def _place_unread_among(self, signed: set[int], lists: set[int]) -> None:
        """In a list of ticks, an item with another icon may well be the one that is left out."""
        context, stops = self._context, self._page.nodes.stops
        for row in sorted(row for row in lists if context.tags[row] in ("ul", "ol")):
            others = []
            for item in context.outermost(row, {"li"}):
                inside = range(item + 1, min(stops[item], item + _LARGEST_ICON))
                icon = next((node for node in inside if _is_drawn(context, node)), None)
                if icon and item not in signed and self._item(icon) == item:
                    others.append((icon, item))
            # Many drawings only illustrate their items.
            if 0 < len({_drawing(self._page, icon) for icon, _ in others}) <= 2:
                placed = [self._place(i, item, _unread_sign(context, i)) for i, item in others]
                if any(placed):
                    report_unread(context, row)

    def _read_item_classes(self, root: int, signed: set[int]) -> None:
        """A style sheet draws the sign of an item such as `<li class="not-included">`."""
        context, nodes = self._context, self._page.nodes
        items, classes = self._page.rows("li"), nodes.classes
        inside = items[bisect_right(items, root) : bisect_left(items, nodes.stops[root])]
        for row in [row for row in inside if classes[row] and row not in signed]:
            if context.fates.of.find(context.fate, nodes.starts[row], nodes.ends[row]) < 0:
                continue
            sign = sign_of_name(nodes.classes[row], False)
            if _SWITCHED_OFF.search(nodes.classes[row]):
                around = (nodes.classes[up] for up in (row, *context.ancestors(row, 3)))
                sign = CROSS if any(map(_PLAN.search, around)) else sign
            # A post's classes name its tags, as in `tag-red-cross`.
            if sign in (TICK, CROSS) and nodes.classes[row].count(" ") < 4:
                self._place(row, row, Text(sign))

    def _place(self, icon: int, item: int, sign: Inline) -> bool:
        """False if the text that the icon belongs to is not kept."""
        nodes, prose, context = self._page.nodes, self._page.atoms.prose, self._context
        atoms = range(nodes.starts[item], nodes.ends[item])[:_LARGEST_ITEM]
        own = range(nodes.starts[icon], nodes.ends[icon] if icon != item else 0)
        worded = [atom for atom in atoms if prose[atom].strip() and atom not in own]
        earlier = [atom for atom in worded if atom < nodes.starts[icon]]
        # Material's icons, which have gone to the ledger, stand in rows.
        kept = [a for a in earlier[::-1] + worded if context.fates.cause(a).reason != "icon"]
        if not kept or context.fates.of[kept[0]] != context.fate:
            return False
        if kept[0] < nodes.starts[icon]:
            context.after.setdefault(kept[0], []).append(sign)
        elif prose[kept[0]].strip()[0] not in "✓✔✅✗✘✕❌":
            signs = context.before.setdefault(kept[0], [])
            # A page may draw one tick for narrow screens and one for wide.
            if sign != Text(TICK) or sign not in signs:
                signs.append(sign)
        return True


def read_cell(context: BuildContext, cell: int) -> Text | None:
    """The tick or cross in a cell that has no words."""
    page = context.page
    for row in range(cell, min(page.nodes.stops[cell], cell + _LARGEST_ICON)):
        if (sign := _sign(page, row, in_cell=True)) and not page.appearance(row).hidden:
            picture = context.tags[row] == "img"
            if context.is_removed(row) or (picture and not context.set_aside_media(row, "icon")):
                return None
            return Text(sign)
    return None


def name_cell_icon(
    context: BuildContext, cell: int, among_icons: bool
) -> tuple[Label, bool] | None:
    """A sign for any other icon in an empty cell, and whether it is the icon's own name."""
    page = context.page
    inside = range(cell + 1, min(page.nodes.stops[cell], cell + _LARGEST_ICON))
    if words := context.raw_prose(cell).strip():
        drawn = any(_is_ligature(page, row) and not context.is_removed(row) for row in inside)
        return (Label(f"[{collapse(words)}]"), True) if drawn else None
    for row in inside:
        if name := collapse(_label(page, row)):
            return Label(f"[{name}]"), True
    for row in inside:
        if _is_drawn(context, row) or (among_icons and empty_class(context, cell)):
            return None if context.is_removed(row) else (_unread_sign(context, row), False)
    return None


def empty_class(context: BuildContext, cell: int) -> str:
    """The class of a lone, empty `span`: a place for a script's value, or a style sheet's icon."""
    nodes = context.page.nodes
    lone = nodes.stops[cell] == cell + 2 and nodes.tags[cell + 1] == "span"
    return nodes.classes[cell + 1] if lone and not context.atom_count(cell + 1) else ""


def _is_drawn(context: BuildContext, row: int) -> bool:
    tag, classes = context.tags[row], context.page.nodes.classes[row]
    if tag == "svg":
        return True
    named = "icon" in tag or "ico" in classes.lower() or (tag == "i" and classes != "")
    return (
        named
        and tag != "img"
        and context.atom_count(row) < 2
        and not context.raw_prose(row).strip()
    )


def report_unread(context: BuildContext, row: int) -> None:
    message = "Icons here could not be read. Each drawing is shown as [icon] with its own number."
    context.review.append(ReviewItem("unread-icon", message, context.page.locator(row)))


def _unread_sign(context: BuildContext, row: int) -> Label:
    numbers = context.icon_numbers
    return Label(f"[icon {numbers.setdefault(_drawing(context.page, row), len(numbers) + 1)}]")


def _drawing(page: Page, icon: int) -> str:
    """What tells one icon from another."""
    rows = range(icon, min(page.nodes.stops[icon], icon + _LARGEST_ICON))
    names = ("d", "points", "href", "xlink:href")
    drawn = "".join((page.attribute(row, name) or "")[:80] for row in rows for name in names)
    return drawn or page.nodes.classes[icon]


def _is_ligature(page: Page, row: int) -> bool:
    classes = page.nodes.classes[row]
    if "material-" not in classes or not any(name in classes for name in LIGATURE_CLASSES):
        return False
    word = page.node(row).text
    return word.isidentifier() and word.islower()


def _label(page: Page, row: int) -> str:
    if page.nodes.tags[row] == "title":
        return page.node(row).raw_text
    return page.attribute(row, "aria-label") or page.attribute(row, "title") or ""


def _sign(page: Page, row: int, *, in_cell: bool) -> str | None:
    """By the icon's label, else by its name, else by its drawing."""
    tag, classes = page.nodes.tags[row], page.nodes.classes[row]
    if _is_ligature(page, row):
        word = page.node(row).text
        return LIGATURES.get(word) or sign_of_name(word, True)
    if tag == "img":
        return _sign_of_picture(page, row)
    is_icon = in_cell or tag == "svg" or "icon" in tag
    names = page.attribute_names(row)
    if ("aria-label" in names or "title" in names) and (sign := sign_of_label(_label(page, row))):
        return sign
    named = [page.attribute(row, name) or "" for name in _NAMING_ATTRIBUTES if name in names]
    inside = range(row + 1, min(page.nodes.stops[row], row + _LARGEST_ICON) if tag == "svg" else 0)
    for node in inside:
        if page.nodes.tags[node] == "title" and (sign := sign_of_label(_label(page, node))):
            return sign
        if page.nodes.tags[node] == "use":
            named.append(_stem(page, node))
    for name in (*named, classes):
        if name and (sign := sign_of_name(name, is_icon)):
            return sign
    paths = (page.attribute(node, "d") or page.attribute(node, "points") for node in inside)
    return next(filter(None, map(sign_of_drawing, filter(None, paths))), None)


def _sign_of_picture(page: Page, row: int) -> str | None:
    """A photograph of a tick or of a church's cross is no icon, so only small files count."""
    width, alt = page.attribute(row, "width") or "", page.attribute(row, "alt") or ""
    if len(alt) > _LONGEST_NAME or (width.isdecimal() and (len(width) > 3 or int(width) > 64)):
        return None
    if len(alt) == 1 and not alt.isalnum():
        return sign_of_label(alt)
    source = next(filter(None, (page.attribute(row, name) for name in _SOURCES)), "")[-200:]
    named = "icon" in f"{source} {page.nodes.classes[row]} {alt}".lower()
    if not (named or width.isdecimal() or ".svg" in source or ".gif" in source or ".png" in source):
        return None
    if alt.lower() != "x" and (sign := sign_of_label(alt)):
        return sign
    stem = _stem(page, row)
    if stem == "clear":
        return None  # the transparent picture in front of a sprite
    drawn = named or width.isdecimal() or ".svg" in source or len(stem) <= len("green-check")
    # `x.svg` is as likely the logo of the social network.
    return sign_of_name(stem, True) if drawn and stem.lower() != "x" else None


def _stem(page: Page, row: int) -> str:
    """A symbol's id, or a file's name without its ending."""
    source = next(filter(None, (page.attribute(row, name) for name in _SOURCES)), "")
    if source.startswith("data:"):
        return ""
    if "#" in source:
        return source.rpartition("#")[2]
    return source.partition("?")[0].rpartition("/")[2].partition(".")[0].replace("%20", "-")
