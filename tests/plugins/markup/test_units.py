import json

import pytest

import smallprint
from pages import page, paragraphs_alone
from smallprint.document import read_passages


def extract(markup):
    return smallprint.extract(page(f"<main>{markup}</main>"), scope="//main")


def lines(markup):
    return [line for line in extract(markup).render("markdown").splitlines() if line.strip()]


def repeat(template, *rows):
    return "<div>" + "".join(template.format(*row) for row in rows) + "</div>"


STOVES = repeat(
    "<div class=s><div class=p>{}</div><h3>{}</h3><p>{}</p><blockquote>Good.</blockquote></div>",
    ("9 €", "Solo", "One burner."),
    ("16 €", "Duo", "Two burners."),
)


def test_a_name_comes_before_its_price_and_a_rule_ends_the_last_card():
    assert lines(f"<h2>Stoves</h2>{STOVES}<p>All ship free.</p>") == [
        "## Stoves",
        *("### Solo", "9 €", "One burner.", "> Good."),
        *("### Duo", "16 €", "Two burners.", "> Good."),
        *("***", "All ship free."),
    ]


@pytest.mark.parametrize("tag", ["div", "li", "article", "shop-card"])
def test_a_small_card_is_one_item_and_its_badge_is_not_its_name(tag):
    card = f"<{tag} class=c><div class=flag>{{}}</div><h3>{{}}</h3><div>{{}}</div></{tag}>"
    assert lines(repeat(card, ("新品", "保温杯", "59元"), ("包邮", "玻璃壶", "89元"))) == [
        *("- **保温杯**", "  新品", "  59元"),
        *("- **玻璃壶**", "  包邮", "  89元"),
    ]


def test_a_featured_plan_with_other_classes_is_one_of_the_plans():
    plan = "<div class={}><div class=cost>{}</div><div class=name>{}</div><p>{}</div>"
    rows = (
        ("plain", "£2/month", "Seed", "One bed"),
        ("shiny", "£5/month", "Tree", "Ten beds"),
    )
    assert lines("<h2>Plans</h2>" + repeat(plan, *rows))[1:] == [
        *("### Seed", "£2/month", "One bed"),
        *("### Tree", "£5/month", "Ten beds"),
    ]


def test_a_button_is_not_the_name_of_its_plan():
    plan = "<div class=p><p>{}<p>{}<p>For {}.<p>No contract<p><a class=title href=/buy>{}</a></div>"
    rows = (("Seed", "£2/month", "one", "Sow"), ("Tree", "£5/month", "ten", "Plant"))
    assert [line for line in lines(repeat(plan, *rows)) if line[0] == "#"] == ["## Seed", "## Tree"]


@pytest.mark.parametrize("style", ["", "font-size:0"])
def test_a_card_that_gives_its_name_twice_shows_it_once(style):
    first = f"<div class=title style='{style}'>{{0}}</div>"
    card = f"<div class=c>{first}" + "<div>{0}</div><div class=p>{1}</div></div>"
    shown = lines(repeat(card, ("Spade", "£9"), ("Fork", "£8")))
    assert shown == ["- **Spade**", "  £9", "- **Fork**", "  £8"]


def test_a_date_above_a_title_stays_with_it():
    entry = "<div class=e><time>{}</time><div class=title>{}</div></div>"
    assert lines(repeat(entry, ("3 May 2025", "Frost"), ("9 May 2025", "Thaw"))) == [
        *("- **Frost**", "  3 May 2025", "- **Thaw**", "  9 May 2025")
    ]


def test_a_source_below_its_quotation_does_not_head_the_next():
    words = 2 * "They came on the day promised, and left the yard clean. " + "{}."
    quote = f"<div class=q><p>{words}</p><h4>{{}}</h4></div>"
    shown = lines(repeat(quote, ("truly", "Ann"), ("really", "Bo")))
    assert [line[:9] for line in shown] == ["- They ca", "  **Ann**", "- They ca", "  **Bo**"]


def test_steps_keep_their_numbers_in_front():
    step = "<div class=step><div class=n>{}</div><h3>{}</h3><p>{}</p></div>"
    assert lines(repeat(step, ("01", "Dig", "Go deep."), ("02", "Sow", "Go thin."))) == [
        *("### 01 Dig", "Go deep.", "### 02 Sow", "Go thin.")
    ]


def test_sections_of_prose_stay_as_they_are():
    section = "<div class=block><p>{}</p><p>{}</p></div>"
    assert lines(repeat(section, ("Dig", "Go deep."), ("Sow", "Go thin."))) == [
        *("Dig", "Go deep.", "Sow", "Go thin.")
    ]


def test_a_heading_does_not_rise_above_the_text_that_introduces_it():
    first = "<div class=b><h2>Soil</h2><p>Two kinds.</p><h3>Clay</h3><p>Heavy.</p></div>"
    rest = repeat("<div class=b><h3>{}</h3><p>{}</p></div>", ("Sand", "Light."), ("Peat", "Wet."))
    shown = lines(rest.replace("<div>", f"<div>{first}", 1))
    assert shown[:4] == ["## Soil", "Two kinds.", "### Clay", "Heavy."]


