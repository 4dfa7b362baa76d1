"""Gives a reader's offer to the result, and makes sure that the Document opens with its terms."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from smallprint.accounting import REVIEWER, Fate, Fates
from smallprint.base import lazy_pattern
from smallprint.caveats import Caveat
from smallprint.document import (
    Document,
    Heading,
    Label,
    Paragraph,
    block_text,
    is_chinese,
    read_passages,
)
from smallprint.markup import Extent, Offered
from smallprint.page import Page
from smallprint.result import Offer
from smallprint.text import find_amounts

_OPENING_BLOCKS = 20  # in which a reader looks for the price, and from which the language is judged
_LONGEST_OPENING = 500  # characters, with room for a name, a rating and a sentence or two
_UNIT = lazy_pattern(r"起?( ?/ ?[^\W\d]\w{0,11}| (?:per|every|a|pro|par) (?:\d+ ?)?\w{1,12})")
_FIGURE = lazy_pattern(r"\d(?:[\d., ]*\d)?")
_ENGLISH = {
    "price": "Price{}: {}",
    "lowest": "Lowest price{}: {}",
    "stock": "Availability{}: {}",
    "declared": " (from the page's data)",
    "out-of-stock": "out of stock",
    "preorder": "preorder",
}
_CHINESE = {
    "price": "价格{}：{}",
    "lowest": "最低价格{}：{}",
    "stock": "库存{}：{}",
    "declared": "（来自页面数据）",
    "out-of-stock": "缺货",
    "preorder": "预售",
}


def make_offer(page: Page, offered: Offered, caveats: Iterable[Caveat]) -> Offer:
    shown = offered.stock_at if offered.price is None else offered.price_at
    return Offer(
        name=offered.name,
        price=offered.price,
        old_price=offered.old_price,
        currency=offered.currency,
        availability=offered.availability,
        xpath=page.locator(offered.element.index),
        origin="shown" if shown else "declared",
        caveats=tuple(caveat for caveat in caveats if _is_about_price(caveat, offered)),
    )


def _is_about_price(caveat: Caveat, offered: Offered) -> bool:
    amounts = (amount for claim in caveat.claims for amount in find_amounts(claim.text))
    return any(amount.value == offered.price for amount in amounts)


def with_offer(document: Document, fates: Fates, *, is_scope_given: bool) -> Document:
    """Add lines of ours under the headline, if the content hides the price or a lack of stock.

    Nothing is added for what the user left out, whether by a scope or by a decision.
    """
    if (offered := fates.page.markup.offer) is None:
        return document

    def is_wanted(place: Extent | None) -> bool:
        if place is None:
            return not is_scope_given
        is_removed = fates.cause(place.start).component == REVIEWER or is_scope_given
        return _is_content(fates, place) or not is_removed

    blocks, lines = document.blocks, []
    words = _CHINESE if is_chinese(block_text(blocks[:_OPENING_BLOCKS])) else _ENGLISH
    price_at, stock_at, state = offered.price_at, offered.stock_at, offered.availability
    if offered.price is not None and is_wanted(price_at) and not _opens_with(document, offered):
        label = words["lowest" if offered.is_lowest else "price"]
        price = f"{_spell(offered, fates.page)} {offered.condition}".rstrip()
        lines.append(label.format("" if price_at else words["declared"], price))
    is_lacking = state is not None and state != "in-stock" and is_wanted(stock_at)
    if state and is_lacking and not _says_soon(document, fates, offered):
        lines.append(words["stock"].format("" if stock_at else words["declared"], words[state]))
    place, xpath = int(isinstance(blocks[0], Heading)), fates.page.locator(offered.element.index)
    added = (Paragraph((Label(line),), xpath) for line in lines)
    return attrs.evolve(document, blocks=(*blocks[:place], *added, *blocks[place:]))


def _is_content(fates: Fates, place: Extent) -> bool:
    return fates.of.find(Fate.CONTENT, place.start, place.end) >= 0


def _says_soon(document: Document, fates: Fates, offered: Offered) -> bool:
    """Whether the stock label is among the first words, and before any other product's price."""
    if (label := offered.stock_at) is None or not _is_content(fates, label):
        return False
    passages = read_passages(document.blocks[:_OPENING_BLOCKS])
    opening = " ".join(passage.standing for passage in passages if passage.role != "media")
    before, found, _ = opening[:_LONGEST_OPENING].partition(fates.page.text(label.start, label.end))
    own = (offered.price, offered.old_price)
    return bool(found) and all(amount.value in own for amount in find_amounts(before))


def _opens_with(document: Document, offered: Offered) -> bool:
    """Whether the price comes soon, and before any other heading, current amount or percentage."""
    size = 0
    for passage in read_passages(document.blocks[:_OPENING_BLOCKS]):
        text = passage.standing if passage.role != "media" else ""
        if first := next(find_amounts(text), None):
            return first.value == offered.price
        is_section = passage.role == "heading" and size > 0 and offered.name not in text
        if (size := size + len(text)) > _LONGEST_OPENING or "%" in text or is_section:
            break
    return False


def _spell(offered: Offered, page: Page) -> str:
    """With its unit, and with the currency's code or else the sign that the page shows."""
    spelt = f"{offered.currency or ''} {offered.price:f}".strip()
    lines = page.lines_in(offered.price_at.start, offered.price_at.end) if offered.price_at else ()
    for shown in (line.text for line in lines):
        for amount in (x for x in find_amounts(shown) if x.value == offered.price):
            unit = _UNIT.match(shown, amount.end)
            spelt = spelt if offered.currency else shown[amount.start : amount.end]
            return spelt + (unit[1] if unit else "")
        # The cents stand in an element of their own, with no point before them.
        if not offered.currency and (amount_at := next(find_amounts(shown), None)):
            return _FIGURE.sub(spelt, shown[amount_at.start : amount_at.end], count=1)
    return spelt
