"""`locate`, chunks, caveats, `check` and `diff` agree on sentences, prices, marks and styles."""

import json

import pytest

import smallprint
from pages import page

OFFER = "£8 a month incl. VAT for the first year only."


def extract(content):
    return smallprint.extract(page(f"<main><h1>Plans</h1>{content}</main>"), scope="//main")


def findings(content, summary):
    return [(found.code, found.text) for found in extract(content).check(summary).findings]


def test_an_abbreviation_ends_no_sentence_in_locate():
    [match] = extract(f"<p>It is quick. {OFFER} Order now.</p>").locate("£8").matches
    assert match.sentence == OFFER


def test_an_abbreviation_ends_no_sentence_in_chunks():
    lines = extract(f"<p>{f'{OFFER} ' * 200}</p>").render("chunks").splitlines()
    assert len(lines) > 2
    assert {json.loads(line)["text"].strip()[-5:] for line in lines} == {"only."}


def test_an_abbreviation_ends_no_sentence_in_a_caveat():
    terms = "Prices are shown incl. VAT and are subject to change without notice."
    [caveat] = extract(f"<p>We bake bread every morning. {terms}</p>").caveats
    assert caveat.text == terms


def test_another_currency_is_a_wrong_figure():
    content = "<p>The Team plan costs ₩800 a month.</p>"
    assert findings(content, "The Team plan costs $800 a month.") == [("wrong-figure", "₩800")]
    assert findings(content, "The Team plan costs 800 KRW a month.") == []


@pytest.mark.parametrize("price", ["$800", "₹800", "800 zł", "800元"])
def test_a_price_in_a_heading_does_not_replace_its_plan(price):
    result = extract(f"<h2>Team</h2><h2>{price}</h2><p>Setup is free*</p><p>* Indoors.</p>")
    [caveat] = result.caveats
    assert [claim.context for claim in caveat.claims] == ["Plans › Team"]


@pytest.mark.parametrize("old", ["◊", "♦", "§", "∗"])
def test_another_sign_for_a_mark_is_no_change(old):
    content = "<p>Setup is free{0} today.</p><p>Calls are free{0}</p><p>{0} For new customers.</p>"
    assert extract(content.format(old)).diff(extract(content.format("†"))).changes == ()


def test_only_the_style_strikes_words():
    summary = "Delivery is free on Sundays."
    assert findings("<p>~~Delivery is free on Sundays~~</p>", summary) == []
    assert findings("<p><s>Delivery is free on Sundays</s></p>", summary) == [
        ("unreliable-source", "Delivery is free on Sundays")
    ]


def test_locate_shows_a_marked_note_that_is_no_caveat():
    result = extract("<p>Most people drink tea◊ daily.</p><p>◊ Source: Tea Council, 2020.</p>")
    [match] = result.locate("drink tea").matches
    assert [note.text for note in match.notes] == ["◊ Source: Tea Council, 2020."]
    assert match.caveats == ()


def test_locate_shows_a_marked_note_on_a_held_page():
    result = smallprint.extract(
        page("<p>Only £8* now.</p><p>* First year.</p>"), profile="reference"
    )
    assert result.held
    assert [note.text for note in result.locate("£8").matches[0].notes] == ["* First year."]


def test_a_change_to_hidden_words_says_that_they_are_hidden():
    content = "<p>We serve tea all day, and cake too.</p><p hidden>Tea costs £{} a cup.</p>"
    [change] = extract(content.format(2)).diff(extract(content.format(3))).changes
    assert change.after == "[hidden] Tea costs £3 a cup."


def test_locate_says_where_a_quote_stands():
    result = extract("<table><tr><th>Plan<th>Price<tr><td>Solo<td>£4<tr><td>Team<td>£8</table>")
    assert [match.context for match in result.locate("£8").matches] == ["Plans › Team › Price"]
