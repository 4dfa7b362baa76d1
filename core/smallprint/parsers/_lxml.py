"""The lxml adapter. libxml2 can lose text without raising, so each way it does is checked."""

from __future__ import annotations

import re

import attrs
from lxml import etree

from smallprint._errors import LimitError
from smallprint._limits import Limits
from smallprint.page._page import Page
from smallprint.page._rules import SOURCE_CODE

_LIBXML2_DEPTH = 2048
# libxml2 ignores the end tag of these while one of the stronger elements is open inside.
_CONTAINERS = ("template", "noscript", "object", "canvas", "video", "audio")
_STRONGER = ("div", "table", "tbody", "thead", "tfoot", "tr", "td", "th")
_CONTAINER_END = re.compile(rf"</({'|'.join(_CONTAINERS)})(?=[\s/>])".encode(), re.IGNORECASE)
_MARKER = "smallprint-end:"


@attrs.frozen
class LxmlParser:
    """libxml2's HTML parser: fast, and close to a browser on real pages."""

    def parse(self, text: str, url: str | None, limits: Limits) -> Page:
        data = text.encode("utf-8", "replace")
        roots, fatal = _parse(data)
        if fatal and "depth" in fatal.lower():
            limits.check("depth", _LIBXML2_DEPTH + 1)
            raise LimitError(
                f"the page has over {_LIBXML2_DEPTH:,} levels of nesting, the most that lxml reads"
                " whatever limits.depth says; try the selectolax parser"
            )
        return Page(
            roots,
            url=url,
            limits=limits,
            overruns=_find_overruns(roots, data),
            fault=fatal and f"lxml stopped before the end of the page: {fatal}",
        )


def _parse(data: bytes) -> tuple[list[etree._Element], str | None]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    root = etree.fromstring(data, parser) if data.strip() else None
    fatal = next((error.message.strip() for error in parser.error_log.filter_from_fatals()), None)
    # Whatever follows `</html>` becomes a second root.
    return ([] if root is None else [root, *root.itersiblings(etree.Element)]), fatal


def _containers(roots: list[etree._Element]) -> list[etree._Element]:
    return [element for root in roots for element in root.iter(*_CONTAINERS)]


def _find_overruns(roots: list[etree._Element], data: bytes) -> dict[etree._Element, int]:
    """Find containers that swallowed the text after their end tag, and how much is their own.

    The tree stays as first parsed, because locators point into it. A second parse, with a comment
    marking each end tag, shows where those tags stood.
    """
    containers = _containers(roots)
    if not any(map(_may_have_overrun, containers)):
        return {}
    marked, _ = _parse(_CONTAINER_END.sub(rb"<!--" + _MARKER.encode() + rb"\1-->\g<0>", data))
    twins = _containers(marked)
    if len(twins) != len(containers):
        # A marker closed a comment of the page's own. Keep the doubtful text.
        return {element: 0 for element in containers if _may_have_overrun(element)}
    own = _own_characters(marked)
    return {
        element: own[twin]
        for element, twin in zip(containers, twins, strict=True)
        if twin in own and _may_have_overrun(element)
    }


def _may_have_overrun(element: etree._Element) -> bool:
    """An element whose end tag was ignored runs on to the very end of its parent."""
    return (
        element.tail is None
        and element.getnext() is None
        and next(element.iter(*_STRONGER), None) is not None
    )


def _own_characters(roots: list[etree._Element]) -> dict[etree._Element, int]:
    """How much text lies between each container's start and the marker of its end tag."""
    own: dict[etree._Element, int] = {}
    opened: dict[str, list[tuple[etree._Element, int]]] = {tag: [] for tag in _CONTAINERS}
    seen = 0
    for root in roots:
        for event, element in etree.iterwalk(root, events=("start", "end", "comment")):
            tag, text = str(element.tag), element.text or ""
            if event == "start":
                if tag in opened:
                    opened[tag].append((element, seen))
                seen += 0 if tag in SOURCE_CODE else len(text)
                continue
            if event == "comment" and (stack := opened.get(text.removeprefix(_MARKER).lower())):
                container, start = stack.pop()
                own[container] = seen - start
            seen += len(element.tail or "")
    return own
