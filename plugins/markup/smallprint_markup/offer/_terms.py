"""Reconciles what a page shows with what it declares. What it shows wins."""

from __future__ import annotations

from collections.abc import Sequence

from smallprint import DeclaredOffer
from smallprint.markup import Availability, Doubt, Offered, Span
from smallprint_markup.offer._buy_box import BuyBox
from smallprint_markup.offer._prices import Choice
from smallprint_markup.offer._stock import Sign, current_state

# A product is to be had if any of its variants at the price is.
_BEST_FIRST: tuple[Availability, ...] = ("in-stock", "preorder", "out-of-stock")


def state_terms(
    box: BuyBox, offers: Sequence[DeclaredOffer], choice: Choice | None, signs: list[Sign]
) -> Offered | None:
    """`None` if the page gives neither a price nor a stock label."""
    prices = {offer.price for offer in offers if offer.price}
    price = choice.price.value if choice else min(prices, default=None)
    matching = [offer for offer in offers if offer.price == price]
    states = {offer.availability for offer in matching} - {None} or {x.availability for x in offers}
    declared = next((state for state in _BEST_FIRST if state in states), None)
    state = current_state(signs, declared)
    labels = [x for x in signs if x.meaning == state and x.is_shown_for_product and x.atom >= 0]
    label = min(labels, key=lambda sign: box.distance(sign.line), default=None)

    if choice:
        element = box.page.node(box.page.enclosing(*choice.price.atoms))
    elif label and price is None:
        element = box.page.node(box.page.atoms.owners[label.atom])
    elif price:
        element = box.page.node(matching[0].row)
    else:
        return None

    is_lowest = choice.is_lowest if choice else len(prices) > 1 or any(x.is_lowest for x in offers)
    doubts = {}
    if prices and price not in prices:
        doubts["price-conflict"] = f"The page shows the price {price} but declares {min(prices)}."
    if is_lowest:
        doubts["price-range"] = f"The price depends on a choice, and {price} is the lowest."
    if declared and state != declared:
        doubts["stock-conflict"] = (
            f"The page shows {state or 'a way to buy'} but declares {declared}."
        )
    return Offered(
        name=box.name,
        element=element,
        price=price,
        old_price=choice.old[0].value if choice and choice.old else None,
        currency=_currency([*matching, *offers], choice),
        availability=state,
        is_lowest=is_lowest,
        price_at=choice.price.atoms if choice and not choice.price.hidden else None,
        stock_at=Span(label.atom, label.atom + 1) if label else None,
        doubts=[Doubt(element, code, message) for code, message in doubts.items()],
    )


def _currency(offers: Sequence[DeclaredOffer], choice: Choice | None) -> str | None:
    """The declared one, unless the sign beside the price rules it out."""
    declared = next((offer.currency for offer in offers if offer.currency), None)
    if choice and choice.price.amount.currencies and declared not in choice.price.amount.currencies:
        return choice.price.amount.currency
    return declared
