"""A notice is whole sentences, belongs to the page, and never comes without its offer."""

import pytest

import smallprint

PROSE = "<p>The flask keeps tea hot from breakfast until well after the summit. It costs £42.</p>"
TERMS = "Offer valid until 30 April. Exclusions apply."


def extract(after, content=PROSE):
    return smallprint.extract(f"<body><main>{content}</main>{after}</body>", scope="//main")


def notices(after, content=PROSE):
    return [" ".join(notice.text.split()) for notice in extract(after, content).notices]


@pytest.mark.parametrize(
    ("offer", "condition"),
    [
        ("Save 20% on all boots", TERMS),
        ("Free engraving", TERMS),
        ("10 € Rabatt auf alle Zelte", "Nur für Neukunden und nicht mit Aktionen kombinierbar."),
        ("全场八折，满200元包邮", "优惠仅限新用户，不可与其他活动叠加。"),
    ],
)
@pytest.mark.parametrize("shape", ["<div><b>{}</b><p>{}</p></div>", "<p>{}!<br>{}</p>"])
def test_a_condition_brings_its_offer(shape, offer, condition):
    [notice] = notices(shape.format(offer, condition))
    assert notice.startswith(offer)
    assert notice.endswith(condition)


def test_a_marked_condition_brings_the_offer_that_has_its_mark():
    after = f"<div><p>20% off all tents*</p></div>{'<p>A walk</p>' * 9}<p>* {TERMS}</p>"
    assert notices(after) == ["20% off all tents*", f"* {TERMS}"]
    assert notices(after, "<p>The flask costs £42*</p>") == [f"* {TERMS}"]


def test_the_terms_of_a_newsletters_reward_stay_in_the_ledger():
    box = "<div><p>Join our list for 10% off*</p><input type='email'></div>"
    assert notices(f"{box}{'<p>A walk</p>' * 9}<p>* {TERMS}</p>") == []


def test_a_line_that_offers_nothing_is_not_brought():
    assert notices(f"<div><p>Harbour House, Quay Street</p><p>{TERMS}</p></div>") == [TERMS]


@pytest.mark.parametrize(
    "box",
    [
        "<div role='dialog'><h4>{}</h4><p class='disclaimer'>{}</p></div>",
        "<nav><div><div>{}</div><div class='disclaimer'>{}</div></div></nav>",
        "<div class='related'><a href='/x'>{}</a><p>{}</p></div>",
        "<div class='promo'><h3>{}</h3><small>{}</small></div>",
    ],
)
def test_terms_in_a_box_come_with_its_subject(box):
    [notice] = notices(box.format("Our partner's second-hand shop", TERMS))
    assert notice.startswith("Our partner's second-hand shop")


def test_terms_deep_in_a_dialog_stay_in_the_ledger():
    story = "<p>Twice Round has sold used boots and tents from its shed for many years.</p>" * 8
    result = extract(f"<div role='dialog'>{story}<p class='disclaimer'>{TERMS}</p></div>")
    assert not result.notices
    assert TERMS in [entry.text for entry in result.omitted]


@pytest.mark.parametrize(
    "markup",
    [
        f"<div class='comment'><p>{TERMS}</p></div>",
        "<div><p>New subscribers only. Unsubscribe at any time.</p><input type='email'></div>",
        f"<div aria-modal='true'><h2>Refund policy</h2><p>{TERMS}</p></div>",
        f"<nav><div><p>Save 20% on loans*</p><p>*{TERMS}</p></div></nav>",
        f"<div><p>Sign up and get 10% off*</p><p>*{TERMS}</p></div>",
        "<p class='disclaimer'>You are leaving our website. We do not endorse the other site.</p>",
        "<footer><p>Tarnwick® is a registered trademark of Tarnwick Holdings.</p></footer>",
        "<footer><p>© 2026 Tarnwick GmbH. Alle Rechte vorbehalten.</p></footer>",
        "<footer><p>Hosting by Cloudloft. Powered by Inkpress.</p></footer>",
        "<footer><p>This newsletter is sponsored by:</p></footer>",
        "<div class='disclaimer'><p>Warning:</p></div>",
    ],
)
def test_what_is_not_the_pages_own_caveat_is_no_notice(markup):
    assert notices(markup) == []


def test_a_platforms_statement_that_a_user_wrote_the_text_is_kept():
    assert len(notices("<p>声明：本文由用户上传，本平台仅提供信息存储服务。</p>")) == 1


@pytest.mark.parametrize("text", ["Warning:", "But we didn't stop there.", "但我们没有止步。"])
def test_a_label_or_a_contrast_in_the_content_is_no_caveat(text):
    assert extract("", f"{PROSE}<p>{text}</p>").caveats == ()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A minimum purchase of 20 seats is required for", "Ledger Foundry."),
        ("Alle Angaben ohne Gewähr, Irrtümer und", "Änderungen vorbehalten."),
        ("本文仅供参考，不构成任何", "投资建议。"),
    ],
)
def test_a_line_break_inside_a_sentence_does_not_cut_the_notice(first, second):
    [notice] = notices(f"<footer><p>{first}<br>{second}</p></footer>")
    assert notice.startswith(first)
    assert notice.endswith(second)


