"""Which style sheets a page uses, in the order of the cascade."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from smallprint.base import Limits
from smallprint.page._columns import PageColumns
from smallprint.page._elements import Elements
from smallprint.page._style_sheets import Context, Import, Layer, StyleSheet, read_style_sheet
from smallprint.page._views import views_of

FindSheet = Callable[[str, str | None], tuple[str, str] | None]
"""Takes an address as written and the address of the sheet that imports it, if one does. Gives the
sheet's own address and its text, or `None` if the snapshot lacks it."""

INERT = -1
"""The tree of an element in a `noscript` or in a template that is not shown."""
_SHADOW_ROOT = frozenset({"shadowrootmode", "shadowmode"})
_DEEPEST_IMPORT = 16
UNLAYERED = (1 << 30,)
"""The rank of what is in no layer, which is above them all."""


class UsedSheet(NamedTuple):
    sheet: StyleSheet
    context: Context
    tree: int


class PageSheets:
    def __init__(self, page: PageColumns, elements: Elements, find: FindSheet | None) -> None:
        self._elements, self._find = elements, find
        self._trees = {0: 0}
        self._layers: dict[Layer, int] = {}
        self._lacks_some = False
        self.used: list[UsedSheet] = []
        may_have_css = find or page.rows("style")
        links = [row for row in page.rows("link") if may_have_css and _links_a_sheet(page, row)]
        for row in sorted([*page.rows("style"), *links]):
            self._add_element(page, row)
        # Where a page links to no sheet, a script may bring one, as Tailwind's does.
        scripts = (page.attribute(row, "src") for row in page.rows("script"))
        self.is_whole = (
            bool(self.used) and not self._lacks_some and (bool(links) or not any(scripts))
        )
        """Whether the snapshot holds all of the page's CSS."""

    def shadow_roots(self) -> list[int]:
        return [row for name in _SHADOW_ROOT for row in self._elements.attributes.rows_with(name)]

    def tree_of(self, row: int) -> int:
        """The row of the shadow root that an element belongs to, 0 for none, or `INERT`."""
        nodes, path = self._elements.nodes, []
        while row not in self._trees:
            path.append(row)
            row = nodes.parents[row]
        tree = self._trees[row]
        for row in reversed(path):
            parent = nodes.parents[row]
            if tree != INERT and nodes.tags[parent] in ("template", "noscript"):
                names = self._elements.attributes.names(parent)
                tree = INERT if _SHADOW_ROOT.isdisjoint(names) else parent
            elif tree > 0 and nodes.tags[parent] == "slot":
                tree = self._trees[tree]  # what fills a slot belongs to the host's tree
            self._trees[row] = tree
        return tree

    def rank_of(self, layer: Layer) -> tuple[int, ...]:
        """Layers rank in the order of their first mention, and each above those inside it."""
        if not layer:
            return UNLAYERED
        self._elements.spend(len(layer) ** 2)
        outer = (layer[: depth + 1] for depth in range(len(layer)))
        ranks = [self._layers.setdefault(name, len(self._layers)) for name in outer]
        return (*ranks, *UNLAYERED)

    def _add_element(self, page: PageColumns, row: int) -> None:
        attribute, tree = page.attribute, self.tree_of(row)
        if tree == INERT or (attribute(row, "type") or "text/css").lower()[:8] != "text/css":
            return
        # A sheet that loads late is declared for print, until its `onload` changes that.
        is_late = "media" in (attribute(row, "onload") or "")
        context = Context(views_of("media", "" if is_late else attribute(row, "media") or ""))
        if page.nodes.tags[row] == "link":
            self._add_linked(Import(attribute(row, "href") or "", context), tree, ())
        elif context.views and (text := _text(page, row).strip()):
            self._add(text, context, tree, ())

    def _add_linked(self, link: Import, tree: int, importers: tuple[str, ...]) -> None:
        if not link.context.views:
            return
        found = self._find and self._find(link.address, importers[-1] if importers else None)
        self._elements.spend(50 + (len(found[1]) // 200 if found else 0))
        if not found or len(importers) > _DEEPEST_IMPORT:
            self._lacks_some = True
        elif found[0] not in importers:
            self._add(found[1], link.context, tree, (*importers, found[0]))

    def _add(self, text: str, context: Context, tree: int, importers: tuple[str, ...]) -> None:
        sheet = read_style_sheet(text, self._elements.limits)
        self._elements.spend(sheet.steps)
        self.rank_of(context.layer)
        for statement in sheet.statements:
            if isinstance(statement, Import):
                views, layer = statement.context.views, statement.context.layer
                inner = Context(context.views & views, context.layer + layer)
                self._add_linked(Import(statement.address, inner), tree, importers)
            else:
                self.rank_of(context.layer + statement)
        self.used.append(UsedSheet(sheet, context, tree))


def linked_sheets(page: PageColumns, limits: Limits) -> list[str]:
    """The addresses, as written, of the sheets that a page links to or imports."""
    links = (row for row in page.rows("link") if _links_a_sheet(page, row))
    styles = (_text(page, row) for row in page.rows("style"))
    imports = (address for text in styles for address in imported_sheets(text, limits))
    return [*(page.attribute(row, "href") or "" for row in links), *imports]


def imported_sheets(css: str, limits: Limits) -> list[str]:
    statements = read_style_sheet(css, limits).statements
    return [statement.address for statement in statements if isinstance(statement, Import)]


def _text(page: PageColumns, row: int) -> str:
    return "".join(page.atoms.texts[page.nodes.starts[row] : page.nodes.ends[row]])


def _links_a_sheet(page: PageColumns, row: int) -> bool:
    relations = (page.attribute(row, "rel") or "").lower().split()
    if "preload" in relations and "stylesheet" in (page.attribute(row, "onload") or ""):
        return True
    is_on = "alternate" not in relations and page.attribute(row, "disabled") is None
    return "stylesheet" in relations and is_on and bool(page.attribute(row, "href"))
