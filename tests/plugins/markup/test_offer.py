"""The offer of a page that sells one product, and how its terms are shown."""

import json
from decimal import Decimal

import pytest

import smallprint
from smallprint.markup import Requires
from smallprint_markup.offer import OfferReader

ABOUT = (
    "<h2>About this kettle</h2><p>The Brook kettle is spun from one sheet of copper and lined with"
    " tin by hand. It boils a litre in four minutes on gas, and its handle stays cool.</p>"
)
CART = "<button>Add to cart</button>"


def shop(box, head="", *, name="Brook copper kettle", lang="en", above=""):
    return (
        f'<html lang="{lang}"><head><title>{name} | Hob</title>{head}</head><body><main>{above}'
        f'<div class="product"><h1>{name}</h1>{box}{ABOUT}</div></main></body></html>'
    )


def json_ld(*offers, name="Brook copper kettle", **more):
    product = {"@type": "Product", "name": name, "offers": list(offers), **more}
    return f'<script type="application/ld+json">{json.dumps(product)}</script>'


def terms(price="64.00", state="InStock", currency="GBP", **more):
    availability = f"https://schema.org/{state}"
    return {"price": price, "priceCurrency": currency, "availability": availability, **more}


def cards(*prices):
    card = '<li class="card"><a href="/p/{0}"><img src="/{0}.jpg" alt="">Pan {0}</a>{1}</li>'
    price = '<p class="price">£{}.00</p>' + CART
    return f"<ul>{''.join(card.format(x, price.format(x)) for x in prices)}</ul>"


def codes(result):
    return {item.code for item in result.review}


@pytest.mark.parametrize(
    ("head", "box"),
    [
        (json_ld(terms()), ""),
        (json_ld(hasVariant=[{"offers": terms(64)}]), ""),
        (json_ld({"priceSpecification": terms(), "availability": "InStock"}), ""),
        (
            '<meta property="product:price:amount" content="64,00">'
            '<meta property="product:price:currency" content="GBP">'
            '<meta property="product:availability" content="in stock">',
            "",
        ),
        (
            "",
            '<div itemscope itemtype="https://schema.org/Offer">'
            '<meta itemprop="price" content="64">'
            '<meta itemprop="priceCurrency" content="GBP">'
            '<link itemprop="availability" href="https://schema.org/InStock"></div>',
        ),
        (
            "",
            '<div typeof="schema:Offer"><meta property="schema:price" content="64">'
            '<meta property="schema:priceCurrency" content="GBP">'
            '<link property="schema:availability" href="schema:InStock"></div>',
        ),
    ],
)
def test_a_price_that_is_only_declared_is_a_line_of_ours(head, box):
    result = smallprint.extract(shop(box, head))
    offer = result.offer
    assert (offer.name, offer.price, offer.currency) == ("Brook copper kettle", 64, "GBP")
    assert (offer.availability, offer.origin) == ("in-stock", "declared")
    assert "kettle\n\nPrice (from the page's data): GBP 64" in result.render()
    assert "64" not in result.text


def test_the_declaration_says_which_amount_is_the_price():
    box = '<p class="price">Descaler £6.00</p><p id="own">£64.00</p>'
    result = smallprint.extract(shop(box, json_ld(terms())))
    assert (result.offer.price, result.offer.origin) == (Decimal("64.00"), "shown")
    assert result.offer.xpath.endswith("/p[2]")
    markdown = result.render()
    assert markdown.index("64.00") < markdown.index("6.00")


def test_what_is_shown_wins_a_disagreement():
    box = '<p class="price">£59.00</p><button disabled>Sold out</button>'
    result = smallprint.extract(shop(box, json_ld(terms())))
    assert (result.offer.price, result.offer.availability) == (59, "out-of-stock")
    assert {"price-conflict", "stock-conflict"} <= codes(result)
    assert "Sold out" in result.text


