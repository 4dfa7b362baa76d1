"""Controls that stand in the content but are no part of what it says."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

import attrs

from smallprint import Decision, Node, Page, Scope, lazy_pattern
from smallprint_exclusion._hidden_non_prose import is_alternative
from smallprint_exclusion._widgets import widgets

_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "\u200b", "\uf0c1"})
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "caption", "figcaption")
_TOOL = lazy_pattern(
    r"\W*(?:copy(?: code(?: block)?| link| to clipboard)?|copied|edit(?: source)?|permalink"
    r"|复制(?:代码|链接)?|编辑)\W*",
    re.IGNORECASE,
)
_WEB_VERSION = lazy_pattern(
    r"\W*(?:(?:view|read|open)(?: this| it)?(?: e-?mail| message| newsletter| post)?"
    r" (?:in (?:your |a )?(?:web )?browser|online|as a web ?page|on the web)|(?:view )?web version"
    r"|在浏览器中(?:查看|打开)|查看网页版)\W*",
    re.IGNORECASE,
)
_OPENING_LINES = 6
_LONGEST_GAP = 40  # atoms
_LONGEST_MENU = 12  # options; a few are a product's sizes, many are a list of countries


@attrs.frozen
class NonProse:
    """Sets aside permalink signs, copy and edit buttons, long drop-down menus, an e-mail's
    link to its web version, a heading that repeats the one just before it, and widgets' words.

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
        yield from widgets(page, scope)
        yield from _web_version(page, scope)
        yield from _repeated_headings(page, scope)


def _web_version(page: Page, scope: Scope) -> Iterator[Decision]:
    lines = (line for span in scope.ranges for line in page.lines_in(*span) if line.text)
    for line in islice(lines, _OPENING_LINES):
        if len(line.text) < 60 and _WEB_VERSION.fullmatch(line.text):
            yield Decision.set_aside(line, "control")


def _repeated_headings(page: Page, scope: Scope) -> Iterator[Decision]:
    """With no kept words between them, as when a page's header and its article both have it."""
    headings = [node for node in page.find(*_HEADINGS[:6]) if scope.overlaps(node)]
    for first, second in pairwise(headings):
        if not 0 <= second.start - first.end < _LONGEST_GAP:
            continue
        between = page.lines_in(first.end, second.start) if first.end < second.start else ()
        if any(line.text and scope.overlaps(line) for line in between):
            continue
        masked = page.hidden_atoms.find(1, first.start, second.end) >= 0
        if masked or not first.text or first.text != second.text:
            continue
        # The `hidden` policy removes a copy for phones, and the two must not each take one.
        around = (node for heading in (first, second) for node in _up_to(heading, first, second))
        if not any(map(is_alternative, around)):
            yield Decision.set_aside(
                max(second, first, key=lambda node: node.tag), "repeated-heading"
            )


def _up_to(heading: Node, first: Node, second: Node) -> Iterator[Node]:
    """A heading and the elements around it that do not hold both."""
    yield heading
    yield from takewhile(
        lambda node: not (node.contains(first) and node.contains(second)), heading.ancestors()
    )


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
