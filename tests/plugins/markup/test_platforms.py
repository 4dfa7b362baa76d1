"""What forums and blogs write in ways of their own."""

import pytest

from pages import article, left_out, markdown


def test_a_forum_s_anti_copy_noise_is_not_prose():
    noise = "<font class=jammer>4 p) X1 w# c</font><br><span hidden>' h8 T; r0 E</span>"
    result = article(f"<p>先浇透水。{noise}再上肥。<span hidden>only for members</span></p>")
    assert result.text.startswith("先浇透水。\n再上肥。") and "only for members" in result.text
    assert [reason for reason, _ in left_out(result)] == ["anti-copy-noise"] * 2


def test_a_paper_s_table_of_spans_and_its_listing():
    row = (
        "<span class=ltx_tr><span class=ltx_td>{}</span><span class=ltx_td>{}</span></span>".format
    )
    assert article(f"<span class=ltx_tabular>{row(1, 2)}{row(3, 4)}</span>").text == "1\t2\n3\t4"
    line = "<div><span class=ltx_tag_listingline>{}</span>{}</div>".format
    listing = f"<div class=ltx_listing>{line(1, 'if a:')}{line(2, '  b')}</div>"
    assert markdown(listing) == "```\nif a:\n  b\n```"


@pytest.mark.parametrize(
    "quotation",
    [
        "<div class=quote>Is it dry?</div>",
        "<div class=bbcode_quote>Is it dry?</div>",
        "<div component=post/parent>Is it dry?</div>",
        "<div class=quote><blockquote>Is it dry?</blockquote></div>",
        "<blockquote><p class=quote>Is it dry?</p></blockquote>",
    ],
)
def test_what_a_post_quotes_is_not_its_own_words(quotation):
    assert markdown(f"{quotation}<p>Not yet.</p>") == "> Is it dry?\n\nNot yet."


@pytest.mark.parametrize(
    "box",
    [
        "<div class=get-a-quote>Ask us.</div>",
        "<div class=quote><h2>Ask us.</h2></div>",
        "<div class=quotecontent><div style='display:none'>She lives.</div></div>",
    ],
)
def test_a_price_quote_or_a_spoiler_is_no_quotation(box):
    assert ">" not in markdown(box)
