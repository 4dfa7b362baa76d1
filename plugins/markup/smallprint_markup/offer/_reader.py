"""The component, which spares most pages the search for an offer."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Page, declared_products, declares_work
from smallprint.markup import Answer
from smallprint.text import CURRENCY_SIGNS

_LONGEST_PRICE = 60  # characters
_PRODUCT_TYPES = ("product", "product.item", "og:product")
_MONEY = (*CURRENCY_SIGNS, "元", "円", "원", "zł", "Kč", "руб", "грн")


@attrs.frozen
class OfferReader:
    """Finds the price and the stock of a page's one product, and keeps other states from passing
    for them.
    """

    def read(self, page: Page) -> Iterator[Answer]:
        products = declared_products(page)
        is_product = page.meta("og:type").lower() in _PRODUCT_TYPES
        if products or is_product or _may_sell(page):
            from smallprint_markup.offer._terms import read_offer

            yield from read_offer(page, products, is_product)


def _may_sell(page: Page) -> bool:
    """Whether a page that declares no product shows a price, and is no article or post."""
    if declares_work(page):
        return False
    short = "\n".join([line.text for line in page.lines if len(line.text) < _LONGEST_PRICE])
    return any(sign in short for sign in _MONEY) or bool(page.rows_by_class("price"))
