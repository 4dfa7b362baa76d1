"""Hidden text that is no part of what the page says: dialogs, messages, copies and size zero."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from smallprint import Decision, Line, Node, Page, Scope, Span, lazy_pattern
from smallprint.text import words as split_words

_DIALOG_ROLES = ("dialog", "alertdialog")
_DIALOG_NAME = lazy_pattern(r"(?<![a-z])(?:modal|dialog|pop-?up)(?![a-z])")
_MESSAGE_NAME = lazy_pattern(
    r"(?<![a-z])(?:error|success|invalid|validation|form-(?:done|fail|message)|response-output"
    r"|feedback|loading|spinner)(?![a-z])"
)
_LONGEST_MESSAGE = 300
_LARGEST_FORM = 400  # atoms; some frameworks wrap the whole page in one
_LARGEST_COPY = 24  # atoms, for a copy that stands beside its original
_LARGEST_TWIN = 200  # atoms
_SHORTEST_TWIN = 30  # bytes; a shorter text, such as a figure, can well come twice
# Here a text that comes twice means something twice.
_SERIES_TAGS = frozenset({"li", "tr", "td", "th", "dt", "dd", "p"})
_LONGEST_LINE = 2000
_AMOUNT = lazy_pattern(r"\d+(?:[.,]\d+)*")
_LONGEST_BUTTON = 24  # characters
_WORDS = lazy_pattern(r"\w+")
# No style sheet is likely to size these by their tag alone.
_UNSIZED_TAGS = frozenset({"span", "div", "b", "i", "em", "strong", "u"})

Mask = bytes | bytearray


class HiddenNonProse:
    def __init__(self, page: Page, scope: Scope) -> None:
        self._page, self._scope = page, scope
        self._visible_code: dict[int, bool] = {}

    def decide(self, hidden: list[Node]) -> Iterator[Decision]:
        """`hidden` holds the outermost hidden elements of the scope."""
        dialogs = {node.index: node for node in self._closed_dialogs(hidden)}
        for node in dialogs.values():
            yield Decision.set_aside(node, "closed-dialog")
        for node in hidden:
            if node.index in dialogs:
                continue
            if _is_message(node) and not self._is_the_content(node):
                yield Decision.set_aside(node, "form-message")
            elif _is_button(node):
                yield Decision.set_aside(node, "control")
            elif self._repeats(node, self._page.hidden_atoms, self._visible_lines):
                yield Decision.set_aside(node, "hidden-copy")
            elif self._is_in_visible_code(node):
                yield Decision.set_aside(node, "hidden")
                yield Decision.flag(node, "hidden", "Hidden text in a code block was left out.")
        copies = list(self._copies_for_screen_readers())
        copies += self._unused_price_layouts()
        copies += self._copies_for_phones([*copies, *dialogs.values()])
        for node in dict.fromkeys((*copies, *self._twins(copies))):
            yield Decision.set_aside(node, "hidden-copy")
        yield from self._zero_size()

    def _is_in_visible_code(self, node: Node) -> bool:
        """Code has no place for a mark, and a browser would not copy its hidden part either."""
        page = self._page
        line = page.lines_in(node.start, node.end)[0]
        if page.nodes.tags[line.block] != "pre":
            return False
        if line.start not in self._visible_code:
            prose, masked = page.atoms.prose, page.hidden_atoms
            atoms = range(line.start, line.end)
            self._visible_code[line.start] = any(not masked[a] and prose[a].strip() for a in atoms)
        return self._visible_code[line.start]

    def _in_scope(self, attribute: str, *values: str) -> Iterator[Node]:
        """The scope's elements whose attribute has one of these values."""
        page, root = self._page, self._scope.root
        stop = page.nodes.stops[root.index]
        for row in page.rows_with(attribute):
            wanted = root.index < row < stop and page.attribute(row, attribute) in values
            if wanted and self._scope.overlaps(node := page.node(row)):
                yield node

    def _closed_dialogs(self, hidden: list[Node]) -> Iterator[Node]:
        masked = self._page.hidden_atoms
        closed = [node for node in (*hidden, *self._aria_hidden) if _is_dialog(node)]
        for node in self._in_scope("role", *_DIALOG_ROLES):
            # Bootstrap's `modal` is hidden by a style sheet until it gains `show` or `in`.
            unopened = "modal" in node.classes and {"show", "in"}.isdisjoint(node.classes)
            if unopened or (node.start < node.end and masked[node.start]):
                closed.append(node)
        reached = 0
        for node in sorted(closed, key=lambda node: node.index):
            if node.end > reached:
                reached = node.end
                if not self._is_the_content(node):
                    yield node

    def _is_the_content(self, *extents: Node | Span) -> bool:
        """What holds most of the scope's text stays, whatever it is called."""
        page = self._page
        return 2 * sum(len(page.text(part.start, part.end)) for part in extents) > self._size

    @cached_property
    def _lines(self) -> list[Line]:
        return [line for span in self._scope.ranges for line in self._page.lines_in(*span)]

    @cached_property
    def _size(self) -> int:
        return sum(len(line.text) for line in self._lines)

    @cached_property
    def _aria_hidden(self) -> list[Node]:
        nodes = self._in_scope("aria-hidden", "true")
        return [node for node in nodes if node.tag != "svg" and node.start < node.end]

    def _repeats(self, node: Node, masked: Mask, shown: set[str]) -> bool:
        """Whether each of its lines is shown as a line, or its words in the line where it is."""
        page = self._page
        for line in page.lines_in(node.start, node.end):
            start, end = max(line.start, node.start), min(line.end, node.end)
            text = "".join(page.atoms.prose[start:end])
            if _key(text) in shown or not (words := _words(text)):
                continue
            if len(line.text) > _LONGEST_LINE or line.end - line.start > 4 * _LARGEST_COPY:
                return False
            atoms = range(line.start, line.end)
            beside = _words(" ".join(page.atoms.prose[a] for a in atoms if not masked[a]))
            if f" {words} " not in f" {beside} ":
                return False
        return bool(_WORDS.search(node.text))

    @cached_property
    def _visible_lines(self) -> set[str]:
        return self._lines_outside(self._page.hidden_atoms)

    def _lines_outside(self, masked: Mask) -> set[str]:
        shown = (line for line in self._lines if masked.find(1, line.start, line.end) < 0)
        return {_key(line.text) for line in shown}

    def _copies_for_screen_readers(self) -> Iterator[Node]:
        """Of two neighbours that say the same, one drawn and one to be read aloud, one goes."""
        page, gone = self._page, set[int]()
        offscreen = [node for node in page.offscreen if self._scope.overlaps(node)]
        spoken = {node.index for node in offscreen}
        for node in offscreen:
            parent, letters = node.parent or node, self._letters(node)
            if letters and self._letters(parent) == 2 * letters and len(parent.children) == 1:
                gone.add(node.index)
                yield node
        # The drawn one goes first, since it is the one that splits a price or a word into spans.
        for node in (*reversed(self._aria_hidden), *offscreen):
            if node.index in gone or not (letters := self._letters(node)):
                continue
            for other in _neighbours(node):
                if other.index in gone or self._letters(other) != letters:
                    continue
                if page.hidden_atoms[other.start] or not self._scope.overlaps(other):
                    continue
                copy = other if other.index in spoken and _shows_more(node) else node
                gone.add(copy.index)
                yield copy
                break
        if offscreen and self._aria_hidden:
            yield from self._spelt_out([node for node in offscreen if node.index not in gone], gone)

    def _spelt_out(self, spoken: list[Node], gone: set[int]) -> Iterator[Node]:
        """A spoken "hours" or "per month" beside a drawn "hrs" or "/month"."""
        page = self._page
        drawn = [node for node in self._aria_hidden if node.index not in gone]
        starts, ends = {node.start: node for node in drawn}, {node.end: node for node in drawn}
        for node in spoken:
            after = node.end + (not "".join(page.atoms.prose[node.end : node.end + 1]).strip())
            before = node.start - (not page.atoms.prose[node.start - 1].strip())
            beside = (
                starts.get(node.end),
                starts.get(after),
                ends.get(node.start),
                ends.get(before),
            )
            for other in filter(None, beside):
                is_shown = not page.hidden_atoms[other.start]
                if is_shown and _abbreviates(self._letters(other), self._letters(node)):
                    yield node
                    break

    def _unused_price_layouts(self) -> Iterator[Node]:
        """Shopify's themes write a price both plain and as reduced, and a class picks one."""
        page = self._page
        if "price__sale" not in page.nodes.classes:
            return
        for row, names in enumerate(page.nodes.classes):
            if names != "price__sale":
                continue
            sale = page.node(row)
            box = next((up for up in islice(sale.ancestors(), 3) if "price" in up.classes), None)
            plain = [node for node in _neighbours(sale) if "price__regular" in node.classes]
            if box and plain and self._scope.overlaps(sale) and self._scope.overlaps(plain[0]):
                amounts = {
                    amount.removesuffix(".00").removesuffix(",00")
                    for amount in _AMOUNT.findall(f"{plain[0].text} {sale.text}")
                }
                if "price--on-sale" in box.classes:
                    yield plain[0]
                elif len(amounts) == 1:
                    yield sale

    def _copies_for_phones(self, removed: list[Node]) -> Iterator[Node]:
        """What only a narrow screen shows, if a wide one shows the same."""
        page = self._page
        if not (nodes := [node for node in page.phone_only if self._scope.overlaps(node)]):
            return
        unseen, outermost, reached = bytearray(page.hidden_atoms), [], 0
        for node in removed:
            unseen[node.start : node.end] = b"\1" * (node.end - node.start)
        for node in nodes:
            if node.end > max(reached, node.start):
                unseen[node.start : node.end], reached = b"\1" * (node.end - node.start), node.end
                outermost.append(node)
        wide = self._lines_outside(unseen) if outermost else set()
        for node in outermost:
            if not page.hidden_atoms[node.start] and self._repeats(node, unseen, wide):
                yield node

    def _twins(self, removed: list[Node]) -> Iterator[Node]:
        """The second of two neighbours that differ only in class. A missing sheet shows one."""
        page, earlier = self._page, dict[str, Line]()
        settled = {up.index for node in removed for up in (node, *islice(node.ancestors(), 8))}
        for line in () if page.has_all_styles else self._lines:
            first, earlier[line.text] = earlier.get(line.text), line
            if first is None or line.start - first.start > _LARGEST_TWIN or not line.text:
                continue
            parent = page.node(page.enclosing(first.start, line.end))
            one, other = (_child_with(parent, page.node(each.block)) for each in (first, line))
            if (
                one
                and other
                and settled.isdisjoint((one.index, other.index))
                and _are_twins(one, other)
            ):
                yield other

    def _letters(self, node: Node) -> str:
        if node.end - node.start > _LARGEST_COPY:
            return ""
        return "".join(_WORDS.findall("".join(self._page.atoms.prose[node.start : node.end])))

    def _zero_size(self) -> Iterator[Decision]:
        reached = 0
        for node in self._page.zero_size(self._scope.root):
            if node.index >= reached:
                reached = self._page.nodes.stops[node.index]
                spans = [span for span in _unsized_text(node) if self._scope.overlaps(span)]
                if spans and not self._is_the_content(*spans):
                    yield from (Decision.set_aside(span, "zero-size") for span in spans)
                    message = "Text of size zero, which no reader sees, was left out."
                    yield Decision.flag(node, "zero-size", message)


