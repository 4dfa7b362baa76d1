"""What a template holds ready for another state is not something that the page says."""

import pytest

from pages import article, left_out

PROSE = "<p>" + "The shed opens on Friday evenings. " * 8 + "</p>"


def shown(markup):
    return article(PROSE + markup).text.split("\n\n")[1:]


@pytest.mark.parametrize(
    "condition",
    [
        "v-if='isSignUpSuccess'",
        "v-else-if='form.errors.length && touched'",
        "v-show='!variant.available'",
        "v-if='false == true'",
        "x-show='soldOut'",
        "ng-if='vm.submitted'",
    ],
)
def test_a_template_s_dormant_state_is_not_shown(condition):
    state = f"<div {condition}><h3>It went through*</h3><p>Sale items cannot be returned.</p></div>"
    result = article(f"{PROSE}{state}<p>* We may refuse any order.</p>")
    assert {reason for reason, _ in left_out(result)} == {"dormant-state"}
    assert "returned" not in result.render() and not any(c.claims for c in result.caveats)


@pytest.mark.parametrize(
    "markup",
    [
        "<p v-if='product.available'>Rakes</p>",
        "<p v-if='!isLoading && !error'>Rakes</p>",
        "<p v-if='error == null'>Rakes</p>",
        "<p v-if='soldOut || isNew'>Rakes</p>",
        "<p x-show='tab == 2'>Rakes</p>",
        "<p x-show='soldOut'>Rakes</p><i x-show='!soldOut' style='display: none;'></i>",
        "<p ng-if='soldOut' class='ng-scope'>Rakes</p>",
    ],
)
def test_the_usual_state_and_one_that_a_script_chose_are_shown(markup):
    assert "Rakes" in article(PROSE + markup).text


@pytest.mark.parametrize("joint", ["-", "--"])
@pytest.mark.parametrize(
    ("state", "lines"), [("", []), ("price--on-sale", ["Sale"]), ("price--sold-out", ["Gone"])]
)
def test_a_shop_s_badge_shows_only_in_its_state(joint, state, lines):
    badges = f"<p class=price__badge{joint}sale>Sale<p class=price__badge{joint}sold-out>Gone</p>"
    assert shown(f"<div class='price {state}'><p>£8</p>{badges}</div>") == ["£8", *lines]


@pytest.mark.parametrize(
    ("state", "regular", "sale", "lines"),
    [
        ("", "£8", "<s></s> £8", ["Usually £8"]),
        ("", "£8", "<s>£0</s> £8", ["Usually £8"]),
        ("price--on-sale", "£8", "<s>£9</s> £8", ["Reduced ~~£9~~ £8"]),
        ("", "£9", "£8", ["Usually £9", "Reduced £8"]),
    ],
)
def test_a_price_is_either_regular_or_reduced(state, regular, sale, lines):
    twins = f"<p class=price__regular>Usually {regular}<p class=price__sale>Reduced {sale}</p>"
    assert shown(f"<div class='price {state}'>{twins}</div>") == lines


@pytest.mark.parametrize(
    ("label", "state"),
    [
        ("qa-spam-flag", "qa-spam"),
        ("reply-private-flag", "is-private"),
        ("form-error-message", "has-error"),
        ("invalid-feedback", "is-invalid"),
    ],
)
def test_a_post_s_or_a_field_s_label_needs_its_state(label, state):
    box = "<div class='item {}'><p class={}>Held back</p><p>Oil the hinge.</p></div>"
    assert shown(box.format("", label)) == ["Oil the hinge."]
    assert shown(box.format(state, label)) == ["Held back", "Oil the hinge."]


def test_nothing_is_guessed_where_the_page_has_all_of_its_styles():
    label = "<p class=qa-spam-flag>Held back</p>"
    assert shown("<style>.qa-spam-flag { color: red }</style>" + label) == ["Held back"]
    assert shown("<style>.qa-spam-flag { display: none }</style>" + label) == []


