"""The products that a page declares in JSON-LD, microdata, RDFa or meta tags."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from smallprint.base import lazy_pattern
from smallprint.markup import Availability
from smallprint.metadata._declared import unescaped
from smallprint.page import Page, listed
from smallprint.text import currencies, parse_amount

_MOST_PROPERTIES = 2000  # enough for a product with hundreds of variants
_PRODUCT_TYPES = ("product", "productgroup", "productmodel", "book", "vehicle", "car", "event")
_NAMES = ("name", "price", "lowPrice", "highPrice", "priceCurrency", "availability")
_PROPERTIES = {prefix + name: name for name in _NAMES for prefix in ("", "schema:")}
_META_TAGS = {
    "price": ("product:sale_price:amount", "product:price:amount", "og:price:amount"),
    "availability": ("product:availability", "og:availability"),
    "priceCurrency": ("product:price:currency", "og:price:currency"),
}
_PLAIN_NUMBER = lazy_pattern(r"[0-9]{1,12}(?:\.[0-9]{1,20})?")
_STATES: dict[str, Availability] = {
    **dict.fromkeys(("instock", "limitedavailability", "onlineonly"), "in-stock"),
    **dict.fromkeys(("outofstock", "soldout", "discontinued", "oos"), "out-of-stock"),
    **dict.fromkeys(("preorder", "presale"), "preorder"),
}


class DeclaredOffer(NamedTuple):
    """The terms for a product, or for one of its variants."""

    price: Decimal | None
    currency: str | None
    availability: Availability | None
    row: int
    """The element that declares it."""
    url: str = ""
    is_lowest: bool = False
    """Whether the price is the low end of a range."""


class DeclaredProduct(NamedTuple):
    name: str
    offers: tuple[DeclaredOffer, ...]
    row: int
    """The element that declares it."""


def declared_products(page: Page) -> list[DeclaredProduct]:
    """Each product that has an offer, whether or not it is the page's own."""
    entities = (x for x in page.json_ld if not x.is_part and (not x.types or _is_product(*x.types)))
    described = (
        *((entity.row, entity.facts) for entity in entities),
        *_in_attributes(page, "itemprop", "itemtype"),
        *_in_attributes(page, "property", "typeof"),
        *_in_meta_tags(page),
    )
    return [
        DeclaredProduct(unescaped(facts.get("name")), offers, row)
        for row, facts in described
        if (offers := tuple(_offers(facts, row)))
    ]


def _in_attributes(page: Page, key: str, scope: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Microdata or RDFa, in the shape that JSON-LD would have."""
    written = ((row, page.attribute(row, key) or "") for row in page.rows_with(key))
    names = {row: _PROPERTIES[name] for row, name in written if name in _PROPERTIES}
    if set(names.values()) <= {"name"}:
        return
    items: dict[int, dict[str, Any]] = {}
    for row, name in islice(names.items(), _MOST_PROPERTIES):
        value = page.attribute(row, "content") or page.attribute(row, "href") or page.node(row).text
        item = items.setdefault(_item_around(page, row, scope), {})
        item.setdefault(name, value)
    products: dict[int, dict[str, Any]] = {}
    for row, item in items.items():
        kind = _name(page.attribute(row, scope)) if row else "Product"
        if kind.endswith(("Offer", "PriceSpecification")):
            while row and not _is_product(_name(page.attribute(row, scope))):
                row = _item_around(page, row, scope)
        elif not _is_product(kind):
            continue
        product = products.setdefault(row, {"name": items.get(row, {}).get("name"), "offers": []})
        product["offers"].append(item)
    yield from products.items()


def _is_product(*kinds: str) -> bool:
    return any(kind.lower().endswith(_PRODUCT_TYPES) for kind in kinds)


def _item_around(page: Page, row: int, scope: str) -> int:
    row = page.nodes.parents[row]
    while row and page.attribute(row, scope) is None:
        row = page.nodes.parents[row]
    return row


def _in_meta_tags(page: Page) -> Iterator[tuple[int, dict[str, Any]]]:
    names = {key: next(filter(page.meta, tags), "") for key, tags in _META_TAGS.items()}
    if found := list(filter(None, names.values())):
        offer = {key: page.meta(name) for key, name in names.items()}
        yield page.meta_rows[found[0]][0], {"offers": offer}


def _offers(product: dict[str, Any], row: int) -> Iterator[DeclaredOffer]:
    for variant in (product, *_objects(product.get("hasVariant"))):
        for outer in _objects(variant.get("offers") or variant.get("Offers")):
            for facts in _objects(outer.get("offers")) or [outer]:
                # A specification with a type gives a list price or the like.
                terms = [
                    x for x in _objects(facts.get("priceSpecification")) if "priceType" not in x
                ]
                offer = _offer({**outer, **(terms[0] if terms else {}), **facts}, row)
                if offer.price or offer.availability or offer.currency:
                    yield offer


def _offer(facts: dict[str, Any], row: int) -> DeclaredOffer:
    price, lowest, highest = (_number(facts.get(key)) for key in ("price", "lowPrice", "highPrice"))
    codes = currencies(unescaped(facts.get("priceCurrency")).upper())
    state = "".join(filter(str.isalpha, _name(unescaped(facts.get("availability"))))).lower()
    return DeclaredOffer(
        price or lowest,
        codes[0] if len(codes) == 1 else None,
        _STATES.get(state),
        row,
        unescaped(facts.get("url")),
        is_lowest=price is None and lowest not in (None, highest),
    )


def _number(value: object) -> Decimal | None:
    """Templates write 0 where there is no price, and many write a price as they would show it."""
    text = str(value) if isinstance(value, int | float) else unescaped(value)
    if _PLAIN_NUMBER.fullmatch(text):
        number = Decimal(text)
        cents = round(number, 2)
        return (cents if abs(number - cents) < Decimal("0.0001") else number) or None
    amount = parse_amount(text) or parse_amount(f"{text} €")
    return (amount.value or None) if amount else None


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in listed(value)[:_MOST_PROPERTIES] if isinstance(item, dict)]


def _name(address: str | None) -> str:
    """`InStock` for `https://schema.org/InStock` or `schema:InStock`."""
    return (address or "").strip().rpartition("/")[2].rpartition(":")[2]
