"""The model decides on like units together, and on a field once for all of them."""

import pytest

import smallprint
from pages import URL, page
from smallprint import Pipeline
from smallprint_scope.learned._inputs import read_inputs
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._units import NEIGHBOURHOODS

MENU = "".join(f"<li><a href='/{n}'>Department {n}</a>" for n in range(25))
CARDS = [("Spade", "£18"), ("Rake", "£12"), ("Hoe", "£12")]
SHOP = "<h2>Tools</h2><div>{}</div><p>Tools</p>".format(
    "".join(
        f"<div class=card><div>{name}</div><div>{price}</div><p>Buy</p></div>"
        for name, price in CARDS
    )
)


def site(title, content):
    body = f"<nav><ul>{MENU}</ul></nav><main><h1>{title}</h1>{content}</main>"
    return page(f"{body}<footer><ul>{MENU}</ul></footer>", head=f"<title>{title}</title>")


@pytest.mark.parametrize(
    ("name", "heard"),
    [
        ("previous", ["Rake"]),
        ("heading", ["Tools"]),
        ("unit", ["Rake", "£12", "Buy"]),
        ("opening", ["Tools", "Spade"]),
        ("field", ["£18", "£12", "£12"]),
        ("earlier_copies", []),
    ],
)
def test_what_a_price_hears_from(name, heard):
    outline = Outline(Pipeline().parse(SHOP))
    around, at = read_inputs(outline).around, (NEIGHBOURHOODS.index(name), 5)
    lines = around.order[around.firsts[at] : around.stops[at]]
    assert [outline.texts[line] for line in lines] == heard


def test_a_field_knows_whether_its_text_is_the_same_in_every_unit():
    fact = read_inputs(Outline(Pipeline().parse(SHOP))).fact
    assert fact("field.constant")[4:7].tolist() == [0, 0.5, 1]
    assert fact("field.share").tolist() == [0, *[1] * 9, 0]


@pytest.mark.parametrize("count", [3, 1500])
def test_a_thread_keeps_every_post_with_its_author(count):
    posts = "".join(
        f"<div class='post'><div class='author'><a href='/u/{n}'>grower{n}</a></div>"
        f"<div class='message'><p>My plot {n} gave {n % 9} kilos of beans this year.</p></div>"
        "<div class='actions'><a href='/reply'>Reply</a></div></div>"
        for n in range(count)
    )
    text = smallprint.extract(site("How were your beans?", posts), URL).text
    assert (text.count("kilos of beans"), text.count("grower")) == (count, count)
    assert "Reply" not in text and "Department" not in text


@pytest.mark.parametrize(
    ("title", "name", "price", "action"),
    [
        ("Seeds", "Runner bean {}", "£{}.40", "Add to basket"),
        ("种子", "四季豆{}号", "¥{}.40", "加入购物车"),
    ],
)
def test_a_collection_keeps_each_name_and_price_and_no_button(title, name, price, action):
    cards = "".join(
        f"<li class='item'><h3><a href='/{n}'>{name.format(n)}</a></h3><p>{price.format(n)}</p>"
        f"<p>{n}00 g</p>"
        f"<div><a href='/add'>{action}</a></div></li>"
        for n in range(1, 10)
    )
    text = smallprint.extract(site(title, f"<ul class='products'>{cards}</ul>"), URL).text
    assert all(name.format(n) in text and price.format(n) in text for n in range(1, 10))
    assert action not in text
