"""A page's columns, and the queries that take and give row numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from smallprint.base import Limits
from smallprint.page._flat_tree import Nodes, list_elements
from smallprint.page._flatten import flatten
from smallprint.page._invisible import describe_invisible, has_invisible, split_invisible
from smallprint.page._line_index import LineIndex
from smallprint.page._locators import Locators, enclosing_row, origin_rows
from smallprint.page._prose import Atoms, Inert, Line, read_prose
from smallprint.page._rules import CONTROLS, SOURCE_CODE

if TYPE_CHECKING:
    from lxml.etree import _Element


class PageColumns:
    """The part of a `Page` that needs no `Node`."""

    def __init__(
        self,
        roots: Sequence[_Element],
        *,
        url: str | None = None,
        limits: Limits | None = None,
        overruns: Mapping[_Element, int] | None = None,
        fault: str | None = None,
    ) -> None:
        tree = flatten(roots, limits or Limits())
        by_tag = {tag: tuple(rows) for tag, rows in tree.by_tag.items()}
        self._url, self._fault = url, fault
        self._roots, self._nodes, self._by_tag = tuple(roots), tree.nodes, by_tag
        self._attributes = tree.attributes
        own_characters = {self._rows[element]: own for element, own in (overruns or {}).items()}
        self._prose = read_prose(tree, own_characters)
        self._locators = Locators(tree.nodes)
        self._line_index = LineIndex(self._prose.lines, self._prose.atoms.prose)
        # These are called thousands of times a page, so the instance skips the methods below.
        vars(self).update(
            attribute=tree.attributes.get,
            attribute_names=tree.attributes.names,
            locator=self._locators.path,
            line_index=self._line_index.index,
            lines_in=self._line_index.lines_in,
            text=self._line_index.text,
        )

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

    @cached_property
    def nodes(self) -> Nodes:
        return self._nodes

    @cached_property
    def atoms(self) -> Atoms:
        return self._prose.atoms

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Every line that shows something, in document order."""
        return self._prose.lines

    @cached_property
    def inert(self) -> tuple[Inert, ...]:
        """The elements whose text is never prose, outer before inner."""
        return self._prose.inert

    @cached_property
    def invisible(self) -> tuple[tuple[int, int, str], ...]:
        """The invisible characters that were taken out of texts and of pictures' alternative
        texts: the first such atom of an element, that element's row, and a description.
        """
        (texts, prose, _, owners, _), nodes = self.atoms, self._nodes
        places = [(a, owners[a], texts[a]) for a in range(len(texts)) if texts[a] is not prose[a]]
        places += ((nodes.starts[r], r, self.attribute(r, "alt") or "") for r in self.rows("img"))
        found: dict[int, tuple[int, list[str]]] = {}
        for atom, row, text in places:
            is_affected = nodes.tags[row] not in SOURCE_CODE and has_invisible(text)
            if is_affected and (removed := split_invisible(CONTROLS.sub("", text))[1]):
                found.setdefault(row, (atom, []))[1].append(removed)
        return tuple(
            (atom, row, describe_invisible("".join(parts))) for row, (atom, parts) in found.items()
        )

    @property
    def prose_in_noscript(self) -> bool:
        """Whether `noscript` content counts as prose, because the page has little else."""
        return self._prose.from_noscript

    def rows(self, tag: str) -> tuple[int, ...]:
        """The rows of the elements with this tag."""
        return self._by_tag.get(tag, ())

    def attribute(self, index: int, name: str) -> str | None:
        return self._attributes.get(index, name)

    def attribute_names(self, index: int) -> tuple[str, ...]:
        return self._attributes.names(index)

    def rows_with(self, attribute: str) -> tuple[int, ...]:
        """The rows of the elements that have this attribute."""
        return self._attributes.rows_with(attribute)

    def locator(self, index: int) -> str:
        """The XPath of a node in the tree as first parsed."""
        return self._locators.path(index)

    def enclosing(self, start: int, end: int) -> int:
        """The row of the smallest element that holds all the atoms `start:end`."""
        return enclosing_row(self.atoms.owners, self._nodes, start, end)

    def origin(self, start: int, end: int) -> tuple[str, str | None]:
        """Where the atoms `start:end` stood: their element, and the node whose tail begins them."""
        row, before = origin_rows(self.atoms, self._nodes, start, end)
        return self.locator(row), None if before < 0 else self.locator(before)

    def text(self, start: int, end: int) -> str:
        """The prose of the atoms `start:end`, with whitespace collapsed."""
        return self._line_index.text(start, end)

    def line_index(self, atom: int) -> int:
        """The index in `lines` of the line that holds this atom, or else of the next line."""
        return self._line_index.index(atom)

    def lines_in(self, start: int, end: int) -> tuple[Line, ...]:
        """The lines that have any of the atoms `start:end`."""
        return self._line_index.lines_in(start, end)

    @cached_property
    def _elements(self) -> list[Any]:
        return list_elements(self._roots)

    @cached_property
    def _rows(self) -> dict[Any, int]:
        return dict(zip(self._elements, range(len(self._elements)), strict=True))
