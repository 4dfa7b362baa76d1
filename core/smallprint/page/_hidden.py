"""Which elements are out of a reader's reach, and which only wait for a click."""

from __future__ import annotations

from smallprint.base import lazy_pattern
from smallprint.page._columns import PageColumns

_PANEL = lazy_pattern(
    r"(?<![a-z])tabs?(?![a-z])|tab(?:bed|pane|content|item)|accordi[oa]n|collaps|faq|spoiler"
    r"|expand|toggle|(?:read|show|see)[-_]?more|more[-_]?(?:text|content)|carousel|slide"
)
_CAMEL = lazy_pattern("(?<=[a-z])(?=[A-Z])")
_LONGEST_NAMES = 300


def without_panels(page: PageColumns, rows: list[int]) -> list[int]:
    """These hidden elements, less the tabs, accordions and slides that a reader can open."""
    controlled: set[str] = set()
    if any("id" in page.attribute_names(row) for row in rows):
        for control in page.rows_with("aria-controls"):
            controlled.update((page.attribute(control, "aria-controls") or "").split())
    return [row for row in rows if not _opens(page, row, controlled)]


def _opens(page: PageColumns, row: int, controlled: set[str]) -> bool:
    role = page.attribute(row, "role")
    if page.nodes.tags[row] == "dialog" or role in ("dialog", "alertdialog", "menu"):
        return False
    if page.attribute(row, "hidden") == "until-found" or page.attribute(row, "id") in controlled:
        return True
    if role == "tabpanel" or (role == "region" and page.attribute(row, "aria-labelledby")):
        return True
    if _PANEL.search(_names(page, row)):
        return True
    # An accordion's item is often named where its body is not, and holds only a title beside it.
    nodes = page.nodes
    parent = nodes.parents[row]
    in_link = nodes.tags[parent] == "a" and nodes.starts[row] < nodes.ends[row]
    if in_link and page.atoms.prose[nodes.starts[parent]].startswith(("http://", "https://")):
        return True  # the ends of a long address, which is cut to fit
    is_body = nodes.stops[row] == nodes.stops[parent] and nodes.tags[row] in ("div", "dd", "p")
    title_size = nodes.starts[row] - nodes.starts[parent]
    return is_body and title_size < 16 and _PANEL.search(_names(page, parent)) is not None


def _names(page: PageColumns, row: int) -> str:
    names = f"{page.attribute(row, 'id') or ''} {page.nodes.classes[row]}"[:_LONGEST_NAMES]
    return names if names.islower() else _CAMEL.sub("-", names).lower()