def test_questions_become_headings():
    pair = "<div class=qa><div class=q>{}</div><div class=a>{}</div></div>"
    assert lines("<h2>Help</h2>" + repeat(pair, ("Dogs?", "Yes."), ("Cats?", "No."))) == [
        *("## Help", "### Dogs?", "Yes.", "### Cats?", "No.")
    ]


def test_labels_and_values_are_a_list():
    pair = "<div class=r><div class=a>{}</div><div class=b>{}</div></div>"
    assert lines(repeat(pair, ("Colour", "Green"), ("Handle", "Ash"))) == [
        *("- Colour: Green", "- Handle: Ash")
    ]


ROW = "<div class=r><div>{}</div><div>{}</div><div>{}</div></div>"
TICK, CROSS = "<i class='fa fa-check'></i>", "<i class='fa fa-times'></i>"
BODY = (("Beds", "1", "10"), ("Shed", CROSS, TICK))


@pytest.mark.parametrize(
    "grid",
    [
        repeat(ROW, ("", "Seed", "Tree"), *BODY),
        "<div>" + ROW.format("", "<h3>Seed</h3>", "<h3>Tree</h3>") + repeat(ROW, *BODY) + "</div>",
    ],
)
def test_a_grid_with_headers_is_a_table(grid):
    assert lines(grid) == [
        *("|  | Seed | Tree |", "| --- | --- | --- |", "| Beds | 1 | 10 |", "| Shed | ✗ | ✓ |")
    ]


def test_like_cards_with_no_header_are_no_table():
    rows = (("Spade", "Ash", "£9"), ("Fork", "Oak", "£8"), ("Hoe", "Elm", "£7"))
    assert lines(repeat(ROW, *rows))[:4] == ["- **Spade**", "  Ash", "  £9", "- **Fork**"]


TABS = (
    "<div class=x><button>Post</button> <button>Collect</button></div>"
    "<div><div class=x-tab-body><p>£4 a parcel.</div><div class=x-tab-body><p>Free.</div></div>"
)


def test_tabs_need_no_roles():
    assert lines(TABS) == ["**Post**", "£4 a parcel.", "**Collect**", "Free."]


def test_a_unit_is_the_context_of_its_facts_alone_also_when_reloaded():
    result = extract(f"<h2>Stoves</h2>{STOVES}<p>All ship free.</p>{TABS}<p>Ask us.</p>")
    for document in (result.document, smallprint.Result.from_json(result.render("json")).document):
        contexts = {passage.text: passage.context for passage in read_passages(document.blocks)}
        assert contexts["16 €"] == ("Stoves", "Duo")
        assert contexts["Free."] == ("Stoves", "Collect")
        assert contexts["All ship free."] == contexts["Ask us."] == ("Stoves",)


def test_a_chunk_from_the_middle_of_a_tab_names_the_tab():
    long = TABS.replace("<p>Free.", "<p>Come to the side gate and ring the bell twice." * 200)
    last = json.loads(extract(long).render("chunks").splitlines()[-1])
    assert "Collect" not in last["text"]
    assert last["headings"][-1] == "Collect"


def test_a_short_chinese_button_is_not_the_unit_of_a_price():
    assert (
        lines("<div><div>¥1.40</div><div><a href=/cart>加入购物车</a></div><div>铅笔</div></div>")[
            0
        ]
        == "¥1.40"
    )


def test_a_label_whose_value_is_a_picture_takes_no_other():
    markup = "<div><p>Heat: <img src=/hot.png alt=hot></p><p>All dishes come with rice.</p></div>"
    assert lines(markup)[-1] == "All dishes come with rice."


def test_a_widget_with_no_roles_does_not_take_the_tabs_of_one_before_it():
    other = "<div><b role=tab>Size</b> <b role=tab>Care</b></div>"
    labels = "<ul><li><a href=#pros>Pros</a><li><a href=#cons>Cons</a></ul>"
    panels = "<p class=tabs-panel id=pros>Light.<p class=tabs-panel id=cons>Thin."
    assert lines(f"{other}<div>{labels}{panels}</div>")[1:] == [
        *("**Pros**", "Light.", "**Cons**", "Thin.")
    ]


def test_an_aria_grid_brings_its_header_from_below_a_phone_s_rows_and_each_row_whole():
    def row(role, *cells):
        return f"<div role=row>{''.join(f'<div role={role}>{cell}</div>' for cell in cells)}</div>"

    rows = row("cell", "Seed", "Buy") + row("columnheader", "Plan", "Seed", "Tree")
    rows += row("cell", "<p>Beds</p>", "1", "10") + row("cell", "<h6>Shed</h6>", "No", "<p>Yes</p>")
    assert paragraphs_alone(f"<div role=table>{rows}</div>").text.splitlines() == [
        *("Plan\tSeed\tTree", "Beds\t1\t10", "Shed\tNo\tYes")
    ]


