"""The lines where a page shows who wrote it and when."""

from __future__ import annotations

import re
from functools import cached_property

from smallprint.accounting import Scope
from smallprint.base import lazy_pattern
from smallprint.page import Line, Page
from smallprint.text import utf8_length

LONGEST_LINE = 160  # characters
_CLOSEST = 6  # lines after the headline, which are tried before those above it
_BEFORE = 4  # lines
_AFTER = 16  # lines
_PAST_THE_END = 10  # lines, for an author's box
_OUTSKIRTS = 30  # lines
_EACH_END = 200  # lines of a long text
_MOST_ANCESTORS = 12
_LARGEST_TEASER = 80  # atoms
_SHORTEST_TITLE = 25  # bytes; a shorter heading may be a name
_ELSEWHERE = lazy_pattern(
    r"(?<![a-z-])(?:\w+-)?(?:comments?|related|sidebar|recommend|popular|reviews|reviewer|testimonial)",
    re.IGNORECASE,
)


class NearbyLines:
    """Short lines, by their place in `page.lines`, in the order in which to try them."""

    def __init__(self, page: Page, scope: Scope | None, headline: int, *, is_shop: bool) -> None:
        self.page, self._is_shop = page, is_shop
        ranges = scope.ranges if scope else ()
        start, end = (ranges[0].start, ranges[-1].end) if ranges else (0, len(page.atoms.texts))
        self._top = page.nodes.starts[headline] if headline else start
        self._middle = (start + end) // 2
        self.headline = range(self._top, page.nodes.ends[headline] if headline else 0)
        self.top, self._first, self._last = map(page.line_index, (self._top, start, end))
        around = self._around(self.top)
        if self._first > self.top:
            around += self._around(self._first)
        self.closest = self._short(around[: _CLOSEST + _BEFORE])
        self.opening = self._short(around)
        """Around the headline, and around the start of the content."""

    @cached_property
    def rest(self) -> list[int]:
        """The remainder of the content, and a little beyond it. A shop has only reviews there."""
        if self._is_shop:
            return []
        places = range(self.top, self._last + _PAST_THE_END)
        ends = {*places[:_EACH_END], *places[-_EACH_END:]}
        return self._short(sorted(ends.difference(self.opening)))

    @property
    def outskirts(self) -> list[int]:
        """Further before the headline, and further past the end of the content."""
        before = range(max(self.top - _OUTSKIRTS, 0), self.top)
        after = range(self._last, self._last + _OUTSKIRTS)
        return [] if self._is_shop else self._short([*before, *after])

    @property
    def first_paragraphs(self) -> list[Line]:
        """The first two lines of the content that are too long for a byline."""
        lines = self.page.lines[self._first : self._first + _AFTER]
        return [line for line in lines if len(line.text) > LONGEST_LINE][:2]

    def spaced_text(self, place: int) -> str:
        """A line's text with its elements set apart, as style sheets do in a byline."""
        line = self.page.lines[place]
        if line.end - line.start == 1:
            return line.text
        spaced = " ".join(self.page.atoms.prose[line.start : line.end])
        return " ".join(spaced.split()).replace(" ,", ",")

    def is_elsewhere(self, row: int) -> bool:
        """Whether the element belongs to a comment, a sidebar or another page's teaser."""
        nodes = self.page.nodes
        for _ in range(_MOST_ANCESTORS):
            start, end = nodes.starts[row], nodes.ends[row]
            is_large = end - start > _LARGEST_TEASER
            if not row or start <= self._top < end or (is_large and start <= self._middle < end):
                break
            if nodes.tags[row] == "nav" or _ELSEWHERE.search(nodes.classes[row][:200]):
                return True
            if not is_large and self._holds_teaser(row):
                return True
            row = nodes.parents[row]
        return False

    def _holds_teaser(self, row: int) -> bool:
        """Whether a heading inside links to another page."""
        page, (tags, _, parents, _, _, _, stops) = self.page, self.page.nodes
        for heading in [r for r in range(row, stops[row]) if tags[r] in ("h2", "h3", "h4")][:2]:
            around = (parents[heading], *range(heading, stops[heading])[:4])
            links = (page.attribute(other, "href") for other in around)
            is_title = utf8_length(page.node(heading).text) >= _SHORTEST_TITLE
            if is_title and any(href and "#" not in href for href in links):
                return True
        return False

    def _around(self, place: int) -> list[int]:
        before = range(place - 1, max(place - _BEFORE, 0) - 1, -1)
        return [*range(place, place + _CLOSEST), *before, *range(place + _CLOSEST, place + _AFTER)]

    def _short(self, places: list[int]) -> list[int]:
        lines, count = self.page.lines, len(self.page.lines)
        short = [x for x in places if x < count and 0 < len(lines[x].text) <= LONGEST_LINE]
        return [place for place in dict.fromkeys(short) if lines[place].start not in self.headline]
