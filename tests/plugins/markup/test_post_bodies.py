"""Which words of a post are its author's own, and what stands around them."""

import pytest

from pages import article, left_out, markdown, paragraphs_alone
from smallprint.document import Post, block_text, inline_text, walk

SAID = [
    ("ann", "3 May 2024, 10:00", "Does the pump need priming?"),
    ("bo", "3 May 2024, 11:30", "Only the first time you use it."),
    ("cy", "4 May 2024, 09:15", "That worked, thank you very much."),
]
BYLINE = "<div class=head><a href=/u/{0}>{0}</a> <time>{1}</time></div>"


def thread(template, said=SAID):
    return "".join(template.format(*post) for post in said)


def posts(result):
    """Each post as its author, its date and its words, replies aside."""
    return [
        (
            inline_text(post.author),
            inline_text(post.date),
            block_text(block for block in post.blocks if not isinstance(block, Post)),
        )
        for post in walk(result.document.blocks)
        if isinstance(post, Post)
    ]


def test_a_post_that_keeps_its_name_keeps_its_words_but_no_signature_control_or_advertisement():
    post = (
        "<div class=reply><p><a href=/u/{0}>{0}</a> <time>{1}</time></p><div class=text>{2}"
        "<div>Like</div><div class=promo>Pumps by {0}</div></div>"
        "<div class=signature>{0} has been pumping water for more years than most.</div></div>"
    )
    assert posts(paragraphs_alone(thread(post))) == SAID


def test_a_post_brings_the_replies_in_it():
    answers = [("di", "1 天前", "先把水灌满再开机"), ("ed", "2 天前", "我也是这样解决的")]
    reply = "<div class=sub-reply><div><b class=nick>{}</b> <i>{}</i></div><div>{}</div></div>"
    post = "<div class=comment>" + BYLINE + "<p>{2}</p>{3}</div>"
    said = [(*SAID[0], thread(reply, answers)), (*SAID[1], ""), (*SAID[2], "")]
    assert posts(paragraphs_alone(thread(post, said))) == [SAID[0], *answers, *SAID[1:]]


CARD = (
    "<div class={kind}><div class=side><p><a href=/u/{{0}}>{{0}}</a></p><p>1 主题</p><p>5 积分</p>"
    "</div><div class=main><p><time>{{1}}</time></p><div class=text>{{2}}</div></div></div>"
)


def test_an_author_s_card_goes_to_the_ledger():
    result = article(thread(CARD.format(kind="reply")))
    assert posts(result) == SAID
    assert {reason for reason, text in left_out(result) if "积分" in text} == {"post-furniture"}


def test_a_review_keeps_what_it_says_of_its_author():
    assert all(
        "5 积分" in words for *_, words in posts(article(thread(CARD.format(kind="review"))))
    )


@pytest.mark.parametrize("line", ["Re: Pumps", "#12", "12", "Posted {1}", "{0}", "沙发"])
def test_a_line_above_the_body_that_says_nothing_new_is_left_out(line):
    post = f"<div class=reply>{BYLINE}<div class=x>{line}</div><div class=text>{{2}}</div></div>"
    assert posts(article(thread(post))) == SAID


def test_a_subject_of_its_own_stays():
    post = "<div class=reply>" + BYLINE + "<h3>Priming</h3><div class=text>{2}</div></div>"
    assert [words for *_, words in posts(article(thread(post)))] == [
        f"Priming\n\n{words}" for *_, words in SAID
    ]


def test_a_comment_is_no_heading_whatever_its_role():
    body = "<div class=text role=heading aria-level=3><p>{2}</p></div>"
    assert "#" not in markdown(thread(f"<div class=comment>{BYLINE}{body}</div>"))


@pytest.mark.parametrize("source", ["Originally Posted by ann", "引用 @安 发表的:"])
def test_a_quotation_in_a_plain_box_is_marked(source):
    quote = f"<div class=panel><div>{source}</div><div>Prime it?</div></div>"
    post = "<div class=reply>" + BYLINE + "<div class=text>{2}</div></div>"
    text = markdown(thread(post, [SAID[0], ("bo", SAID[1][1], quote + SAID[1][2]), SAID[2]]))
    assert text.count("\n> " + source) == 1 and "Prime it?\n\nOnly the first" in text


def test_what_follows_the_last_post_is_not_its_author_s():
    post = "<div class=reply>" + BYLINE + "<p>{2}</p></div>"
    text = markdown(thread(post) + "<p>The forum closes in June.</p>")
    assert text.endswith("thank you very much.\n\n***\n\nThe forum closes in June.")


