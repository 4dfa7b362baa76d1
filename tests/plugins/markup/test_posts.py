"""Who said what in a thread, on platforms that no rule names."""

import pytest

from pages import article, left_out, markdown, paragraphs_alone
from smallprint.document import Paragraph, Post, block_text, inline_text, walk

SAID = [
    ("ann", "3 May 2024, 10:00", "Does the pump need priming?"),
    ("bo", "3 May 2024, 11:30", "Only the first time you use it."),
    ("ann", "4 May 2024, 09:15", "That worked, thank you very much."),
]


def outline(blocks):
    """Each post as its author, date and own words, followed by its replies."""
    return [
        (
            inline_text(post.author),
            inline_text(post.date),
            block_text(block for block in post.blocks if not isinstance(block, Post)),
            *outline(post.blocks),
        )
        for post in blocks
        if isinstance(post, Post)
    ]


def thread(template, around="{}", said=SAID):
    markup = around.format("".join(template.format(*post) for post in said))
    markdown(markup)
    return outline(article(markup).document.blocks)


@pytest.mark.parametrize(
    ("template", "around"),
    [
        ("<div><div><a href=/user/{0}>{0}</a> <span>{1}</span></div><p>{2}</p></div>", "{}"),
        ("<li><p>{2}</p><p>by <b class=nickname>{0}</b> on <i>{1}</i></p></li>", "<ol>{}</ol>"),
        ("<li><span>{2}</span> <a href=/u/{0}>{0}</a> <time>{1}</time></li>", "<ul>{}</ul>"),
        (
            "<tr><td><a href='member.php?u=1'>{0}</a></td><td><p>{1}</p><p>{2}</p></td></tr>",
            "<table>{}</table>",
        ),
        (
            "<div class=header>{1}</div>"
            "<div class=reply><p><a href=/u/{0}>{0}</a></p><p>{2}</p></div>",
            "{}",
        ),
        ("<div><h3><a href=/u/{0}>{0}</a> {1}</h3><blockquote class=postcontent>{2}</div>", "{}"),
        ("<x-reply><p><a href=/@{0}>{0}</a> · <i>{1}</i></p><p>{2}</p></x-reply>", "{}"),
        ("<div><div><p>{0}</p><p>{1}</p></div><div class=reply-text>{2}</div></div>", "{}"),
    ],
)
def test_posts_are_found_by_their_repeated_structure(template, around):
    assert thread(template, around) == SAID


@pytest.mark.parametrize("date", ["6 years ago", "3 天前", "发表于 2024-5-6 12:47", "昨天 10:00"])
def test_a_date_is_no_author(date):
    template = "<div><p><a href=/u/{0}>{1}</a> <a href=/u/{0}>{0}</a></p><p>{2}</p></div>"
    said = [(name, date, words) for name, _, words in SAID]
    assert thread(template, said=said) == said


def test_where_an_author_lives_is_no_author():
    post = (
        "<div class=reply><div><div class='small author-location'>Town of {0}</div>"
        "<span class=username>{0}</span> <span>{1}</span></div><p>{2}</p></div>"
    )
    assert [author for author, *_ in thread(post)] == ["ann", "bo", "ann"]


def test_an_editor_is_no_author():
    card = "<div><div>{} <time>{{1}}</time></div><div><a href=/users/1>{}</a></div></div>"
    template = "<div><p>{2}</p>" + card.format("edited", "cy") + card.format("answered", "{0}")
    assert [post[0] for post in thread(template + "</div>")] == ["ann", "bo", "ann"]


def test_the_day_of_joining_is_not_the_date_of_a_post():
    template = (
        "<div><p class=username>{0}</p><p>Joined: 1 Jan 2019, 08:00</p><p>{1}</p><p>{2}</p></div>"
    )
    assert [post[:2] for post in thread(template)] == [post[:2] for post in SAID]


def test_a_reply_stands_inside_what_it_answers():
    post = "<li><p><b class=author>{}</b> <time>{}</time></p><p>{}</p><ol>{}</ol></li>"
    markup = "<ol>" + post.format(*SAID[0], post.format(*SAID[1], "")) + post.format(*SAID[2], "")
    assert markdown(markup + "</ol>") == (
        "***\n\n**ann** · 3 May 2024, 10:00\n\nDoes the pump need priming?\n\n"
        "> **bo** · 3 May 2024, 11:30\n>\n> Only the first time you use it.\n\n"
        "***\n\n**ann** · 4 May 2024, 09:15\n\nThat worked, thank you very much."
    )