def test_a_sentence_that_runs_into_the_next_paragraph_is_whole():
    parts = ("No part of this site may be reproduced", "unless the editor has agreed to it.")
    [notice] = notices("<footer><p>{}</p><p>{}</p></footer>".format(*parts))
    assert notice.startswith(parts[0])
    assert notice.endswith(parts[1])


def test_a_widgets_label_is_no_part_of_a_notice():
    assert notices("<p><span>来源：海港日报</span> <span>分享到：</span></p>") == ["来源：海港日报"]


def test_a_site_s_terms_of_trade_are_no_limitation_of_a_thread():
    footer = "<footer><p>Prices are not guaranteed and may change without notice.</p></footer>"
    thread = "".join(
        f"<div class=post><a class=username href=/u/{name}>{name}</a><time>2 May 2026</time>"
        f"<div class=message>{name} says that the flask kept tea hot on the summit.</div></div>"
        for name in ("Ada", "Ben", "Cy")
    )
    assert (len(notices(footer)), notices(footer, thread)) == (1, [])


@pytest.mark.parametrize(
    "text",
    [
        "You are reading the documentation of an unreleased version.",
        "The views expressed here are the writers' own.",
    ],
)
def test_a_sidebar_marked_up_as_a_menu_may_speak_of_the_page(text):
    assert notices(f"<div role='navigation'><p>{text}</p></div>") == [text]


def test_a_piece_of_a_generated_name_is_no_place():
    assert notices(f"<div id='col6k2bv'><p>{TERMS}</p></div>") == [TERMS]


def test_the_terms_of_an_account_s_credit_come_with_it_and_it_is_no_caveat():
    offer = "Sign up and get £50 in credit*"
    result = extract(f"<div><p>{offer}</p><p>*{TERMS}</p></div>")
    assert [notice.text for notice in result.notices] == [f"{offer}\n*{TERMS}"]
    apart = extract(f"<div><p>{offer}</p>{'<p>A walk</p>' * 9}<p>*{TERMS}</p></div>")
    assert [caveat.text for caveat in (*result.caveats, *apart.caveats)] == [TERMS, TERMS]


def test_a_copyright_line_above_a_disclaimer_is_no_part_of_it():
    text = "Disclaimer: Members are solely responsible for what they post."
    above = "© 2026 Tarnwick Boards. All rights reserved. See our rates. 12"
    assert notices(f"<footer><p>{above}<br>{text}</p></footer>") == [text]


def test_a_condition_that_is_a_link_is_not_trimmed_as_a_menu():
    link = "<a href='#terms'>Terms and conditions apply.<span> Go to note</span></a>"
    [notice] = notices(f"<footer><p>Add a hotel and save more. {link}</p></footer>")
    assert "conditions apply" in notice


def test_a_platforms_statement_is_kept_in_english_too():
    text = "This story was uploaded and posted by a user. We merely provide information storage."
    assert [notice.kind for notice in extract(f"<p>{text}</p>").notices] == ["disclosure"]


@pytest.mark.parametrize(
    "markup",
    [
        "<footer><p class='disclaimer'>© 2026 Tarnwick. All rights reserved.</p></footer>",
        "<p>Quelle: Unsplash, Foto von Mira Olt</p>",
        "<p><small>* Are you a U.S. resident, or eligible to become one?</small></p>",
        "<footer><p>We are committed to making this site accessible to the public.</p></footer>",
    ],
)
def test_a_credit_a_question_or_a_pledge_is_no_notice(markup):
    assert notices(markup) == []


def test_a_fair_use_limit_is_no_licence():
    [notice] = extract("<footer><p>† Subject to a fair use limit of 2 TB.</p></footer>").notices
    assert notice.kind == "limitation"


def test_a_marked_offer_in_the_content_is_a_claim_and_no_caveat():
    note = "首两个月优惠价，之后恢复为每月129元。"
    content = f"<h1>月卡：每月79元</h1><p>月卡每月79元①，有效期内不限次数入场。</p><p>①{note}</p>"
    assert [caveat.text for caveat in extract("", content).caveats] == [note]


def test_a_banner_for_the_shops_credit_card_stays_in_the_ledger():
    banner = f"<div role=marquee><p>{{}}</p><p>{TERMS}</p></div>"
    assert notices(banner.format("Get $100 off when you are approved for our Visa card")) == []
    assert len(notices(banner.format("Get $100 off all tents"))) == 1


@pytest.mark.parametrize("lead", ["For flasks with a copper lid:", "铜盖水壶："])
@pytest.mark.parametrize("between", ["", "<b>State warning</b><br>"])
def test_a_notice_brings_the_words_that_say_what_it_is_about(lead, between):
    warning = "This product is not intended to diagnose, treat, cure or prevent any disease."
    [notice] = notices(f"<footer><p>{lead}<br>{between}{warning}</p></footer>")
    assert notice.startswith(lead) and notice.endswith(warning)
    assert notices(f"<footer><p>Harbour House<br>{warning}</p></footer>") == [warning]
