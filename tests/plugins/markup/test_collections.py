"""The cards of a collection or a pricing page: which line names each, and which price is old."""

import pytest

import smallprint
from pages import page, paragraphs_alone


def lines(markup):
    result = smallprint.extract(page(f"<main>{markup}</main>"), scope="//main")
    return [line for line in result.render("markdown").splitlines() if line.strip()]


def spade(prices):
    card = "<div class=c><h3>{}</h3>{}</div>"
    return "\n".join(lines(card.format("Spade", prices) + card.format("Fork", "<p>£8</p>")))


@pytest.mark.parametrize(
    ("prices", "old"),
    [
        ("<p>£40</p><p>£30</p><p>Save £10</p>", "£40"),
        ("<p><span>£30</span> <span>£40</span></p><p>25% off</p>", "£40"),
        ("<p><span>￥30</span> <span class=market>￥40</span></p>", "￥40"),
        ("<p><b>30 €</b> <span aria-label='Ancien prix barré'>40 €</span></p>", "40 €"),
        ("<p><span>£30</span> <span hidden>List price</span> <span>£40</span></p>", "£40"),
        ("<p><b><sup>£</sup>30</b></p><p><span>£40</span> Save: <b>£10</b></p>", "£40"),
        ("<p>-25%</p><div><div>£40</div><div>£30</div></div>", "£40"),
        ("<p class=price-old>£40</p><p>£30/month</p>", "£40"),
        ("<p>￥40</p><p>￥30</p><p>直降￥10</p>", "￥40"),
        ("<p><span>30 €</span> <span class=regular>40 €</span></p><p>-10 €</p>", "40 €"),
    ],
)
def test_a_card_strikes_the_price_that_its_class_or_its_saving_shows_to_be_old(prices, old):
    assert spade(prices).split("~~")[1::2] == [old]


@pytest.mark.parametrize(
    "prices",
    [
        "<p>£40</p><p>£30</p>",
        "<p><span>£30</span> - <span>£40</span></p>",
        "<p>£40</p><p>£30</p><p>Save £5</p>",
        "<p>£40</p><p>£30</p><p>Members save £10</p>",
        "<p>£40</p><p>£30</p><p>25% wool</p>",
        "<p>£40/month</p><p>£30/month</p><p>Save 25%</p>",
        "<p class='font-regular before:mr-1'>£40</p><p>£30</p>",
        "<p class=regular>£40/year</p><p>£4/month</p>",
    ],
)
def test_a_second_price_is_not_old_without_evidence(prices):
    assert "£40" in spade(prices)
    assert "~~" not in spade(prices)


def test_an_unmarked_badge_is_not_the_name_of_its_plan():
    plan = "<div class=p>{}<p class=lg>{}</p><p class=xl>£{}/month</p><p>No contract</p></div>"
    rows = (("", "Seed", 2), ("<div class=up>Best for farms</div>", "Tree", 5), ("", "Wood", 9))
    shown = lines("".join(plan.format(*row) for row in rows))
    assert [line for line in shown if line[0] == "#"] == ["## Seed", "## Tree", "## Wood"]


def test_a_row_of_cards_is_no_card():
    card = "<div class=c><div><a href=/{0}>{0}</a></div><div class=p>£9</div></div>"
    rows = (("Spade", "Fork"), ("Rake", "Hoe"))
    shown = lines("".join(f"<div class=row>{''.join(map(card.format, x))}</div>" for x in rows))
    assert [line.replace("*", "")[:3] for line in shown if "[" in line] == ["- ["] * 4


def test_a_box_for_comparing_products_is_no_task():
    card = "<li><input type=checkbox><h3>{}</h3><p>Ash handle</p><p>£9</p></li>"
    assert lines(f"<ul>{card.format('Spade')}{card.format('Fork')}</ul>")[0] == "- **Spade**"


def test_a_list_of_swatches_does_not_make_a_card_large():
    swatches = "".join(f"<li><img src=/{n}.jpg alt='Shade {n}'></li>" for n in range(12))
    card = f"<li><h3>{{}}</h3><ul>{swatches}</ul><p>£9</p></li>"
    assert lines(f"<ul>{card.format('Spade')}{card.format('Fork')}</ul>")[0] == "- **Spade**"


def test_a_cloaked_yearly_price_is_not_current():
    yearly = '<p x-show="yearly" x-cloak>£8 a month, billed yearly</p>'
    shown = lines(f'<div x-cloak><p x-show="!yearly">£10 a month</p>{yearly}</div>')
    assert shown == ["£10 a month", "[hidden] £8 a month, billed yearly"]


def test_specifications_with_header_cells_are_a_table_whatever_their_role():
    rows = "<tr><th>Blade<td>Steel<tr><th>Handle<td>Ash"
    assert "| Handle | Ash |" in lines(f"<table role=presentation>{rows}</table>")


