"""Tabs: each label moves from the row of labels to the head of its panel."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

import attrs

from smallprint import AtomKind, Page, Span, Structure
from smallprint.markup import Answer, Move, Replace, Requires, Unit

# Widgets without ARIA roles: Bootstrap, Webflow, jQuery UI, MkDocs, Divi, Element, Layui.
_PANEL_CLASSES = frozenset(
    """tab-pane tab-panel tabs-panel tabs__panel tabpanel w-tab-pane ui-tabs-panel tabbed-block
    et_pb_tab el-tab-pane layui-tab-item tab-content tabcontent""".split()
)
# Each child of one of these is a label.
_LABEL_ROW_CLASSES = frozenset(
    """nav-tabs nav-pills w-tab-menu ui-tabs-nav tabbed-labels et_pb_tabs_controls layui-tab-title
    tabs tab-nav tabs-nav tab-list tabs-list tab-buttons""".split()
)
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
_LONGEST_LABEL = 80
_LARGEST_LABEL = 12  # atoms
_FARTHEST_LABELS = 400  # rows before the first panel


@attrs.frozen
class Tabs:
    """Shows each tab's label at the head of its panel, and keeps it if the panel is kept."""

    def read(self, page: Page) -> Iterator[Answer]:
        return _Tabs(page).read()


class _Tabs:
    def __init__(self, page: Page) -> None:
        self._tree, self._page = Structure(page), page
        self._candidates: list[int] = []

    def read(self) -> Iterator[Answer]:
        tree, page = self._tree, self._page
        roles = {row: page.attribute(row, "role") for row in page.rows_with("role")}
        panels = {row for row, role in roles.items() if role == "tabpanel"}
        panels.update(page.rows_with_class(_PANEL_CLASSES))
        if not panels:
            return
        candidates = {row for row, role in roles.items() if role == "tab"}
        if not candidates:
            for row in page.rows_with_class(_LABEL_ROW_CLASSES):
                candidates.update(child.index for child in page.node(row).children)
        self._candidates = [
            row
            for row in sorted(candidates - panels)
            if 0 < tree.atom_count(row) <= _LARGEST_LABEL
            and candidates.isdisjoint(tree.ancestors(row, _LARGEST_LABEL))
        ]
        groups: dict[int, list[int]] = {}
        for row in sorted(panels):
            groups.setdefault(page.nodes.parents[row], []).append(row)
        # Bootstrap's `tab-content` is the panels' parent, where other widgets' is a panel.
        for group in groups.values():
            if len(group) > 1 or group[0] not in groups:
                siblings = list(map(page.node, group))
                for label, panel in self._pairs(group):
                    yield Unit("tab", page.node(panel), page.node(label), siblings)
                    yield from self._move(label, panel)

    def _pairs(self, panels: list[int]) -> Iterator[tuple[int, int]]:
        """By the ids that tie them; failing that, by their order in the row just before."""
        page, candidates = self._page, self._candidates
        first = bisect_left(candidates, panels[0] - _FARTHEST_LABELS)
        before = candidates[first : bisect_left(candidates, panels[0])]
        named = {name: label for label in before for name in self._names(label)}
        tied = [
            named.get(f"#{page.attribute(panel, 'id')}")
            or named.get(page.attribute(panel, "aria-labelledby") or "")
            for panel in panels
        ]
        if any(tied):
            yield from ((label, row) for label, row in zip(tied, panels, strict=True) if label)
        elif before:
            row = [label for label in before if self._are_in_one_row(label, before[-1])]
            if len(row) == len(panels):
                yield from zip(row, panels, strict=True)
            elif len(panels) == 1:
                # A script draws only the chosen tab's panel.
                chosen = [tab for tab in row if page.attribute(tab, "aria-selected") == "true"]
                yield from zip(chosen[:1], panels, strict=False)

    def _names(self, label: int) -> Iterator[str]:
        """Its id, and after a `#` the ids that it points to."""
        page = self._page
        for row in range(label, min(page.nodes.stops[label], label + 3)):
            if identifier := page.attribute(row, "id"):
                yield identifier
            for name in _TARGETS:
                if target := page.attribute(row, name):
                    yield "#" + target.rpartition("#")[2]

    def _are_in_one_row(self, label: int, other: int) -> bool:
        """They are siblings, or each has an element of its own around it and those are."""
        nodes = self._page.nodes
        one, two = nodes.parents[label], nodes.parents[other]
        wrapped = self._tree.raw_prose(one).strip() if nodes.stops[one] - one < 12 else None
        alone = wrapped == self._tree.raw_prose(label).strip()
        return one == two or (alone and nodes.parents[one] == nodes.parents[two])

    def _move(self, label_row: int, panel_row: int) -> Iterator[Answer]:
        page = self._page
        label, panel = page.node(label_row), page.node(panel_row)
        words = " ".join(self._tree.raw_prose(label_row).split())
        if not 0 < len(words) <= _LONGEST_LABEL:
            return
        yield Requires(panel, label, "tab-label")
        opening = [line for line in page.lines_in(panel.start, panel.end)[:8] if line.text][:2]
        if repeats := [line for line in opening if line.text.casefold() == words.casefold()]:
            yield Replace(label, "tab-label", says=words, if_kept=repeats)
        for atom in range(label.start, label.end):
            if page.atoms.kinds[atom] == AtomKind.MEDIA:
                yield Replace(Span(atom, atom + 1), "icon", says="", if_kept=[panel])
        yield Move(label, panel)
