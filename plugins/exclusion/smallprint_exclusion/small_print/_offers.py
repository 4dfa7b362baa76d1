"""Finds the words that a condition outside the content qualifies, so that it never comes alone."""

from __future__ import annotations

from functools import cached_property

from smallprint import Line, Page, Scope, Span, lazy_pattern
from smallprint.text import MARK_SIGNS, is_offer
from smallprint_exclusion.small_print._markup import Markup, Places
from smallprint_exclusion.small_print._passages import PagePassage, PagePassages

# What stands in one of these is about the box's own subject, and not about the page.
_BOXES = frozenset({"dialog", "menu", "sign-up", "promotion", "teaser"})
# A condition in one of these is the page's own only if its class says that it is a disclaimer.
_FOREIGN = frozenset({"dialog", "menu"})
# However they are worded, a reader's comment and a cookie banner set no condition of the page's.
_NEVER_THE_PAGES = frozenset({"discussion", "consent"})
# The most lines of a box that holds one thing, such as an offer with its terms and its button.
_LARGEST_BOX = 5
# The most characters that may come along with a condition.
_LONGEST_LEAD = 400

_SIGNING_UP = lazy_pattern(
    r"(?i)\b(?:newsletters?|mailing list|e-?mails?)\b|subscribers get|订阅邮件"
    # A discount for signing up rewards an address, while a credit or a trial is the page's offer.
    r"|\bsign(?:ing)? up\b(?!.{0,80}\b(?:credits?|trial|account|plan)\b)"
)
# A banner for the shop's own card is about another programme.
_CREDIT_CARD = lazy_pattern(
    r"(?i)\b(?:when|if|once) (?:you['’]re |you are )?approved\b|\b(?:apply for|open)\b.{0,40}card\b"
    r"|(?:申请|申請|办理).{0,12}信用卡"
)
# A sidebar is often marked up as a menu, and what it says about the page is still true.
_ABOUT_THE_PAGE = lazy_pattern(
    r"(?i)\b(?:documentation|docs|blogs?|opinions?|views|content|advice|liable|responsible"
    r"|haftung|inhalte?)\b|本[文站网]|免责"
)
_TRADE = lazy_pattern(
    r"(?i)\b(?:prices?|book(?:ings?)?|shipping|orders|preis\w*|versand\w*|prix|precios)\b|价格|订单"
)
_SIGNS = lazy_pattern(f"[(（]?([{MARK_SIGNS}]+)")


class Offers:
    def __init__(self, page: Page, scope: Scope, passages: PagePassages, markup: Markup) -> None:
        self._page, self._scope, self._passages, self._markup = page, scope, passages, markup
        self._marked_offers: dict[str, list[Span] | None] = {}

    def is_foreign(self, condition: PagePassage) -> bool:
        """Whether it belongs to something else than the page's subject, by where it stands."""
        places, name = self._places(condition), self._markup.name(condition)
        if "footer" in places and _TRADE.search(condition.text) and self._is_thread:
            return True
        is_boxed = places & _FOREIGN and not self._scope.overlaps(condition)
        return bool(places & _NEVER_THE_PAGES or is_boxed) and not (name and name.unmistakable)

    def qualified_by(
        self, condition: PagePassage, said_until: int, *, in_run: bool
    ) -> list[Span] | None:
        """What must be shown with a condition, or `None` if it belongs in the ledger.

        `said_until` is the end of the notice before it. A note in a run of them needs no offer.
        """
        places = self._places(condition)
        if self.is_foreign(condition):
            return None
        if in_run:
            return []
        if sign := _SIGNS.match(condition.text):
            if sign[1] not in self._marked_offers:
                self._marked_offers[sign[1]] = self._offer_with(sign[1])
            if (offers := self._marked_offers[sign[1]]) is not None:
                return None if any(map(self._is_foreign_offer, offers)) else offers
        if "dialog" in places:
            start = self._page.nodes.starts[self._markup.outermost(condition, "dialog")]
        else:
            start = self._box_start(condition)
        lead = Span(min(max(start, said_until), condition.start), condition.start)
        if places & _BOXES:
            text = self._page.text(*lead)
            is_reward = "sign-up" in places and (is_offer(text) or _SIGNING_UP.search(text))
            is_reward = is_reward or _CREDIT_CARD.search(f"{text} {condition.text}")
            return None if is_reward or len(text) > _LONGEST_LEAD else [lead] if text else []
        lines = self._page.lines_in(*lead) if lead.start < lead.end else ()
        offer = next((one for one in reversed(lines) if self._offers(one, lead)), None)
        return [Span(max(offer.start, lead.start), lead.end)] if offer else []

    def _places(self, condition: PagePassage) -> Places:
        places, text = self._markup.places(condition), condition.text
        is_sidebar = "menu" in places and _ABOUT_THE_PAGE.search(text) and not is_offer(text)
        return places - {"menu"} if is_sidebar else places

    def _is_foreign_offer(self, offer: Span) -> bool:
        """Whether it is a menu's or a dialog's offer, or the reward for joining a mailing list."""
        places = self._markup.places(offer)
        is_reward = "sign-up" in places or _SIGNING_UP.search(self._page.text(*offer))
        return bool(is_reward or places & _FOREIGN)

    @cached_property
    def _is_thread(self) -> bool:
        """A thread sells nothing, so a site's terms of trade are not about it."""
        markup = self._page.markup
        units = markup.units_in(self._scope.ranges) if markup.offer is None else ()
        return any(unit.kind == "post" for unit in units)

    def _offers(self, line: Line, lead: Span) -> bool:
        return is_offer(self._page.text(max(line.start, lead.start), min(line.end, lead.end)))

    def _offer_with(self, sign: str) -> list[Span] | None:
        """Nothing if the content has the sign, else the first offer with it, else `None`."""
        if any(sign in passage.text for passage in self._passages.content):
            return []
        lines = (line for line in self._page.lines if sign in line.text.lstrip(f"(（{MARK_SIGNS}"))
        offer = next((line for line in lines if is_offer(line.text)), None)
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
