"""A page as it is shown, where its tree differs: slots, streamed parts and recovered text.

The changes are made in a copy, so locators and queries still address the tree as first parsed.
"""

from __future__ import annotations

import copy
from typing import Any

from lxml import etree

from smallprint.base import Limits
from smallprint.page._flat_tree import list_elements
from smallprint.page._page import Node, Page, attach_style_sheets
from smallprint.page._rules import SOURCE_CODE

# What would describe or style the whole page if it were moved there.
_HEAD_ELEMENTS = ("title", "base", "meta", "link", "style", "script")


class PageEdit:
    """Changes to a copy of a page's tree. Rows are those of the page as parsed."""

    def __init__(self, page: Page) -> None:
        self.source = page
        self._roots = [copy.deepcopy(root) for root in page._roots]
        self._elements = list_elements(self._roots)
        self._added: dict[Any, int] = {}

    def element(self, row: int) -> Any:
        """The copy of a node, which may be moved."""
        return self._elements[row]

    def new_element(self, tag: str, source: int) -> Any:
        """An element to insert, which is located at the row `source`."""
        element = self._roots[0].makeelement(tag)
        self._added[element] = source
        return element

    def import_body(self, fragment: Page, without: list[int], tag: str, source: int) -> Any:
        """A new element with another page's body, less some of its rows, located at `source`."""
        holder = self.new_element(tag, source)
        roots = [copy.deepcopy(root) for root in fragment._roots]
        elements = list_elements(roots)
        holder.extend(roots)
        for row in without:
            elements[row].clear(keep_tail=True)
        etree.strip_elements(holder, *_HEAD_ELEMENTS, with_tail=False)
        etree.strip_tags(holder, "html", "head", "body")
        self._added.update(dict.fromkeys(holder.iter(), source))
        return holder

    def finish(self, limits: Limits) -> Page:
        source, elements = self.source, self._elements
        overruns = {elements[row]: own for row, own in _overruns(source).items()}
        page = _EditedPage(
            self._roots, url=source.url, limits=limits, overruns=overruns, fault=source.fault
        )
        attach_style_sheets(page, source._find_sheet, limits)
        rows = page._rows
        copies = [rows[element] for element in elements]
        added = {rows[element]: row for element, row in self._added.items() if element in rows}
        page._relocate(source, copies, added)
        return page


def _overruns(page: Page) -> dict[int, int]:
    """The characters of its own in each inert element whose end tag the parser missed."""
    nodes, atoms = page.nodes, page.atoms
    return {
        span.node: sum(
            len(atoms.texts[atom])
            for atom in range(span.start, span.end)
            if nodes.tags[atoms.owners[atom]] not in SOURCE_CODE
        )
        for span in page.inert
        if span.end < nodes.ends[span.node]
    }


class _SourceLocators:
    """Each node's XPath in the tree as first parsed.

    An added node has the path of its source with a predicate, as in `/html/head/script["part 2"]`.
    A string is true in XPath, so the path selects the source, and yet no two nodes share one.
    """

    def __init__(self, source: Page, copies: list[int], added: dict[int, int]) -> None:
        self._source = source
        self._originals = {row: original for original, row in enumerate(copies)}
        self.added: dict[int, str] = {}
        parts: dict[int, int] = {}
        for row, original in sorted(added.items()):
            parts[original] = parts.get(original, 0) + 1
            self.added[row] = f'{source.locator(original)}["part {parts[original]}"]'

    def path(self, index: int) -> str:
        return self.added.get(index) or self._source.locator(self._originals[index])


class _EditedPage(Page):
    def _relocate(self, source: Page, copies: list[int], added: dict[int, int]) -> None:
        locators: Any = _SourceLocators(source, copies, added)
        self._source, self._copies, self._locators = source, copies, locators
        self._added_rows = {path: row for row, path in locators.added.items()}
        vars(self)["locator"] = locators.path

    def xpath(self, expression: str) -> list[Node]:
        if expression in self._added_rows:
            return [Node(self, self._added_rows[expression])]
        rows = (self._copies[node.index] for node in self._source.xpath(expression))
        return [Node(self, row) for row in sorted(rows)]
