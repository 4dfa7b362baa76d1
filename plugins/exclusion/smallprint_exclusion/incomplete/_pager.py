"""Finds the link or the count that shows an article, thread or list to have other pages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote, urljoin

from smallprint import Line, Node, Page, Scope, Span, lazy_pattern
from smallprint_exclusion._reading import is_hidden

# A pager stands within this many lines of some content.
_NEAR_LINES = 12
# The most atoms in a pager's link, and between two of its numbers.
_WIDEST_STEP = 8
_LONGEST_LABEL = 30
_LONGEST_COUNT = 60

_PAGE_WORD = "(?:page|paged|pageno|pagenum|pg|seite|pagina|strona|start|offset)"
_PAGE_NUMBER = lazy_pattern(rf"(?i)[/?&;,-]{_PAGE_WORD}[=/_-]?\d+(?![\w-])")
_SECOND_PAGE = lazy_pattern(r"(?:[/_]|[?&]p=)2/?(?:\.\w+)?")
_LABEL = lazy_pattern(
    r"(?i)\W*(?:(?:(?:go to )?page|seite|第)?\s*(?P<number>[12])\s*[页頁]?"
    r"|next(?: page)?|continue|(?:load|show) more|nächste(?: seite)?|weiter"
    r"|(?:page )?suivante?|(?:página )?siguiente"
    r"|(?:pagina )?successiva|próxima(?: página)?|volgende(?: pagina)?|następna(?: strona)?"
    r"|следующая(?: страница)?|далее|下一?[页頁]|次の?ページへ?|次へ|다음(?: 페이지)?)\W*"
)
_NUMBER = lazy_pattern(r"\d+")
# As in "Showing 1–10 of 20 replies".
_COUNT = lazy_pattern(
    r"(?i)\D{0,24}(\d{1,6}) ?(?:[-–]|to|through|bis|à|a) ?(\d{1,6}) (?:of|von|sur|de|di|van) "
    r"(\d{1,3}(?:[,.]?\d{3}){0,2})(?: [^\d.]{1,24}| \(.{1,20}\))?"
)
# What it must count. Reviews, comments and pictures are not the content.
_COUNTED = lazy_pattern(
    r"(?i)repl|post|message|topic|thread|answer|r[eé]sult|produ|item|entries|listing|jobs|beitr"
    r"|antwort|ergebnis|arti[ck]|mensaje|risultat"
)
_SITE = lazy_pattern(r"^(?:\w+:)?//[^/?#]*")
_ENDING = lazy_pattern(r"\.[a-z]{3,5}$|/$")
_NOT_LETTERS = lazy_pattern(r"[\W\d_]+")
# What a page of comments or reviews continues is not the content.
_SIDE_BOX = lazy_pattern(r"(?i)comment|reviews|related")
_SIDE_PAGES = lazy_pattern(r"(?i)comment-page|[?&#](?:cpage|comment|review)")


def find_pager(page: Page, scope: Scope) -> Node | Line | None:
    # The further pages of a product are those of its reviews or its sellers.
    if "product" in page.meta("og:type").lower().split(":"):
        return None
    near = Span(_around(page, scope.ranges[0]).start, _around(page, scope.ranges[-1]).end)
    link = next(_links_to_other_pages(page, scope, near), None)
    return link or (None if page.markup.offer else next(_counts(page, scope, near), None))


def _counts(page: Page, scope: Scope, near: Span) -> Iterator[Line]:
    """The lines that say that only some of the posts or entries are shown."""
    for line in page.lines_in(*near):
        is_short = len(line.text) <= _LONGEST_COUNT
        if is_short and "1" in line.text and (count := _COUNT.fullmatch(line.text)):
            first, last, total = (int(re.sub(r"\D", "", number)) for number in count.groups())
            is_part = 0 < last - first < total - 1 and last <= total and _COUNTED.search(line.text)
            if (
                is_part
                and not is_hidden(page, line)
                and _follows_content(page, scope, page.node(line.block))
            ):
                yield line


def _links_to_other_pages(page: Page, scope: Scope, near: Span) -> Iterator[Node]:
    starts, ends, prose = page.nodes.starts, page.nodes.ends, page.atoms.prose
    first, last = near
    for row in page.rows("a"):
        if first <= (start := starts[row]) < last and ends[row] - start <= _WIDEST_STEP:
            text = "".join(prose[start : ends[row]]).strip()
            if len(text) <= _LONGEST_LABEL and (label := _LABEL.fullmatch(text)):
                link = page.node(row)
                is_numbered = _is_in_sequence(page, link, label["number"])
                if _continues(page, link, is_numbered) and _follows_content(page, scope, link):
                    yield link
    for row in page.rows("link"):
        is_step = (page.attribute(row, "rel") or "").lower() in ("next", "prev")
        if is_step and _continues(page, page.node(row), is_numbered=False):
            yield page.node(row)


def _around(page: Page, extent: Node | Span) -> Span:
    first = max(page.line_index(extent.start) - _NEAR_LINES, 0)
    lines = page.lines[first : page.line_index(extent.end) + _NEAR_LINES]
    return Span(lines[0].start, lines[-1].end)


def _is_in_sequence(page: Page, link: Node, number: str | None) -> bool:
    """Whether the link is a 2 after a 1 or, as on the second page, a 1 before a 2."""
    prose = page.atoms.prose
    if number == "2":
        before = " ".join(prose[max(link.start - _WIDEST_STEP, 0) : link.start])
        return _NUMBER.findall(before)[-1:] == ["1"]
    after = " ".join(prose[link.end : link.end + _WIDEST_STEP])
    return number == "1" and _NUMBER.findall(after)[:1] == ["2"]


def _follows_content(page: Page, scope: Scope, link: Node) -> bool:
    """Whether the link stands near the content, and not among comments that were left out."""
    boxes = (node for node in link.ancestors() if not scope.overlaps(node))
    is_aside = any(_SIDE_BOX.search(" ".join([*box.classes, box.get("id") or ""])) for box in boxes)
    return not is_aside and scope.overlaps(_around(page, link))


def _continues(page: Page, link: Node, is_numbered: bool) -> bool:
    """Whether the link leads to this page's own address with another page number."""
    href = (link.get("href") or "").strip()
    if href.startswith(("#", "javascript:")) or _SIDE_PAGES.search(href):
        return False
    own = _path(page.base.declared or page.base.claimed or "")
    try:
        target = urljoin(own, _path(href))
    except ValueError:
        return False
    if target in ("", own):
        return False
    stem = _ENDING.sub("", own.partition("?")[0])
    extends = len(stem) > 1 and target.startswith(stem)
    # A footnote's number is a link too, but to a fragment.
    if _PAGE_NUMBER.search(target) or (is_numbered and "#" not in href):
        return not own or (is_numbered and extends) or _name(own) == _name(target)
    return extends and _SECOND_PAGE.fullmatch(target, len(stem)) is not None


def _path(address: str) -> str:
    return unquote(_SITE.sub("", address.partition("#")[0]))


def _name(path: str) -> str:
    """The letters of a path, less its page number, its ending and its query."""
    return _NOT_LETTERS.sub("", _ENDING.sub("", _PAGE_NUMBER.sub("", path.partition("?")[0])))
