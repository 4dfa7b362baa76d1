"""The part of a page that is about the product in its headline, and about no other."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from smallprint import HEADINGS, Line, Node, Page, lazy_pattern
from smallprint.text import CURRENCY_SIGNS, find_amounts, letters, words

_LINES_BEFORE = 80  # a column with the price can precede the one with the name
_LINES_AFTER = 220  # galleries and lists of sizes can stand between the name and the price
_LONGEST_NAME = 300  # characters
_LONGEST_PRICE = 30  # characters, in a line that is read whatever its currency
_LONGEST_CARD = 30  # lines
_SHORTEST_LIST = 3  # cards
_LONGEST_INTRODUCTION = 1200  # characters of paragraphs between a name and its price
_MOST_NEIGHBOURS = 3  # on each side of an element that may be a card
_MOST_COPIES = 4  # of the headline, for phones and for bars that stay in view
_ALIKE = 0.6  # the share of the shorter name's words that the longer must have
_LOGO_SHARE = 0.25  # of the title, below which a heading is only the shop's name
_NAME_SHARE = 0.4  # of the title, above which any line may be the product's name
_FURNITURE = frozenset({"nav", "footer", "dialog"})
_ELSEWHERE = lazy_pattern(
    r"(?i)related|recommend|(?:up|cross)[-_]?sell|similar|recently|mini[-_]?(?:cart|basket)"
    r"|cart[-_]?drawer|add[-_]?on|also[-_]?(?:like|bought)"
)
_TITLE_JOINT = lazy_pattern(r" [-–—] |[|｜_]|(?<![ -~])-|-(?![ -~])")
_DIGIT = lazy_pattern(r"\d")
_MONEY = lazy_pattern(rf"[{CURRENCY_SIGNS}元円원]|\d[.,]\d\d\b|[A-Z]{{3}} ?\d")


def is_same_name(first: str, second: str, share: float = _ALIKE) -> bool:
    one, other = set(words(first)), set(words(second))
    return len(one & other) >= share * min(len(one), len(other)) > 0


def worded_lines(page: Page) -> list[Line]:
    """Distances are counted in these, since a gallery or a drop-down menu takes little room."""
    tags = page.nodes.tags
    return [line for line in page.lines if line.text and tags[line.block] != "option"]


def find_headlines(page: Page, lines: list[Line], names: Iterable[str]) -> list[int]:
    """The indexes of the lines that show the page's name. `names` are declared ones."""
    titles = [node.raw_text[:_LONGEST_NAME] for node in page.find("title")[:1]]
    titles += (
        (page.attribute(row, "content") or "")[:_LONGEST_NAME]
        for row in page.rows("meta")
        if page.attribute(row, "property") == "og:title"
    )
    titles = [*titles[:2], *names]
    # A title may be mostly the shop's name and its slogans.
    parts = (max(_TITLE_JOINT.split(title), key=len) for title in titles)
    known = [letters(title) for title in (*titles, *parts)]

    def share(text: str) -> float:
        own = letters(text) if len(text) < _LONGEST_NAME else ""
        return max((len(own) / len(title) for title in known if own and own in title), default=0)

    def likeness(node: Node) -> tuple[bool, bool, float]:
        is_named = any(is_same_name(node.text, title) for title in titles)
        return is_named, not page.has_hidden_text(node.start, node.end), share(node.text)

    tops = [node for node in page.find("h1")[:_LONGEST_CARD] if node.text]
    best = max(tops, key=likeness, default=None)
    if best is None or not likeness(best)[0] or 0 < share(best.text) < _LOGO_SHARE:
        # Older shops keep `h1` for their logo, and set the name in another block.
        shortest = min(map(len, known), default=0) // 3
        rivals = [
            (page.nodes.tags[line.block] in HEADINGS, part, -index)
            for index, line in enumerate(lines)
            if len(line.text) > shortest and (part := share(line.text)) > _NAME_SHARE
        ]
        if rivals:
            return [-max(rivals)[2]]
    if best is None or not lines:
        return []
    copies = [node for node in tops if node.text == best.text][:_MOST_COPIES]
    return [line_at(lines, node.start) for node in copies if node.start < lines[-1].end]


def line_at(lines: list[Line], atom: int) -> int:
    return bisect_right(lines, atom, key=lambda line: line.end)


def may_have_amount(line: Line) -> bool:
    """A quick test, since reading amounts is slow."""
    text = line.text
    return bool(_DIGIT.search(text) and (len(text) <= _LONGEST_PRICE or _MONEY.search(text)))


def _has_amount(line: Line) -> bool:
    return len(line.text) < _LONGEST_NAME and may_have_amount(line) and any(find_amounts(line.text))