def test_indentation_nests_replies_too():
    template = "<tr><td indent={3}></td><td><p><a href='user?id=1'>{0}</a> {1}</p><p>{2}</p></tr>"
    said = [(*post, depth) for post, depth in zip(SAID, (0, 1, 0), strict=True)]
    assert thread(template, "<table>{}</table>", said) == [(*SAID[0], SAID[1]), SAID[2]]


def test_a_post_with_no_name_is_not_taken_for_the_one_before_it():
    template = "<div class=answer><p><a href=/u/1>{0}</a> {1}</p><p>{2}</p></div>"
    found = thread(template, "{}<div class=answer><p>By a deleted account.</p></div>")
    assert found == [*SAID, ("", "", "By a deleted account.")]


def test_the_words_that_join_a_byline_go_to_the_ledger():
    post = "<div><p>by <a href=/u/1>{}</a> <time>{}</time> #1</p><p>{}</p></div>"
    result = article("".join(post.format(*said) for said in SAID))
    assert {reason for reason, _ in left_out(result)} == {"post-furniture"}


@pytest.mark.parametrize(
    "template",
    [
        "<div><h2><a href=/{1[0]}{0}>{2}</a></h2><p><a href=/author/{0}>{0}</a> {1}</p>"
        "<p>Go.</p></div>",
        "<div><div><p>{0}</p><p>{1}</p></div><div class=talk>{2}</div></div>",
        "<div><p>As <a href=/u/{0}>{0}</a> told us</p><p>{1}</p><p>{2}</p></div>",
    ],
    ids=["listing", "timetable", "sentence"],
)
def test_what_only_resembles_a_thread(template):
    assert thread(template) == []


def test_a_thread_of_any_depth_loses_no_name():
    post = "<div><p><b class=author>user{0}</b> 3 days ago</p><p>Words, the {0}th time.</p>"
    result = article("".join(map(post.format, range(70))))
    assert all(f"user{number}\n" in result.text + "\n" for number in range(70))
    assert any(isinstance(block, Paragraph) for block in walk(result.document.blocks))


FILE = "<div class=file><dl><dt><a href=/{0}>{0}.zip</a><dd>{1} KiB</dl></div>"


@pytest.mark.parametrize(
    ("before", "after"),
    [("<hr>", ""), ("", "<hr><p>Log below.</p>"), ("", FILE.format("a", 1) + FILE.format("b", 2))],
)
def test_rules_only_part_the_posts(before, after):
    words = "<div><a href=/u/{0}>{0}</a> {1}</div><p>{2}</p>"
    post = f"<div class=reply>{before}{words}{after}</div>"
    assert markdown("".join(post.format(*said) for said in SAID)).split().count("***") == 3


def test_a_post_brings_its_date_and_its_quotation_from_outside_the_scope():
    post = (
        "<div class=reply><div><b class=author>{}</b> <time>{}</time></div>"
        "<div><blockquote>Ann wrote:</blockquote><p>{}</p></div></div>"
    )
    result = paragraphs_alone("".join(post.format(*said) for said in SAID))
    expected = [(author, date, f"Ann wrote:\n\n{words}") for author, date, words in SAID]
    assert outline(result.document.blocks) == expected


def test_a_date_that_a_script_would_write_is_shown():
    post = (
        "<div class=reply><div><a href=/user/{0}>{0}</a>"
        "<span class=timeago title=2024-05-03T10:00:00Z></span></div><p>{2}</p></div>"
    )
    assert markdown("".join(post.format(*said) for said in SAID)).count("** · 2024-05-03") == 3


def test_a_date_in_a_header_before_its_post_is_that_post_s():
    post = (
        "<div class=reply-header><span>{1}</span></div><!-- header -->"
        "<div class=reply><div><a href=/user/{0}>{0}</a></div><p>{2}</p></div>"
    )
    assert thread(post) == SAID


def test_the_turns_of_a_chat_are_parted():
    answer = "Prime it once, by filling the body with water until no more air comes out of the top."
    turn = f"<div><div class=user-message>{{}}</div></div><div><p>{answer}</p></div>"
    found = thread(turn, "<div>{}</div>", [("How?",), ("Again?",)])
    assert [words for _, _, words in found] == ["How?", answer, "Again?", answer]