@pytest.mark.parametrize(
    ("lang", "box", "price", "old", "currency"),
    [
        ("en", f"<p>$64</p><p>Free shipping over $50</p>{CART}", "64", None, None),
        ("en-CA", f'<p class="price">$64<sup>95</sup></p>{CART}', "64.95", None, "CAD"),
        ("en", f"<p>Save £6</p><p>Was £70</p><p>Now £64</p>{CART}", "64", "70", "GBP"),
        ("en", f'<p class="regular-price">£64 <span>£32/kg</span></p>{CART}', "64", None, "GBP"),
        ("en", f'<p class="price"><span>€64</span> <span>£55</span></p>{CART}', "64", None, "EUR"),
        ("de", "<p>UVP 1.299,00 €</p><p>999,00 €</p><a>In den Warenkorb</a>", "999", "1299", "EUR"),
        ("zh-CN", "<p>市场价：¥299</p><p>售价：¥199</p><a>加入购物车</a>", "199", "299", "CNY"),
        ("ja", "<p>価格 3,980円</p><button>カートに入れる</button>", "3980", None, "JPY"),
        (
            "is",
            '<p class="price">64 €</p><button id="add-to-cart">Setja</button>',
            "64",
            None,
            "EUR",
        ),
    ],
)
def test_a_page_that_declares_nothing(lang, box, price, old, currency):
    offer = smallprint.extract(shop(box + cards(9, 12, 15), lang=lang)).offer
    assert (offer.price, offer.old_price) == (Decimal(price), old and Decimal(old))
    assert (offer.currency, offer.availability) == (currency, "in-stock")


@pytest.mark.parametrize(
    ("old", "shown"),
    [
        ('<div class="msrp">£80.00</div>', "~~£80.00~~"),
        ("<p>RRP £80.00</p>", "~~RRP £80.00~~"),
        ("<p>£80.00</p>", "~~£80.00~~"),
        ('<ul><li class="msrp">£80.00</li></ul>', "£80.00 (old price)"),
    ],
)
def test_an_old_price_does_not_read_as_the_price(old, shown):
    result = smallprint.extract(shop(f"{old}<p>£64.00</p>{CART}", json_ld(terms())))
    assert (result.offer.price, result.offer.old_price) == (64, 80)
    assert shown in result.render()


def test_a_range_gives_its_lowest_price_and_strikes_nothing():
    result = smallprint.extract(shop(f'<p class="price"><b>£64</b> – <b>£90</b></p>{CART}'))
    assert (result.offer.price, result.offer.old_price) == (64, None)
    assert "price-range" in codes(result)
    assert "~~" not in result.render()


def test_the_address_or_the_shown_price_chooses_the_variant():
    head = json_ld(terms(url="/k?variant=1"), terms("90.00", "OutOfStock", url="/k?variant=2"))
    chosen = smallprint.extract(shop("", head), url="https://hob.example/k?variant=2")
    assert (chosen.offer.price, chosen.offer.availability) == (90, "out-of-stock")
    assert "Availability (from the page's data): out of stock" in chosen.render()
    shown = smallprint.extract(shop("<p>£64.00</p>", head)).offer
    assert (shown.price, shown.availability) == (64, "in-stock")
    assert "Lowest price" in smallprint.extract(shop(CART, head)).render()


@pytest.mark.parametrize("label", ["Sold out", "Notify me when available", "Currently unavailable"])
def test_a_dormant_state_goes_to_the_ledger(label):
    result = smallprint.extract(shop(f"<p>£64.00</p><p>{label}</p>{CART}", json_ld(terms())))
    assert result.offer.availability == "in-stock"
    assert label not in result.render()
    assert label in [entry.text for entry in result.omitted]


@pytest.mark.parametrize(
    "words",
    [
        "<p>Sold out in some stores</p>",
        "<p>Size XL: sold out</p>",
        "<p>Pickup</p><p>Not available</p>",
        "<p>If it is out of stock, we refund you.</p>",
    ],
)
def test_words_about_something_else_are_neither_a_state_nor_dormant(words):
    result = smallprint.extract(shop(f"<p>£64.00</p>{words}{CART}", json_ld(terms())))
    assert result.offer.availability == "in-stock"
    assert "dormant-state" not in {entry.reason for entry in result.omitted}


