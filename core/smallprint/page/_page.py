"""The Page that every component reads, and its nodes."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
from lxml import etree

from smallprint._errors import SmallprintError
from smallprint._limits import Limits
from smallprint.page._base import Base, read_base
from smallprint.page._footnotes import NoteLink, find_footnotes
from smallprint.page._locators import Locators
from smallprint.page._prose import Atoms, Inert, Line, read_prose
from smallprint.page._rules import BLOCKS, COMMENT
from smallprint.page._table import Nodes, flatten

if TYPE_CHECKING:
    from lxml.etree import _Element


class SelectorError(SmallprintError):
    """An XPath or CSS selector is malformed, or selects something other than nodes."""

    def __init__(self, message: str, malformed: bool = True) -> None:
        super().__init__(message)
        self.malformed = malformed


class Page:
    """A parsed page as a flat, read-only table of nodes and atoms.

    `xpath`, `css` and `find` give `Node` views, which suit most components. Code that visits the
    whole page reads the columns in `nodes`, `atoms` and `lines` instead.

    A parser makes one from the top-level elements of an lxml tree, which it must not touch again.
    `overruns` maps an element whose end tag the parser missed to how many characters of the text
    inside it, scripts and styles aside, are its own. `fault` says why the tree is incomplete, and
    holds the page.
    """

    def __init__(
        self,
        roots: Sequence[_Element],
        *,
        url: str | None = None,
        limits: Limits | None = None,
        overruns: Mapping[_Element, int] | None = None,
        fault: str | None = None,
    ) -> None:
        table = flatten(roots, limits or Limits())
        by_tag: dict[str, list[int]] = defaultdict(list)
        for index, tag in enumerate(table.nodes.tags):
            by_tag[tag].append(index)
        self._url, self._fault = url, fault
        self._roots, self._nodes, self._by_tag = tuple(roots), table.nodes, dict(by_tag)
        self._elements, self._hidden_rows = table.elements, table.hidden
        self._attribute_names, self._hrefs = table.attribute_names, table.hrefs
        self._prose = read_prose(table, self._by_tag, overruns or {})
        self._locators = Locators(table.nodes)

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a Page is read-only, so {name} cannot be set")
        super().__setattr__(name, value)

    @property
    def url(self) -> str | None:
        """The address as declared. Nothing has checked it."""
        return self._url

    @property
    def fault(self) -> str | None:
        return self._fault

    @property
    def nodes(self) -> Nodes:
        return self._nodes

    @property
    def atoms(self) -> Atoms:
        return self._prose.atoms

    @property
    def lines(self) -> tuple[Line, ...]:
        """Every line that shows something, in document order."""
        return self._prose.lines

    @property
    def inert(self) -> tuple[Inert, ...]:
        """The elements whose text is never prose, outer before inner."""
        return self._prose.inert

    @property
    def prose_in_noscript(self) -> bool:
        """Whether `noscript` content counts as prose, because the page has little else."""
        return self._prose.from_noscript

    @property
    def root(self) -> Node:
        """The whole document. Text can lie outside `body`, and even outside the first `html`."""
        return Node(self, 0)

    @cached_property
    def base(self) -> Base:
        return read_base(self)

    @cached_property
    def footnotes(self) -> tuple[NoteLink, ...]:
        """Each link to a footnote, in document order."""
        return find_footnotes(self)

    @property
    def hidden(self) -> tuple[Node, ...]:
        """The elements hidden by their `hidden` attribute or their inline style."""
        # Not cached: a page that held its own nodes would be left to the cycle collector.
        return tuple(map(self.node, self._hidden_rows))

    @cached_property
    def hidden_atoms(self) -> bytes:
        """1 for each atom inside a hidden element, otherwise 0."""
        mask, reached = bytearray(len(self.atoms.texts)), 0
        for node in self.hidden:
            start, end = node.start, node.end
            if node.tag == "p":
                # Browsers close a paragraph at any block; lxml lets it adopt the newer ones.
                end = next((c.start for c in node.children if c.tag in BLOCKS), end)
            if end > reached:
                mask[start:end] = b"\1" * (end - start)
                reached = end
        return bytes(mask)

    def node(self, index: int) -> Node:
        return Node(self, index)

    def rows(self, tag: str) -> tuple[int, ...]:
        """The rows of the elements with this tag."""
        return tuple(self._by_tag.get(tag, ()))

    def find(self, *tags: str) -> list[Node]:
        """The elements with any of these tags, in document order. Far cheaper than a query."""
        rows = sorted(index for tag in tags for index in self._by_tag.get(tag, ()))
        return [Node(self, index) for index in rows]

    def attribute(self, index: int, name: str) -> str | None:
        if name == "href" and index in self._hrefs:
            return self._hrefs[index]
        if name not in self._attribute_names[index]:
            return None
        value: str | None = self._elements[index].get(name)
        return value

    def attribute_names(self, index: int) -> tuple[str, ...]:
        return self._attribute_names[index]

    def locator(self, index: int) -> str:
        """The XPath of a node in the tree as first parsed."""
        return self._locators.path(index)

    def enclosing(self, start: int, end: int) -> int:
        """The row of the smallest element that holds all the atoms `start:end`."""
        index, ends, parents = self.atoms.owners[start], self._nodes.ends, self._nodes.parents
        while ends[index] < end:
            index = parents[index]
        return index

    def origin(self, start: int, end: int) -> tuple[str, str | None]:
        """Where the atoms `start:end` stood: their element, and the node whose tail begins them."""
        atoms, path = self._prose.atoms, self._locators.path
        while end - start > 1 and atoms.texts[start].isspace():
            start += 1
        while end - start > 1 and atoms.texts[end - 1].isspace():
            end -= 1
        before = atoms.tail_of[start]
        return path(self.enclosing(start, end)), None if before < 0 else path(before)

    def text(self, start: int, end: int) -> str:
        """The prose of the atoms `start:end`, with whitespace collapsed."""
        prose, lines = self.atoms.prose, self.lines
        parts: list[str] = []
        for index in range(bisect_right(lines, start, key=lambda line: line.end), len(lines)):
            line = lines[index]
            if line.start >= end:
                break
            words = "".join(prose[max(start, line.start) : min(end, line.end)]).split()
            parts.append(" ".join(words))
        return " ".join(filter(None, parts))

    def xpath(self, expression: str) -> list[Node]:
        """The elements and comments that an XPath selects. Raises `SelectorError`."""
        if not self._roots:
            return []
        try:
            found = self._roots[0].getroottree().xpath(expression)
        except (etree.XPathError, ValueError) as error:
            raise SelectorError(f"{expression!r} is not a valid XPath: {error}") from None
        if not isinstance(found, list) or not all(map(etree.iselement, found)):
            raise SelectorError(f"{expression!r} does not select elements", malformed=False)
        rows = self._rows
        return [Node(self, rows[element]) for element in found if element in rows]

    def css(self, selector: str) -> list[Node]:
        """The elements that a CSS selector matches. Raises `SelectorError`."""
        import cssselect

        try:
            expression = cssselect.HTMLTranslator().css_to_xpath(selector, prefix="/descendant::")
        except cssselect.SelectorError as error:
            raise SelectorError(f"{selector!r} is not a valid CSS selector: {error}") from None
        return self.xpath(expression)

    @cached_property
    def _rows(self) -> dict[Any, int]:
        return dict(zip(self._elements, range(len(self._elements)), strict=True))


@attrs.frozen(repr=False)
class Node:
    """A read-only element or comment. It covers the atoms `start:end`, without its own tail."""

    page: Page
    index: int

    @property
    def tag(self) -> str:
        """The lower-case name, `#comment` or `#document`."""
        return self.page.nodes.tags[self.index]

    @property
    def start(self) -> int:
        return self.page.nodes.starts[self.index]

    @property
    def end(self) -> int:
        return self.page.nodes.ends[self.index]

    @property
    def xpath(self) -> str:
        return self.page.locator(self.index)

    @property
    def classes(self) -> list[str]:
        return self.page.nodes.classes[self.index].split()

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self.page._elements[self.index].items()) if self.index else {}

    @property
    def text(self) -> str:
        """The prose inside, with whitespace collapsed."""
        return self.page.text(self.start, self.end)

    @property
    def raw_text(self) -> str:
        """All the text inside as parsed, scripts included; for a comment, the comment."""
        if self.tag == COMMENT:
            return str(self.page._elements[self.index].text or "")
        return "".join(self.page.atoms.texts[self.start : self.end])

    @property
    def parent(self) -> Node | None:
        return Node(self.page, self.page.nodes.parents[self.index]) if self.index else None

    @property
    def children(self) -> list[Node]:
        stops, found = self.page.nodes.stops, []
        child = self.index + 1
        while child < stops[self.index]:
            found.append(Node(self.page, child))
            child = stops[child]
        return found

    def get(self, name: str) -> str | None:
        return self.page.attribute(self.index, name)

    def ancestors(self) -> Iterator[Node]:
        """From the parent outwards."""
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def descendants(self, *tags: str) -> Iterator[Node]:
        """The nodes inside, in document order; with `tags`, only those."""
        nodes = self.page.nodes
        for index in range(self.index + 1, nodes.stops[self.index]):
            if not tags or nodes.tags[index] in tags:
                yield Node(self.page, index)

    def contains(self, other: Node) -> bool:
        """Whether `other` lies strictly inside."""
        return self.index < other.index < self.page.nodes.stops[self.index]

    def __repr__(self) -> str:
        return f"<Node {self.xpath}>"