def test_cards_that_open_with_a_picture_are_no_table():
    picture = "<img src=https://example.com/{}.jpg>".format
    rows = [(picture(name), name, "Ash handle") for name in ("Spade", "Fork", "Hoe")]
    assert "|" not in "".join(lines(repeat(ROW, *rows)))


def test_rows_whose_first_box_holds_several_columns_are_no_table():
    head = "<div class=head><div>Likes</div><div>Reads</div><div>Topic</div></div>"
    rows = [(f"{n} likes, 9 reads", f"Pump {n}", "by ann") for n in (2, 3, 4)]
    assert "|" not in "".join(lines(f"<div>{head}{repeat(ROW, *rows)}</div>"))


def test_a_row_of_an_aria_table_with_no_header_is_kept_whole():
    row = "<div role=row><div role=cell><p>{}</p></div>" + "<div role=cell>{}</div>" * 2 + "</div>"
    table = f"<div role=table>{row.format('EU', 40, 41)}{row.format('UK', 6, 7)}</div>"
    assert paragraphs_alone(table).text.splitlines() == ["EU\t40\t41", "UK\t6\t7"]


def test_a_value_in_a_flat_list_brings_its_label():
    pair = "<div class=spec-name>{}</div><p class=spec-value>{}</p>".format
    specs = f"<div>{pair('Lid', 'No')}{pair('Timer', 'Yes')}{pair('Stand', 'No')}</div>"
    written = paragraphs_alone(specs).render("markdown")
    assert written == "Lid: No\n\nTimer: Yes\n\nStand: No\n"


def test_panels_are_found_by_the_key_that_they_share_with_their_tabs():
    labels = repeat("<div class=ship-tab data-way={0}>{0}</div>", ("Post",), ("Collect",))
    panels = repeat("<div data-way={}><p>{}</p></div>", ("Post", "£4."), ("Collect", "Free."))
    assert lines(labels + panels) == ["**Post**", "£4.", "**Collect**", "Free."]


def flat_grid(header, *rows):
    cells = [f"<div class=top>{name}</div>" for name in header]
    for label, *values in rows:
        cells += [f"<div class=l>{label}</div>", *(f"<div class=v>{x}</div>" for x in values)]
    return f"<div>{''.join(cells)}</div>"


def test_a_grid_with_no_element_for_a_row_is_a_table():
    tick = "<svg class=icon-check></svg>"
    rows = (
        ("Beds", 1, 10),
        ("Shed", "", tick),
        ("Tools", 2, 5),
        ("Pond", tick, tick),
        ("Hens", 0, 6),
    )
    assert lines(flat_grid(("", "Seed", "Tree"), *rows)) == [
        *("|  | Seed | Tree |", "| --- | --- | --- |", "| Beds | 1 | 10 |", "| Shed |  | ✓ |"),
        *("| Tools | 2 | 5 |", "| Pond | ✓ | ✓ |", "| Hens | 0 | 6 |"),
    ]


def test_a_wall_of_tiles_is_no_table():
    tiles = flat_grid(("Spade", "Fork", "Hoe"), ("Rake", "Axe", "Saw"), ("Pick", "Awl", "Adze"))
    assert not any(line.startswith("|") for line in lines(tiles))


@pytest.mark.parametrize("name", ["tab", "tab-container"])
def test_large_siblings_that_are_only_called_tabs_are_panels(name):
    labels = "<ul><li aria-selected=true>Post</li><li aria-selected=false>Collect</li></ul>"
    panels = "".join(f"<div class={name}>{f'<p>{x}</p>' * 20}</div>" for x in ("£4", "Free"))
    assert lines(f"<div>{labels}{panels}</div>")[20:23] == ["£4", "**Collect**", "Free"]


def test_a_link_that_two_cards_share_names_neither():
    card = "<div class=desk><p>{}</p><p><a href=tel:1>555 010{}</a></p><p><a href=/q>{}</a></div>"
    rows = [("Sales", 1, "FAQ"), ("Repairs", 2, "FAQ"), ("Press", 3, "Logos")]
    shown = "\n".join(lines(repeat(card, *rows, ("Jobs", 4, "Roles"), ("Legal", 5, "Terms"))))
    assert shown.index("Sales") < shown.index("0101") < shown.index("FAQ") < shown.index("Repairs")


def test_a_link_that_ends_a_text_is_not_its_name():
    told = "The council met on day {0} and voted to mend the north pier before the winter gales. "
    card = f"<div class=blurb><span>Day {{0}}</span><p>{told * 3}</p><p>"
    card += "<a href=/{0}>Full story with {0} comments</a></p></div>"
    assert "Full story" in lines(repeat(card, (1,), (2,), (3,)))[-1]


def test_a_price_in_three_blocks_is_kept_with_its_period():
    price = "<div><div>$</div><div id=amount>49</div><div>/mo</div></div>"
    pipeline = smallprint.Pipeline()
    read = pipeline.parse(page(price))
    needs = [x for _, x in read.markup.answers() if getattr(x, "reason", "") == "label-or-value"]
    assert read.text(*needs[0][1]).split() == ["$", "49", "/mo"]
