"""Decides whether a page sells one product, and says how its offer is to be shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from smallprint import (
    DeclaredOffer,
    DeclaredProduct,
    Page,
    declared_products,
    declares_work,
    lazy_pattern,
)
from smallprint.markup import Answer, Requires
from smallprint.text import CURRENCY_SIGNS, letters
from smallprint_markup.offer._buy_box import BuyBox, find_headlines, is_same_name, worded_lines
from smallprint_markup.offer._choices import show_choices
from smallprint_markup.offer._prices import Choice, choose_price
from smallprint_markup.offer._showing import show_price, show_stock
from smallprint_markup.offer._stock import (
    Sign,
    mentions_cart,
    read_signs,
)
from smallprint_markup.offer._terms import state_terms

_NEAR = 60  # lines from the name or the price, within which a label or a control is the product's
_BESIDE = 15  # lines from the name, within which a price or a label needs little other evidence
_NEXT_TO = 5  # lines from the name, with room for a brand and a rating
_LOOSELY = 0.3  # the share of words by which a page's only declared product is known
_LONGEST_PRICE = 60  # characters
_PRODUCT_TYPES = ("product", "product.item", "og:product")
_MONEY = lazy_pattern(rf"[{CURRENCY_SIGNS}元円원]")


@attrs.frozen
class OfferReader:
    """Finds the price and the stock of a page's one product, and keeps other states from passing
    for them.
    """

    def read(self, page: Page) -> Iterator[Answer]:
        products = declared_products(page)
        is_product = _calls_itself_product(page)
        if not (products or is_product or _may_sell(page)):
            return
        names = {product.name for product in products if product.name}
        lines = worded_lines(page)
        if not (headlines := find_headlines(page, lines, names if len(names) == 1 else ())):
            return
        box = BuyBox(page, lines, headlines)
        if not (products or is_product or mentions_cart(box)):
            box.reach = range(
                max(0, headlines[0] - _NEXT_TO), min(box.reach.stop, headlines[0] + _BESIDE)
            )
        offers = _own_offers(box, products)
        choice = choose_price(box, {x.price for x in offers if x.price}, _locale(page))
        if offers or choice:
            signs = read_signs(box, [*headlines, choice.price.line] if choice else headlines, _NEAR)
        else:
            signs = read_signs(box, headlines, _BESIDE)
        if not _sells_one_product(box, offers, choice, signs, is_product):
            # A price beside the headline is content, whatever it is the price of.
            if choice and choice.price.named and box.distance(choice.price.line) <= _BESIDE:
                yield Requires(page.root, lines[choice.price.line], "offer")
            return
        if (not offers or len(names) > 1) and box.is_one_of_many():
            return
        if (offer := state_terms(box, offers, choice, signs)) is None:
            return
        yield offer
        yield from show_price(box, choice) if choice else ()
        yield from show_choices(box, lines[choice.price.line]) if choice else ()
        yield from show_stock(box, signs, offer)


def _calls_itself_product(page: Page) -> bool:
    return any(
        page.attribute(row, "property") == "og:type"
        and (page.attribute(row, "content") or "").lower() in _PRODUCT_TYPES
        for row in page.rows("meta")
    )


def _may_sell(page: Page) -> bool:
    """A quick test that spares most pages all the rest."""
    if page.rows_by_class("price"):
        return True
    return bool(
        _MONEY.search("".join([x.text for x in page.lines if len(x.text) < _LONGEST_PRICE]))
    )


def _locale(page: Page) -> str | None:
    """Templates say `en` or `en-US` in any country, so those leave the dollar open."""
    tag = next((page.attribute(row, "lang") for row in page.rows("html")), None)
    return None if (tag or "").lower() in ("en", "en-us", "en_us") else tag


def _own_offers(box: BuyBox, products: Sequence[DeclaredProduct]) -> list[DeclaredOffer]:
    """The declared offers of the product in the headline, or of the variant in the address."""
    # A script may stand anywhere, so its place says nothing about what it describes.
    tags = box.page.nodes.tags
    products = [x for x in products if tags[x.row] == "script" or not box.is_foreign(x.row)]
    names = {product.name for product in products if product.name}
    own = (
        {name for name in names if letters(name) == letters(box.name)}
        or {name for name in names if is_same_name(name, box.name)}
        or {name for name in names if len(names) == 1 and is_same_name(name, box.name, _LOOSELY)}
    )
    # Offers that name no product are the page's own, unless it declares that product by name.
    unnamed = [product for product in products if not product.name]
    chosen = [product for product in products if product.name in own]
    chosen += (x for x in unnamed if tags[x.row] == "meta" or not own)
    offers = [offer for product in chosen for offer in product.offers]
    query = (box.page.url or "").partition("?")[2]
    return [x for x in offers if query and x.url.partition("?")[2] == query] or offers


def _sells_one_product(
    box: BuyBox,
    offers: Sequence[DeclaredOffer],
    choice: Choice | None,
    signs: Sequence[Sign],
    is_product: bool,
) -> bool:
    """Collections, reviews and pricing pages also have prices, and often declare products."""
    shown = [sign for sign in signs if sign.is_shown_for_product]
    has_cart = any(sign.meaning in ("cart", "unworded-cart") for sign in shown)
    distance = box.distance(choice.price.line) if choice else len(box.lines)
    if any(x.meaning == "out-of-stock" and box.distance(x.line) <= _NEXT_TO for x in shown):
        return bool(offers) or not box.has_prose_before(box.headlines[0] + _NEXT_TO)
    if not offers and not choice:
        return False
    if distance > _NEXT_TO and box.has_cards_before(choice.price.line if choice else None):
        return bool(offers) and is_product and not any(offer.is_lowest for offer in offers)
    if offers:
        has_one_price = len({offer.price for offer in offers if offer.price}) == 1
        is_stocked = distance <= _BESIDE and any(offer.availability for offer in offers)
        is_plain = has_one_price or is_stocked or distance <= _NEXT_TO
        return has_cart or is_product or (is_plain and not declares_work(box.page))
    if choice is None or (box.has_prose_before(choice.price.line) and not is_product):
        return False
    has_sign = distance <= _BESIDE and any(sign.meaning != "notify" for sign in shown)
    return is_product or has_cart or has_sign