@pytest.mark.parametrize(
    ("box", "head", "state"),
    [
        ("<p>Out of stock</p>", "", "out-of-stock"),
        ("<p>Out of <b>stock</b></p>", "", "out-of-stock"),
        (f"<p>Out of stock</p>{CART}", "", None),
        (f"<p>Out of stock</p>{CART}", json_ld(terms(state="OutOfStock")), "out-of-stock"),
        (CART, json_ld(terms(state="OutOfStock")), None),
        (f"<p hidden>Sold out</p>{CART}", "", "in-stock"),
        (f'<p v-if="soldOut">Sold out</p>{CART}', "", "in-stock"),
        ("<button>Pre-order now</button>", "", "preorder"),
        ("<p>库存：暂时缺货</p>", "", "out-of-stock"),
    ],
)
def test_availability(box, head, state):
    assert smallprint.extract(shop(f"<p>£64.00</p>{box}", head)).offer.availability == state


def test_a_sold_out_variant_does_not_read_as_available():
    worded = (
        '<div><button class="size">1 litre</button>'
        '<button class="size">2 litres <span>Sold out</span></button>'
        '<button class="size">3 litres</button></div>'
    )
    result = smallprint.extract(shop(f"<p>£64.00</p>{worded}{CART}", json_ld(terms())))
    assert result.offer.availability == "in-stock"
    assert "- 2 litres Sold out\n" in result.render()
    marked = '<ul class="sizes"><li class="size">Small</li><li class="size sold-out">Tall</li></ul>'
    markdown = smallprint.extract(shop(f"<p>£64.00</p>{marked}{CART}"), scope="//main").render()
    assert "- Small\n- Tall (unavailable)" in markdown


ARTICLE = '<script type="application/ld+json">{"@type": "Article"}</script>'
PLAN = '<div class="plan"><h2>{}</h2><p class="price">£{}</p><button>Buy now</button></div>'


@pytest.mark.parametrize(
    "page",
    [
        shop(cards(9, 12, 15), name="Pans"),
        shop(cards(9, 12, 15), json_ld({"lowPrice": 9, "highPrice": 15}, name="Pans"), name="Pans"),
        shop(PLAN.format("Solo", 9) + PLAN.format("Team", 19), name="Pricing"),
        shop('<p class="price">£64</p><a href="https://shop.example/">Buy now</a>'),
        shop(f"{ABOUT * 9}<p>£64.00</p>", ARTICLE + json_ld(terms())),
        shop(f"{ABOUT * 9}<p>£64.00</p>{CART}"),
        shop(f"<p>£64.00</p>{CART}", ARTICLE),
        shop(cards(9, 12, 15), json_ld({"lowPrice": 9}, name="Pans"), name="Pans"),
        shop("<p>Status: Ended</p><p>Budget: $9 million</p>", name="The Harbour"),
        shop(""),
        shop("<p>£64.00</p>", above='<a class="btn-cart" href="/cart">Karfa</a>'),
    ],
)
def test_other_pages_have_no_offer(page):
    assert smallprint.extract(page).offer is None


def test_the_offer_has_the_caveats_of_its_price_alone():
    box = (
        f"<p>£64.00*</p>{CART}<p>Lifetime repairs†</p>"
        "<p>* New customers only, until 31 March.</p><p>† Excludes the tin lining.</p>"
    )
    offer = smallprint.extract(shop(box), scope="//main").offer
    assert [caveat.mark for caveat in offer.caveats] == ["*"]


def test_no_line_undoes_what_the_user_left_out():
    page = shop(f'<p id="own">£64.00</p>{CART}', json_ld(terms()))
    for result in (
        smallprint.extract(page, exclude=['//p[@id="own"]']),
        smallprint.extract(page, scope="//p[2]"),
    ):
        assert result.offer.price == 64
        assert "64" not in result.render()