@pytest.mark.parametrize(
    "markup",
    [
        "<p class=stock-note>Only <b>[count]</b> left</p>",
        "<div class=shipping-bar><p>Spend {{ amount }} more for free delivery</p></div>",
        "<p v-if='user'>Hello, {{ user.name }}</p>",
        "<p hidden>Only [num] left</p>",
        "<p hidden>You save <span></span> a year</p>",
        "<p hidden class=badge>Locked</p>",
    ],
)
def test_words_that_wait_for_a_value_go_to_the_ledger(markup):
    result = article(PROSE + markup)
    assert [reason for reason, _ in left_out(result)] == ["dormant-state"]
    assert result.text == article(PROSE).text


def test_a_hidden_placeholder_leaves_the_rest_of_its_line():
    assert shown("<p class=stock>Colour: red <em hidden>Only [num] left</em></p>") == [
        "Colour: red"
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Write {{ name }} where the name goes.</p>",
        "<p>Dear [name], you owe [amount].</p>",
        "<p v-if='ready'>Write <code>{{ name }}</code> there.</p>",
        "<p class=price>Mug [white] £8</p>",
        "<p hidden>Rakes are <span></span> £8</p>",
    ],
)
def test_a_placeholder_that_an_author_wrote_stays(markup):
    assert left_out(article(PROSE + markup)) == []


@pytest.mark.parametrize(
    ("monthly", "yearly", "written"),
    [
        ("$10", "$8", "$10 (billed monthly)|$8 (billed yearly)"),
        ("$10/mo", "$8/mo, paid annually", "$10/mo (billed monthly)|$8/mo, paid annually"),
        ("$10", "$96", "$10 (monthly)|$96 (yearly)"),
        ("$8/mo", "$96 a year", "$8/mo|$96 a year"),
        ("$10", "$10", "$10|$10"),
        (
            "<p>Solo<p>$0<p>Team<p>$10",
            "<p>$8",
            "Solo|$0|Team|$10 (billed monthly)|$8 (billed yearly)",
        ),
    ],
)
@pytest.mark.parametrize("switch", ["class=price-", "data-billing="])
def test_prices_behind_a_switch_say_how_they_are_billed(switch, monthly, yearly, written):
    both = f"<div {switch}monthly>{monthly}</div><div {switch}annual>{yearly}</div>"
    markdown = article(f"{PROSE}<section>{both}</section>").render().replace("\\$", "$")
    assert markdown.strip().split("\n\n")[1:] == written.split("|")


def test_a_hidden_sticker_and_a_sample_card_are_left_out():
    sticker = "<div class='sold-out {}'><img src=/gone.png alt=Gone></div>"
    assert "Gone" in article(PROSE + sticker.format("")).render()
    assert "Gone" not in article(PROSE + sticker.format("hidden")).render()
    card = f"<div class=sr-only aria-hidden=true><h3>Sample</h3><p>£20</p>{'<i></i>' * 9}</div>"
    assert shown(card) == []


def test_a_counter_without_its_figure_claims_none():
    counter = "<p><span class=number>{}</span><span>{}</span> gardens</p>"
    assert "[number]+ gardens" in article(PROSE + counter.format(0, "+")).render()
    assert shown(counter.format(0, "") + counter.format(40, "+")) == ["0 gardens", "40+ gardens"]


@pytest.mark.parametrize(
    ("figures", "labels", "unknown"),
    [
        ("000", ("Gardens", "Members", "Hives"), 3),
        ("070", ("Gardens", "Members", "Hives"), 0),
        ("000", ("Votes", "Votes", "Votes"), 0),
        ("00", ("Gardens", "Members"), 0),
    ],
)
def test_a_row_of_counters_that_all_stand_at_zero_claims_nothing(figures, labels, unknown):
    counter = "<div><div><span class=big-counter>{}</span></div><div>{}</div></div>"
    row = "".join(map(counter.format, figures, labels))
    assert article(f"{PROSE}<div>{row}</div>").render().count("[number]") == unknown


@pytest.mark.parametrize("message", ["There are no reviews yet.", "暂无评价"])
@pytest.mark.parametrize(
    ("counts", "stays"), [([3], False), ([0], True), ([3, 0], True), ([], True)]
)
def test_a_product_with_reviews_is_not_said_to_have_none(message, counts, stays):
    data = "".join(
        f'<script type="application/ld+json">{{"aggregateRating": {{"reviewCount": {n}}}}}</script>'
        for n in counts
    )
    assert shown(f"{data}<p>{message}</p>") == [message] * stays