def is_alternative(node: Node) -> bool:
    """Whether the element is only for narrow screens, or only for the eye, or only for the ear."""
    appearance = node.page.appearance(node.index)
    return node.get("aria-hidden") == "true" or appearance.offscreen or appearance.phone_only


def _child_with(parent: Node, node: Node) -> Node | None:
    return next((up for up in (node, *islice(node.ancestors(), 8)) if up.parent == parent), None)


def _are_twins(one: Node, other: Node) -> bool:
    page = one.page
    if one.tag != other.tag or one.tag in _SERIES_TAGS or one.classes == other.classes:
        return False
    if other.end - one.start > 2 * _LARGEST_TWIN or page.text(one.end, other.start):
        return False
    if page.hidden_atoms.find(1, one.start, other.end) >= 0 or one.text != other.text:
        return False
    links, others = (
        {part.get("href") or part.get("src") for part in node.descendants("a", "img")}
        for node in (one, other)
    )
    return others <= links and len(one.text.encode()) >= _SHORTEST_TWIN


def _names(node: Node) -> str:
    return f"{node.get('id') or ''} {' '.join(node.classes)}".lower()


def _key(text: str) -> str:
    return text.replace(" ", "") if text.isprintable() else "".join(text.split())


def _words(text: str) -> str:
    """Currency and per cent signs stay, since £8 is no copy of $8."""
    return " ".join(split_words(text))


