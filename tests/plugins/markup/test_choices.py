"""Which of several choices the page has made."""

import pytest

from pages import markdown, paragraphs_alone

PLAN = "<div id=plan><h2>Solo</h2><p>$8 a month</p></div>"
LEVER = "<span>Monthly</span> {} <span>Yearly</span>"


@pytest.mark.parametrize(
    ("switch", "chosen"),
    [
        (
            "<button aria-pressed=false>Monthly</button><button aria-pressed=true>Yearly</button>",
            "Yearly",
        ),
        ("<button class='tab active'>Monthly</button><button class=tab>Yearly</button>", "Monthly"),
        (
            "<label><input type=radio> Monthly</label>"
            "<label><input type=radio checked> Annual</label>",
            "Annual",
        ),
        (LEVER.format("<input type=checkbox checked>"), "Yearly"),
        (LEVER.format("<button role=switch aria-checked=false></button>"), "Monthly"),
        ("<span class=active>Inc. VAT</span> <span>Ex. VAT</span>", "Inc. VAT"),
        ("<b>按月付费</b> <b class=selected>按年付费</b>", "按年付费**"),
    ],
)
def test_the_chosen_billing_period_is_marked(switch, chosen):
    shown = markdown(f"<div>{switch}</div>{PLAN}")
    assert f"{chosen} (selected)" in shown
    assert shown.count("(selected)") == 1


@pytest.mark.parametrize(
    "body",
    [
        "<div><a class=active>Monthly</a> <a>Yearly</a></div><p>Rain fell on 12 days.</p>",
        f"<div><a class=active>Monthly</a> <a class=active>Yearly</a></div>{PLAN}",
        f"<div><input type=checkbox checked><b>Monthly</b> <b>Yearly</b></div>{PLAN}",
        "<p><label><input type=checkbox checked> Remember me</label></p>",
        "<div class=tabbed-set><input type=radio checked><label>Linux</label></div>",
        "<select><option value='' selected>Choose a size</option><option>Small</option></select>",
    ],
)
def test_other_controls_are_not_marked(body):
    assert "(selected)" not in markdown(body)


def test_a_kept_price_keeps_its_switch():
    switch = f"<div>{LEVER.format('<input type=checkbox checked>')}</div>"
    result = paragraphs_alone(f"<p>Pick a plan.</p>{switch}{PLAN}")
    assert "Monthly Yearly (selected)" in result.render("markdown")


def test_radio_buttons_are_items_of_which_one_is_marked():
    once = "<label><input type=radio checked> Once, $18</label>"
    shown = markdown(f"<div>{once} <label><input type=radio> Weekly, $15</label></div>")
    assert "- Once, $18 (selected)\n- Weekly, $15" in shown


def test_a_ticked_extra_and_a_chosen_option_are_marked():
    extra = "<p><label><input type=checkbox checked> Care plan, £4 a month</label></p>"
    shown = markdown(
        f"{extra}<select><option>Small</option><option selected>Large</option></select>"
    )
    assert "Care plan, £4 a month (selected)" in shown
    assert "Large (selected)" in shown


@pytest.mark.parametrize(
    ("control", "written"),
    [
        ("<label>Users</label><select><option>5<option>50</select>", "5 (selected)"),
        ("<label>Users</label><select><option>5<option selected>50</select>", "50 (selected)"),
        ("<label>Users</label><input type=range value=25>", "Users (set to 25)"),
        ("<label>Quantity</label><input type=number value=1>", None),
        ("<label>Users</label><input type=range value='*b*'>", None),
    ],
)
def test_a_rate_says_which_number_it_holds_for(control, written):
    text = markdown(f"<div>{control}</div>{PLAN}")
    assert (written in text and text.count("(se") == 1) if written else "(se" not in text


def test_a_menu_of_quantities_is_left_out_unless_it_has_prices():
    menu = "<p>£8</p><div class=qty><select><option selected>1<option>{}</select></div>"
    assert markdown(menu.format("10 +")).strip() == "£8"
    assert "10 for £70" in markdown(menu.format("10 for £70"))