@pytest.mark.parametrize("price", ["NaN", "1e999", -5, 0, True, None, [], {}, "9" * 400, 1e300])
def test_a_declared_price_that_is_no_price_is_ignored(price):
    offer = smallprint.extract(shop("", json_ld(terms(price)))).offer
    assert offer is None or offer.price is None


def test_check_and_diff_read_a_declared_price():
    old, new = (smallprint.extract(shop(CART, json_ld(terms(price)))) for price in (64, 70))
    assert not old.check("The kettle's price is £64.").findings
    assert [change.figures for change in old.diff(new).changes] == [True]


def test_the_offer_is_stored_exactly():
    result = smallprint.extract(shop(f"<p><s>£80.10</s> £64.10</p>{CART}"))
    stored = json.loads(result.to_json())["offer"]
    assert (stored["price"], stored["old_price"]) == ("64.10", "80.10")
    assert smallprint.Result.from_json(result.to_json()) == result


def test_the_colours_on_offer_are_a_list():
    radios = "".join(f"<input type=radio><label>{x}</label>" for x in ("Moss", "Sky Blue"))
    html = (
        "<main><h1>Field mug</h1><p class=price>£12.00</p>"
        f"<fieldset><legend>Colour</legend>{radios}</fieldset><button>Add to basket</button>"
        "<p>It is made of enamelled steel, and holds a third of a litre of tea.</p></main>"
    )
    assert "Colour\n\n- Moss\n- Sky Blue" in smallprint.extract(html).render("markdown")


@pytest.mark.parametrize("label", ["Special order", "Available on backorder", "需订货"])
def test_a_product_that_the_shop_must_order_is_not_in_stock(label):
    result = smallprint.extract(shop(f"<p>£64.00</p><p>{label}</p>{CART}", json_ld(terms())))
    assert (result.offer.price, result.offer.availability) == (64, None)


def test_a_conversion_does_not_win_by_being_declared():
    box = f'<p class="price">€64.00</p><ul><li>AED 270.00</li><li>USD 70.00</li></ul>{CART}'
    result = smallprint.extract(shop(box, json_ld(terms("270.00", currency="AED"))))
    assert (result.offer.price, result.offer.currency) == (64, "EUR")
    assert "price-conflict" in codes(result)


def test_the_selected_format_gives_the_price_in_a_column_before_the_name():
    formats = (
        '<div><span class="format"><a>Digital £9.00</a></span></div>'
        '<div><span class="format is-selected"><a>Hardback £21.00</a></span></div>'
    )
    notes = "".join(f"<p>Delivery choice {letter}</p>" for letter in "abcdefghijklmnopqrst")
    result = smallprint.extract(shop("", above=f"<div>{formats}{CART}{notes}</div>"))
    assert result.offer.price == 21
    assert "21" in result.render().split("\n\n")[1]


@pytest.mark.parametrize(
    "words",
    ["This item cannot be purchased at the moment, but you may reserve it.", "该商品暂不可购买"],
)
def test_a_product_that_cannot_be_bought_is_not_in_stock(words):
    result = smallprint.extract(shop(f"<p>{words}</p><p>£64.00</p>{CART}", json_ld(terms())))
    assert result.offer.availability is None
    assert words in result.text


@pytest.mark.parametrize(
    "words",
    [
        "<p>This item cannot be purchased with a voucher.</p>",
        '<a href="/soon">Pre-order</a>',
        "<p>Resold outlet lines</p>",
    ],
)
def test_other_words_leave_a_product_in_stock(words):
    assert smallprint.extract(shop(f"<p>£64.00</p>{words}{CART}")).offer.availability == "in-stock"


