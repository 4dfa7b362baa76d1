"""The component that turns the chosen lines into a scope."""

from __future__ import annotations

import attrs

from smallprint import Hold, Page, Scope


@attrs.frozen
class LearnedScope:
    """Proposes the main content of any page that has text."""

    model: str | None = None
    """The path of weights to use instead of the built-in ones."""

    def select(self, page: Page) -> Scope | Hold | None:
        lines = page.lines
        if not any(line.text for line in lines):
            return None
        for landmarks in (page.find("article"), page.find("main")):
            if len(landmarks) == 1 and landmarks[0].text:
                start, end = landmarks[0].start, landmarks[0].end
                lines = tuple(line for line in lines if line.start < end and line.end > start)
                break
        root = page.node(page.enclosing(lines[0].start, lines[-1].end))
        return Scope(root, lines, reason="furniture")
