"""The built-in tie finders."""

import pytest

import smallprint
from pages import page
from smallprint.text import is_citation

NOTE = "First year only, then the full price."


def extract(content, footer="", **options):
    markup = page(f"<main>{content}</main><footer>{footer}</footer>")
    return smallprint.extract(markup, scope="//main", **options)


def ties(content, footer="", tie="mark"):
    caveats = extract(content, footer).caveats
    return [(k.text, c.mark, c.text) for c in caveats for k in c.claims if k.tie == tie]


def unmatched(content, footer=""):
    return [i.message for i in extract(content, footer).review if i.code == "unmatched-mark"]


@pytest.mark.parametrize(
    ("mark", "note", "label"),
    [
        ("*", f"<p>* {NOTE}</p>", "*"),
        (" *", f"<p>*{NOTE}</p>", "*"),
        ("**", f"<p>* Another note here.<br>** {NOTE}</p>", "**"),
        ("†", f"<p>*Another note here. †{NOTE} ‡And a third.</p>", "†"),
        ("＊", f"<p>* {NOTE}</p>", "*"),
        ("※1", f"<p>※2 Another note here.</p><p>※1 {NOTE}</p>", "※1"),
        ("¹", f"<p>¹{NOTE}</p>", "1"),
        ("⁽¹⁾", f"<p>⁽¹⁾ {NOTE}</p>", "1"),
        ("<i>Footnote </i><sup>1</sup>", f"<p><i>Footnote </i><sup>1</sup> {NOTE}</p>", "1"),
        ("[1]", f"<p>[1] {NOTE}</p>", "1"),
        ("（注1）", f"<p>注1：{NOTE}</p>", "1"),
        ("①", f"<p>① {NOTE}</p>", "1"),
        ("<sup>†</sup>", f"<div><span>†</span><p>{NOTE}</p></div>", "†"),
        ("<sup>2</sup>", f"<p><sup>2</sup> {NOTE}</p>", "2"),
        ("<sup>(2)</sup>", f"<p>(1) Another note here.</p><p>(2) {NOTE}</p>", "2"),
        ("<sup>1</sup>", f"<p>1. {NOTE}</p>", "1"),
        ("<sup>2</sup>", f"<ol><li>Another note here.<li>{NOTE}</ol>", "2"),
        ("<sup>7</sup>", f"<ol class='legal' start='7'><li>{NOTE}</ol>", "7"),
        ("<span style='vertical-align:super'>1</span>", f"<p>1. {NOTE}</p>", "1"),
        ("<sup><a href='#n1'>1</a></sup>", f"<p id='n1'>{NOTE}</p>", "1"),
    ],
)
def test_a_kept_claim_brings_the_note_of_its_mark(mark, note, label):
    assert ties(f"<p>It is quick. Pay £8 a month{mark}</p>", note) == [
        ("Pay £8 a month", label, NOTE)
    ]


def test_a_mark_belongs_to_the_words_before_it():
    notes = "<p>† With AutoPay.</p><p>‡ Expires in May.</p>"
    assert ties("<p>Pay $50 a month† and a gift card‡ is yours, with no wait.</p>", notes) == [
        ("Pay $50 a month", "†", "With AutoPay."),
        ("a gift card is yours", "‡", "Expires in May."),
    ]


def test_a_raised_number_after_a_full_stop_ends_its_sentence():
    notes = "<p><sup>1</sup> In the lab.</p><p><sup>2</sup> Fresh water.</p>"
    found = ties("<p>It lasts a day.<sup>1</sup> It is light. It floats.<sup>2</sup></p>", notes)
    assert [claim for claim, _, _ in found] == ["It lasts a day.", "It floats."]


def test_two_marks_in_one():
    notes = "<p><sup>3</sup> In the lab.</p><p><sup>4</sup> When new.</p>"
    found = ties("<p>It lasts a day<sup>3,4</sup></p>", notes)
    assert found == [("It lasts a day", "3", "In the lab."), ("It lasts a day", "4", "When new.")]


def test_the_nearest_following_note_wins():
    content = "<p>Free tea*</p><p>* One cup.</p><h2>Cakes</h2><p>Free cake*</p><p>* One slice.</p>"
    assert ties(content) == [("Free tea", "*", "One cup."), ("Free cake", "*", "One slice.")]


def test_a_word_that_is_marked_again_keeps_its_note():
    content = (
        "<p>The coat is washable*.</p><p>*By hand, in cold water.</p><h2>Questions</h2>"
        "<p>Yes, the hood is washable*.</p><p>It has our Dry Promise*.</p>"
    )
    assert ties(content, "<p>*Valid for one year.</p>") == [
        ("The coat is washable.", "*", "By hand, in cold water."),
        ("Yes, the hood is washable.", "*", "By hand, in cold water."),
        ("It has our Dry Promise.", "*", "Valid for one year."),
    ]


