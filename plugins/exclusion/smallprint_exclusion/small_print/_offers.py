"""Finds the words that a condition outside the content qualifies, so that it never comes alone."""

from __future__ import annotations

from smallprint import Line, Page, Scope, Span, lazy_pattern
from smallprint.text import MARK_SIGNS, find_amounts
from smallprint_exclusion.small_print._markup import Markup
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages

# What stands in one of these is about the box's own subject, and not about the page.
_BOXES = frozenset({"dialog", "menu", "sign-up", "promotion", "teaser"})
# However they are worded, a reader's comment and a cookie banner set no condition of the page's.
_NEVER_THE_PAGES = frozenset({"discussion", "consent"})
# The most lines of a box that holds one thing, such as an offer with its terms and its button.
_LARGEST_BOX = 5
# The most characters that may come along with a condition.
_LONGEST_LEAD = 400
_LONGEST_OFFER = 200

_BARGAIN = lazy_pattern(
    r"(?i)\d ?[%％折]|\b(?:free|half price|gratis|grátis|gratuite?|offerte?|kostenlos|za darmo"
    r"|бесплатн\w+)\b|免费|免費|包邮|半价|立减|無料|半額|무료"
)
_SIGNS = lazy_pattern(f"[(（]?([{MARK_SIGNS}]+)")


def _is_offer(text: str) -> bool:
    return len(text) <= _LONGEST_OFFER and bool(_BARGAIN.search(text) or any(find_amounts(text)))


class Offers:
    def __init__(self, page: Page, scope: Scope, passages: PagePassages, markup: Markup) -> None:
        self._page, self._scope, self._passages, self._markup = page, scope, passages, markup
        self._marked_offers: dict[str, list[Span] | None] = {}

    def qualified_by(self, condition: PagePassage, said_until: int) -> list[Span] | None:
        """What must be shown with a condition, or `None` if it belongs in the ledger.

        `said_until` is the end of the notice before it.
        """
        places = self._markup.places(condition)
        name = self._markup.name(condition)
        if places & _NEVER_THE_PAGES and not (name and name.unmistakable):
            return None
        if sign := _SIGNS.match(condition.text):
            if sign[1] not in self._marked_offers:
                self._marked_offers[sign[1]] = self._offer_with(sign[1])
            if (offers := self._marked_offers[sign[1]]) is not None:
                return None if any(map(self._is_for_signing_up, offers)) else offers
        if "dialog" in places:
            start = self._page.nodes.starts[self._markup.outermost(condition, "dialog")]
        else:
            start = self._box_start(condition)
        lead = Span(min(max(start, said_until), condition.start), condition.start)
        if places & _BOXES:
            text = self._page.text(*lead)
            return None if len(text) > _LONGEST_LEAD else [lead] if text else []
        lines = self._page.lines_in(*lead) if lead.start < lead.end else ()
        offer = next((one for one in reversed(lines) if self._offers(one, lead)), None)
        return [Span(max(offer.start, lead.start), lead.end)] if offer else []

    def _is_for_signing_up(self, offer: Span) -> bool:
        return "sign-up" in self._markup.places(offer)

    def _offers(self, line: Line, lead: Span) -> bool:
        return _is_offer(self._page.text(max(line.start, lead.start), min(line.end, lead.end)))

    def _offer_with(self, sign: str) -> list[Span] | None:
        """Nothing if the content has the sign, else the first offer with it, else `None`."""
        if any(sign in passage.text for passage in self._passages.content):
            return []
        lines = (line for line in self._page.lines if sign in line.text.lstrip(f"(（{MARK_SIGNS}"))
        offer = next((line for line in lines if _is_offer(line.text)), None)
        return [Span(offer.start, offer.end)] if offer else None

    def _box_start(self, passage: PagePassage) -> int:
        """The start of the largest small element that holds the passage and no content."""
        page, start = self._page, self._page.lines[passage.line].start
        for node in (block := page.node(passage.block), *block.ancestors()):
            is_small = len(page.lines_in(node.start, node.end)) <= _LARGEST_BOX
            if not is_small or self._scope.overlaps(node):
                break
            start = node.start
        return start
