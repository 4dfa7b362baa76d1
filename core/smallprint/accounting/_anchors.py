"""Names a stretch of a page's text by XPaths, and finds it again.

Atom numbers and line breaks may change between releases, so nothing stored may rest on them. The
tree's elements and text nodes do not change.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from operator import not_
from typing import NamedTuple

from smallprint.base import InputError, lazy_pattern
from smallprint.markup import Span
from smallprint.page import AtomKind, Node, Page, SelectorError, collapse

_TEXT_NODE = lazy_pattern(r"(.*)/text\(\)\[([1-9][0-9]{0,8})\]")


class Anchor(NamedTuple):
    """An element, and for a part of it, the part's first and last text node or media element."""

    xpath: str
    first: str | None = None
    last: str | None = None


class Anchors:
    def __init__(self, page: Page) -> None:
        self._page = page

    def name(self, start: int, end: int) -> Anchor:
        """The anchor of the atoms `start:end`, less the whitespace at their edges."""
        page, texts = self._page, self._page.atoms.texts
        while end - start > 1 and texts[start].isspace():
            start += 1
        while end - start > 1 and texts[end - 1].isspace():
            end -= 1
        row, solid = page.enclosing(start, end), self._solid_before
        whole = solid[page.nodes.starts[row]], solid[page.nodes.ends[row]]
        if (solid[start], solid[end]) == whole:
            return Anchor(page.locator(row))
        return Anchor(page.locator(row), self._atom_path(start), self._atom_path(end - 1))

    def find(self, anchor: Anchor, text: str) -> Node | Span:
        """What the anchor names, provided that it shows this text. Raises `InputError`."""
        element = self._element(anchor.xpath)
        start = self._extent(anchor.first).start if anchor.first else element.start
        end = self._extent(anchor.last).end if anchor.last else element.end
        if not element.start <= start <= end <= element.end:
            raise InputError(f"first and last are not in order inside {anchor.xpath}")
        wanted = _without_spaces(text)
        if wanted in (_without_spaces(self._page.text(start, end)), self._ledger_text(start, end)):
            return Span(start, end) if anchor.first or anchor.last else element
        parts = self._matching_runs(wanted, start, end)
        if len(parts) == 1 or (parts and anchor.first and parts[0].start == start):
            return parts[0]
        if parts:
            raise InputError(
                f"the text stands {len(parts)} times in {anchor.xpath}; say which with first,"
                f" such as {self._atom_path(parts[0].start)!r}"
            )
        if start < end == start + self._page.atoms.kinds.count(AtomKind.INERT, start, end):
            raise InputError(f"{anchor.xpath} is never prose, so no decision applies to it")
        raise InputError(f"the text at {anchor.xpath} is not the text that was decided on")

    def lookup(self, locator: str) -> Node | None:
        """The node with exactly this locator. Nothing is evaluated, so any string is safe."""
        row = self._rows.get(locator)
        return None if row is None else self._page.node(row)

    def _element(self, xpath: str) -> Node:
        if node := self.lookup(xpath):
            return node
        try:
            nodes = self._page.xpath(xpath)
        except SelectorError as error:
            raise InputError(str(error)) from None
        if len(nodes) != 1:
            raise InputError(f"{xpath!r} matches {len(nodes)} elements; it must match one")
        return nodes[0]

    def _extent(self, xpath: str) -> Node | Span:
        if not (match := _TEXT_NODE.fullmatch(xpath)):
            node = self._element(xpath)
            return Span(node.start, min(node.start + 1, node.end))
        own, number = self._text_nodes.get(self._element(match[1] or "/").index, []), int(match[2])
        if number > len(own):
            raise InputError(f"{xpath!r} matches no text")
        return Span(own[number - 1], own[number - 1] + 1)

    def _atom_path(self, atom: int) -> str:
        owner = self._page.atoms.owners[atom]
        path = self._page.locator(owner)
        if not self._page.atoms.texts[atom]:
            return path
        return f"{path.rstrip('/')}/text()[{bisect_left(self._text_nodes[owner], atom) + 1}]"

    def _ledger_text(self, start: int, end: int) -> str:
        """As the ledger has it: on a line without words, pictures show their alternative text."""
        page, atoms, shown = self._page, self._page.atoms, []
        first = bisect_right(page.lines, start, key=lambda line: line.end)
        for line in page.lines[first : bisect_left(page.lines, end, key=lambda line: line.start)]:
            part = range(max(start, line.start), min(end, line.end))
            media = (atoms.owners[atom] for atom in part if atoms.kinds[atom] == AtomKind.MEDIA)
            shown.append(
                page.text(part.start, part.stop)
                or "".join(page.attribute(row, "alt") or "" for row in media)
            )
        return _without_spaces("".join(shown))

    def _matching_runs(self, wanted: str, start: int, end: int) -> list[Span]:
        """Each run of whole text nodes that spells `wanted`."""
        texts = [_without_spaces(text) for text in self._page.atoms.prose[start:end]]
        offsets, whole = [0, *accumulate(map(len, texts))], "".join(texts)
        edges, parts = set(offsets), []
        at = whole.find(wanted) if wanted else -1
        while at >= 0:
            stop = at + len(wanted)
            if aligned := at in edges and stop in edges:
                first, last = bisect_right(offsets, at) - 1, bisect_left(offsets, stop)
                parts.append(Span(start + first, start + last))
            at = whole.find(wanted, stop if aligned else offsets[bisect_right(offsets, at)])
        return parts

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {self._page.locator(row): row for row in range(len(self._page.nodes.tags))}

    @cached_property
    def _solid_before(self) -> list[int]:
        """For each atom, how many before it are not whitespace."""
        return [0, *accumulate(map(not_, map(str.isspace, self._page.atoms.texts)))]

    @cached_property
    def _text_nodes(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for atom, owner in enumerate(self._page.atoms.owners):
            if self._page.atoms.texts[atom]:
                found[owner].append(atom)
        return found


def _without_spaces(text: str) -> str:
    return collapse(text).replace(" ", "")
