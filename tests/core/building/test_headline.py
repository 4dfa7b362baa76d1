"""The Document opens with the page's headline as its one top heading."""

import pytest

import smallprint
from pages import URL, page, rendered
from smallprint.verification import verify

TITLE = "Winter ferry times"
LONG = "The ferry runs four times a day from November, and the last boat leaves at five. " * 4


def result(markup, title=f"{TITLE} | Harbour notes", **options):
    markup = page(f"<article>{markup}</article>", head=f"<title>{title}</title>")
    found = smallprint.extract(markup, URL, scope="//article", **options)
    assert verify(found) == []
    return found


def blocks(markup, **options):
    return result(markup, **options).render("markdown").strip().split("\n\n")


@pytest.mark.parametrize(
    "headline",
    ["<h1>{}</h1>", "<h2>{}</h2>", "<div><b>{}</b></div>", "<blockquote><h1>{}</h1></blockquote>"],
)
def test_the_headline_comes_first_however_it_is_marked_up(headline):
    markup = f"<p>Travel</p>{headline.format(TITLE)}<p>Four a day.</p>"
    assert blocks(markup) == [f"# {TITLE}", "Travel", "Four a day."]


def test_a_headline_is_known_by_the_first_part_of_the_title():
    found = blocks("<div>冬季渡轮</div><p>每天四班。</p>", title="冬季渡轮 | The Harbour Post")
    assert found == ["# 冬季渡轮", "每天四班。"]


def test_a_headline_that_differs_from_the_title_is_still_the_headline():
    assert blocks("<h1>Fewer boats</h1><p>Four a day.</p>") == ["# Fewer boats", "Four a day."]


@pytest.mark.parametrize(
    "header",
    [
        "<header><h1>{}</h1><p>Fewer boats</p></header>",
        "<h1>{}</h1><p class='post-subtitle'>Fewer boats</p>",
    ],
)
def test_the_subtitle_follows_the_headline(header):
    markup = f"<p>Travel</p>{header.format(TITLE)}<p>Four a day.</p>"
    assert blocks(markup) == [f"# {TITLE}", "Fewer boats", "Travel", "Four a day."]


def test_other_top_headings_go_down_a_level_with_their_sections():
    markup = f"<h1>{TITLE}</h1><h2>Why</h2><h1>Fares</h1><h2>Cars</h2><ul><li><h1>Vans</h1></ul>"
    assert blocks(markup) == [f"# {TITLE}", "## Why", "## Fares", "### Cars", "- ## Vans"]


def test_of_several_top_headings_the_one_like_the_title_is_the_headline():
    markup = f"<h1>Travel</h1><p>{LONG}</p><h1>{TITLE}</h1>"
    assert blocks(markup)[:2] == [f"# {TITLE}", "## Travel"]


@pytest.mark.parametrize("title", [TITLE, "冬季渡轮时刻表"])
def test_the_title_stands_in_outside_the_text(title):
    found = result(f"<p>{LONG}</p><h1>Fares</h1>", title=f"{title} | Pier")
    assert found.render("markdown").startswith(f"# {title}\n\nThe ferry")
    assert "\n## Fares" in found.render("markdown")
    assert title not in found.text


def test_a_title_that_stands_in_stays_text():
    title = "*Cheap* [fares](javascript:x) &lt;b&gt;now&lt;/b&gt; #"
    [heading] = rendered(result("<p>Four.</p>", title=title).render("markdown")).xpath("//h1")
    assert (heading.text, len(heading)) == ("*Cheap* [fares](javascript:x) <b>now</b> #", 0)


def test_the_title_does_not_bring_back_an_excluded_headline():
    assert blocks(f"<h1>{TITLE}</h1><p>Four a day.</p>", exclude=["//h1"]) == ["Four a day."]


def test_an_item_that_shows_the_title_stays_in_its_list():
    assert blocks(f"<ul><li>{TITLE}<li>Fares</ul>") == [f"# {TITLE}", f"- {TITLE}\n- Fares"]


def test_a_fragment_keeps_its_headings_as_written():
    found = smallprint.extract(page("<p>a</p><h1>b</h1><h1>c</h1>"), scope="//body")
    assert found.render("markdown") == "a\n\n# b\n\n# c\n"


def test_the_title_is_not_read_for_content_that_opens_with_its_one_top_heading(monkeypatch):
    monkeypatch.setattr("smallprint.pipeline._assembly.read_title", None)
    assert blocks("<h1>Boats</h1><p>Four a day.</p>")[0] == "# Boats"


def test_a_hidden_heading_is_no_headline():
    assert blocks("<h1 hidden>Home</h1><p>Four a day.</p>")[0] == f"# {TITLE}"


@pytest.mark.parametrize(
    "title", ["Lining a pond - Diggers Forum", "Diggers Forum • View topic - Lining a pond"]
)
def test_the_name_of_the_site_is_not_the_headline(title):
    body = "<article><h1>Diggers Forum</h1><h2>Lining a pond</h2><p>Use clay.</p></article>"
    head = f"<title>{title}</title><meta property=og:site_name content='Diggers Forum'>"
    result = smallprint.extract(head + body, scope="//article")
    assert result.render("markdown").startswith("# Lining a pond\n")


@pytest.mark.parametrize(("last", "headline"), [(TITLE, TITLE), ("Boats", "Forums")])
def test_a_section_s_name_in_the_trail_is_not_the_headline(last, headline):
    trail = f"<p><a href=/f>Forums</a> › <a href=/f/t>Travel</a> › <span>{last}</span></p>"
    assert blocks(f"<h1>Forums</h1><p>{LONG}</p>{trail}")[0] == f"# {headline}"
