"""Controls and widgets that stand in the content but are no part of what it says."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

import attrs

from smallprint import Decision, Line, Node, Page, Scope, Span, lazy_pattern
from smallprint_exclusion._reading import is_quoted, rows_around

_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "\u200b", "\uf0c1"})
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TOOL = lazy_pattern(
    r"(?i)\W*(?:copy(?: code(?: block)?| link| to clipboard)?|copied|edit(?: source)?|permalink"
    r"|复制(?:代码|链接)?|编辑)\W*"
)
_WEB_VERSION = lazy_pattern(
    r"(?i)\W*(?:(?:view|read|open)(?: this| it)?(?: e-?mail| message| newsletter| post)?"
    r" (?:in (?:your |a )?(?:web )?browser|online|as a web ?page|on the web)|(?:view )?web version"
    r"|在浏览器中(?:查看|打开)|查看网页版)\W*"
)
_TOGGLES = frozenset(
    """read more,read less,show more,show less,see more,see less,view more,view less
    ,view fullsize,hide images,show images
    ,cook mode,bake mode,mehr anzeigen,weniger anzeigen,voir plus,voir moins
    ,ver más,ver menos,展开全文,展开全部,阅读全文,收起全文""".replace("\n    ", "").split(",")
)
_STATUS = lazy_pattern(
    r"(?:(?:Cook|Bake) Mode ?)?Prevent your screen from going dark[\w ]*\.?"
    r"|Like x \d+|\d+ (?:people|persons?|users?) likes? this\.?"
)
# What is read aloud in place of an icon.
_ICON_LABEL = lazy_pattern(
    r"(?i)\W*(?:(?:link )?opens? (?:in )?(?:a )?new (?:window|tab)|external link|link is external"
    r"|more info(?:rmation)?|play|pause|close|previous|next|[▢☐□])\W*"
)
_SCRIPT_START = lazy_pattern(
    r"\s*(?:[(!]function\b|(?:var|let|const) \w+ ?=|(?:window|document)\.)"
)
_OPENING_LINES = 6  # among which an e-mail links to its web version
_LONGEST_TOGGLE = 20  # characters
_LARGEST_CONTROL = 12  # atoms
_LARGEST_HEADING = 40  # atoms, also between a heading and its copy
_LONGEST_MENU = 12  # options; a few are a product's sizes, many are a list of countries


@attrs.frozen
class NonProse:
    """Sets aside permalink signs, copy and edit buttons, long drop-down menus, an e-mail's
    link to its web version, a heading that repeats the one just before it, and widgets' words.

    Scripts, styles and templates need no policy: the core never shows them.
    """

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        headings = _in_scope(page, scope, *_HEADINGS)
        titles = [*headings, *_in_scope(page, scope, "dt", "caption", "figcaption")]
        found = {
            "control": _controls(page, scope),
            "permalink": _permalinks(titles),
            "navigation": _navigation(page, scope),
            "script-text": _escaped_scripts(page, scope),
            "repeated-heading": _repeated_headings(page, scope, headings),
        }
        for reason, extents in found.items():
            yield from (Decision.set_aside(extent, reason) for extent in extents)


def _in_scope(page: Page, scope: Scope, *tags: str) -> list[Node]:
    first, stop = scope.root.index, page.nodes.stops[scope.root.index]
    rows = sorted([row for tag in tags for row in page.rows(tag) if first <= row < stop])
    return list(filter(scope.overlaps, map(page.node, rows)))


def _controls(page: Page, scope: Scope) -> Iterator[Node | Line]:
    for node in _in_scope(page, scope, "select"):
        is_long = sum(1 for _ in node.descendants("option")) > _LONGEST_MENU
        if is_long and all(unit.target.start != node.start for unit in page.markup.units):
            yield node
    for node in _in_scope(page, scope, "button"):
        if node.end - node.start < _LARGEST_CONTROL and _TOOL.fullmatch(node.text):
            yield node
    lines = scope.lines
    yield from (line for line in lines[:_OPENING_LINES] if _WEB_VERSION.fullmatch(line.text))
    for line in lines:
        text = line.text
        is_toggle = len(text) <= _LONGEST_TOGGLE and text.lower().rstrip("+-.… ") in _TOGGLES
        is_widget = is_toggle or (text[0] in "PCBL123456789" and _STATUS.fullmatch(text))
        if is_widget and not is_quoted(page, line) and not _leads_away(page, line):
            yield line
    yield from filter(_labels_an_icon, filter(scope.overlaps, page.offscreen))


def _leads_away(page: Page, line: Line) -> bool:
    addresses = (page.attribute(row, "href") or "#" for row in rows_around(page, line))
    return not all(address.startswith(("#", "javascript:")) for address in addresses)


def _labels_an_icon(node: Node) -> bool:
    """In a cell or a link of its own, the label is all that says what the icon means."""
    if node.end - node.start >= _LARGEST_CONTROL or not _ICON_LABEL.fullmatch(text := node.text):
        return False
    holders = (up for up in islice(node.ancestors(), 3) if up.tag in ("a", "td", "th"))
    return all(holder.text != text for holder in holders)


def _permalinks(titles: list[Node]) -> Iterator[Node]:
    for title in titles:
        for link in (
            title.descendants("a") if 1 < title.end - title.start < _LARGEST_HEADING else ()
        ):
            if (
                link.text in _PERMALINK_SIGNS or _TOOL.fullmatch(link.text)
            ) and link.text != title.text:
                brackets = link.parent
                yield (
                    brackets
                    if brackets and brackets != title and _TOOL.fullmatch(brackets.text)
                    else link
                )


def _navigation(page: Page, scope: Scope) -> Iterator[Node]:
    """A wiki's box of related pages, and the heading of a menu that a script would have filled."""
    nodes = page.nodes
    boxes = [row for row in page.rows_with("role") if nodes.classes[row].startswith("navbox")]
    for node in map(page.node, boxes):
        if scope.overlaps(node) and scope.ranges[0][0] < node.start:
            yield node
    for row in page.rows("nav"):
        is_bare = nodes.stops[row] == row + 2 and nodes.tags[row + 1] in ("h2", "h3", "h4")
        if is_bare and scope.overlaps(node := page.node(row)):
            yield node


