"""The part of a page that is about the product in its headline, and about no other."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Collection
from functools import cached_property
from itertools import accumulate, chain
from operator import attrgetter

from smallprint import HEADINGS, Line, Page, Structure, lazy_pattern
from smallprint.text import CURRENCY_SIGNS, find_amounts, letters, words
from smallprint_markup._dormant import dormant_rows
from smallprint_markup.offer._phrases import find_phrase

_LINES_BEFORE = 80  # a column with the price can precede the one with the name
_LINES_AFTER = 220  # galleries and lists of sizes can stand between the name and the price
_LONGEST_NAME = 300  # characters
_LONGEST_PRICE = 30  # characters, in a line that is read whatever its currency
_LONGEST_CAPTION = 60  # characters
_LONGEST_VERB = 12  # characters
_LONGEST_MARK = 14  # characters
_RATING_LINES = 5  # from a name to its price, with room for a brand and a rating
_LONGEST_CARD = 30  # lines
_LONGEST_ADVERTISEMENT = 8  # lines
_SHORTEST_LIST = 3  # cards
_LONGEST_INTRODUCTION = 1200  # characters of paragraphs between a name and its price
_MOST_NEIGHBOURS = 3  # on each side of an element that may be a card
_MOST_COPIES = 4  # of the headline, for phones and for bars that stay in view
_ALIKE = 0.6  # the share of the shorter name's words that the longer must have
_LOGO_SHARE = 0.25  # of the title, below which a heading is only the shop's name
_NAME_SHARE = 0.4  # of the title, above which any line may be the product's name
_FURNITURE = frozenset({"nav", "footer", "dialog"})
_ELSEWHERE = lazy_pattern(
    r"related|recommend|up[-_]?sell|cross[-_]?sell|similar|recently|mini[-_]?(?:cart|basket)"
    r"|cart[-_]?drawer|add[-_]?on|also[-_]?(?:like|bought)"
)
_TITLE_JOINT = lazy_pattern(r" [-–—] |[|｜_]|(?<![ -~])-|-(?![ -~])|【[^】]*】")
_DIGIT = lazy_pattern(r"\d")
_MONEY = lazy_pattern(rf"[{CURRENCY_SIGNS}元円원]|\d[.,]\d\d\b|[A-Z]{{3}} ?\d")


def is_same_name(first: str, second: str, share: float = _ALIKE) -> bool:
    one, other = set(words(first)), set(words(second))
    return len(one & other) >= share * min(len(one), len(other)) > 0


def may_have_amount(text: str) -> bool:
    """A quick test, since reading amounts is slow."""
    return bool(_DIGIT.search(text) and (len(text) <= _LONGEST_PRICE or _MONEY.search(text)))


class BuyBox:
    """The lines around the headline. Cards of other products among them are not its own."""

    def __init__(self, page: Page, declared_names: Collection[str]) -> None:
        self.page, tags = page, page.nodes.tags
        self.lines = [line for line in page.lines if line.text and tags[line.block] != "option"]
        """Distances are counted in these, since a gallery or a drop-down menu takes little room."""
        self.name, self.headlines = self._find_headlines(declared_names)
        """The lines that show the name. With none, there is no box."""
        tops = self.headlines or [0]
        stop = min(len(self.lines), tops[-1] + _LINES_AFTER)
        self.reach = range(max(0, tops[0] - _LINES_BEFORE), stop)
        self._holders = {row for at in self.headlines for row in self.around(self.lines[at].block)}
        self._foreign = dict.fromkeys((0, *self._holders), False)
        self._priced: dict[int, bool] = {}
        self._series: dict[int, list[int]] = {}

    def _find_headlines(self, names: Collection[str]) -> tuple[str, list[int]]:
        page, lines = self.page, self.lines
        title = "".join(page.node(row).raw_text for row in page.rows("title")[:1])
        titles = [text[:_LONGEST_NAME] for text in (title, page.meta("og:title"), *names) if text]
        # A title may be mostly the shop's name and its slogans.
        parts = [_TITLE_JOINT.split(title) for title in titles]
        longest = (max(part, key=len) for part in parts)
        known = {letters(x) for x in (*titles, *longest, *(part[0] for part in parts[:1]))} - {""}

        def share(text: str) -> float:
            own = letters(text[:_LONGEST_NAME])
            return max((len(own) / len(title) for title in known if own in title), default=0)

        tops = [(node.text, node) for node in page.find("h1")[:_LONGEST_CARD]]
        likeness = {
            text: (any(is_same_name(text, title) for title in titles), share(text))
            for text, _ in tops
            if text
        }
        shown = {text for text, node in tops if not page.has_hidden_text(node.start, node.end)}
        name = max(likeness, key=lambda x: (likeness[x][0], x in shown, likeness[x][1]), default="")
        is_declared = any(name == declared.partition(":")[0] for declared in names)
        is_logo = name and 0 < likeness[name][1] < _LOGO_SHARE and not is_declared
        if not name or not likeness[name][0] or is_logo:
            # Older shops keep `h1` for their logo, and set the name in another block.
            spelt = " ".join(titles).lower()
            rivals = [
                (page.nodes.tags[line.block] in HEADINGS, part, len(line.text), -index)
                for index, line in enumerate(lines)
                if line.text[:3].lower() in spelt and (part := share(line.text)) > _NAME_SHARE
            ]
            if rivals:
                best = -max(rivals)[-1]
                return lines[best].text, [best]
        copies = [self.line_at(node.start) for text, node in tops if name and text == name]
        return name, [at for at in copies[:_MOST_COPIES] if at < len(lines)]

    def claim_repeats(self) -> list[int]:
        """Take the lines that repeat the name, as in "Buy …", for headlines too, and give them.

        The price may stand under one, in a bar at the top or in one of several like editions.
        """
        name = self.name.lower()
        named = (at for at in self.reach if name in self.lines[at].text.lower())
        found = [at for at in named if at not in self.headlines and self._repeats_name(at)]
        if found := found[:_MOST_COPIES]:
            self.headlines += found
            self._holders.update(row for at in found for row in self.around(self.lines[at].block))
            self._foreign = dict.fromkeys((0, *self._holders), False)
        return found

    def _repeats_name(self, at: int) -> bool:
        """With one word before it at most. A copy for screen readers may follow it."""
        _, _, block, text = self.lines[at]
        verb, *rest = text.lower().split(self.name.lower())
        if len(verb) > _LONGEST_VERB or len(verb.split()) > 1 or "".join(rest).strip():
            return False
        return not (any(map(self._is_elsewhere, self.around(block))) or self.is_hidden(block))

    @cached_property
    def cart(self) -> int | None:
        """The line of the product's first cart button, or else of the last one above the name."""
        lines, top = self.lines, self.headlines[0]
        for at in chain(range(top, self.reach.stop), range(top, self.reach.start, -1)):
            line = lines[at]
            is_cart = len(line.text) <= _LONGEST_CAPTION and find_phrase("cart", line.text.lower())
            if is_cart and not self.is_foreign(line.block) and not self.is_hidden(line.block):
                return at
        return None

    @cached_property
    def _dormant(self) -> set[int]:
        return set(dormant_rows(Structure(self.page)))

    @cached_property
    def _places(self) -> list[int]:
        """How far down each line stands. Hidden ones take no room, unless the name is hidden."""
        hidden = [self.page.hidden_atoms[line.start] for line in self.lines]
        is_all_hidden = hidden[self.headlines[0]]
        return list(accumulate([is_hidden <= is_all_hidden for is_hidden in hidden]))

    def line_at(self, atom: int) -> int:
        return bisect_right(self.lines, atom, key=attrgetter("end"))

    def distance(self, line: int) -> int:
        """From the nearest headline, in lines. What precedes a name is seldom its own."""
        gaps = [self._places[line] - self._places[at] for at in self.headlines]
        return min([max(gap, -4 * gap) for gap in gaps])

    def around(self, row: int, most: int = -1) -> list[int]:
        """An element and those that it lies in, or the nearest `most` of them."""
        rows, parents = list[int](), self.page.nodes.parents
        while row and len(rows) != most:
            rows.append(row)
            row = parents[row]
        return rows

    def names(self, row: int) -> str:
        """An element's classes and its `id`, in lower case."""
        return f"{self.page.nodes.classes[row]} {self.page.attribute(row, 'id') or ''}".lower()

    def is_hidden(self, row: int) -> bool:
        """Whether it is dormant or hidden. Some pages hide everything until they have loaded."""
        page, (start, end) = self.page, (self.page.nodes.starts[row], self.page.nodes.ends[row])
        rows, is_in_sight = self.around(row), 0 in page.hidden_atoms[start:end]
        hiding = (r for r in rows if page.appearance(r).hidden and not self._holds_name(r))
        return not self._dormant.isdisjoint(rows) or (not is_in_sight and any(hiding))

    def _holds_name(self, row: int) -> bool:
        atoms = range(self.page.nodes.starts[row], self.page.nodes.ends[row])
        return all(self.lines[at].start in atoms for at in self.headlines)

    def is_one_of_many(self) -> bool:
        """Whether the headline is only the name on a card, among others like it."""
        return any(
            self._is_priced_link(row)
            and sum(map(self._is_priced_link, self.like_siblings(row))) > 1
            for row in self.around(self.lines[self.headlines[0]].block)
        )

    def has_cards_before(self, stop: int) -> bool:
        """Whether a list of products stands between the headline and this line."""
        lines = self.lines[self.headlines[0] : stop]
        return sum(_has_amount(x) and self.is_foreign(x.block) for x in lines) >= _SHORTEST_LIST

    @cached_property
    def end_of_introduction(self) -> int:
        """The line by which the page reads as an article, or else the end of the reach."""
        size, tags = 0, self.page.nodes.tags
        for at in range(self.headlines[0], self.reach.stop):
            size += len(self.lines[at].text) if tags[self.lines[at].block] == "p" else 0
            if size > _LONGEST_INTRODUCTION:
                return at
        return self.reach.stop

    def is_foreign(self, row: int) -> bool:
        """Whether an element lies in another product's card, a cart or the site's furniture."""
        path, parents = [], self.page.nodes.parents
        while row not in self._foreign:
            path.append(row)
            row = parents[row]
        answer = self._foreign[row]
        for row in reversed(path):
            answer = self._foreign[row] = answer or self._is_elsewhere(row) or self._is_card(row)
        return answer

    def _is_elsewhere(self, row: int) -> bool:
        is_named = self.page.nodes.tags[row] in _FURNITURE or _ELSEWHERE.search(self.names(row))
        return (bool(is_named) and row not in self._holders) or row in self.advertisements

    def like_siblings(self, row: int, most: int = _MOST_NEIGHBOURS) -> list[int]:
        """The nearest siblings that have the same shape, at most so many on each side."""
        (_, _, parents, _, _, _, stops), firsts = self.page.nodes, self.page.siblings.series
        if firsts[row] not in self._series:
            child, stop = (parents[row] + 1, stops[parents[row]]) if row else (0, 1)
            while child < stop:
                self._series.setdefault(firsts[child], []).append(child)
                child = stops[child]
        series = self._series[firsts[row]]
        at = bisect_left(series, row)
        return series[max(0, at - most) : at] + series[at + 1 : at + 1 + most]

    def _is_card(self, row: int) -> bool:
        if not self._is_priced_link(row):
            return False
        # The rows of a buy box can be alike too, and then its price opens the one below the name.
        first = self.line_at(self.page.nodes.starts[row])
        if 0 < first - self.headlines[0] <= _RATING_LINES and _opens_with_amount(self.lines[first]):
            return False
        others = (other for other in self.like_siblings(row) if other not in self._holders)
        return any(map(self._is_priced_link, others))

    @cached_property
    def advertisements(self) -> set[int]:
        """A paid card stands alone, often just below the name, and a script may be its link."""
        nodes, found = self.page.nodes, set()
        labels = (line for line in self.lines[: self.reach.stop] if len(line.text) <= _LONGEST_MARK)
        for label in (line for line in labels if find_phrase("paid", line.text.lower())):
            for row in self.around(label.block):
                lines = self.page.lines_in(nodes.starts[row], nodes.ends[row])
                if len(lines) > _LONGEST_ADVERTISEMENT:
                    break
                if "img" in nodes.tags[row : nodes.stops[row]] and any(map(_has_amount, lines)):
                    if not any(find_phrase("cart buy", line.text.lower()) for line in lines):
                        found.add(row)
                    break
        return found - self._holders

    def _is_priced_link(self, row: int) -> bool:
        """Whether a small element has a price, a picture or a heading, and a way to go on."""
        if (known := self._priced.get(row)) is None:
            nodes = self.page.nodes
            lines = self.page.lines_in(nodes.starts[row], nodes.ends[row])
            tags = set(nodes.tags[row : nodes.stops[row]]) if len(lines) <= _LONGEST_CARD else set()
            known = self._priced[row] = (
                ("a" in tags or "button" in tags)
                and ("img" in tags or not tags.isdisjoint(HEADINGS))
                and any(map(_has_amount, lines))
            )
        return known


def _has_amount(line: Line) -> bool:
    text = line.text
    return len(text) < _LONGEST_NAME and may_have_amount(text) and any(find_amounts(text))


def _opens_with_amount(line: Line) -> bool:
    return any(amount.start == 0 for amount in find_amounts(line.text[:_LONGEST_PRICE]))
