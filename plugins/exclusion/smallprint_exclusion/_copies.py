"""Second copies of the content: hidden, for phones, for screen readers or for another layout."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from smallprint import Line, Node, Page, Scope, lazy_pattern
from smallprint.text import CURRENCY_SIGNS
from smallprint.text import words as split_words
from smallprint_exclusion._reading import in_scope, outermost

_LARGEST_COPY = 24  # atoms, for a copy that stands beside its original
_LARGEST_TWIN = 200  # atoms
_DEEPEST_TWIN = 8  # elements from a twin down to its line
_SHORTEST_TWIN = 30  # bytes; a shorter text, such as a figure, can well come twice
# Here a text that comes twice means something twice.
_SERIES_TAGS = frozenset({"li", "tr", "td", "th", "dt", "dd", "p"})
_LONGEST_LINE = 2000
_WORDS = lazy_pattern(r"\w+")

Mask = bytes | bytearray


class Copies:
    def __init__(self, page: Page, scope: Scope) -> None:
        self._page, self._scope, self._lines = page, scope, scope.lines
        self.aria_hidden = in_scope(page, scope, "aria-hidden", ("true",))

    def find(self, removed: list[Node]) -> list[Node]:
        """The copies that are not hidden. What has been removed is no original."""
        copies = list(self._copies_for_screen_readers())
        copies += self._copies_for_phones([*copies, *removed])
        return list(dict.fromkeys((*copies, *self._twins(copies))))

    def repeats_visible_text(self, hidden: Node) -> bool:
        return self._repeats(hidden, self._page.hidden_atoms, self._visible_lines)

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
        for node in (*reversed(self.aria_hidden), *offscreen):
            if node.index in gone or not (letters := self._letters(node)):
                continue
            for other in _neighbours(node):
                is_shown = not page.hidden_atoms[other.start] and self._scope.overlaps(other)
                if not is_shown or other.index in gone:
                    continue
                if self._says_the_same(node, other, letters):
                    copy = other if other.index in spoken and _shows_more(node) else node
                elif not _is_figure_of(node, other, letters, self._letters(other)):
                    continue
                elif not _shows_more(node):
                    copy = node
                elif other.index in spoken and _figures(other) == _figures(node):
                    copy = other
                else:
                    break
                gone.add(copy.index)
                yield copy
                break

    def _says_the_same(self, node: Node, other: Node, letters: str) -> bool:
        """Also as a spoken "hours" or "per month" does beside a drawn "hrs" or "/month"."""
        if (others := self._letters(other)) == letters:
            return other.parent == node.parent
        is_drawn = other.get("aria-hidden") == "true" and node.get("aria-hidden") != "true"
        return is_drawn and _abbreviates(others, letters)

    def _copies_for_phones(self, removed: list[Node]) -> Iterator[Node]:
        """What only a narrow screen shows, if a wide one shows the same."""
        page = self._page
        if not (phones := list(outermost(filter(self._scope.overlaps, page.phone_only)))):
            return
        unseen = bytearray(page.hidden_atoms)
        for node in (*removed, *phones):
            unseen[node.start : node.end] = b"\1" * (node.end - node.start)
        wide = self._lines_outside(unseen)
        for node in phones:
            if not page.hidden_atoms[node.start] and self._repeats(node, unseen, wide):
                yield node

    def _twins(self, removed: list[Node]) -> Iterator[Node]:
        """The second of two neighbours that differ only in class. A missing sheet shows one."""
        page, earlier = self._page, dict[str, Line]()
        settled = {
            up.index for node in removed for up in (node, *islice(node.ancestors(), _DEEPEST_TWIN))
        }
        for line in () if page.has_all_styles else self._lines:
            first, earlier[line.text] = earlier.get(line.text), line
            if first is None or line.start - first.start > _LARGEST_TWIN or not line.text:
                continue
            parent = page.node(page.enclosing(first.start, line.end))
            one, other = (_child_with(parent, each.block) for each in (first, line))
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


def _child_with(parent: Node, row: int) -> Node | None:
    nodes = parent.page.nodes
    steps = nodes.depths[row] - nodes.depths[parent.index] - 1
    for _ in range(min(steps, _DEEPEST_TWIN)):
        row = nodes.parents[row]
    return parent.page.node(row) if 0 <= steps <= _DEEPEST_TWIN else None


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


def _key(text: str) -> str:
    return text.replace(" ", "") if text.isprintable() else "".join(text.split())


def _words(text: str) -> str:
    """Currency and per cent signs stay, since £8 is no copy of $8."""
    return " ".join(split_words(text))


def _abbreviates(short: str, long: str) -> bool:
    """Whether it lacks only a "per", or its letters are picked in order from the longer word."""
    short, long = short.lower(), long.lower()
    if not 0 < len(short) < len(long) <= len(short) + 6 or not (short + long).isalpha():
        return False
    letters = iter(long)
    return long == f"per{short}" or (short[0] == long[0] and all(c in letters for c in short))


def _is_figure_of(drawn: Node, spoken: Node, letters: str, others: str) -> bool:
    """Whether a price or a count is read aloud with a label, as in "Current price: $21.00"."""
    before, found, after = others.partition(letters)
    if not found or letters.isalpha() or before[-1:].isdigit() or after[:1].isdigit():
        return False
    signs = {sign for sign in drawn.text if sign in CURRENCY_SIGNS}
    is_pair = drawn.get("aria-hidden") == "true" != spoken.get("aria-hidden")
    is_beside = spoken.tag == "span" and spoken.parent == drawn.parent
    return is_pair and is_beside and signs.issubset(spoken.text)


def _figures(node: Node) -> str:
    return "".join(filter(str.isdigit, node.text))


def _neighbours(node: Node) -> Iterator[Node]:
    """The elements that hold the nearest visible words on each side, and not the node."""
    page, nodes = node.page, node.page.nodes
    prose, masked = page.atoms.prose, page.hidden_atoms
    for near in (range(node.start)[::-1], range(node.end, len(prose))):
        worded = (atom for atom in near[:_LARGEST_COPY] if prose[atom].strip() and not masked[atom])
        row = next((page.atoms.owners[atom] for atom in worded), 0)
        while row > 0 and not row <= node.index < nodes.stops[row]:
            yield page.node(row)
            row = nodes.parents[row]


def _shows_more(node: Node) -> bool:
    """Whether the drawn copy has a link or a strike that the spoken one would lose."""
    return any(
        part.tag in ("a", "s", "del", "strike") or node.page.appearance(part.index).struck
        for part in (node, *node.descendants())
    )