def _escaped_scripts(page: Page, scope: Scope) -> Iterator[Span]:
    """lxml ends a script at `<script/>`, where a browser reads on to the end tag."""
    atoms, starts, ends = page.atoms, page.nodes.starts, page.nodes.ends
    for row in page.rows("script"):
        atom = ends[row]
        if atom == starts[row] < len(atoms.prose) and atoms.tail_of[atom] == row:
            text, span = atoms.prose[atom], Span(atom, atom + 1)
            if text.strip() and scope.overlaps(span) and _SCRIPT_START.match(text):
                yield span


def _repeated_headings(page: Page, scope: Scope, headings: list[Node]) -> Iterator[Node]:
    """With no kept words between them, as when a page's header and its article both have it."""
    for (first, text), (second, same) in pairwise([(node, node.text) for node in headings]):
        if not text or text != same or not 0 <= second.start - first.end < _LARGEST_HEADING:
            continue
        between = page.lines_in(first.end, second.start) if first.end < second.start else ()
        is_masked = page.hidden_atoms.find(1, first.start, second.end) >= 0
        if is_masked or any(line.text and scope.overlaps(line) for line in between):
            continue
        # The `hidden` policy removes a copy for phones, and the two must not each take one.
        if not (_is_alternative(first, second) or _is_alternative(second, first)):
            yield max(second, first, key=lambda node: node.tag)


def _is_alternative(heading: Node, other: Node) -> bool:
    """Whether it is only for narrow screens, or only for the eye, or only for the ear."""
    for node in (heading, *takewhile(lambda up: not up.contains(other), heading.ancestors())):
        appearance = node.page.appearance(node.index)
        if node.get("aria-hidden") == "true" or appearance.offscreen or appearance.phone_only:
            return True
    return False
