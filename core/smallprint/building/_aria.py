"""The tags that elements stand for: a `div` whose ARIA role is `row` is read as a `tr`."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.page import Page

_TABLE_ROLES = ("table", "grid", "treegrid")
_PART_TAGS = {
    "rowgroup": "tbody",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
# Any other tag has a meaning of its own, which a role does not improve.
_GENERIC_TAGS = frozenset({"div", "span", "section", "p", "ul", "ol", "li"})
_LEVELS = ("1", "2", "3", "4", "5", "6")


def read_roles(page: Page) -> tuple[Sequence[str], list[int]]:
    """The tag of each row with its role applied, and the rows that become tables."""
    nodes = page.nodes
    changed: dict[int, str] = {}
    tables: list[int] = []
    reached = 0
    for row in page.rows_with("role"):
        if nodes.tags[row] not in _GENERIC_TAGS and "-" not in nodes.tags[row]:
            continue
        role = page.attribute(row, "role")
        if role in _TABLE_ROLES:
            tables.append(row)
            changed[row], reached = "table", max(reached, nodes.stops[row])
        elif role in _PART_TAGS and row < reached:
            changed[row] = _PART_TAGS[role]
        elif role == "heading" and (level := page.attribute(row, "aria-level")) in _LEVELS:
            changed[row] = f"h{level}"
    if not changed:
        return nodes.tags, tables
    for row in [row for row, tag in changed.items() if tag == "tr"]:
        # Authors often give the row a role and leave its cells without one.
        if changed.keys().isdisjoint(range(row + 1, min(nodes.stops[row], row + 50))):
            cells = (child for child in page.node(row).children if child.tag in _GENERIC_TAGS)
            changed.update((cell.index, "td") for cell in cells)
    tags = list(nodes.tags)
    for row, tag in changed.items():
        tags[row] = tag
    return tags, tables