@pytest.mark.parametrize("name", ["origin-price", "b"])
def test_a_chinese_label_does_not_count_against_its_price(name):
    prices = f"<span class=price>￥45.00</span><span class='{name} price'>￥60.00</span><a>提醒</a>"
    box = f"<h1>竹柄园艺铲</h1><div>秒杀价</div><div>{prices}</div><button>加入购物车</button>"
    assert (
        smallprint.extract(page(f"<main>{box}<p>铲头由不锈钢一体锻成。</p></main>")).offer.price
        == 45
    )


def test_a_heading_by_its_role_names_its_card():
    card = "<li><p class=b>{}</p><span role=heading aria-level=2>{}</span><p>£9</p></li>"
    shown = lines(f"<ul>{card.format('Top rated', 'Spade')}{card.format('Hot', 'Fork')}</ul>")
    assert shown[0] == "- **Spade**"


def test_an_old_price_outside_any_card_is_struck_and_brings_the_current_one():
    box = "<div><div>-25%</div><div><p>£40</p><div>£30</div></div></div>"
    assert paragraphs_alone(box).render("markdown").split() == ["~~£40~~", "£30"]


def test_the_prices_of_two_things_are_not_an_old_and_a_new_one():
    box = "<div><p>Spade</p><p class=regular>£40</p><p>Fork</p><p class=sale>£30</p></div>"
    assert lines(box) == ["Spade", "£40", "Fork", "£30"]


def test_a_letter_heads_its_part_of_an_index():
    part = (
        "<div class=part><div class=k>{}</div><div><a href=/1>{}</a> <a href=/2>{}</a></div></div>"
    )
    rows = (("A", "Awls", "Axes"), ("B", "Bags", "Bins"), ("W", "Wire and garden twine", "Wood"))
    shown = lines("".join(part.format(*row) for row in rows))
    assert shown[::2] == ["- **A**", "- **B**", "- **W**"]


@pytest.mark.parametrize(("last", "times"), [("spade", 1), ("spade-large", 2)])
def test_a_card_is_left_out_if_it_is_a_clone_and_not_another_product(last, times):
    card = "<div class=c><h3><a href=/{}>{}</a></h3><p>£9</p></div>"
    rows = (("spade", "Spade"), ("fork", "Fork"), ("hoe", "Hoe"), (last, "Spade"))
    assert "".join(lines("".join(card.format(*row) for row in rows))).count("Spade") == times


def test_a_rule_inside_a_card_does_not_end_it():
    assert "***" not in spade("<hr><p>£9</p>").split()


def test_ranks_stay_before_their_names_on_a_later_page():
    card = "<div class=c><p class=n>{}.</p><h3><a href=/t>{}</a></h3><p>Ash handle</p></div>"
    shown = lines("".join(card.format(*row) for row in enumerate(("Hoe", "Axe", "Saw"), 11)))
    assert [line.replace("*", "")[:8] for line in shown[::2]] == [
        *("- 11. [H", "- 12. [A", "- 13. [S")
    ]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<b aria-hidden=true>£30</b> <span class=x>current price £30</span>", "current price £30"),
        ("<b aria-hidden=true>(12)</b> <span class=x>12 reviews</span>", "12 reviews"),
        ("<del aria-hidden=true>£40</del> <span class=sr-only>Was £40.</span> £30", "~~£40~~ £30"),
        ("<i aria-hidden=true>£3</i> <span class=x>3 sizes</span>", "*£3* 3 sizes"),
        ("<i aria-hidden=true>12</i> <span class=x>120 sold</span>", "*12* 120 sold"),
    ],
)
def test_a_figure_that_is_drawn_and_spoken_is_given_once(markup, shown):
    assert lines(f"<p>{markup}</p>") == [shown]


def test_a_name_that_the_card_s_link_gives_with_the_price_is_shown_once():
    card = "<div class=c><h3><a href=/p>{0} {1}</a></h3><p>{1}</p><div>{0}</div></div>"
    cards = card.format("Long-handled garden spade", "£9") + card.format("Fork", "£8")
    assert "".join(lines(cards)).count("Long-handled") == 1


def test_linked_items_bring_their_unmarked_names():
    item = "<li><a href=/{0}><div>{0}</div><p>{1}</p></a></li>"
    items = item.format("Linen", "Soft and airy.") + item.format("Flannel", "Warm in winter.")
    assert paragraphs_alone(f"<ul>{items}</ul>").text.count("Flannel") == 1


def test_an_avatar_s_initial_is_not_the_name_of_its_card():
    card = "<div class=c><div class=i>{0[0]}</div><div class=w>{0}</div><p>{1}</p></div>"
    said = (("Zoe", "It digs well."), ("Bo", "It is heavy."), ("Cy", "It broke."))
    assert lines("".join(card.format(*words) for words in said))[0] == "- Zoe"


