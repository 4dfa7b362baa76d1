"""Finds the offer that a piece of unmarked small print is about: the one before it, or one that
it names.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from smallprint import Line, Page, PageText, TextRange, lazy_pattern
from smallprint.text import find_amounts, is_offer, is_price, words
from smallprint_ties._notes import HEADINGS

# Small print about the page, or about what comes next, is not about what came before.
_ABOUT_THE_PAGE = lazy_pattern(
    r"(?i)\b(?:this|the|our) (?:article|post|page|(?:web)?site|blog|content|information|guide)\b"
    r"|\b(?:advice|below|following|all prices|prices shown)\b|本[文站网页]|仅供参考|免责"
)
_ABOUT_AN_OFFER = lazy_pattern(
    r"(?i)\b(?:prices?|costs|fees?|offer|discounts?|coupons?|billed|renews?|preise|precios|prix"
    r"|angebot)\b|价格|优惠|续费"
)
_CONDITION = lazy_pattern(
    r"(?i)\b(?:subject to|appl(?:y|ies)|valid|expires?|ends|eligible|exclu\w+|only|minimum|orders?"
    r"|tax\w*|vat|var(?:y|ies)|renews?|fees?|billed|gilt|gültig|nur|mwst|zzgl)\b"
    r"|仅限|只限|不含|有效|为准|不适用|续费"
)
# A sentence that sets a condition itself is one of the terms, and not the offer.
_RESTRICTS = lazy_pattern(
    r"(?i)\b(?:not|no longer|cannot|if|unless|must|shall|nicht)\b|不得|不可|如果"
)
# A numbered clause is a subject of its own, and a numbered note belongs to its mark.
_ITEM = lazy_pattern(r"\s*(?:[(（]?[\d一二三四五六七八九十]{1,2}[.、)）](?!\d)|[¹²³⁴⁵⁶⁷⁸⁹†‡])")
_PLAN_WORDS = frozenset("plan plans tier package tarif tariff paket forfait piano plano".split())
_LONGEST_OFFER = 250  # characters, also of terms that may name a plan
_LONGEST_TERMS = 1_000  # characters; longer terms cover more than one offer
_LONGEST_LABEL = 30  # characters of a button or a plan's name
_LINES_BACK = 4  # a card may put its button and a label or two between its price and its terms
_LINES_OF_PLAN = 6  # how far under a plan's name its price may stand
_WORDS_OF_NAME = 6
_MOST_CELLS = 60  # how far up a table the terms under it reach
_CELLS = ("td", "th")


class Offers:
    def __init__(self, page: Page, text: PageText) -> None:
        self._page, self._text = page, text
        self._small_print = [found.range for found in text.small_print]

    def qualified_by(self, terms: TextRange) -> list[TextRange]:
        wording = self._text.string[terms.start : terms.end]
        is_worded = any(map(str.isalpha, wording[:_LONGEST_LABEL])) and not _ITEM.match(wording)
        if len(wording) > _LONGEST_TERMS or not is_worded or _ABOUT_THE_PAGE.search(wording):
            return []
        # Terms that speak of a price may follow a table of prices, or a sentence about the offer.
        is_about_offer = _ABOUT_AN_OFFER.search(wording) is not None
        if not (is_about_offer or _CONDITION.search(wording)):
            return []
        named = self._named(wording) if len(wording) <= _LONGEST_OFFER else None
        if offer := named or self._before(terms, may_skip=is_about_offer):
            # After a sentence, words that only mention the price are the article going on.
            is_prose = self._text.string[offer.end - 1] in ".。"
            return [] if is_prose and not _CONDITION.search(wording) else [offer]
        return self._table_before(terms) if is_about_offer else []

    def _table_before(self, terms: TextRange) -> list[TextRange]:
        """The prices of a table that ends just before the terms."""
        page, index = self._page, self._text.line_at(terms.start)
        if not index or page.nodes.tags[page.lines[index].block] in _CELLS:
            return []
        above = reversed(page.lines[max(index - _MOST_CELLS, 0) : index])
        cells = takewhile(lambda line: page.nodes.tags[line.block] in _CELLS, above)
        return [
            self._text.range_of(cell) for cell in cells if cell.text[1:] and is_price(cell.text)
        ]

    def _before(self, terms: TextRange, *, may_skip: bool) -> TextRange | None:
        """The sentence before the terms. Labels and other small print may stand between."""
        page, text = self._page, self._text
        index = text.line_at(terms.start)
        first = index
        while first > max(index - _LINES_BACK, 0) and self._share_box(first - 1, index):
            first -= 1
        start = max(text.range_of(page.lines[first]).start, terms.start - 2 * _LONGEST_TERMS)
        for sentence in reversed(text.sentences(TextRange(start, terms.start))):
            if self._is_offer(sentence):
                return sentence
            line = page.lines[text.line_at(sentence.start)]
            if len(line.text) > _LONGEST_LABEL and not self._is_small_print(sentence):
                if not may_skip:
                    break
                may_skip = False
            if self._is_heading(line):
                break
        return None

    def _share_box(self, earlier: int, later: int) -> bool:
        """Whether a line stands in the parent or grandparent of a later one, and in no other item
        of its list or cell of its table.
        """
        nodes, lines = self._page.nodes, self._page.lines
        box = lines[later].block
        for _ in range(2):
            if nodes.tags[box] not in ("li", "td", "footer", "aside"):
                box = max(nodes.parents[box], 0)
        is_cell = nodes.tags[lines[earlier].block] in _CELLS
        return nodes.starts[box] <= lines[earlier].start and not is_cell

    def _named(self, wording: str) -> TextRange | None:
        """The price of the one plan that the terms call by its name."""
        said = words(wording)
        named = {
            offer
            for start in range(len(said) if self._plans else 0)
            for end in range(start + 1, start + _WORDS_OF_NAME + 1)
            if (offer := self._plans.get(tuple(said[start:end])))
            # A name of one word, such as "Family", is an ordinary word unless it is called a plan.
            and (end - start > 1 or _PLAN_WORDS.intersection(said[max(start - 1, 0) : end + 1]))
        }
        return named.pop() if len(named) == 1 else None

    @cached_property
    def _plans(self) -> dict[tuple[str, ...], TextRange | None]:
        """The price under each short heading, by the heading's words. A repeated name has none."""
        found: dict[tuple[str, ...], TextRange | None] = {}
        lines = list(self._text.content_lines())
        for index, line in enumerate(lines):
            if len(line.text) <= _LONGEST_LABEL and self._is_heading(line):
                name = tuple(words(line.text))
                prices = self._prices(lines[index + 1 : index + 1 + _LINES_OF_PLAN])
                found[name] = None if name in found else next(prices, None)
        return found

    def _prices(self, lines: list[Line]) -> Iterator[TextRange]:
        for line in lines:
            if any(find_amounts(line.text[:_LONGEST_OFFER])):
                yield from filter(self._is_offer, self._text.sentences(self._text.range_of(line)))
            if self._is_heading(line) or len(line.text) > _LONGEST_OFFER // 2:
                return

    def _is_offer(self, sentence: TextRange) -> bool:
        wording = self._text.string[sentence.start : sentence.end]
        if not is_offer(wording) or _RESTRICTS.search(wording) or self._is_small_print(sentence):
            return False
        # A price that is struck out is no longer on offer.
        read = self._text.read(sentence)
        return not (read.startswith("~~") and read.endswith("~~"))

    def _is_small_print(self, sentence: TextRange) -> bool:
        passages = self._small_print
        index = bisect_right(passages, sentence.start, key=lambda passage: passage.end)
        return index < len(passages) and passages[index].start < sentence.end

    def _is_heading(self, line: Line) -> bool:
        return self._page.nodes.tags[line.block] in HEADINGS