@pytest.mark.parametrize(("attribute", "state"), [("", "in-stock"), ("disabled", "out-of-stock")])
def test_a_button_with_a_caption_for_each_state(attribute, state):
    button = f"<button {attribute}><span>Add to cart</span> <span>Sold out</span></button>"
    assert smallprint.extract(shop(f"<p>£64.00</p>{button}")).offer.availability == state


def test_a_label_on_every_variant_is_true_only_of_the_disabled_ones():
    radio = "<input type=radio {}><label>{} <span>Variant sold out or unavailable</span></label>"
    radios = radio.format("", "Small") + radio.format("disabled", "Tall")
    box = f"<p>£64.00</p><fieldset><legend>Size</legend>{radios}</fieldset>{CART}"
    assert "- Small\n- Tall Variant sold out" in smallprint.extract(shop(box)).render()


@pytest.mark.parametrize(
    "before",
    [
        f"<p>{'Copper. ' * 70}</p>",
        "<h2>Delivery</h2>",
        "<p>20% off outlet lines with the code TWENTY</p>",
    ],
)
def test_a_price_that_comes_late_or_after_a_discount_is_repeated_with_its_unit(before):
    page = shop(f"{before}<p>£64.00 per month</p>{CART}", json_ld(terms()))
    markdown = smallprint.extract(page, scope="//main").render()
    assert markdown.startswith("# Brook copper kettle\n\nPrice: GBP 64.00 per month\n")


def test_the_shops_rating_keeps_the_line_that_says_whose_it_is():
    rating = "<p>Shop rating</p><p>Already 9,000 reviews, and 4.6 out of 5</p>"
    page = smallprint.Pipeline().parse(shop(f"<p>£64.00</p>{CART}{rating}"))
    needed = [x.needs for x in OfferReader().read(page) if isinstance(x, Requires)]
    assert "Shop rating" in [page.text(x.start, x.end) for x in needed]


def test_a_page_that_a_script_reveals_shows_its_price():
    page = shop(f"<p>£64.00</p><p hidden>Sold out</p>{CART}").replace("<main>", "<main hidden>")
    offer = smallprint.extract(page).offer
    assert (offer.price, offer.origin, offer.availability) == (64, "shown", "in-stock")


def test_a_declared_product_with_bundles_has_its_own_price_and_a_free_one_has_none():
    box = "<p>Copper</p>" * 6 + cards(64, 120, 170) + "<p>Tin</p>" * 30
    box += f'<p class="price">£300.00</p>{CART}'
    assert smallprint.extract(shop(box.replace("£300.00", ""), json_ld(terms()))).offer.price == 64
    assert (
        smallprint.extract(shop(box, json_ld({"price": 0, "priceCurrency": "GBP"}))).offer is None
    )


def test_other_sellers_give_the_price_only_if_the_shop_has_none():
    others = "<p>Available from these sellers.</p><p>New (4) from £58.00</p>"
    result = smallprint.extract(shop(others))
    assert (result.offer.price, "price-range" in codes(result)) == (58, True)
    assert smallprint.extract(shop(f"{others}<p>£64.00</p>{CART}")).offer.price == 64


GONE = json_ld({"availability": "https://schema.org/OutOfStock"})


@pytest.mark.parametrize("label", ["Ended", "SOLD", "Bidding has ended", "已售出"])
def test_a_listing_that_is_over_says_so_before_any_other_price(label):
    bar = f"<div><p>{label}</p><p>Brook copper kettle</p><p>£64.00</p>{'<p>Picture</p>' * 5}</div>"
    result = smallprint.extract(shop("", GONE, above=cards(9, 12, 15) + bar), scope="//main")
    assert (result.offer.price, result.offer.availability) == (64, "out-of-stock")
    opening = result.render().partition("£9")[0]
    assert "Price: GBP 64.00" in opening and "Availability: out of stock" in opening


@pytest.mark.parametrize("count", ["<p>120 <b>sold</b></p>", "<p>120</p><p>Sold</p>"])
def test_a_count_of_sales_does_not_close_a_listing(count):
    offer = smallprint.extract(shop(f"<p>£64.00</p>{count}", json_ld(terms()))).offer
    assert offer.availability == "in-stock"