def test_a_question_and_its_one_answer_are_posts_though_their_authors_stand_below():
    question = (
        "<div class=ask><p>{2} It is a new one.</p><div><div class=question-author>Posted by "
        "<a href=/u/{0}>{0}</a></div><div>{1}</div></div></div>"
    )
    answer = (
        "<ul><li><p>{2}</p><div class=answer-author><a href=/u/{0}>{0}</a></div><p>{1}</li></ul>"
    )
    result = article(question.format(*SAID[0]) + answer.format(*SAID[1]))
    assert posts(result) == [(*SAID[0][:2], f"{SAID[0][2]} It is a new one."), SAID[1]]


def test_the_field_for_a_name_in_a_form_makes_no_post():
    form = "<form><p class=comment-form-author><label>Name</label></p></form>"
    assert posts(article(BYLINE.format(*SAID[0]) + f"<p>{SAID[2][2]}</p>{form}")) == []


def test_comments_with_linked_subjects_are_no_listing():
    post = "<li class=comment><h4><a href=/c/{0}>On {0}</a></h4>" + BYLINE + "<p>{2}</p></li>"
    assert [post[0] for post in posts(article(f"<ul>{thread(post)}</ul>"))] == ["ann", "bo", "cy"]


def test_a_name_s_element_can_hold_the_date():
    post = "<div class=reply><p><a class=username>{0}<small>{1}</small></a></p><p>{2}</p></div>"
    assert posts(article(thread(post))) == SAID


def test_a_post_with_only_a_picture_is_a_post():
    said = [*SAID, ("di", "5 May 2024, 08:00", "<img src=/pump.jpg alt=Pump>")]
    result = article(thread("<div class=reply>" + BYLINE + "<p>{2}</p></div>", said))
    assert [post[:2] for post in posts(result)] == [post[:2] for post in said]


def test_those_who_voted_for_a_post_wrote_none():
    voters = "<div>Upvoted by <span><a href=/u/x>xavier</a></span> and many other readers</div>"
    result = article(thread(f"<div class=answer>{BYLINE}{voters}<p>{{2}}</p></div>"))
    assert [post[0] for post in posts(result)] == ["ann", "bo", "cy"]


def test_reviews_in_a_closed_panel_have_their_author_day_and_stars():
    review = (
        "<div class=shop-rev><div><span aria-label='4 star review'></span><span class=timestamp "
        "data-content='2024-05-03 10:00 UTC'></span><span class=author>{0}</span></div>"
        "<div class=text>{2}</div></div>"
    )
    result = article(f"<p>A pump.</p><div hidden>{thread(review)}</div>")
    assert "**bo** · 2024-05-03\n\n★ 4\n\n" in result.render("markdown")


@pytest.mark.parametrize(
    "post",
    [
        "<li><p><a class=user_card>{0}</a>:{2}</p><p><i>{1}</i> <a href=#>回复</a></p></li>",
        "<li><div><div><a href=#>回复</a></div><i>{1}</i> <a href=/x>{0}</a></div><p>{2}</p></li>",
    ],
)
def test_a_reply_button_is_neither_an_author_nor_about_the_next_one(post):
    said = [
        ("小雨", "2024-5-3 12:00", "先把水灌满再开机"),
        ("老王", "2024-5-3 12:30", "我也是这样解决的"),
        ("阿飞", "2024-5-4 08:10", "谢谢，已经好了"),
    ]
    found = posts(article(f"<ul class=comments>{thread(post, said)}</ul>"))
    assert [(name, date, words.replace("回复", "").strip()) for name, date, words in found] == said


def test_an_author_s_long_panel_is_not_the_body():
    post = (
        "<div class=reply><p><a href=/u/{0}>{0}</a> <time>{1}</time></p><div class=author-pane>"
        "<div>{0} has a borehole, two pumps, a tank and a long run of pipe to the house.</div>"
        "</div><div class=text>{2}</div></div>"
    )
    assert posts(paragraphs_alone(thread(post))) == SAID


def test_a_byline_in_a_row_of_its_own_stays_above_its_words():
    rows = (
        "<tr class=head><td><a href=/u/{0}>{0}</a></td><td>{1}</td></tr>"
        "<tr class=body><td colspan=2>{2}</td></tr>"
    )
    text = article(f"<table>{thread(rows)}</table>").text
    places = [text.index(part) for name, _, words in SAID for part in (name, words)]
    assert places == sorted(places)


def test_a_shop_s_reply_is_not_the_reviewer_s_own_words():
    review = "<div class=review>" + BYLINE + "<p>{2}</p><div class=review-reply>Sorry.</div></div>"
    assert "priming?\n\n> Sorry." in markdown(thread(review))