def test_a_price_that_its_note_brings_comes_with_its_name():
    card = "<div class=c><h3>{}</h3><div>From {} a month<sup>*</sup></div></div>"
    cards = card.format("Spade", "£9") + card.format("Fork", "£8")
    text = paragraphs_alone(f"<div>{cards}</div><p>* Only with a two-year contract.</p>").text
    assert "Spade" in text.partition("£9")[0] and "£9" in text


def test_a_flag_on_one_card_s_picture_is_not_its_name():
    card = "<div class=c><div><img src=/{0}.jpg>{2}</div><p>{1}</p><p><a href=/p>{0}</a></p></div>"
    homes = ("Mill", "£210", ""), ("Lane", "£185", "<span>Let agreed</span>"), ("Park", "£95", "")
    text = "\n".join(lines("".join(card.format(*home) for home in homes)))
    assert "- **[Lane](/p)**\n  ![](/Lane.jpg) Let agreed\n  £185" in text


def test_a_badge_above_one_heading_does_not_end_the_section_before():
    section = "<div class=s>{}<h3>{}</h3><p>It comes with a handle of ash.</p></div>"
    tools = ("", "Spade"), ("<div>New</div>", "Fork"), ("", "Hoe")
    assert lines("".join(section.format(*tool) for tool in tools))[2:4] == ["### Fork", "New"]


@pytest.mark.parametrize(
    ("states", "name"),
    [
        (("outofstock", "instock"), "Spade (out of stock)"),
        (("deal--expired", ""), "Spade (expired)"),
        (("is-sold-out", ""), "Spade (sold out)"),
        (("not-sold", ""), "Spade"),
        (("hide-sold-out", ""), "Spade"),
        (("sold", "sold"), "Spade"),
    ],
)
def test_a_card_whose_class_alone_says_that_it_is_gone_says_so(states, name):
    card = "<div class='c {}'><h3>{}</h3><p>£9</p></div>"
    cards = "".join(card.format(*x) for x in zip(states, ("Spade", "Fork"), strict=True))
    assert lines(cards)[0].replace("*", "").partition(":")[0] == f"- {name}"


def test_a_field_that_only_its_attribute_names_gets_that_name():
    card = "<div class=c><h3>{}</h3><p data-label=Rate>{}%</p><p data-label=Term>{} years</p></div>"
    shown = lines(card.format("Easy", 3, 2) + card.format("Fixed", 4, 5))
    assert shown[:3] == ["### Easy", "Rate: 3%", "Term: 2 years"]


def columns(*rows):
    return "".join(
        "<div class=row>" + "".join(f"<div class=col>{cell}</div>" for cell in row) + "</div>"
        for row in rows
    )


def test_each_cell_below_a_row_of_headings_has_its_own_heading_s_words():
    rows = ("<h3>Basic</h3>", "<h3>Plus</h3>"), ("<p>£5</p>", "<p>£9</p>")
    shown = lines(columns(*rows, ("<p>One user</p>", "<p>Five users</p>")))
    assert shown == ["Basic: £5", "Plus: £9", "Basic: One user", "Plus: Five users"]


def test_rows_of_cards_do_not_take_the_names_above_them():
    rows = ("<h3>Spade</h3>", "<h3>Fork</h3>"), ("<h3>Hoe</h3><p>£5</p>", "<h3>Rake</h3><p>£9</p>")
    assert "Spade:" not in "".join(lines(columns(*rows)))


@pytest.mark.parametrize(
    "card",
    [
        "<dl><dd class=price>￥{1}</dd><dd class=name><a href=/p>{0}</a></dd></dl>",
        "<figure><img src=/{0}.jpg><figcaption><p>￥{1}</p><h3>{0}</h3></figcaption></figure>",
        "<form><p>￥{1}</p><h3>{0}</h3></form>",
        "<div class=price>￥{1}</div><h3>{0}</h3><p>Glazed by hand.</p>",
    ],
)
def test_a_price_above_its_name_follows_it_whatever_holds_the_card(card):
    mugs = ("Tall", 24), ("Short", 16), ("Wide", 14)
    text = "".join(lines("<div>" + "".join(card.format(*mug) for mug in mugs) + "</div>"))
    places = [text.index(str(part)) for mug in mugs for part in mug]
    assert places == sorted(places)


def test_a_line_that_also_ends_the_last_section_stays_above_each_heading():
    section = "<h3>{0}</h3><p>It has a handle of ash.</p><div class=more>See {0}</div>"
    markup = "<div class=more>See all</div>" + "".join(map(section.format, ("A", "B", "C")))
    assert lines(markup)[:4] == ["See all", "### A", "It has a handle of ash.", "See A"]
