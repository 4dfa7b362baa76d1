"""Tabs: each label moves from the row of labels to the head of its panel."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from smallprint.building._context import BuildContext
from smallprint.document import Paragraph, Style, Text
from smallprint.page import AtomKind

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
_BOLD = Style(bold=True)


def read_tabs(context: BuildContext, root: int) -> None:
    _Tabs(context).read(root)


class _Tabs:
    def __init__(self, context: BuildContext) -> None:
        self._context, self._page = context, context.page
        self._candidates: list[int] = []

    def read(self, root: int) -> None:
        context, page, stop = self._context, self._page, self._page.nodes.stops[root]
        roles = {row: page.attribute(row, "role") for row in page.rows_with("role")}
        panels = {row for row, role in roles.items() if role == "tabpanel" and root < row < stop}
        panels.update(self._with_class(root, _PANEL_CLASSES))
        if not panels:
            return
        candidates = {row for row, role in roles.items() if role == "tab" and root < row < stop}
        if not candidates:
            for row in self._with_class(root, _LABEL_ROW_CLASSES):
                candidates.update(child.index for child in page.node(row).children)
        self._candidates = [
            row
            for row in sorted(candidates - panels)
            if 0 < context.atom_count(row) <= _LARGEST_LABEL
            and candidates.isdisjoint(context.ancestors(row, _LARGEST_LABEL))
        ]
        groups: dict[int, list[int]] = {}
        for row in sorted(panels):
            groups.setdefault(page.nodes.parents[row], []).append(row)
        # Bootstrap's `tab-content` is the panels' parent, where other widgets' is a panel.
        for group in groups.values():
            if len(group) > 1 or group[0] not in groups:
                for label, panel in self._pairs(group):
                    self._move(label, panel)

    def _with_class(self, root: int, wanted: frozenset[str]) -> list[int]:
        nodes = self._page.nodes
        classes = nodes.classes[root + 1 : nodes.stops[root]]
        found = {names for names in set(classes) if "tab" in names or "pills" in names}
        found = {names for names in found if not wanted.isdisjoint(names.split())}
        return (
            [row for row, names in enumerate(classes, root + 1) if names in found] if found else []
        )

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
        wrapped = self._context.raw_prose(one).strip() if nodes.stops[one] - one < 12 else None
        alone = wrapped == self._context.raw_prose(label).strip()
        return one == two or (alone and nodes.parents[one] == nodes.parents[two])

    def _move(self, label: int, panel: int) -> None:
        context, page = self._context, self._page
        nodes, fates = page.nodes, context.fates.of
        words = " ".join(context.raw_prose(label).split())
        atoms = range(nodes.starts[panel], nodes.ends[panel])
        shown = (a for a in atoms if fates[a] == context.fate and page.atoms.prose[a].strip())
        if label in context.moved or len(words) > _LONGEST_LABEL or not (first := next(shown, 0)):
            return
        if page.lines_in(first, first + 1)[0].text.casefold() == words.casefold():
            context.set_aside(label, "tab-label", words)
            return
        inside = range(nodes.starts[label], nodes.ends[label])
        pictures = [(a, a + 1) for a in inside if page.atoms.kinds[a] == AtomKind.MEDIA]
        if not words or (pictures and not context.set_aside_ranges(pictures, "icon", None, "")):
            return
        context.include(label, "tab-label")
        kept = (page.atoms.prose[atom] for atom in inside if fates[atom] == context.fate)
        if title := " ".join(" ".join(kept).split()):
            context.titles[panel] = Paragraph((Text(title, _BOLD),), page.locator(label))
            context.moved.add(label)
