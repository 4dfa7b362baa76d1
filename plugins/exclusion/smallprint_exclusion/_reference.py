"""The policies that only the reference profile chooses."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Decision, Hold, Page, Scope


@attrs.frozen
class FlatStructure:
    """Holds a page whose figures or tables the flat `audit` report could not show."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Hold]:
        structures = list(scope.root.descendants("figure", "table"))
        for node in structures:
            if node.parent != scope.root:
                message = f"A {node.tag} is not a direct child of the scope; give a narrower one."
                yield Hold("nested-structure", message, node.xpath)
                return
        tables = [node for node in (scope.root, *structures) if node.tag == "table"]
        for node in (node for table in tables for node in (table, *table.descendants())):
            if node.get("colspan") is not None or node.get("rowspan") is not None:
                yield Hold(
                    "spanned-cells", "A table has cells that span rows or columns.", node.xpath
                )
                return


@attrs.frozen
class Comments:
    """Lists each HTML comment in the scope for review. A comment never becomes prose."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        for node in scope.root.descendants("#comment"):
            yield Decision.flag(
                node, "comment", f"A comment, left out of the prose: {node.raw_text}"
            )