def test_the_edition_that_repeats_the_name_has_the_price():
    edition = (
        "<div class=edition><h2>Buy {}</h2><p class=price>£{}.00</p><a href=#>Add to cart</a></div>"
    )
    editions = edition.format("Brook copper kettle gift set", 90)
    editions += edition.format("Brook copper kettle", 64)
    offer = smallprint.extract(shop(editions, json_ld({"price": 64}))).offer
    assert (offer.price, offer.origin, offer.availability) == (64, "shown", "in-stock")


def test_a_price_in_words_is_kept_with_the_name_above_it():
    box = "<div><h2>Get Brook copper kettle</h2><p class=price>Free</p></div>"
    assert required(shop(box, json_ld({"priceCurrency": "GBP"}))) == [
        "Get Brook copper kettle",
        "Free",
    ]


def required(html):
    page = smallprint.Pipeline().parse(html)
    needs = (x.needs for x in OfferReader().read(page) if isinstance(x, Requires))
    return [text for x in needs if (text := page.text(x.start, x.end))]


@pytest.mark.parametrize(
    ("holder", "choice"),
    [
        ("<select name=colour><option value=''>Choose</option>{}</select>", "<option>{}</option>"),
        ("<div class=swatches>{}</div>", "<button>{}</button>"),
        ("<div class=options>{}</div>", "<label><input type=radio name=c>{}</label>"),
    ],
)
def test_a_picker_keeps_its_label_and_lists_its_choices(holder, choice):
    colours = [f"Shade {letter}" for letter in "ABCDEFGHIJKLMN"]
    picker = holder.format("".join(map(choice.format, colours)))
    page = shop(f"<p>£64.00</p><div><p>Colour</p>{picker}</div>{CART}", json_ld(terms()))
    assert {"Colour", *colours} <= set(required(page)) and "Choose" not in required(page)
    assert "- Shade A\n- Shade B\n" in smallprint.extract(page).render()


@pytest.mark.parametrize(
    "picker",
    [
        "<select class=option><option>1<option>2<option>3</select>",
        "<select name=country class=option><option>Chad<option>Peru</select>",
        "<div class=options><button>Buy now</button><button>Compare</button></div>",
    ],
)
def test_other_controls_are_no_variants(picker):
    assert required(shop(f"<p>£64.00</p>{picker}{CART}", json_ld(terms()))) == ["£64.00"]


@pytest.mark.parametrize(("gone", "marked"), [(6, 6), (7, 0)])
def test_sizes_are_unavailable_unless_all_of_them_wait_for_a_script(gone, marked):
    size = "<li><button class='size {}'>Size {}</button></li>"
    sizes = "".join(size.format("sold-out__x1" * (at < gone), at) for at in range(7))
    page = shop(f"<p>£64.00</p><ul>{sizes}</ul>{CART}", json_ld(terms()))
    assert smallprint.extract(page).render().count("(unavailable)") == marked


def test_a_short_name_that_opens_the_declared_one_is_no_logo():
    name = "Wren: the kettle that whistles, in spun copper"
    page = shop(
        f"<p>£64.00</p><h2>The kettle that whistles</h2>{CART}", json_ld(terms(), name=name)
    )
    page = page.replace("<h1>Brook copper kettle", "<h1>Wren").replace(
        "Brook copper kettle |", name
    )
    assert smallprint.extract(page).offer.name == "Wren"


def test_a_price_beside_the_same_without_tax_is_not_struck():
    prices = (
        "<div><p><span class=price-old-live>€40.00</span><p>Excl. VAT: <span>€33.00</span></div>"
    )
    assert "~~" not in smallprint.extract(shop(prices + CART), scope="//main").render()


