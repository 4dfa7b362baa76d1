"""The component, which spares most pages the search for an offer."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Page, declared_products, lazy_pattern
from smallprint.markup import Answer
from smallprint.text import CURRENCY_SIGNS

_LONGEST_PRICE = 60  # characters
_PRODUCT_TYPES = ("product", "product.item", "og:product")
_MONEY = lazy_pattern(rf"[{CURRENCY_SIGNS}元円원]|zł|Kč|руб|грн")


@attrs.frozen
class OfferReader:
    """Finds the price and the stock of a page's one product, and keeps other states from passing
    for them.
    """

    def read(self, page: Page) -> Iterator[Answer]:
        products = declared_products(page)
        is_product = page.meta("og:type").lower() in _PRODUCT_TYPES
        if products or is_product or page.rows_by_class("price") or _shows_money(page):
            from smallprint_markup.offer._terms import read_offer

            yield from read_offer(page, products, is_product)


def _shows_money(page: Page) -> bool:
    short = [line.text for line in page.lines if len(line.text) < _LONGEST_PRICE]
    return _MONEY.search("\n".join(short)) is not None
