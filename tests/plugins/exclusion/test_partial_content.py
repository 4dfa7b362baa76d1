import json

import pytest

import smallprint

URL = "https://quay.example/news/pond.html"
TEXT = (
    "<p>The allotment society has rented the field behind the creamery for forty years, and this"
    " spring it dug the pond that its members have argued about for most of them.</p>"
)
CHINESE = "<p>城东老粮库改建的社区图书馆昨天正式开门，馆内保留了原有的木屋架和青砖墙。</p>"
CUT = "<p>Frogs arrived within a fortnight, which surprised nobody who had watched the ditch along"
CUT += " the lane, and the committee now hopes that…</p>"


def declared(is_free):
    facts = {"@type": "NewsArticle", "isAccessibleForFree": is_free}
    return f"<script type='application/ld+json'>{json.dumps(facts)}</script>"


def extract(after="", text=TEXT * 5, head="", url=URL):
    html = (
        f"<html><head><title>A pond</title>{head}</head><body><nav><a href='/'>Home</a></nav>"
        f"<main><h1>A pond</h1>{text}</main>{after}</body></html>"
    )
    return smallprint.extract(html, url=url, scope="//main")


@pytest.mark.parametrize(
    "line",
    [
        "Subscribe to read the rest of this article",
        "To continue reading, please log in or create a free account.",
        "This post is for paying subscribers only",
        "You've reached your limit of free articles this month.",
        "Want to keep reading? Become a member today.",
        "The rest of this story is available to members.",
        "Sign in to read the full story",
        "Jetzt mit Hafenbote Plus weiterlesen",
        "Lesen Sie den vollständigen Artikel mit einem Abo.",
        "Il vous reste 64 % de cet article à lire.",
        "Suscríbete para seguir leyendo",
        "Abbonati per continuare a leggere",
        "Assine para continuar lendo",
        "Log in om verder te lezen",
        "Pozostało jeszcze 80% artykułu",
        "Оформите подписку, чтобы дочитать статью",
        "登录后可阅读全文",
        "本文為付費內容，訂閱後即可繼續閱讀",
        "本文共计3200字，订阅后畅读全文",
        "この記事は有料会員限定です。残り1200文字",
        "구독하시면 기사를 계속 읽으실 수 있습니다.",
    ],
)
def test_a_teaser_is_flagged_and_the_line_that_says_so_stays(line):
    result = extract(f"<div><p>{line}</p><a href='/join'>OK</a></div>")
    assert result.review[0].code == "partial-content"
    assert "subscription" in result.partial
    assert result.text.endswith(line)
    assert not result.notices


def test_the_line_stays_in_place_if_it_is_content():
    result = extract(text=TEXT + "<p>Subscribe to read the rest.</p>")
    assert result.partial
    assert result.text.endswith("Subscribe to read the rest.")
    assert not result.notices


def test_a_part_of_a_post_can_be_locked():
    locked = "<div class='locked'>游客，如果您要查看本帖隐藏内容请回复</div>"
    assert "订阅或登录" in extract(text=CHINESE + locked + CHINESE * 9).partial


@pytest.mark.parametrize(
    "page",
    [
        {"text": TEXT * 5 + CUT, "head": declared(False)},
        {"text": TEXT, "head": declared("False")},
        {"text": TEXT * 5 + CUT, "after": "<p>Already a subscriber? Log in</p>"},
        {"text": TEXT * 5 + CUT, "after": "<p hidden>Subscribe to continue reading</p>"},
    ],
)
def test_weaker_signs_count_if_the_text_breaks_off(page):
    assert extract(**page).partial


@pytest.mark.parametrize(
    "page",
    [
        {},
        {"head": declared(False)},
        {"text": TEXT * 5 + CUT},
        {"text": TEXT * 5 + CUT, "after": "<p>You must log in or register to post.</p>"},
        {"after": "<p>Already a subscriber? Log in</p>"},
        {"after": "<p hidden>Subscribe to continue reading</p>"},
        {"after": "<p>Subscribe to continue reading</p>", "head": declared(True)},
        {"after": "<p>Subscribe now to keep reading and get access to the full archive.</p>"},
        {"after": "<p><a href='/next'>Continue reading</a></p><p>Log in to comment</p>"},
        {"text": TEXT + "<p>Subscribe to continue reading</p>" + TEXT * 5},
        {"text": TEXT * 5 + "<p>Few get past the words “Subscribe to continue reading”.</p>"},
        {"text": CHINESE * 9, "after": "<p>展开阅读全文</p><p>登录后发表评论</p>"},
    ],
)
def test_a_whole_text_is_not_flagged(page):
    result = extract(**page)
    assert result.partial is None
    assert "partial-content" not in [item.code for item in result.review]


