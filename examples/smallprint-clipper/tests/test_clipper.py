import smallprint_clipper
from smallprint_clipper import HtmlExit, MarkedBody, NoContent, Untracked

from smallprint import testing

URL = "https://example.com/tea"
BODY = "<p>Green tea wants water well below the boil, and no more than two minutes.</p>" * 3
PAGE = f"""<title>Tea</title><body><main><p>Trending now</p><div itemprop="articleBody">{BODY}
<p data-nosnippet>Join our newsletter</p>
<p>Try <a rel="sponsored" href="/pot?utm_source=tea&amp;size=a%20b#top">this pot</a>.</p>
</div></main>"""


def test_every_component_keeps_its_contract():
    testing.check_plugin(smallprint_clipper, [PAGE])


def test_the_marked_body_is_the_scope():
    assert testing.run(PAGE, MarkedBody()).scope == "/html/body/main/div"


def test_a_teaser_or_a_list_of_articles_is_left_to_the_next_selector():
    assert MarkedBody(min_characters=1000).select(testing.parse(PAGE)) is None
    assert MarkedBody().select(testing.parse(PAGE + PAGE)) is None


def test_marked_promotions_go_to_the_ledger_and_paid_links_are_flagged():
    result = testing.run(PAGE, MarkedBody(), NoContent())
    reasons = {entry.text: entry.reason for entry in result.omitted}
    assert reasons["Join our newsletter"] == "marked-nocontent"
    assert "A paid link: this pot" in [item.message for item in result.review]


def test_an_article_that_is_marked_as_a_whole_stays():
    result = testing.run(f"<article data-nosnippet>{BODY}</article>", NoContent())
    assert "Green tea" in result.text


def test_only_the_tracking_parameters_go():
    (link,) = testing.run(PAGE, MarkedBody(), Untracked(), url=URL).links
    assert link.url == "https://example.com/pot?size=a%20b#top"
    assert link.resolution.same_origin
    assert "utm_source" in link.href


def test_page_text_stays_text_in_html():
    page = '<article><p>&lt;script&gt; <a href="javascript:go()">go</a></p></article>'
    html = HtmlExit().render(testing.run(page, profile="reference"))
    assert "<p>&lt;script&gt; go</p>" in html
