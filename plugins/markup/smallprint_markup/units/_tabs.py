"""Tabs: each label moves from the row of labels to the head of its panel."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from smallprint import AtomKind, Span, Structure, lazy_pattern
from smallprint.markup import Answer, Move, Replace, Requires, Unit

_PANEL_CLASS = lazy_pattern(
    r"(?:^|[\s_-])tab(?:s|bed)?[-_]*(?:pane|content|block|body|item)|et_pb_tab\b|Tabs?(?:Pane|Content)"
)
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
_LONGEST_LABEL = 80  # characters
_LARGEST_LABEL = 16  # atoms
_FARTHEST_LABELS = 400  # rows or atoms before the first panel
_HIGHEST_ROW = 6  # ancestors above a label's words


def read_tabs(tree: Structure) -> Iterator[Answer]:
    page = tree.page
    roles = {row: page.attribute(row, "role") for row in page.rows_with("role")}
    tabs = [row for row, role in roles.items() if role == "tab"]
    panels = {row for row, role in roles.items() if role == "tabpanel"}
    panels.update(page.rows_by_class("tab", where=_PANEL_CLASS.search))
    groups: dict[int, list[int]] = {}
    for row in sorted(panels.difference(tabs)):
        groups.setdefault(tree.parents[row], []).append(row)
    used: set[int] = set()
    for group in groups.values():
        # Bootstrap's `tab-content` is the panels' parent, where other widgets' is a panel.
        if len(group) > 1 or group[0] not in groups:
            near = tabs[
                bisect_left(tabs, group[0] - _FARTHEST_LABELS) : bisect_left(tabs, group[0])
            ]
            pairs = [pair for pair in _pairs(tree, group, near) if pair[0] not in used]
            siblings = [page.node(panel) for _, panel in pairs]
            for label, panel in pairs:
                used.add(label)
                yield Unit("tab", page.node(panel), page.node(label), siblings)
                yield from _move(tree, label, panel)


def _pairs(tree: Structure, panels: list[int], tabs: list[int]) -> list[tuple[int, int]]:
    """Labels and their panels, by the ids that tie them or else by their order."""
    page = tree.page
    labels = _row_before(tree, tree.starts[panels[0]], tabs)
    named = {name: label for label in (*labels, *tabs) for name in _names(tree, label)}
    tied = [
        named.get(f"#{page.attribute(panel, 'id')}")
        or named.get(page.attribute(panel, "aria-labelledby") or "")
        for panel in panels
    ]
    if any(tied):
        return [(label, panel) for label, panel in zip(tied, panels, strict=True) if label]
    if len(labels) == len(panels) and (tabs or (len(labels) > 1 and _is_control(tree, labels[0]))):
        return list(zip(labels, panels, strict=True))
    # A script may draw only the chosen tab's panel.
    chosen = [tab for tab in labels if page.attribute(tab, "aria-selected") == "true"]
    return list(zip(chosen[:1], panels, strict=False)) if len(panels) == 1 else []


def _row_before(tree: Structure, end: int, tabs: list[int]) -> list[int]:
    """The last of these tabs and those beside it or, with none, the last short like siblings."""
    if tabs:
        row = tabs[-1]
    else:
        atoms = range(end - 1, max(end - _FARTHEST_LABELS, -1), -1)
        row = next((tree.owners[atom] for atom in atoms if tree.prose[atom].strip()), 0)
    for label in (row, *tree.ancestors(row, _HIGHEST_ROW)):
        if not label or tree.atom_count(label) > _LARGEST_LABEL:
            break
        alike = [
            other
            for other in range(max(label - _FARTHEST_LABELS, 1), label + 1)
            if tree.parents[other] == tree.parents[label] and tree.tags[other] == tree.tags[label]
            if tree.atom_count(other) <= _LARGEST_LABEL and tree.raw_prose(other).strip()
        ]
        if tabs:
            alike = [tab for tab in tabs if alike and alike[0] <= tab]
        if len(alike) > 1:
            return alike
    return tabs[-1:]


def _is_control(tree: Structure, label: int) -> bool:
    rows = (tree.parents[label], *range(label, tree.stops[label]))
    return any(
        tree.tags[row] in ("button", "label") or "tab" in tree.classes[row].lower() for row in rows
    )


def _names(tree: Structure, label: int) -> Iterator[str]:
    """Its id, and after a `#` the ids that it points to."""
    for row in range(label, min(tree.stops[label], label + 3)):
        if identifier := tree.page.attribute(row, "id"):
            yield identifier
        for name in _TARGETS:
            if target := tree.page.attribute(row, name):
                yield "#" + target.rpartition("#")[2]


def _move(tree: Structure, label_row: int, panel_row: int) -> Iterator[Answer]:
    page = tree.page
    label, panel = page.node(label_row), page.node(panel_row)
    words = " ".join(tree.raw_prose(label_row).split())
    if not 0 < len(words) <= _LONGEST_LABEL:
        return
    yield Requires(panel, label, "tab-label")
    lines = page.lines_in(panel.start, panel.end)
    opening = [line for line in lines[:8] if line.text][:2]
    if repeats := [line for line in opening if line.text.casefold() == words.casefold()]:
        yield Replace(label, "tab-label", says=words, if_kept=repeats)
    for atom in range(label.start, label.end):
        if page.atoms.kinds[atom] == AtomKind.MEDIA:
            yield Replace(Span(atom, atom + 1), "icon", says="", if_kept=[panel])
    yield Move(label, panel)
