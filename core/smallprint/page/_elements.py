"""A page's elements as selectors see them: by name, and in the form that cssselect2 tests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from smallprint.base import Limits
from smallprint.page._class_index import ClassIndex, Groups
from smallprint.page._columns import PageColumns
from smallprint.page._rules import COMMENT

# An element's names are its classes, and its tag, id and attributes after these prefixes. Each
# begins with a space, which no class can hold. An attribute is followed by `=` and a part of its
# value in lower case.
TAG, ID, ATTRIBUTE = " <", " #", " ["
ANY = " *"
"""The name that every element has."""


class Elements:
    """It keeps the page's columns and not the page, to make no cycle."""

    def __init__(self, page: PageColumns, classes: ClassIndex, limits: Limits) -> None:
        self.nodes, self._classes, self.limits = page.nodes, classes, limits
        self.attributes, self.by_tag = page._attributes, page._by_tag
        self._ids = Groups()
        self._sets: dict[str, frozenset[int]] = {}
        self._values: dict[str, list[str]] = {}
        self._steps, self._most_steps = 0, limits.style_steps
        self._children: dict[int, list[int]] = {}
        self.positions: dict[int, int] = {}
        """Each row's place among the `children` of its parent, once those have been asked for."""

    def names(self) -> set[str]:
        """The classes, ids and tags in the page. `named` knows the ids only after this."""
        names = self._classes.names()
        for row in self.attributes.rows_with("id"):
            self._ids.add(f"{ID}{self.attributes.get(row, 'id')}", row)
        names.update(self._ids.latest, [TAG + tag for tag in self.by_tag])
        return names

    def named(self, name: str) -> frozenset[int]:
        """The rows of the elements with a name."""
        if (rows := self._sets.get(name)) is None:
            rows = self._sets[name] = frozenset(self._find(name))
        return rows

    def _find(self, name: str) -> Sequence[int]:
        if name == ANY:
            return [row for row, tag in enumerate(self.nodes.tags) if row and tag != COMMENT]
        if name.startswith(TAG):
            return self.by_tag.get(name.removeprefix(TAG), ())
        if not name.startswith(ATTRIBUTE):
            return self._ids.get(name) or self._classes.rows_with((name,))
        attribute, _, part = name.removeprefix(ATTRIBUTE).partition("=")
        rows = self.attributes.rows_with(attribute)
        if (values := self._values.get(attribute)) is None:
            values = [(self.attributes.get(row, attribute) or "").lower() for row in rows]
            self._values[attribute] = values
        self.spend(len(values) // 8 + sum(map(len, values)) // 400)
        return [row for row, value in zip(rows, values, strict=True) if part in value]

    def having(self, names: list[str]) -> frozenset[int]:
        """The rows of the elements with all of these names."""
        found = None
        for name in names or [ANY]:
            rows = self.named(name)
            if found is not None:
                self.spend(min(len(found), len(rows)) // 8)
            found = rows if found is None else found & rows
        return found or frozenset()

    def spend(self, steps: int) -> None:
        """Count work, since rules and elements can multiply. Raises `LimitError`."""
        self._steps += steps
        if self._steps > self._most_steps:
            self.limits.check("style_steps", self._steps)

    def children(self, parent: int) -> list[int]:
        if (found := self._children.get(parent)) is None:
            found = self._children[parent] = []
            child, stops = parent + 1, self.nodes.stops
            while child < stops[parent]:
                if self.nodes.tags[child] != COMMENT:
                    self.positions[child] = len(found)
                    found.append(child)
                child = stops[child]
        return found


class Element:
    """Stands in for cssselect2's `ElementWrapper`, and for the element that it wraps.

    That class recurses over ancestors, takes quadratic memory for siblings, and cannot be stopped.
    """

    __slots__ = ("_elements", "_row", "local_name")
    in_html_document = True
    namespace_url = "http://www.w3.org/1999/xhtml"
    in_disabled_fieldset = False

    def __init__(self, elements: Elements, row: int) -> None:
        elements.spend(2)
        self._elements, self._row, self.local_name = elements, row, elements.nodes.tags[row]

    def get(self, name: str, default: str | None = None) -> str | None:
        value = self._elements.attributes.get(self._row, name)
        self._elements.spend(1 + len(value or "") // 100)
        return default if value is None else value

    @property
    def etree_element(self) -> Element:
        return self

    @property
    def tag(self) -> str:
        return self.local_name

    @property
    def attrib(self) -> tuple[str, ...]:
        return self._elements.attributes.names(self._row)

    @property
    def id(self) -> str | None:
        return self.get("id")

    @property
    def classes(self) -> list[str]:
        classes = self._elements.nodes.classes[self._row].split()
        self._elements.spend(1 + len(classes) // 10)
        return classes

    @property
    def lang(self) -> str:
        declared = (element.get("lang") for element in (self, *self.ancestors))
        return next(filter(None, declared), "").lower()

    @property
    def text(self) -> bool:
        return self._elements.nodes.starts[self._row] < self._elements.nodes.ends[self._row]

    @property
    def parent(self) -> Element | None:
        row = self._elements.nodes.parents[self._row]
        return Element(self._elements, row) if row else None

    @property
    def ancestors(self) -> Iterator[Element]:
        row, parents = self._row, self._elements.nodes.parents
        while row := parents[row]:
            yield Element(self._elements, row)

    @property
    def etree_children(self) -> _Run:
        return _Run(self._elements, self._elements.children(self._row))

    @property
    def etree_siblings(self) -> _Run:
        return _Run(
            self._elements, self._elements.children(self._elements.nodes.parents[self._row])
        )

    @property
    def index(self) -> int:
        self._elements.children(self._elements.nodes.parents[self._row])
        return self._elements.positions[self._row]

    @property
    def previous(self) -> Element | None:
        return next(self.previous_siblings, None)

    @property
    def previous_siblings(self) -> Iterator[Element]:
        return iter(self.etree_siblings[: self.index][::-1])

    def iter_siblings(self) -> Iterator[Element]:
        return iter(self.etree_siblings)

    def iter_next_siblings(self) -> Iterator[Element]:
        return iter(self.etree_siblings[self.index + 1 :])

    def iter_children(self) -> Iterator[Element]:
        return iter(self.etree_children)

    def iter_subtree(self) -> Iterator[Element]:
        nodes = self._elements.nodes
        rows = range(self._row, nodes.stops[self._row])
        return (Element(self._elements, row) for row in rows if nodes.tags[row] != COMMENT)


class _Run:
    """A run of siblings, which costs nothing to count or to slice."""

    def __init__(self, elements: Elements, rows: list[int], part: range | None = None) -> None:
        self._elements, self._rows = elements, rows
        self._part = range(len(rows)) if part is None else part

    def __len__(self) -> int:
        return len(self._part)

    def __getitem__(self, part: slice) -> _Run:
        return _Run(self._elements, self._rows, self._part[part])

    def __iter__(self) -> Iterator[Element]:
        return (Element(self._elements, self._rows[index]) for index in self._part)