@pytest.mark.parametrize(
    ("claims", "notes"),
    [
        (["Free delivery", "A gift card"], ["Delivery to the mainland.", "The card lasts a year."]),
        (["全场免费配送", "赠送礼品卡"], ["配送仅限市区。", "礼品卡一年内有效。"]),
    ],
)
def test_notes_that_share_a_sign_go_by_their_words(claims, notes):
    content, footer = (
        "".join(f"<p>{c}*</p>" for c in claims),
        "".join(f"<p>*{n}</p>" for n in notes),
    )
    assert ties(content, footer) == [(c, "*", n) for c, n in zip(claims, notes, strict=True)]


@pytest.mark.parametrize(
    ("mark", "heading"),
    [
        ("*", "<h2>*Offer details</h2>"),
        ("*", "<p><b>* Offer details</b></p>"),
        ("*", "<h3>*活动规则</h3>"),
        ("<sup>1</sup>", "<h2><sup>1</sup> Important information</h2>"),
        ("<sup><a href='#terms'>1</a></sup>", "<h2 id='terms'>Offer details</h2>"),
        ("<a href='#terms'>*</a>", "<h2 id='terms'>Offer details</h2>"),
    ],
)
def test_a_mark_that_leads_to_a_heading_leads_to_the_terms_under_it(mark, heading):
    footer = f"{heading}<p>{NOTE}</p><p>One per home.</p><h2>About us</h2><p>We make tea.</p>"
    [(claim, _, caveat)] = ties(f"<p>Pay £8 a month{mark}</p>", footer)
    assert (claim, caveat) == ("Pay £8 a month", f"{NOTE} One per home.")


def test_claims_and_notes_may_be_parted_only_by_breaks():
    content = "<p>Menu<br>Free tea*<br>*One cup.<br>Free cake*<br>*One slice.</p>"
    assert ties(content) == [("Free tea", "*", "One cup."), ("Free cake", "*", "One slice.")]


def test_a_thousand_numbers_each_find_their_own_note():
    numbers = range(1, 1101)
    content = "".join(f"<p>Offer {n} is free<sup>{n}</sup></p>" for n in numbers)
    notes = "".join(f"<li>For the first {n} buyers." for n in numbers)
    assert ties(content, f"<ol>{notes}</ol>") == [
        (f"Offer {n} is free", str(n), f"For the first {n} buyers.") for n in numbers
    ]


def test_marks_that_share_an_anchor_go_by_their_numbers():
    link = "<sup><a href='#legal'>{}</a></sup>".format
    notes = "<div id='legal'><p>* Logo reused.</p><ol><li>In the lab.<li>Fresh water.</ol></div>"
    found = ties(f"<p>It lasts.{link(1)}</p><p>It floats.{link(2)}</p>", notes)
    assert found == [("It lasts.", "1", "In the lab."), ("It floats.", "2", "Fresh water.")]


def test_notes_under_one_star_go_by_their_titles():
    notes = (
        "<p>*Disclaimers</p><ul><li>Free delivery: Mainland only.<li>Night rate: After ten.</ul>"
    )
    assert ties("<p>Try our night rates*</p>", notes) == [
        ("Try our night rates", "*", "Night rate: After ten.")
    ]


@pytest.mark.parametrize(
    "control",
    [
        "<button aria-haspopup=dialog>Last pair*</button><div>{}</div>",
        "<span aria-describedby=why>Last pair<i>*</i></span><p>Boots.</p><div id=why>{}</div>",
    ],
)
def test_a_mark_on_a_control_has_its_note_in_the_tooltip(control):
    found = ties(f"<div>{control.format(NOTE)}</div>", "<p>*We may refuse any order.</p>")
    assert [caveat for _, _, caveat in found] == [NOTE]


def test_a_clause_far_down_in_a_dialog_answers_no_mark_outside_it():
    dialog = "<div role=dialog><h2>Terms</h2>{}<p>*We may refuse any order.</p></div>".format
    assert ties("<p>Pay £8*</p>", dialog("<p>Send it back within a month.</p>" * 20)) == []
    assert ties("<p>Pay £8*</p>", dialog("")) == [("Pay £8", "*", "We may refuse any order.")]


def test_numbered_notes_that_share_a_paragraph_are_parted():
    notes = "<p><sup>1</sup>In the lab. <sup>2</sup>When new.</p>"
    text = extract(f"<p>It lasts<sup>1</sup> and floats<sup>2</sup></p>{notes}").render()
    assert "[^1]: In the lab.\n\n[^2]: When new." in text


def test_a_note_that_follows_its_claim_in_the_line_needs_no_second_mark():
    found = ties("<p>Open until 1 p.m. *Hours vary by branch</p>")
    assert found == [("Open until 1 p.m.", "*", "Hours vary by branch")]
    assert ties("<p>It was late. *Very* late.</p>") == []