@pytest.mark.parametrize(
    ("box", "line"),
    [
        ("<p>excl. VAT: £64.00</p><p>incl. VAT: £76.80</p>", "GBP 76.80"),
        ("<p>£64.00 excl. VAT</p>", "GBP 64.00 excl. VAT"),
        ("<p>£64.00</p><p>with code HOB25 at checkout</p>", "GBP 64.00 with code HOB25"),
        ("<p>£64.00</p><p>Members only. Others pay £70.</p>", "GBP 64.00 Members only"),
        ("<p>£64.00 (ex VAT: £53.33)</p>", "GBP 64.00"),
        ("<p>£64.00</p><p>Ex VAT</p><p>£53.33</p>", "GBP 64.00"),
    ],
)
def test_our_line_has_the_price_that_is_paid_or_its_condition(box, line):
    page = shop(f"<h2>Delivery</h2>{box}{CART}", json_ld(terms()))
    assert f"\nPrice: {line}\n" in smallprint.extract(page, scope="//main").render()


def test_our_line_has_the_sign_of_a_price_whose_cents_stand_apart():
    box = "<h2>Delivery</h2><p class=price><b>$</b><b>89</b><sup>50</sup></p>"
    assert "$89.50\n\n## Delivery" in smallprint.extract(shop(box + CART), scope="//main").render()


def test_the_checked_way_to_buy_gives_the_price():
    way = "<label><input type=radio name=p {}>{} <span class=price>{}</span></label>"
    ways = way.format("", "Every month", "£15.30") + way.format("checked", "Just once", "£18.00")
    assert smallprint.extract(shop(f"<fieldset>{ways}</fieldset>{CART}")).offer.price == 18


def test_a_menu_is_known_by_its_label_and_a_sum_of_zero_waits_for_a_script():
    menu = "<label>Size</label><select><option>Small<option disabled>Tall</select>"
    page = shop(f"<p>£64.00</p><form>{menu}<p>Total: £0.00</p><p>Delivery £0.00</p>{CART}</form>")
    markdown = smallprint.extract(page, scope="//main").render()
    assert "- Small\n- Tall (unavailable)\n\nDelivery £0.00" in markdown


def test_a_card_s_old_price_is_struck_beside_one_whose_sign_stands_apart():
    card = (
        "<div class=card><h3>{}</h3><p class=price><b>¥</b><b>{}</b><p class=origin-price>¥{}</div>"
    )
    page = f"<main>{card.format('季卡', 68, 75)}{card.format('年卡', 198, 300)}</main>"
    markdown = smallprint.extract(page, scope="//main").render()
    assert "~~¥75~~" in markdown and "~~¥300~~" in markdown and markdown.count("~~") == 4


@pytest.mark.parametrize("mark", ["Sponsored", "广告"])
def test_a_lone_advertisement_below_the_name_does_not_give_the_price(mark):
    paid = f"<div><a href=/pan><img src=/p.jpg alt=''>Pan</a><p>£99.00</p><p>{mark}</p></div>"
    result = smallprint.extract(shop(f"{paid}<p>£64.00</p>{CART}"), scope="//main")
    assert result.offer.price == 64
    assert "£99" not in result.text


def test_like_rows_of_a_buy_box_are_not_other_products():
    row = "<div class=row><p>{}</p><p><a href=/x><img src=/x.png alt=''>{}</a></p></div>"
    box = row.format("£64.00", "Pay later") + CART + row.format("Engraving £9.00", "Details")
    assert smallprint.extract(shop(box)).offer.price == 64


def test_an_old_price_in_several_pieces_is_known_by_the_element_around_them():
    price = "<span class={}><span class=price><span>{}</span>,49 <u>zł each</u></span></span>"
    box = f"<div>{price.format('promo', 32)} {price.format('size-strike', 36)}</div>{CART}"
    result = smallprint.extract(shop(box))
    assert (result.offer.price, result.offer.old_price) == (Decimal("32.49"), Decimal("36.49"))
    assert "~~36,49 zł each~~" in result.render()
