"""Tabs: each label moves from the row of labels to the head of its panel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from smallprint import AtomKind, Node, Page, Span, Structure, lazy_pattern
from smallprint.markup import Answer, Move, Replace, Requires, Unit
from smallprint_markup.units._series import Repeats

_PANEL_CLASS = lazy_pattern(
    r"(?:^|[\s_-])tab(?:s|bed)?[-_]*(?:pane|content|block|body|item)|et_pb_tab\b|Tabs?(?:Pane|Content)"
)
_LABEL_CLASS = lazy_pattern(r"(?<![a-z])tab(?:[-_]*(?:link|button|btn))?(?!\S)")
_VAGUE_CLASS = lazy_pattern(r"(?<!\S)tab(?:[-_]container)?(?!\S)")
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href")
_LONGEST_LABEL = 80  # characters
_LARGEST_LABEL = 16  # atoms
_FARTHEST_LABELS = 400  # rows or atoms before the first panel
_HIGHEST_ROW = 6  # ancestors above a label's words


def find_panels(tree: Structure) -> dict[int, list[int]]:
    """The panels in each element that has some."""
    page, groups = tree.page, dict[int, list[int]]()
    declared = [row for row in page.rows_with("role") if page.attribute(row, "role") == "tabpanel"]
    named = page.rows_by_class("tab", where=_PANEL_CLASS.search)
    for row in sorted({*declared, *named, *_keyed_panels(page), *_large_tabs(tree)}):
        if page.attribute(row, "role") != "tab":
            groups.setdefault(tree.parents[row], []).append(row)
    # Bootstrap's `tab-content` is the panels' parent, where other widgets' is a panel.
    return {holder: x for holder, x in groups.items() if len(x) > 1 or x[0] not in groups}


def _large_tabs(tree: Structure) -> list[int]:
    """Siblings with a class that also names a label or a whole widget, if they can be neither."""
    rows = tree.page.rows_by_class("tab", where=_VAGUE_CLASS.search)
    large = [row for row in rows if tree.atom_count(row) > _LARGEST_LABEL]
    sizes = Counter([tree.parents[row] for row in large])
    return [row for row in large if sizes[tree.parents[row]] > 1]


def _keyed_panels(page: Page) -> list[int]:
    """Panels with no telling class, which repeat their labels' values of a `data-` attribute."""
    labels, panels = set(page.rows_by_class("tab", where=_LABEL_CLASS.search)), list[int]()
    names = {name for row in labels for name in page.attribute_names(row) if name[:5] == "data-"}
    for name in names:
        rows = page.rows_with(name)
        keys, half = [page.attribute(row, name) for row in rows], len(rows) // 2
        is_paired = half > 1 and keys[:half] == keys[half:] and len(set(keys)) == half
        if is_paired and labels.issuperset(rows[:half]) and labels.isdisjoint(rows[half:]):
            panels += rows[half:]
    return panels


def read_tabs(repeats: Repeats, panels: list[int]) -> Iterator[Answer]:
    page = repeats.page
    pairs = [pair for pair in _pairs(repeats, panels) if pair[0] not in repeats.taken]
    siblings = [page.node(panel) for _, panel in pairs]
    for (label, _), panel in zip(pairs, siblings, strict=True):
        repeats.taken.update((label, panel.index))
        yield Unit("tab", panel, page.node(label), siblings)
        yield from _move(page.node(label), panel)


def _pairs(repeats: Repeats, panels: list[int]) -> list[tuple[int, int]]:
    """Labels and their panels, by the ids that tie them or else by their order."""
    tree, page = repeats.tree, repeats.page
    near = range(max(panels[0] - _FARTHEST_LABELS, 1), panels[0])
    tabs = [x for x in near if page.attribute(x, "role") == "tab" and x not in repeats.taken]
    rows = _labels_before(tree, panels[0], []), _labels_before(tree, panels[0], tabs)
    named = {name: label for label in (*rows[0], *tabs) for name in _names(tree, label)}
    tied = [
        named.get(f"#{page.attribute(panel, 'id')}")
        or named.get(page.attribute(panel, "aria-labelledby") or "")
        for panel in panels
    ]
    if any(tied):
        return [(label, panel) for label, panel in zip(tied, panels, strict=True) if label]
    labels = rows[1]
    if len(labels) == len(panels) and (tabs or (len(labels) > 1 and _is_control(tree, labels[0]))):
        return list(zip(labels, panels, strict=True))
    # A script may draw only the chosen tab's panel.
    chosen = [tab for tab in labels if page.attribute(tab, "aria-selected") == "true"]
    return list(zip(chosen[:1], panels, strict=False)) if len(panels) == 1 else []


def _labels_before(tree: Structure, panel: int, tabs: list[int]) -> list[int]:
    """The last of these tabs and those beside it or, with none, the last short like siblings."""
    atoms = range(tree.starts[panel])[:-_FARTHEST_LABELS:-1]
    row = tabs[-1] if tabs else next((tree.owners[x] for x in atoms if tree.prose[x].strip()), 0)
    for label in (row, *tree.ancestors(row, _HIGHEST_ROW)):
        if not label or tree.atom_count(label) > _LARGEST_LABEL:
            break
        # The chosen label has another class, so only the tags are compared.
        alike = [
            other
            for other in range(max(label - _FARTHEST_LABELS, tree.parents[label] + 1), label + 1)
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
    return tree.page.attribute(label, "aria-selected") is not None or any(
        tree.tags[x] in ("button", "label") or "tab" in tree.classes[x].lower() for x in rows
    )


def _names(tree: Structure, label: int) -> Iterator[str]:
    """Its id, and after a `#` the ids that it points to."""
    for row in range(label, min(tree.stops[label], label + 3)):
        if identifier := tree.page.attribute(row, "id"):
            yield identifier
        for name in _TARGETS:
            if target := tree.page.attribute(row, name):
                yield "#" + target.rpartition("#")[2]


def _move(label: Node, panel: Node) -> Iterator[Answer]:
    page, words = label.page, label.text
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