def test_a_note_in_another_box_with_its_own_mark_answers_only_like_claims():
    more = "<p>We make boots.</p>" * 4
    box = "<div><p>The sole lasts*</p><p>*It wears with use.</p></div>"
    found = ties(f"<p>Free delivery*</p><p>A sole that lasts*</p>{more}{box}")
    assert [claim for claim, _, _ in found] == ["A sole that lasts", "The sole lasts"]


def test_a_banner_s_own_note_does_not_qualify_the_price():
    price, note = "<p>Plans start at $30 a month*</p>", "<p>*If you ring before noon.</p>"
    more, claim = "<p>We mend boilers.</p>" * 4, "<p>Visits today*</p>"
    banner = f"<div>{claim}{note}</div>"
    assert "$30" not in str(ties(price + more, banner))
    assert "$30" not in str(ties(banner + more + price))
    assert "$30" in str(ties(price + more, f"<div>{more}{claim}{note}</div>"))


def test_a_note_that_has_its_own_mark_answers_no_claim_below_it():
    box = f"<div>{'<p>We mend boilers.</p>' * 4}<p>Visits today*</p><p>*If that suits.</p></div>"
    markup = page(f"{box}<main><p>Pass that function a char* instead.</p></main>")
    caveats = smallprint.extract(markup, scope="//main").caveats
    assert "char" not in str([claim.text for caveat in caveats for claim in caveat.claims])


def test_chinese_marks():
    found = ties(
        "<p>外观轻薄。续航长达30小时*，支持快充。</p>", "<p>*数据来自实验室，以实际为准。</p>"
    )
    assert found == [("续航长达30小时", "*", "数据来自实验室，以实际为准。")]


@pytest.mark.parametrize(
    "content",
    [
        "<p>A flat of 90 m² or 90 m<sup>2</sup></p>",
        "<p>About 10⁴ or 10<sup>4</sup> cells</p>",
        "<p>Acme™ and Acme<sup>®</sup> on the 2<sup>nd</sup></p>",
        "<p>Only $19<sup>99</sup></p>",
        "<p>So 2*3 is 2 * 3, and *this* or **that** is emphasis</p>",
        "<p>Do (1) this and (2) that, under rule 3(2)</p>",
        "<p>The day ended.</p><p>*</p>",
        "<p>Take 2 * .5 and open *.md</p>",
        "<p>Run <code>ls a*</code></p>",
        "<form><label>Email*</label><input></form><p>Write to us.</p>",
        "<h2>Usage<a href='#usage'>§</a></h2><p><a href='#more'>§</a>More words</p>",
        "<p>A 5* hotel, as § 4 says</p>",
    ],
)
def test_what_is_no_mark(content):
    notes = "".join(f"<p><sup>{mark}</sup> {NOTE}</p>" for mark in ("2", "4", "99", "*"))
    assert ties(content, notes) == [] and unmatched(content) == []


def test_numbered_steps_are_no_notes():
    steps = "<ol><li>Open the box.<li>Plug it in.<li>Wait a minute.</ol>" + "<p>More words.</p>" * 6
    assert ties(f"<p>Setup is free<sup>1</sup></p>{steps}") == []


@pytest.mark.parametrize(
    "note",
    [
        "<a href='/tea'>Tea tables</a>",
        "Source: Tea Council, 2021.",
        "Lee, K. (2019). Tea is good. Leaf Studies 4(2), 11.",
    ],
)
def test_a_citation_is_no_caveat_and_its_mark_is_matched(note):
    content = f"<p>Tea is popular.<sup>1</sup></p><p><sup>1</sup> {note}</p>"
    assert ties(content) == [] and unmatched(content) == []


def test_a_mark_with_no_note_is_flagged_once():
    [message] = unmatched("<p>Free tea†</p><p>Free cake†</p>")
    assert "†" in message and "“Free tea” and 1 more" in message


def test_the_reference_profile_leaves_a_note_in_the_ledger():
    result = extract("<p>Pay £8*</p>", f"<p>* {NOTE}</p>", profile="reference")
    assert result.notices == result.caveats == ()


@pytest.mark.parametrize(
    ("content", "claim", "caveat"),
    [
        (
            "<p>We sell tea. Your first box is free. Offer for new customers only.</p>",
            "Your first box is free.",
            "Offer for new customers only.",
        ),
        (
            "<div><p>$30 a month</p><p>Subject to credit approval.</p></div>",
            "$30 a month",
            "Subject to credit approval.",
        ),
        (
            "<div><p>$9 a month</p><p>Join a live class from home on Monday nights.</p>"
            "<a href='/join'>Join</a><p>Your subscription renews automatically.</p></div>",
            "$9 a month",
            "Your subscription renews automatically.",
        ),
        ("<p>门票一律半价优惠。本活动仅限新用户。</p>", "门票一律半价优惠。", "本活动仅限新用户。"),
    ],
)
def test_a_condition_is_tied_to_the_claim_that_it_follows(content, claim, caveat):
    assert ties(content, tie="wording") == [(claim, None, caveat)]