def _is_dialog(node: Node) -> bool:
    named = node.tag == "dialog" or node.get("role") in _DIALOG_ROLES
    return named or _DIALOG_NAME.search(_names(node)) is not None


def _is_button(node: Node) -> bool:
    """A hidden button with a figure may name a variant or its price."""
    if node.end - node.start > _LARGEST_COPY or len(text := node.text) > _LONGEST_BUTTON:
        return False
    pressed = any(up.tag == "button" for up in (node, *islice(node.ancestors(), 2)))
    return pressed and not any(map(str.isdigit, text))


def _abbreviates(short: str, long: str) -> bool:
    """Whether it lacks only a "per", or its letters are picked in order from the longer word."""
    short, long = short.lower(), long.lower()
    if not 0 < len(short) < len(long) <= len(short) + 6 or not (short + long).isalpha():
        return False
    letters = iter(long)
    return long == f"per{short}" or (short[0] == long[0] and all(c in letters for c in short))


def _is_message(node: Node) -> bool:
    if len(node.text) > _LONGEST_MESSAGE:
        return False
    if node.get("role") in ("alert", "status") or _MESSAGE_NAME.search(_names(node)):
        return True
    form = next((up for up in islice(node.ancestors(), 6) if up.tag == "form"), None)
    # A product's form also hides the prices of its variants.
    priced = any(map(str.isdigit, node.text))
    return form is not None and form.end - form.start <= _LARGEST_FORM and not priced