@pytest.mark.parametrize(
    "page",
    [
        {"after": "<p>Page: <b>1</b> <a href='?page=2'>2</a> <a href='?page=3'>3</a></p>"},
        {"after": "<div><span>1-10</span> <i>of</i> 20 replies</div>"},
        {"after": "<p>Showing 25–48 of 1,310 results</p>"},
        {"after": "<p>Beiträge 1 bis 15 von 40</p>"},
        {"after": "<p>[1] <a href='pond_2.html'>[2]</a></p>"},
        {"after": "<p>1 <a href='/news/pond-p2.html'>2</a></p>"},
        {"after": "<p><a href='pond_2.html'>下一页</a></p>"},
        {"after": "<p><a href='/news/pond/seite-2'>Nächste Seite</a></p>"},
        {"after": "<p>1 <a href='/other/2'>2</a></p>", "url": None},
        {"after": "<p><a href='pond.html'>1</a> 2</p>", "url": f"{URL}?page=2"},
        {"after": "<p>Page 1 of 3 <a href='?page=2'>Continue ›</a></p>"},
        {"head": "<link rel='next' href='/news/pond/2/'>"},
        {"head": "<link rel='prev' href='?page=3'>", "url": f"{URL}?page=4"},
    ],
)
def test_one_page_of_several_is_flagged(page):
    assert "one page of several" in extract(**page).partial


@pytest.mark.parametrize(
    "page",
    [
        {"head": "<link rel='next' href='/news/bridge.html'>"},
        {"head": "<link rel='next' href='/strip/3'>", "url": "https://quay.example/strip/2"},
        {"after": "<p>1-20 of 20 replies</p>"},
        {"after": "<p>Showing 1-10 of 85 reviews</p>"},
        {"after": "<div id='comments'><p>1-10 of 85 posts</p></div>"},
        {"after": "<p>Frogs filled 1-2 of 10 ditches.</p>"},
        {"after": "<p><a href='/news/pond-2/'>Next</a></p>"},
        {"after": "<p>1 <a href='/news/pond/comment-page-2/'>2</a></p>"},
        {"after": "<div class='comments'><p>1 <a href='?page=2'>2</a></p></div>"},
        {"after": "<p>1 <a href='/latest?page=2'>2</a></p>"},
        {"after": "<p><a href='#slide1'>1</a> <a href='#slide2'>2</a></p>"},
        {
            "after": "<p><a href='notes.html#n1'>1</a> <a href='notes.html#n2'>2</a></p>",
            "url": None,
        },
        {"after": "<p>A walk by the river</p>" * 30 + "<p>1 <a href='?page=2'>2</a></p>"},
        {
            "after": "<p>1 <a href='?page=2'>2</a></p>",
            "head": "<meta property='og:type' content='product'>",
        },
    ],
)
def test_other_numbered_links_are_no_further_pages(page):
    assert extract(**page).partial is None


@pytest.mark.parametrize("exit", ["markdown", "obsidian", "text", "notion"])
def test_every_reading_exit_says_so_after_the_text(exit):
    output = extract(head="<link rel='next' href='?page=2'>").render(exit)
    assert output.rindex("argued about") < output.index("This is one page of several.")


def test_a_chinese_page_says_so_in_chinese():
    result = extract(text=CHINESE * 3, head="<link rel='next' href='?page=2'>")
    assert "内容不完整：这只是多页内容中的一页" in result.render("text")


def test_every_chunk_says_so_once():
    result = extract(head="<link rel='next' href='?page=2'>")
    chunks = result.chunks(max_bytes=300)
    assert len(chunks) > 2
    assert {chunk.text_with_caveats.count(result.partial) for chunk in chunks} == {1}
    records = map(json.loads, result.render("chunks").splitlines())
    assert {record["partial"] for record in records} == {result.partial}


def test_a_stored_result_still_says_so():
    result = extract(head="<link rel='next' href='?page=2'>")
    assert "several" not in result.text
    assert smallprint.Result.from_json(result.to_json()).render() == result.render()