def test_a_caveat_on_prices_reaches_those_of_its_section_alone():
    content = (
        "<h2>Canoes</h2><p>A day is $15.</p><h2>Boats</h2><p>A day is $90.</p>"
        "<p>They lie along the quay.</p><p>Prices may vary by season.</p>"
    )
    assert ties(content, tie="wording") == [("A day is $90.", None, "Prices may vary by season.")]


def test_terms_on_prices_under_a_table_are_tied_to_its_prices():
    table = "<table><tr><th>Boat<th>A day<tr><td>Canoe<td>$15<tr><td>Yacht<td>$90</table>"
    found = ties(f"{table}<p>Prices are subject to change without notice.</p>", tie="wording")
    assert [claim for claim, _, _ in found] == ["$15", "$90"]


PLANS = "<h2>Solo</h2><p>It costs $5 a month.</p><h2>Family</h2><p>It costs $12 a month.</p>"


@pytest.mark.parametrize(
    ("notice", "claims"),
    [
        ("Family plan prices are subject to change without notice.", ["It costs $12 a month."]),
        ("Family prices are subject to change without notice.", []),
        ("All prices are subject to change without notice.", []),
    ],
)
def test_a_notice_is_tied_to_the_plan_that_it_names(notice, claims):
    [caveat] = extract(PLANS, f"<p>{notice}</p>").caveats
    assert [(claim.text, claim.tie) for claim in caveat.claims] == [(c, "wording") for c in claims]


@pytest.mark.parametrize(
    "sentence",
    [
        "But I may not go again.",
        "This article is not medical advice, and results may vary.",
        "However, the harbour is lovely.",
        "But you don't need a ticket.",
        "You may bring a dog.",
        "But we didn't stop there.",
        "However, it may be slower in winter, depending on the ice.",
        "不过，冬天可能会慢一些。",
    ],
)
def test_when_unsure_it_stays_untied(sentence):
    assert ties(f"<p>The ferry costs $5. {sentence}</p>", tie="wording") == []


def test_a_page_s_only_note_need_not_be_the_first():
    claim, note = "<p>支持IP68<sup>2</sup>级防水。</p>", "<p>2. 防水性能在实验室条件下测得。</p>"
    assert [mark for _, mark, _ in ties(claim, note)] == ["2"]
    assert ties(claim, "<p>2. 联系我们的客服团队</p>") == []


def test_a_chinese_clause_is_named_without_its_headings():
    result = extract("<h2>套餐</h2><p>千兆宽带每月仅需99元*。</p>", "<p>* 仅限新用户首年办理。</p>")
    assert "（针对：“千兆宽带每月仅需99元”）" in result.render("text")


@pytest.mark.parametrize(
    ("note", "cites"),
    [
        ("港口新码头正式启用．海港日报．2024-05-10", True),
        ("优惠仅限新用户．名额有限．2024年有效", False),
    ],
)
def test_a_chinese_title_publisher_and_date_is_a_citation(note, cites):
    assert is_citation(note) == cites


def test_a_bare_address_is_a_citation():
    assert is_citation("⁷ harbourcommons.org.../tide-report")


@pytest.mark.parametrize(
    ("note", "cites"),
    [
        ("Harbour Institute, The State of Small Ports Report, 2023.", True),
        ("Tide Research Centre. Ferries and Fares. May 2024.", True),
        ("Average saving among those asked in our Customer Survey, 2023.", False),
        ("Valid Through 31 December 2025.", False),
    ],
)
def test_a_publisher_a_title_and_a_year_are_a_citation(note, cites):
    assert is_citation(note) == cites


def test_a_label_in_a_picture_is_no_mark_of_a_numbered_line_elsewhere():
    steps = "<p>1.余额可以抵扣。</p><p>2.余额不能提现。</p>"
    assert ties("<p>先点击①处的按钮，再导出文件，如②所示。</p>", steps) == []


def test_a_note_in_a_post_answers_only_the_marks_of_that_post():
    post = (
        "<div class=post><a class=username href=/u/{0}>{0}</a><time>2 May 2026</time>"
        "<div class=message>{1}</div></div>"
    ).format
    thread = (
        post("Ada", "<p>The compiler takes a char* and gives up.</p>")
        + post("Ben", "<p>My compiler never fails*</p><p>*Once the compiler ran out of disk.</p>")
        + post("Cy", "<p>Mine is slow but it has never failed me.</p>")
    )
    assert [claim for claim, _, _ in ties(thread)] == ["My compiler never fails"]
