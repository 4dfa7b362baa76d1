"""The Page that every component reads, and its nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Literal

from lxml import etree

from smallprint.base import Limits, SmallprintError
from smallprint.markup import Markup
from smallprint.page._appearance import Appearance, Appearances
from smallprint.page._aria import role_tags
from smallprint.page._base import Base, BaseElement, read_base
from smallprint.page._class_index import ClassIndex
from smallprint.page._columns import PageColumns
from smallprint.page._hidden import Concealed, find_concealed
from smallprint.page._machine_data import Entity, find_json_ld, index_meta, read_entities
from smallprint.page._notes import Mark, NoteLink, NoteSpan, match_marks
from smallprint.page._page_sheets import FindSheet
from smallprint.page._rules import COMMENT
from smallprint.page._siblings import Siblings, find_siblings

_Property = Literal["color", "list-style-type", "opacity", "white-space", "::before", "::after"]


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
    _find_sheet: FindSheet | None = None
    _limits = Limits()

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
        return find_siblings(self.nodes, self._class_index)

    def rows_by_class(
        self, *fragments: str, where: Callable[[str], object] | None = None
    ) -> list[int]:
        """The rows that have a class which, in lower case, contains one of the fragments.

        `where` is asked once about each such `class` attribute as written, and can refuse it.
        """
        return self._class_index.rows(fragments, where)

    def rows_with_class(self, names: Iterable[str]) -> list[int]:
        """The rows of the elements that have any of these classes."""
        return self._class_index.rows_with(names)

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
    def json_ld_sources(self) -> Mapping[int, str]:
        """The text of each JSON-LD script, by its row."""
        return MappingProxyType(dict(find_json_ld(self)))

    @cached_property
    def json_ld(self) -> tuple[Entity, ...]:
        """The entities of every JSON-LD script that can be parsed."""
        scripts = self.json_ld_sources.items()
        return tuple([entity for row, source in scripts for entity in read_entities(row, source)])

    @cached_property
    def meta_rows(self) -> Mapping[str, Sequence[int]]:
        """The `meta` elements by their lower-case `name`, `property` or `http-equiv`.

        One that has only an `itemprop` is listed under a key such as `itemprop:price`.
        """
        return MappingProxyType(index_meta(self))

    def meta(self, name: str) -> str:
        """The content of the first `meta` element under this key of `meta_rows`, or `""`."""
        rows = self.meta_rows.get(name)
        return (self.attribute(rows[0], "content") or "") if rows else ""

    @cached_property
    def footnotes(self) -> tuple[NoteLink, ...]:
        """Each mark that has a footnote, in document order."""
        return tuple(self.note_spans)

    @cached_property
    def note_spans(self) -> Mapping[NoteLink, NoteSpan]:
        """The atoms of each mark's note, which can be several elements or a part of one."""
        return MappingProxyType(self._matched[1])

    @property
    def marks(self) -> tuple[Mark, ...]:
        """Every mark in document order, with or without a note."""
        return self._matched[0]

    @cached_property
    def _matched(self) -> tuple[tuple[Mark, ...], dict[NoteLink, NoteSpan]]:
        prose, starts, ends = self.atoms.prose, self.nodes.starts, self.nodes.ends
        worded = (row for row in self.styled_rows if 0 < ends[row] - starts[row] <= 2)
        numbers = (row for row in worded if prose[starts[row]][:1].isdigit())
        raised = (row for row in numbers if self.appearance(row).script == "sup")
        return match_marks(self, {*self.rows("sup"), *raised})

    def appearance(self, index: int) -> Appearance:
        """How an element is drawn, by its style, well-known classes and the page's style sheets."""
        return self._appearances.of(index)

    def computed_style(self, index: int, name: _Property) -> str | None:
        """A property's value in a wide window, or `None` for its initial value.

        `white-space` is `pre-wrap` if the page's CSS keeps spaces and line breaks, and `pre-line`
        if it keeps only line breaks. `list-style-type` follows the `type` attribute too. `::before`
        and `::after` give the text of their `content`, in lower case.
        """
        return self._appearances.computed(index, name)

    @cached_property
    def generating_rows(self) -> frozenset[int]:
        """The elements before or after which CSS may write some text."""
        return self._appearances.generating_rows()

    @cached_property
    def styled_rows(self) -> frozenset[int]:
        """The elements with a `style` attribute, and any others that may be struck or raised."""
        return self._appearances.styled_rows()

    @property
    def has_all_styles(self) -> bool:
        """Whether the snapshot holds all of the page's CSS, so that no class name is guessed at."""
        return self._appearances.sheets.is_whole

    @property
    def hidden(self) -> tuple[Node, ...]:
        """The outermost elements that are not drawn, less the tabs and such that a reader opens."""
        # Not cached: a page that held its own nodes would be left to the cycle collector.
        return tuple(map(self.node, self._concealed.hidden))

    @property
    def offscreen(self) -> tuple[Node, ...]:
        """The elements that are meant for screen readers alone."""
        return tuple(map(self.node, self._concealed.offscreen))

    @property
    def phone_only(self) -> tuple[Node, ...]:
        """The elements that a phone shows and a wide window does not."""
        return tuple(map(self.node, self._concealed.phone_only))

    def zero_size(self, root: Node) -> list[Node]:
        """The elements inside `root` whose type or box has no size."""
        inside = filter(root.contains, map(self.node, self._appearances.sizeless_rows()))
        return [node for node in inside if self.appearance(node.index).zero_size]

    @cached_property
    def hidden_atoms(self) -> bytes:
        """1 for each atom inside a hidden element, otherwise 0."""
        return self._concealed.hidden_atoms

    def has_hidden_text(self, start: int, end: int) -> bool:
        """Whether any words of the atoms `start:end` are hidden."""
        hidden, prose = self.hidden_atoms, self.atoms.prose
        first = hidden.find(1, start, end)
        return first >= 0 and any(hidden[at] and prose[at].strip() for at in range(first, end))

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
        return Appearances(self, self._class_index, self._find_sheet, self._limits)

    @cached_property
    def _concealed(self) -> Concealed:
        return find_concealed(self, self._appearances)