def test_a_post_does_not_take_the_date_of_a_comment_under_it():
    template = (
        "<div itemtype=https://schema.org/Answer><p>{2}</p><div>{1}</div>"
        "<div><a href=/users/{0}>{0}</a></div>"
        "<div itemtype=https://schema.org/Comment><time>2 days ago</time></div></div>"
    )
    assert [post[:2] for post in thread(template)] == [said[:2] for said in SAID]


def test_the_only_reply_of_a_thread_is_nested():
    def post(name, words, reply=""):
        byline = f"<div class=h><a href=/u/{name}>{name}</a> <span>6 年前</span></div>"
        return f"<div class=c>{byline}<div class=b><p>{words}</p></div>{reply}</div>"

    thread = post("小明", "路由器每晚掉线。", post("老王", "换个信道试试。"))
    thread += post("阿花", "先升级固件吧。") + post("大刘", "我换了一台新的。")
    assert outline(article(thread).document.blocks)[0] == (
        *("小明", "6 年前", "路由器每晚掉线。"),
        ("老王", "6 年前", "换个信道试试。"),
    )


def test_an_author_s_card_is_not_the_post():
    card = "<div><div><a href=/users/{0}>{0}</a></div><div>Member</div><div>{1}</div></div>"
    said = [(name, date, f"{words} It took a whole afternoon.") for name, date, words in SAID]
    found = thread(f"<div class=answer><p>{{2}}</p><div><p>Share</p>{card}</div></div>", said=said)
    assert [(name, words.partition("\n")[0]) for name, _, words in found] == [
        (name, words) for name, _, words in said
    ]


def test_a_date_that_is_repeated_for_machines_is_given_once():
    template = (
        "<div class=reply><p>{2}</p><p><a href=/u/{0}>{0}</a></p>"
        "<div hidden>2024-05-03 10:00:00</div><div>Commented <span>{1}</span></div></div>"
    )
    assert thread(template) == SAID


def test_an_editor_s_name_brings_the_words_that_say_so():
    post = (
        "<div class=reply><div><a href=/u/{0}>{0}</a> {1}</div><p>{2}</p>"
        "<div><div>edited later</div><p><a href=/u/cy>cy</a></p></div></div>"
    )
    result = paragraphs_alone("".join(post.format(*said) for said in SAID))
    assert [words for _, _, words in outline(result.document.blocks)] == [
        f"{words}\n\nedited later\n\ncy" for _, _, words in SAID
    ]


def test_the_controls_in_the_line_of_a_date_are_left_out():
    template = (
        "<div class=reply><p><a href=/u/{0}>{0}</a></p>"
        "<p><em>{1}</em><i>|</i><a href=/only>只看该作者</a> <b>来自北京</b></p><p>{2}</p></div>"
    )
    assert thread(template) == [(name, date, f"来自北京\n\n{words}") for name, date, words in SAID]


def test_other_components_can_ask_for_the_posts_in_a_part_of_the_page():
    post = "<div class=reply><p><a href=/u/{0}>{0}</a> {1}</p><p>{2}</p></div>"
    read = article("".join(post.format(*said) for said in SAID)).evidence._fates.page
    (unit,) = read.markup.units_in(read.css(".reply")[1:2])
    assert (unit.kind, read.text(*unit.name)) == ("post", "bo")


def test_a_date_keeps_the_year_that_has_its_own_element():
    post = "<div class=reply><p><a href=/u/{0}>{0}</a> {1}</p><p>{2}</p></div>"
    said = [(name, "<b>May 3</b>, <b>2021</b> <b>10:00</b>", words) for name, _, words in SAID]
    assert {date for _, date, _ in thread(post, said=said)} == {"May 3, 2021 10:00"}


def test_an_editor_whose_card_comes_first_is_not_the_author():
    card = "<div><div><a href=/users/{0}>{0}</a></div><time>{1}</time></div>".format
    cards = card("moss", "edited May 9, 2024") + card("{0}", "answered {1}")
    posts = thread(f"<div class=answer><p>{{2}}</p><div>{cards}</div></div>")
    assert [author for author, _, _ in posts] == ["ann", "bo", "ann"]