def _neighbours(node: Node) -> Iterator[Node]:
    """The siblings with no visible words between it and them."""
    page, nodes = node.page, node.page.nodes
    parent, prose, masked = nodes.parents[node.index], page.atoms.prose, page.hidden_atoms
    near = range(max(parent + 1, node.index - _LARGEST_COPY), nodes.stops[parent])
    for other in near[: 3 * _LARGEST_COPY]:
        if other != node.index and nodes.parents[other] == parent:
            first, second = sorted((node.index, other))
            between = range(nodes.ends[first], nodes.starts[second])
            if not any(prose[atom].strip() and not masked[atom] for atom in between):
                yield page.node(other)


def _shows_more(node: Node) -> bool:
    """Whether the drawn copy has a link or a strike that the spoken one would lose."""
    return any(
        part.tag in ("a", "s", "del", "strike") or node.page.appearance(part.index).struck
        for part in (node, *node.descendants())
    )


def _unsized_text(node: Node) -> Iterator[Span]:
    """The text inside to which nothing gives a size again, not even a class that we cannot read."""
    page = node.page
    nodes, unsized = page.nodes, {node.index}
    unstyled_page = not page.rows("style") and not page.rows("link")
    for row in range(node.index + 1, nodes.stops[node.index]):
        zero = page.appearance(row).zero_size
        plain = (unstyled_page and nodes.tags[row] != "font") or nodes.tags[row] in _UNSIZED_TAGS
        inherits = zero is None and (page.has_all_styles or (plain and not nodes.classes[row]))
        if zero or (inherits and nodes.parents[row] in unsized):
            unsized.add(row)
    for atom in range(node.start, node.end):
        if page.atoms.owners[atom] in unsized and _WORDS.search(page.atoms.prose[atom]):
            yield Span(atom, atom + 1)
