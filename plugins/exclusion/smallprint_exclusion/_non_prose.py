"""Controls that stand in the content but are no part of what it says."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from smallprint import Decision, Node, Page, Scope

_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "\u200b", "\uf0c1"})
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "caption", "figcaption")
_TOOL = re.compile(
    r"\W*(?:copy(?: code| link| to clipboard)?|copied|edit(?: source)?|permalink"
    r"|复制(?:代码|链接)?|编辑)\W*",
    re.IGNORECASE,
)
_LONGEST_MENU = 12  # options; a few are a product's sizes, many are a list of countries


@attrs.frozen
class NonProse:
    """Sets aside permalink signs, copy and edit buttons, and long drop-down menus.

    Scripts, styles and templates need no policy: the core never shows them.
    """

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        for node in page.find("select", "button"):
            if scope.overlaps(node) and _is_control(node):
                yield Decision.set_aside(node, "control")
        for heading in page.find(*_HEADINGS):
            if 1 < heading.end - heading.start < 40 and scope.overlaps(heading):
                for link in heading.descendants("a"):
                    if _is_heading_tool(link, heading):
                        yield Decision.set_aside(_with_brackets(link, heading), "permalink")


def _is_control(node: Node) -> bool:
    if node.tag == "select":
        return sum(1 for _ in node.descendants("option")) > _LONGEST_MENU
    return node.end - node.start < 12 and bool(_TOOL.fullmatch(node.text))


def _is_heading_tool(link: Node, heading: Node) -> bool:
    text = link.text
    return (text in _PERMALINK_SIGNS or bool(_TOOL.fullmatch(text))) and text != heading.text


def _with_brackets(link: Node, heading: Node) -> Node:
    parent = link.parent
    return parent if parent and parent != heading and _TOOL.fullmatch(parent.text) else link
