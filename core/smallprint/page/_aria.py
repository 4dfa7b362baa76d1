"""The tags that elements stand for: a `div` whose ARIA role is `row` is read as a `tr`."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint.page._columns import PageColumns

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


def role_tags(page: PageColumns) -> Sequence[str]:
    """The tag of each row with its role applied."""
    nodes = page.nodes
    changed: dict[int, str] = {}
    reached = 0
    for row in page.rows_with("role"):
        if nodes.tags[row] not in _GENERIC_TAGS and "-" not in nodes.tags[row]:
            continue
        role = page.attribute(row, "role")
        if role in _TABLE_ROLES:
            changed[row], reached = "table", max(reached, nodes.stops[row])
        elif role in _PART_TAGS and row < reached:
            changed[row] = _PART_TAGS[role]
        elif role == "heading" and (level := page.attribute(row, "aria-level")) in _LEVELS:
            changed[row] = f"h{level}"
    if not changed:
        return nodes.tags
    for row in [row for row, tag in changed.items() if tag == "tr"]:
        # Authors often give the row a role and leave its cells without one.
        if changed.keys().isdisjoint(range(row + 1, min(nodes.stops[row], row + 50))):
            child = row + 1
            while child < nodes.stops[row]:
                if nodes.tags[child] in _GENERIC_TAGS:
                    changed[child] = "td"
                child = nodes.stops[child]
    tags = list(nodes.tags)
    for row, tag in changed.items():
        tags[row] = tag
    return tuple(tags)
