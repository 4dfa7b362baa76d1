"""Caveats in the result, in its stored form and in the reading exits, and the hook behind them."""

import pickle
from typing import ClassVar

import attrs
import pytest

import smallprint
from pages import ROOT, page
from smallprint import Caveat, Claim, PluginError, Result, Scope, TextRange, Tie, testing

OFFER = page(
    "<main><h1>Plans</h1><h2>Fibre</h2><p>Only $30 a month<sup>1</sup></p>"
    "<p>Setup is free*</p><p>* Indoors.</p></main>"
    "<footer><ol><li>For twelve months.</li></ol>"
    "<p>We may earn a commission if you buy through our links.</p></footer>"
)


def extract(markup=OFFER, **options):
    return smallprint.extract(markup, **{"scope": "//main"} | options)


def test_caveats_stand_in_document_order_with_their_claims():
    starred, numbered, disclosure = extract().caveats
    claim = Claim("Setup is free", "/html/body/main/p[2]", "Plans › Fibre", "mark")
    assert starred == Caveat(
        "Indoors.", "/html/body/main/p[3]", "limitation", "content", "*", (claim,)
    )
    assert (numbered.place, numbered.mark, numbered.text) == ("notice", "1", "For twelve months.")
    assert (disclosure.kind, disclosure.mark, disclosure.claims) == ("disclosure", None, ())


def test_a_linked_note_in_the_content_is_a_footnote():
    markup = "<main><p>Free<sup><a href='#n'>1</a></sup></p><ol><li id='n'>In May.</ol></main>"
    assert [(c.place, c.text) for c in extract(markup).caveats] == [("footnote", "In May.")]


@pytest.mark.parametrize(
    ("content", "text", "context"),
    [
        (
            "<table><tr><th>Plan<th>Seats<th>Price<tr><td>Team<td>5<td><s>£12</s> £8*</table>",
            "~~£12~~ £8",
            "Team › Price",
        ),
        (
            "<div class='card'><div>Solo</div><p>£4</p><p>One seat</p></div>"
            "<div class='card'><div>Team</div><p>£8*</p><p>Five seats</p></div>",
            "£8",
            "Team",
        ),
        ("<h2>Solo</h2><p>£4</p><h2>Team</h2><h3>A month*</h3>", "A month", "Team"),
    ],
)
def test_a_claim_says_where_it_stands(content, text, context):
    [caveat] = extract(f"<main>{content}<p>* In May.</p></main>").caveats
    assert [(claim.text, claim.context) for claim in caveat.claims] == [(text, context)]


@attrs.frozen
class Paragraphs:
    def select(self, page):
        return Scope(page.find("main")[0], page.find("p"))


def test_a_kept_note_brings_its_claim_from_the_region_only():
    markup = "<div>Sale*</div><main><div>Half price*</div><p>Tea.</p><p>* In May.</p></main>"
    result = testing.run(markup, Paragraphs())
    assert "Half price" in result.text and "Sale" not in result.text


def test_what_a_reviewer_removed_stays_removed():
    assert "twelve" not in extract(exclude=["//ol"]).render("markdown")
    result = extract(exclude=["//main/p[2]"])
    assert "Setup" not in result.render("markdown") + repr(result.caveats)


def test_caveats_survive_json_and_pickling():
    result = extract()
    for copy in (Result.from_json(result.to_json()), pickle.loads(pickle.dumps(extract()))):
        assert copy.caveats == result.caveats
        assert copy.render("markdown") == result.render("markdown")


def test_a_result_stored_without_caveats_gives_its_notices():
    result = Result.from_json((ROOT / "tests/stored/result-1.json").read_bytes())
    assert result.notices
    assert [(c.text, c.kind, c.place) for c in result.caveats] == [
        (notice.text, notice.kind, "notice") for notice in result.notices
    ]


def test_a_held_page_has_none():
    assert extract(scope="//nothing").caveats == ()


def test_a_tied_notice_shows_its_mark_and_its_claim():
    shown = extract().render("text")
    assert "1. For twelve months. (About: Plans, Fibre, “Only $30 a month”)" in shown


def test_an_inferred_tie_says_so():
    markup = (
        "<main><h2>Family</h2><p>The family plan costs $12 a month.</p></main>"
        "<footer>The Family plan is subject to change without notice.</footer>"
    )
    assert "(Probably about: “The family plan costs $12 a month”)" in extract(markup).render("text")


def test_a_claim_stays_text_in_markdown():
    markup = "<main><p>&lt;b&gt;[a](b) is free†</p></main><footer>† In May.</footer>"
    assert extract(markup).render("markdown").count(r"\[a\](b)") == 2


@attrs.frozen
class Tooltips:
    tie: ClassVar[str] = "mark"

    def find_ties(self, page, text):
        for claim, note in zip(page.find("abbr"), page.find("small"), strict=False):
            yield Tie(text.range_of(note), text.range_of(claim), mark="i", keep_together=True)


def test_a_third_party_finder_ties_and_brings():
    markup = "<main><p><abbr>Unlimited</abbr> tea</p></main><small>Two pots a day.</small>"
    testing.check_tie_finder(Tooltips(), [markup])
    [caveat] = testing.run(markup, Tooltips(), profile="reference").caveats
    assert (caveat.text, caveat.place) == ("Two pots a day.", "notice")
    assert [(claim.text, claim.tie) for claim in caveat.claims] == [("Unlimited", "mark")]


def finder_of(answer, tie="mark"):
    return attrs.make_class(
        "Finder",
        {},
        frozen=True,
        class_body={"tie": tie, "find_ties": lambda self, page, text: answer()},
    )()


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("words", "not a Tie"),
        (Tie(TextRange(0, 10**9), TextRange(0, 1)), "outside the page's text"),
        (Tie(None, TextRange(0, 1)), "neither a caveat nor a mark"),
    ],
)
def test_a_wrong_answer_fails_the_page_and_names_the_finder(answer, fault):
    with pytest.raises(PluginError, match=f"Finder.*{fault}"):
        testing.run(OFFER, finder_of(lambda: [answer]))


def test_the_contract_refuses_a_caveat_that_is_its_own_claim():
    @attrs.frozen
    class Circular:
        def find_ties(self, page, text):
            return [Tie(text.range_of(ln), text.range_of(ln)) for ln in text.content_lines()]

    with pytest.raises(testing.ContractError, match="to itself"):
        testing.check_tie_finder(Circular())


def test_wording_in_the_content_is_read_only_when_caveats_are():
    asked = []
    result = testing.run(
        "<main><p>Tea.</p></main>", finder_of(lambda: asked.append(1) or [], "wording")
    )
    result.render("markdown")
    assert asked == []
    assert result.caveats == result.caveats == () and asked == [1]