def attach_style_sheets(page: Page, find: FindSheet | None, limits: Limits) -> None:
    """Say where a new page's linked sheets are, before anything asks for its styles."""
    page._find_sheet, page._limits = find, limits


class Node:
    """A read-only element or comment. It covers the atoms `start:end`, without its own tail."""

    __slots__ = ("_index", "_page")

    def __init__(self, page: Page, index: int) -> None:
        self._page, self._index = page, index

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._index == other.index and self._page is other.page

    def __hash__(self) -> int:
        return self._index

    @property
    def page(self) -> Page:
        return self._page

    @property
    def index(self) -> int:
        """Its row in `page.nodes`."""
        return self._index

    @property
    def tag(self) -> str:
        """The lower-case name, `#comment` or `#document`."""
        return self._page.nodes.tags[self._index]

    @property
    def start(self) -> int:
        return self._page.nodes.starts[self._index]

    @property
    def end(self) -> int:
        return self._page.nodes.ends[self._index]

    @property
    def xpath(self) -> str:
        return self._page.locator(self._index)

    @property
    def classes(self) -> list[str]:
        return self._page.nodes.classes[self._index].split()

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self._page._elements[self._index].items()) if self._index else {}

    @property
    def text(self) -> str:
        """The prose inside, with whitespace collapsed."""
        return self._page.text(self.start, self.end)

    @property
    def raw_text(self) -> str:
        """All the text inside as parsed, scripts included; for a comment, the comment."""
        if self.tag == COMMENT:
            return str(self._page._elements[self._index].text or "")
        return "".join(self._page.atoms.texts[self.start : self.end])

    @property
    def parent(self) -> Node | None:
        return Node(self._page, self._page.nodes.parents[self._index]) if self._index else None

    @property
    def children(self) -> list[Node]:
        stops, found = self._page.nodes.stops, []
        child = self._index + 1
        while child < stops[self._index]:
            found.append(Node(self._page, child))
            child = stops[child]
        return found

    def get(self, name: str) -> str | None:
        return self._page.attribute(self._index, name)

    def ancestors(self) -> Iterator[Node]:
        """From the parent outwards."""
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def descendants(self, *tags: str) -> Iterator[Node]:
        """The nodes inside, in document order; with `tags`, only those."""
        nodes = self._page.nodes
        for index in range(self._index + 1, nodes.stops[self._index]):
            if not tags or nodes.tags[index] in tags:
                yield Node(self._page, index)

    def contains(self, other: Node) -> bool:
        """Whether `other` lies strictly inside."""
        return self._index < other.index < self._page.nodes.stops[self._index]

    def __repr__(self) -> str:
        return f"<Node {self.xpath}>"
