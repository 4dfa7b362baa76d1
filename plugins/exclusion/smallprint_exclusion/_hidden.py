"""Text that the page hides."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import attrs

from smallprint import Decision, Node, Page, Scope
from smallprint_exclusion._hidden_non_prose import HiddenNonProse


@attrs.frozen
class Hidden:
    """Keeps hidden text and flags it, or sets it aside. `aria-hidden` hides nothing from view."""

    action: Literal["flag", "set-aside"] = "flag"
    non_prose: Literal["set-aside", "keep"] = "set-aside"
    """What becomes of closed dialogs, a form's messages, hidden copies and text of size zero."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        hidden = _outermost_with_text(page, scope)
        removed: set[int | None] = set()
        if self.non_prose == "set-aside":
            decisions = list(HiddenNonProse(page, scope).decide(hidden))
            removed = {decision.node for decision in decisions}
            yield from decisions
        for node in hidden:
            if node.index in removed:
                continue
            if self.action == "set-aside":
                yield Decision.set_aside(node, "hidden")
            elif node.start <= scope.root.start and scope.root.end <= node.end:
                yield Decision.flag(node, "hidden", "The content is hidden as a whole.")
            else:
                yield Decision.flag(node, "hidden", "Hidden text was kept. No script was run.")


def _outermost_with_text(page: Page, scope: Scope) -> list[Node]:
    found = []
    outermost: Node | None = None
    for node in page.hidden:
        if (outermost and outermost.contains(node)) or not scope.overlaps(node):
            continue
        outermost = node
        if not _is_formula_source(node) and node.text:
            found.append(node)
    return found


def _is_formula_source(node: Node) -> bool:
    """Pages hide MathML behind a drawing of it, so the reader does see it."""
    return [child.tag for child in node.children[:2]] == ["math"]
