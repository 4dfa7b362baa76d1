"""One site rule, checked as it is read, and the elements that its selectors find."""

from __future__ import annotations

from functools import cache

import attrs
from lxml import etree

from smallprint import Node, NoticeKind, Page, SelectorError
from smallprint_exclusion.site_rules._pattern import parse_pattern

_XPATH_OPENINGS = ("/", "./", "(")


@attrs.frozen(kw_only=True)
class Rule:
    url: str
    scope: str | None = None
    keep: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    kind: NoticeKind | None = None
    """The kind of small print that `keep` finds."""

    def __attrs_post_init__(self) -> None:
        parse_pattern(self.url)
        selectors = {"scope": [] if self.scope is None else [self.scope]}
        selectors |= {"keep": list(self.keep), "set_aside": list(self.set_aside)}
        if not any(selectors.values()):
            raise ValueError("a rule needs a scope, a keep or a set_aside")
        for key, selector in ((key, one) for key, many in selectors.items() for one in many):
            try:
                _query(_blank_page(), selector)
            except SelectorError as error:
                note = "" if _is_xpath(selector) else " (an XPath must begin with / or a bracket)"
                raise ValueError(f"{key}: {error}{note}") from None


def find(page: Page, selector: str) -> list[Node]:
    """The outermost elements that a selector matches, in document order."""
    try:
        nodes = _query(page, selector)
    except SelectorError:
        # A fault that needs a match to show, such as `//p/text()`. It selects no element.
        return []
    found: list[Node] = []
    for node in nodes:
        if node.tag != "#comment" and not (found and found[-1].contains(node)):
            found.append(node)
    return found


def _is_xpath(selector: str) -> bool:
    return selector.lstrip().startswith(_XPATH_OPENINGS)


def _query(page: Page, selector: str) -> list[Node]:
    return page.xpath(selector) if _is_xpath(selector) else page.css(selector)


@cache
def _blank_page() -> Page:
    return Page([etree.Element("html")])
