"""Puts a shadow host's children in their slots, as a browser shows them.

A saved shadow root is a `template` in its host. Its `slot` elements stand for the host's other
children, so in the tree a price can lie far from the sentence that it completes.
"""

from __future__ import annotations

from typing import Any

from smallprint.page import BLOCKS, Page, PageEdit
from smallprint.parsers._storable import storable


def shadow_roots(page: Page) -> list[int]:
    """The rows of the shadow roots, in a page that has slots to fill. A host has only one."""
    if not page.rows("slot"):
        return []
    nodes, roots = page.nodes, dict[int, int]()
    for row in sorted({*page.rows_with("shadowrootmode"), *page.rows_with("shadowmode")}):
        if nodes.tags[row] == "template":
            roots.setdefault(nodes.parents[row], row)
    return list(roots.values())


def fill_slots(edit: PageEdit, roots: list[int]) -> None:
    page = edit.source
    slots = _slots_by_root(page, roots)
    # Hosts are emptied before any slot is filled, since a slot can be another host's child.
    taken = {root: _take_children(edit, root) for root in roots if root in slots}
    for root, children in taken.items():
        for name, elements in children.items():
            if name in slots[root]:
                _fill(edit, slots[root][name], elements)
            else:
                _keep_unassigned(edit, root, elements)


def _slots_by_root(page: Page, roots: list[int]) -> dict[int, dict[str, int]]:
    """The first slot of each name in each root, leaving out those of the roots inside it."""
    is_root, stops = set(roots), page.nodes.stops
    found: dict[int, dict[str, int]] = {}
    around: list[int] = []
    for row in sorted([*roots, *page.rows("slot")]):
        while around and stops[around[-1]] <= row:
            around.pop()
        if row in is_root:
            around.append(row)
        elif around:
            found.setdefault(around[-1], {}).setdefault(page.attribute(row, "name") or "", row)
    return found


def take_contents(edit: PageEdit, row: int) -> list[Any]:
    """An element's children and texts, to be moved. Each text gets an element of its own."""
    holder, contents = edit.element(row), list[Any]()

    def take_text(text: str | None) -> None:
        if text:
            contents.append(wrapper := edit.new_element("span", row))
            wrapper.text = storable(text)

    take_text(holder.text)
    holder.text = None
    for child in holder:
        contents.append(child)
        take_text(child.tail)
        child.tail = None
    return contents


def _take_children(edit: PageEdit, root: int) -> dict[str, list[Any]]:
    """The host's children by the name of their slot."""
    children: dict[str, list[Any]] = {}
    for child in take_contents(edit, edit.source.nodes.parents[root]):
        is_space = child.getparent() is None and child.text.isspace() and "" not in children
        if child is not edit.element(root) and isinstance(child.tag, str) and not is_space:
            children.setdefault(child.get("slot") or "", []).append(child)
    return children


def _fill(edit: PageEdit, row: int, elements: list[Any]) -> None:
    slot = edit.element(row)
    if len(slot) or (slot.text or "").strip():
        # A filled slot does not show its default content, which a `template` puts in the ledger.
        default = edit.new_element("template", row)
        default.text, slot.text = storable(slot.text or ""), None
        default.extend(list(slot))
        slot.append(default)
    slot.extend(elements)


def _keep_unassigned(edit: PageEdit, root: int, elements: list[Any]) -> None:
    """Children without a slot are not shown, but a script may have been about to add one."""
    host = edit.source.nodes.parents[root]
    is_block = any(element.tag in BLOCKS for element in elements)
    hidden = edit.new_element("div" if is_block else "span", host)
    hidden.set("hidden", "")
    hidden.extend(elements)
    edit.element(host).append(hidden)