class BuyBox:
    """The lines around the headline. Cards of other products among them are not its own."""

    def __init__(self, page: Page, lines: list[Line], headlines: list[int]) -> None:
        self.page, self.lines, self.headlines = page, lines, headlines
        self._anchors = [lines[index].start for index in headlines]
        self._foreign: dict[int, bool] = {0: False}
        self._priced: dict[int, bool] = {}
        self._series: dict[int, list[int]] = {}
        self.reach = range(
            max(0, headlines[0] - _LINES_BEFORE), min(len(lines), headlines[-1] + _LINES_AFTER)
        )

    @cached_property
    def headline(self) -> Node | Line:
        line = self.lines[self.headlines[0]]
        around = islice(self.around(line.block), 3)
        return next((self.page.node(r) for r in around if self.page.nodes.tags[r] == "h1"), line)

    @cached_property
    def name(self) -> str:
        return self.page.text(self.headline.start, self.headline.end)

    def short_lines(self, longest: int) -> Iterator[tuple[int, Line]]:
        """Each line within reach that has no more than so many characters, and its index."""
        lines = self.lines
        return ((at, lines[at]) for at in self.reach if len(lines[at].text) <= longest)

    def distance(self, line: int) -> int:
        """From the nearest headline, in lines. What precedes a name is seldom its own."""
        return min(line - at if line >= at else 4 * (at - line) for at in self.headlines)

    def is_one_of_many(self) -> bool:
        """Whether the headline is only the name on a card, among others like it."""
        return any(
            self._is_priced_link(row)
            and sum(map(self._is_priced_link, self.like_siblings(row))) > 1
            for row in self.around(self.lines[self.headlines[0]].block)
        )

    def has_cards_before(self, price: int | None) -> bool:
        """Whether a list of products follows the headline, before this line if one is given."""
        lines = self.lines[self.headlines[0] : self.reach.stop if price is None else price]
        cards = (line for line in lines if _has_amount(line) and self.is_foreign(line.block))
        return len(list(islice(cards, _SHORTEST_LIST))) == _SHORTEST_LIST

    def has_prose_before(self, price: int) -> bool:
        """Whether the page reads as an article up to this line."""
        lines = self.lines[self.headlines[0] : price]
        tags = self.page.nodes.tags
        return sum(len(x.text) for x in lines if tags[x.block] == "p") > _LONGEST_INTRODUCTION

    def around(self, row: int) -> Iterator[int]:
        """An element and those that it lies in."""
        while row:
            yield row
            row = self.page.nodes.parents[row]

    def is_foreign(self, row: int) -> bool:
        """Whether an element lies in another product's card, a cart or the site's furniture."""
        path = []
        while row not in self._foreign and not self._holds_headline(row):
            path.append(row)
            row = self.page.nodes.parents[row]
        answer = self._foreign.get(row, False)
        for row in reversed(path):
            answer = self._foreign[row] = answer or self._is_elsewhere(row) or self._is_card(row)
        return answer

    def like_siblings(self, row: int) -> list[int]:
        """The nearest siblings that have the same shape."""
        (_, _, parents, _, _, _, stops), firsts = self.page.nodes, self.page.siblings.series
        if firsts[row] not in self._series:
            child, stop = (parents[row] + 1, stops[parents[row]]) if row else (0, 1)
            while child < stop:
                self._series.setdefault(firsts[child], []).append(child)
                child = stops[child]
        series = self._series[firsts[row]]
        at = bisect_left(series, row)
        return [
            x for x in series[max(0, at - _MOST_NEIGHBOURS) : at + _MOST_NEIGHBOURS + 1] if x != row
        ]

    def _holds_headline(self, row: int) -> bool:
        start, end = self.page.nodes.starts[row], self.page.nodes.ends[row]
        return any(start <= atom < end for atom in self._anchors)

    def _is_elsewhere(self, row: int) -> bool:
        names = f"{self.page.nodes.classes[row]} {self.page.attribute(row, 'id') or ''}"
        return self.page.nodes.tags[row] in _FURNITURE or _ELSEWHERE.search(names) is not None

    def _is_card(self, row: int) -> bool:
        return self._is_priced_link(row) and any(
            self._is_priced_link(other) and not self._holds_headline(other)
            for other in self.like_siblings(row)
        )

    def _is_priced_link(self, row: int) -> bool:
        """Whether a small element has a price, a picture or a heading, and a way to go on."""
        if (known := self._priced.get(row)) is None:
            nodes = self.page.nodes
            lines = self.page.lines_in(nodes.starts[row], nodes.ends[row])
            tags = set(nodes.tags[row : nodes.stops[row]]) if len(lines) <= _LONGEST_CARD else set()
            known = self._priced[row] = (
                not tags.isdisjoint(("a", "button"))
                and ("img" in tags or not tags.isdisjoint(HEADINGS))
                and any(map(_has_amount, lines))
            )
        return known
