"""The policies that only the reference profile chooses."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Decision, Hold, Node, Page, Scope

_AUDIT_FLATTENS = "The audit report cannot show that structure; the other exits do."


@attrs.frozen
class FlatStructure:
    """Holds a page whose figures or tables the flat `audit` report could not show.

    Under a scope that a reviewer chose, it only flags them.
    """

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision | Hold]:
        structures = list(scope.root.descendants("figure", "table"))
        nested = next((node for node in structures if node.parent != scope.root), None)
        if nested:
            problem = f"A {nested.tag} is not a direct child of the scope"
            if not scope.reviewed:
                yield Hold("nested-structure", f"{problem}; give a narrower one.", nested.xpath)
                return
            yield Decision.flag(nested, "nested-structure", f"{problem}. {_AUDIT_FLATTENS}")
        if cell := _first_spanning([scope.root, *structures]):
            problem = "A table has cells that span rows or columns."
            if scope.reviewed:
                yield Decision.flag(cell, "spanned-cells", f"{problem} {_AUDIT_FLATTENS}")
            else:
                yield Hold("spanned-cells", problem, cell.xpath)


def _first_spanning(nodes: list[Node]) -> Node | None:
    tables = (node for node in nodes if node.tag == "table")
    for node in (node for table in tables for node in (table, *table.descendants())):
        if node.get("colspan") is not None or node.get("rowspan") is not None:
            return node
    return None


@attrs.frozen
class Comments:
    """Lists each HTML comment in the scope for review. A comment never becomes prose."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        for node in scope.root.descendants("#comment"):
            yield Decision.flag(
                node, "comment", f"A comment, left out of the prose: {node.raw_text}"
            )
