"""The Page that every component reads, and its nodes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from types import MappingProxyType

import attrs
from lxml import etree

from smallprint.base import SmallprintError
from smallprint.markup import Markup
from smallprint.page._appearance import Appearance, Appearances
from smallprint.page._aria import role_tags
from smallprint.page._base import Base, BaseElement, read_base
from smallprint.page._class_index import ClassIndex
from smallprint.page._columns import PageColumns
from smallprint.page._footnotes import NoteLink, find_footnotes
from smallprint.page._hidden import without_panels
from smallprint.page._note_spans import NoteSpan, line_index
from smallprint.page._prose import Line
from smallprint.page._rules import BLOCKS, COMMENT
from smallprint.page._siblings import Siblings, find_siblings


class SelectorError(SmallprintError):
    """An XPath or CSS selector is malformed, or selects something other than nodes."""

    def __init__(self, message: str, malformed: bool = True) -> None:
        super().__init__(message)
        self.malformed = malformed


class Page(PageColumns):
    """A parsed page as a flat, read-only table of nodes and atoms.

    `xpath`, `css` and `find` give `Node` views, which suit most components. Code that visits the
    whole page reads the columns in `nodes`, `atoms` and `lines` instead.

    A parser makes one from the top-level elements of an lxml tree, which it must not touch again.
    `overruns` maps an element whose end tag the parser missed to how many characters of the text
    inside it, scripts and styles aside, are its own. `fault` says why the tree is incomplete, and
    holds the page.
    """

    # Pages that differ only in their markup share every other attribute, and so every cache.
    __slots__ = ("_markup",)

    @property
    def markup(self) -> Markup:
        """What the markup readers said. It is empty for the readers themselves."""
        return getattr(self, "_markup", None) or Markup()

    def with_markup(self, markup: Markup) -> Page:
        """The same page with these answers.

        Answers refer to the page that was read, so storing them in that one would make a cycle.
        """
        page = object.__new__(type(self))
        page.__dict__, page._markup = self.__dict__, markup
        return page

    @cached_property
    def role_tags(self) -> Sequence[str]:
        """The tag of each row, or the one that its ARIA role stands for."""
        return role_tags(self)

    @cached_property
    def siblings(self) -> Siblings:
        """Which elements repeat one shape, as two columns by row."""
        return find_siblings(self)

    def rows_by_class(
        self, *fragments: str, where: Callable[[str], object] | None = None
    ) -> list[int]:
        """The rows whose class attribute, in lower case, contains one of the fragments.

        `where` is asked once about each such attribute as it was written, and can refuse it.
        """
        return self._class_index.rows(fragments, where)

    def rows_with_class(self, names: Iterable[str]) -> list[int]:
        """The rows of the elements that have any of these classes."""
        return self._class_index.rows_with(names)

    def line_index(self, atom: int) -> int:
        """The index in `lines` of the line that holds this atom, or else of the next line."""
        return line_index(self, atom)

    @cached_property
    def _class_index(self) -> ClassIndex:
        return ClassIndex(self.nodes.classes)

    @property
    def root(self) -> Node:
        """The whole document. Text can lie outside `body`, and even outside the first `html`."""
        return Node(self, 0)

    @cached_property
    def base(self) -> Base:
        elements = (BaseElement(node.xpath, node.get("href")) for node in self.find("base"))
        return read_base(tuple(elements), self.url)

    @cached_property
    def footnotes(self) -> tuple[NoteLink, ...]:
        """Each mark that has a footnote, in document order."""
        return tuple(self.note_spans)

    @cached_property
    def note_spans(self) -> Mapping[NoteLink, NoteSpan]:
        """The atoms of each mark's note, which can be several elements or a part of one."""
        return MappingProxyType(find_footnotes(self))

    def appearance(self, index: int) -> Appearance:
        """How an element is drawn, by its style, well-known classes and the page's style sheets."""
        return self._appearances.of(index)

    @property
    def hidden(self) -> tuple[Node, ...]:
        """The elements that are not drawn, apart from tabs and the like that a reader can open."""
        # Not cached: a page that held its own nodes would be left to the cycle collector.
        return tuple(map(self.node, self._concealed[0]))

    @property
    def offscreen(self) -> tuple[Node, ...]:
        """The elements that are meant for screen readers alone."""
        return tuple(map(self.node, self._concealed[1]))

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

    def has_hidden_text(self, start: int, end: int) -> bool:
        """Whether any words of the atoms `start:end` are hidden."""
        hidden, prose = self.hidden_atoms, self.atoms.prose
        first = hidden.find(1, start, end)
        return first >= 0 and any(hidden[at] and prose[at].strip() for at in range(first, end))

    def lines_in(self, start: int, end: int) -> tuple[Line, ...]:
        """The lines that have any of the atoms `start:end`."""
        first = bisect_right(self.lines, start, key=itemgetter(1))
        return self.lines[first : bisect_left(self.lines, end, first, key=itemgetter(0))]

    def node(self, index: int) -> Node:
        return Node(self, index)

    def find(self, *tags: str) -> list[Node]:
        """The elements with any of these tags, in document order. Far cheaper than a query."""
        rows = sorted(index for tag in tags for index in self._by_tag.get(tag, ()))
        return [Node(self, index) for index in rows]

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
    def _appearances(self) -> Appearances:
        return Appearances(self)

    @cached_property
    def _concealed(self) -> tuple[list[int], list[int]]:
        """The rows of `hidden` and of `offscreen`."""
        starts, ends = self.nodes.starts, self.nodes.ends
        hidden = {row for row in self.rows("dialog") if self.attribute(row, "open") is None}
        hidden.update(hidden_attribute := self.rows_with("hidden"))
        offscreen = []
        for row in sorted({*hidden_attribute, *self._appearances.concealing_rows()}):
            if starts[row] < ends[row]:
                appearance = self.appearance(row)
                if appearance.hidden:
                    hidden.add(row)
                elif appearance.offscreen:
                    offscreen.append(row)
        return without_panels(self, sorted(hidden)), offscreen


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
