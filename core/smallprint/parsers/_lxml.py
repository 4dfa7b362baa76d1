"""The lxml adapter. libxml2 can lose text without raising, so each way it does is checked."""

from __future__ import annotations

import re
from typing import NamedTuple

import attrs
from lxml import etree

from smallprint.base import LimitError, Limits, lazy_pattern
from smallprint.page import SOURCE_CODE, Page
from smallprint.parsers._markup import RAW_TEXT, check_markup
from smallprint.parsers._storable import storable

_LIBXML2_DEPTH = 2048
_LIBXML2_ERRORS = 100
# libxml2 ignores the end tag of these while a `div` or a part of a table is open inside.
_CONTAINERS = ("template", "noscript", "object", "canvas", "video", "audio")
# Noncharacters, which Unicode sets aside for a program's own use.
_MARKS = {tag: chr(0xFDD0 + index) for index, tag in enumerate(_CONTAINERS)}
_MARK = lazy_pattern(f"([{''.join(_MARKS.values())}])")
_CONTAINER_END = lazy_pattern(rf"</({'|'.join(_CONTAINERS)})(?=[\s/>])", re.ASCII | re.IGNORECASE)
_NOT_SCRIPT = tuple(tag for tag in RAW_TEXT if tag != "script")
_BREAK_END = lazy_pattern(r"</[bB][rR](?=[\s/>])", re.ASCII)


@attrs.frozen
class LxmlParser:
    """libxml2's HTML parser: fast, and close to a browser on real pages."""

    def parse(self, text: str, url: str | None, limits: Limits, utf8: bytes | None = None) -> Page:
        """`utf8` is the text's bytes, if they are at hand and need not be encoded again."""
        check_markup(text, limits)
        roots, fatal, ignored = _parse(text, utf8)
        # A browser reads `</br>` as a line break. libxml2 drops it, and would join two words.
        if "br" in ignored and _BREAK_END.search(text):
            text, roots = _BREAK_END.sub(r" \g<0>", text), []
            roots, fatal, ignored = _parse(text)
        if fatal and "depth" in fatal.lower():
            limits.check("depth", _LIBXML2_DEPTH + 1)
            raise LimitError(
                f"the page has over {_LIBXML2_DEPTH:,} levels of nesting, the most that lxml reads"
                " whatever limits.depth says; try the selectolax parser"
            )
        overruns = None if ignored.isdisjoint(_CONTAINERS) else _find_overruns(roots, text)
        page = Page(roots, url=url, limits=limits, overruns=overruns)
        if cause := fatal or _unclosed_raw_text(page):
            fault = f"lxml did not read the whole page ({cause}); try --parser selectolax."
            return Page(roots, url=url, limits=limits, overruns=overruns, fault=fault)
        return page


class _Tree(NamedTuple):
    roots: list[etree._Element]
    fatal: str | None
    ignored: set[str]
    """Among these are the names of the end tags that may have been ignored."""


def _parse(text: str, utf8: bytes | None = None) -> _Tree:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    data = utf8 or text.encode("utf-8", "replace")
    root = etree.fromstring(data, parser) if data and not data.isspace() else None
    # Whatever follows `</html>` becomes a second root.
    roots = [] if root is None else [root, *root.itersiblings(etree.Element)]
    if b"[CDATA[" in data:
        _restore_cdata(roots)
    log = parser.error_log
    mismatches = log.filter_types([etree.ErrorTypes.ERR_TAG_NAME_MISMATCH])
    return _Tree(
        roots,
        next((error.message.strip() for error in log.filter_from_fatals()), None),
        {"br", *_CONTAINERS}
        if len(log) >= _LIBXML2_ERRORS
        else {word for error in mismatches for word in error.message.split()},
    )


def _elements(roots: list[etree._Element], *tags: str) -> list[etree._Element]:
    return [element for root in roots for element in root.iter(*tags)]


def _restore_cdata(roots: list[etree._Element]) -> None:
    """In SVG and MathML a CDATA section is text. libxml2 makes a comment, up to the first `>`.

    The comment stays, so locators hold for the tree as first parsed.
    """
    seen: set[etree._Element] = set()
    for drawing in _elements(roots, "svg", "math"):
        if drawing in seen:
            continue
        for node in drawing.iter("svg", "math", etree.Comment):
            seen.add(node)
            source = node.text or ""
            if isinstance(node, etree._Comment) and source.startswith("[CDATA["):
                rest = f"{source.removeprefix('[CDATA[')}>{node.tail or ''}"
                node.tail = storable(rest.replace("]]>", "", 1))


def _unclosed_raw_text(page: Page) -> str | None:
    """To a browser `</noscript>` ends whatever is inside. libxml2 reads on, and sees no tags."""
    nodes = page.nodes
    for row in sorted(row for tag in _NOT_SCRIPT for row in page.rows(tag)):
        if nodes.tags[nodes.parents[row]] == "noscript":
            end = _CONTAINER_END.search(page.node(row).raw_text)
            if end and end[1].lower() == "noscript":
                return f"an unclosed {nodes.tags[row]} in a noscript hides the markup after it"
    return None


def _find_overruns(roots: list[etree._Element], text: str) -> dict[etree._Element, int]:
    """Find containers that swallowed the text after their end tag, and how much is their own.

    The tree stays as first parsed, because locators point into it. A second parse, with a mark
    before each end tag, shows where those tags stood. Being plain text, a mark opens and closes
    nothing, even in a comment or an attribute.
    """
    if not (containers := _elements(roots, *_CONTAINERS)):
        return {}
    unmarked = _MARK.sub("\ufffd", text)
    marked = _parse(_CONTAINER_END.sub(lambda end: _MARKS[end[1].lower()] + end[0], unmarked)).roots
    own = _own_characters(marked)
    pairs = zip(containers, _elements(marked, *_CONTAINERS), strict=False)
    return {
        element: own[marked_element] for element, marked_element in pairs if marked_element in own
    }


def _own_characters(roots: list[etree._Element]) -> dict[etree._Element, int]:
    """For each container with text after its mark, how much text lies before the mark."""
    awaiting: dict[str, list[etree._Element]] = {mark: [] for mark in _MARKS.values()}
    starts: dict[etree._Element, int] = {}
    ends: dict[etree._Element, int] = {}
    own: dict[etree._Element, int] = {}
    seen = 0
    for root in roots:
        for event, node in etree.iterwalk(root, events=("start", "end", "comment")):
            if event == "start" and node.tag in _MARKS:
                awaiting[_MARKS[str(node.tag)]].append(node)
                starts[node] = seen
            elif event == "end" and ends.get(node, seen) < seen:
                own[node] = ends[node] - starts[node]
            if event == "start" and node.tag in SOURCE_CODE:
                continue
            for part in _MARK.split((node.text if event == "start" else node.tail) or ""):
                if part not in awaiting:
                    seen += len(part)
                elif awaiting[part]:
                    ends[awaiting[part].pop()] = seen
    return own
