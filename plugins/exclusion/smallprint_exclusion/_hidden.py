"""Text that the page hides by an attribute or an inline style."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import attrs

from smallprint import Decision, Node, Page, Scope


@attrs.frozen
class Hidden:
    """Keeps hidden text and flags it, or sets it aside. `aria-hidden` hides nothing from view."""

    action: Literal["flag", "set-aside"] = "flag"

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        outermost: Node | None = None
        for node in page.hidden:
            if (outermost and outermost.contains(node)) or not scope.overlaps(node):
                continue
            outermost = node
            if _is_formula_source(node) or not node.text:
                continue
            if self.action == "set-aside":
                yield Decision.set_aside(node, "hidden")
            elif node.start <= scope.root.start and scope.root.end <= node.end:
                yield Decision.flag(node, "hidden", "The content is hidden as a whole.")
            else:
                message = "Hidden text was kept. No style sheet or script was applied."
                yield Decision.flag(node, "hidden", message)


def _is_formula_source(node: Node) -> bool:
    """Pages hide MathML behind a drawing of it, so the reader does see it."""
    return [child.tag for child in node.children[:2]] == ["math"]
