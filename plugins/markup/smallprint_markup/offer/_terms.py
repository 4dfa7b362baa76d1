"""Decides whether a page sells one product, and reconciles what it shows with what it declares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from smallprint import DeclaredOffer, DeclaredProduct, Page, declares_work, lazy_pattern
from smallprint.markup import Answer, Availability, Doubt, Offered, Replace, Requires, Span
from smallprint.text import letters
from smallprint_markup.offer._buy_box import BuyBox, is_same_name
from smallprint_markup.offer._phrases import find_phrase
from smallprint_markup.offer._prices import (
    Choice,
    choose_price,
    choose_under,
    find_condition,
    show_price,
)
from smallprint_markup.offer._stock import Sign, current_state, read_signs, show_stock
from smallprint_markup.offer._variants import show_variants

_NEAR = 60  # lines from the name or the price, within which a label or a control is the product's
_BESIDE = 15  # lines from the name, within which a price or a label needs little other evidence
_NEXT_TO = 5  # lines from the name, with room for a brand and a rating
_LOOSELY = 0.3  # the share of words by which a page's only declared product is known
_LONGEST_RATING = 80  # characters
_RATING = lazy_pattern(r"[0-9](?:[.,][0-9]\b| ?%)")
# A product is to be had if any of its variants at the price is.
_BEST_FIRST: tuple[Availability, ...] = ("in-stock", "preorder", "out-of-stock")


def read_offer(page: Page, products: list[DeclaredProduct], is_product: bool) -> Iterator[Answer]:
    """`is_product` says whether the page calls itself a product's."""
    names = {product.name for product in products if product.name}
    box = BuyBox(page, names if len(names) == 1 else ())
    if not box.headlines:
        return
    offers = _own_offers(box, products)
    if not (offers or is_product):
        box.reach = range(box.reach.start, min(box.reach.stop, box.end_of_introduction + _BESIDE))
    prices = {offer.price for offer in offers if offer.price}
    # A product that is declared without a price may be free, and then a far amount is an extra's.
    choice = choose_price(box, prices, may_be_far=bool(prices or is_product or not offers))
    if offers and not choice and not declares_work(page):
        choice = choose_under(box, repeats := box.claim_repeats(), prices)
        yield from _keep_repeats(box, repeats, choice)
    if not (offers or choice or is_product or page.rows_by_class("price")):
        return  # A sold-out product may have no price, but its template has a place for one.
    anchor = choice.price.line if choice else box.headlines[0]
    is_shop = offers or is_product or (choice and box.cart is not None)
    signs = read_signs(box, anchor, _NEAR if is_shop else _NEAR // 2 if choice else _NEXT_TO + 1)
    if not _sells_one_product(box, offers, choice, signs, is_product):
        # A price beside the headline is content, whatever it is the price of.
        if choice and choice.price.named and box.distance(choice.price.line) <= _BESIDE:
            yield Requires(page.root, box.lines[choice.price.line], "offer")
        return
    is_in_list = (not offers or len(names) > 1) and box.is_one_of_many()
    if not is_in_list and (offer := _state_terms(box, offers, choice, signs)):
        yield offer
        yield from show_price(box, choice) if choice else ()
        yield from show_stock(box, signs, offer.availability)
        yield from show_variants(box, signs, anchor, offer.availability)
        yield from _label_shop_ratings(box)
        yield from (Replace(page.node(x), "advertisement") for x in sorted(box.advertisements))


def _keep_repeats(box: BuyBox, repeats: list[int], choice: Choice | None) -> Iterator[Requires]:
    """A price far from the headline keeps the name above it. It may be a word, such as "Free"."""
    for at in repeats:
        name, *below = box.lines[at : at + 2]
        if choice and 0 < choice.price.line - at <= _NEXT_TO:
            yield Requires(box.lines[choice.price.line], name, "offer")
        elif not choice and below and "price" in box.names(below[0].block):
            yield from (Requires(box.page.root, line, "offer") for line in (name, *below))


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
    chosen = [product for product in products if product.name in own]
    chosen += (x for x in products if not x.name and (tags[x.row] == "meta" or not own))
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
    gone = [box.distance(sign.line) for sign in shown if sign.meaning == "out-of-stock"]
    is_declared_gone = any(offer.availability == "out-of-stock" for offer in offers)
    if gone and gone[0] <= (_NEAR if is_declared_gone else _NEXT_TO):
        return bool(offers) or box.end_of_introduction >= min(
            box.reach.stop, box.headlines[0] + _NEXT_TO
        )
    if not offers and not choice:
        return False
    line = choice.price.line if choice else box.reach.stop
    distance = box.distance(line) if choice else len(box.lines)
    has_cart = any(sign.meaning in ("cart", "unworded-cart") for sign in shown)
    has_one_price = len({offer.price for offer in offers if offer.price}) == 1
    if distance > _NEXT_TO and box.has_cards_before(line):
        # A list declares a range of prices, where a product with its bundles declares its own.
        is_declared = is_product or (has_one_price and not declares_work(box.page))
        return bool(offers) and is_declared and not any(offer.is_lowest for offer in offers)
    if offers:
        is_stocked = distance <= _BESIDE and any(offer.availability for offer in offers)
        is_plain = has_one_price or is_stocked or distance <= _NEXT_TO
        return has_cart or is_product or (is_plain and not declares_work(box.page))
    has_sign = distance <= _BESIDE and any(sign.meaning != "notify" for sign in shown)
    return is_product or ((has_cart or has_sign) and line <= box.end_of_introduction)


def _state_terms(
    box: BuyBox, offers: Sequence[DeclaredOffer], choice: Choice | None, signs: list[Sign]
) -> Offered | None:
    """What is shown wins. `None` if the page gives neither a price nor a stock label."""
    page, prices = box.page, {offer.price for offer in offers if offer.price}
    price = choice.price.value if choice else min(prices, default=None)
    matching = [offer for offer in offers if offer.price == price]
    states = {offer.availability for offer in matching} - {None} or {x.availability for x in offers}
    declared = next((state for state in _BEST_FIRST if state in states), None)
    state = current_state(signs, declared)
    label = next((x for x in signs if x.meaning == state and x.is_label), None)
    if choice:
        element = page.node(page.enclosing(*choice.price.atoms))
    elif price:
        element = page.node(matching[0].row)
    elif label:
        element = page.node(page.atoms.owners[label.atom])
    else:
        return None

    currency = next((offer.currency for offer in (*matching, *offers) if offer.currency), None)
    if choice and (shown := choice.price.amount).currencies and currency not in shown.currencies:
        currency = shown.currency
    is_lowest = choice.is_lowest if choice else len(prices) > 1 or any(x.is_lowest for x in offers)
    condition = find_condition(box, choice.price) if choice else None
    doubts = {}
    if prices and price not in prices:
        doubts["price-conflict"] = f"The page shows the price {price} but declares {min(prices)}."
    if is_lowest:
        doubts["price-range"] = f"The price depends on a choice, and {price} is the lowest."
    if declared and state != declared:
        shows = state or "no clear state"
        doubts["stock-conflict"] = f"The page shows {shows} but declares {declared}."
    return Offered(
        name=box.name,
        element=element,
        price=price,
        old_price=choice.old[0].value if choice and choice.old else None,
        currency=currency,
        availability=state,
        is_lowest=is_lowest,
        condition=condition[1] if condition else "",
        price_at=choice.price.atoms if choice and not choice.price.hidden else None,
        stock_at=Span(label.atom, label.atom + 1) if label else None,
        doubts=[Doubt(element, code, message) for code, message in doubts.items()],
    )


def _label_shop_ratings(box: BuyBox) -> Iterator[Requires]:
    """Without the line that says whose it is, the shop's rating would read as the product's."""
    lines = box.lines[box.reach.start : box.reach.stop]
    for at, line in enumerate(lines):
        if len(line.text) <= _LONGEST_RATING and _RATING.search(line.text):
            beside = (x for x in lines[max(at - 1, 0) : at + 2] if len(x.text) <= _LONGEST_RATING)
            labels = (x for x in beside if find_phrase("shop-rating", x.text.lower()))
            yield from (Requires(line, label, "offer") for label in labels)
