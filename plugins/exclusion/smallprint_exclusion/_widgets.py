"""The words of a page's widgets, which a scope takes in along with the text around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from smallprint import Decision, Line, Node, Page, Scope, Span, lazy_pattern

_TOGGLES = frozenset(
    """read more,read less,show more,show less,see more,see less,view more,view less
    ,hide images,show images,cook mode,bake mode,mehr anzeigen,weniger anzeigen,voir plus,voir moins
    ,ver más,ver menos,展开全文,展开全部,阅读全文,收起全文""".replace("\n    ", "").split(",")
)
_LONGEST_TOGGLE, _LONGEST_STATUS = 20, 80
_FIELDS = frozenset({"input", "select", "textarea"})
_FARTHEST_FIELD = 4  # nodes
_WAKE_LOCK = lazy_pattern(r"(?:(?:Cook|Bake) Mode ?)?Prevent your screen from going dark[\w ]*\.?")
_LIKES = lazy_pattern(r"Like x \d+|\d+ (?:people|persons?|users?) likes? this\.?")
_REQUIRED = lazy_pattern(
    r"\W*(?:(?:This|The) (?:field is required|is a required field)"
    r"|(?:此|该)(?:项|字段)[为是]?必填项?)\W*"
)
_FAILURE = lazy_pattern(
    r"something went wrong|there was an? (?:problem|error)|an error (?:has )?occurred"
    r"|please try again|fehler (?:ist )?aufgetreten|erreur est survenue"
    r"|(?:producido|ocurrido) un error|出错了|[请請](?:稍[后後])?[重再][试試]",
    re.IGNORECASE,
)
_ERROR_NAME = lazy_pattern(r"error|alert", re.IGNORECASE)
# What is read aloud in place of an icon.
_ICON_LABEL = lazy_pattern(
    r"\W*(?:(?:link )?opens? (?:in )?(?:a )?new (?:window|tab)|external link|link is external"
    r"|more info(?:rmation)?|play|pause|close|previous|next|[▢☐□])\W*",
    re.IGNORECASE,
)
_SCRIPT_START = lazy_pattern(
    r"\s*(?:[(!]function\b|(?:var|let|const) \w+ ?=|(?:window|document)\.)"
)


def widgets(page: Page, scope: Scope) -> Iterator[Decision]:
    for line in page.lines_in(scope.ranges[0][0], scope.ranges[-1][1]) if scope.ranges else ():
        if (size := len(text := line.text)) > _LONGEST_STATUS:
            continue
        is_toggle = size <= _LONGEST_TOGGLE and text.lower().rstrip("+-.… ") in _TOGGLES
        found = is_toggle or ("ike" in text and _LIKES.fullmatch(text))
        found = found or ("going dark" in text and _WAKE_LOCK.fullmatch(text))
        if found and scope.overlaps(line) and not _may_be_meant(page, line):
            yield Decision.set_aside(line, "control")
        elif _asks_for_a_field(page, scope, line) or _is_dormant_error(page, scope, line):
            yield Decision.set_aside(line, "form-message")
    for node in page.offscreen:
        is_short = node.end - node.start < 4
        if is_short and scope.overlaps(node) and _labels_an_icon(node):
            yield Decision.set_aside(node, "control")
    yield from _navigation(page, scope)
    yield from _escaped_scripts(page, scope)


def _may_be_meant(page: Page, line: Line) -> bool:
    """A link to another page, code, or a manual's heading or cell that names a control."""
    if page.nodes.tags[line.block] in ("pre", "td", "th", "dt", "h1", "h2", "h3", "h4", "h5", "h6"):
        return True
    worded = next(atom for atom in range(line.start, line.end) if page.atoms.prose[atom].strip())
    owner = page.node(page.atoms.owners[worded])
    return any(
        node.tag == "code" or not (node.get("href") or "#").startswith(("#", "javascript:"))
        for node in (owner, *islice(owner.ancestors(), 4))
    )


def _asks_for_a_field(page: Page, scope: Scope, line: Line) -> bool:
    """A linked style sheet hides it until a form is sent. A manual has the words with no field."""
    if not _REQUIRED.fullmatch(line.text) or not scope.overlaps(line) or _may_be_meant(page, line):
        return False
    near = page.nodes.tags[max(line.block - _FARTHEST_FIELD, 0) : line.block + _FARTHEST_FIELD]
    return not _FIELDS.isdisjoint(near)


def _is_dormant_error(page: Page, scope: Scope, line: Line) -> bool:
    """A template holds its message for a failed request, in an element that is named for it."""
    if not _FAILURE.search(line.text) or not scope.overlaps(line):
        return False
    block = page.node(line.block)
    if block.tag in ("pre", "td", "dt", "li") or any(block.descendants("code")):
        return False
    # A manual's heading or section has an `id` made of its words, which does not name a role.
    boxes = (node for node in (block, block.parent) if node and node.tag in ("p", "div"))
    return any(_ERROR_NAME.search(value) for box in boxes for value in box.attributes.values())


def _labels_an_icon(node: Node) -> bool:
    """In a cell or a link of its own, the label is all that says what the icon means."""
    if not _ICON_LABEL.fullmatch(text := node.text):
        return False
    holders = (up for up in islice(node.ancestors(), 3) if up.tag in ("a", "td", "th"))
    return all(holder.text != text for holder in holders)


def _navigation(page: Page, scope: Scope) -> Iterator[Decision]:
    """A wiki's box of related pages, and the heading of a menu that a script would have filled."""
    nodes = page.nodes
    boxes = [row for row in page.rows_with("role") if nodes.classes[row].startswith("navbox")]
    for node in map(page.node, boxes):
        if scope.overlaps(node) and scope.ranges[0][0] < node.start:
            yield Decision.set_aside(node, "navigation")
    for row in page.rows("nav"):
        is_bare = nodes.stops[row] == row + 2 and nodes.tags[row + 1] in ("h2", "h3", "h4")
        if is_bare and scope.overlaps(node := page.node(row)):
            yield Decision.set_aside(node, "navigation")


def _escaped_scripts(page: Page, scope: Scope) -> Iterator[Decision]:
    """lxml ends a script at `<script/>`, where a browser reads on to the end tag."""
    atoms, starts, ends = page.atoms, page.nodes.starts, page.nodes.ends
    for row in page.rows("script"):
        atom = ends[row]
        if atom == starts[row] < len(atoms.prose) and atoms.tail_of[atom] == row:
            text, span = atoms.prose[atom], Span(atom, atom + 1)
            if text.strip() and scope.overlaps(span) and _SCRIPT_START.match(text):
                yield Decision.set_aside(span, "script-text")
