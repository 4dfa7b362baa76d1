import json

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import smallprint
from smallprint import Limits, Metadata, Scope
from smallprint.metadata import read_metadata, read_title
from smallprint.parsers._lxml import LxmlParser

URL = "https://www.harbourpost.example/news/tides"
PROSE = "<p>" + "The tide tables for the harbour were revised after the survey. " * 4 + "</p>"
HEADLINE = "<h1>New tide tables arrive</h1>"


def read(head="", body=HEADLINE + PROSE, *, after="", lang=None, url=URL):
    language = f' lang="{lang}"' if lang else ""
    text = f"<html{language}><head>{head}</head><body><main>{body}</main>{after}</body></html>"
    page = LxmlParser().parse(text, url, Limits())
    return read_metadata(page, Scope(page.find("main")[0]))


def fields(*arguments, **options):
    return read(*arguments, **options)[0]


def ld(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return f'<script type="application/ld+json">{text}</script>'


def article(**facts):
    return ld({"@type": "NewsArticle", **facts})


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def byline(markup):
    return HEADLINE + markup + PROSE


def test_every_field_is_read_with_its_source():
    head = (
        article(
            headline="New tide tables arrive",
            author=[{"name": "Ada Quill"}, {"name": "Ben Oar"}],
            datePublished="2025-03-03T23:30:00-08:00",
            dateModified="2025-04-01",
            license="https://creativecommons.org/licenses/by/4.0/",
        )
        + meta("og:site_name", "Harbour Post")
        + '<link rel="canonical" href="/tides">'
    )
    found, review = read(head, lang="en_gb")
    assert attrs.evolve(found, sources=()) == Metadata(
        title="New tide tables arrive",
        author="Ada Quill, Ben Oar",
        date="2025-03-03",
        modified="2025-04-01",
        site="Harbour Post",
        language="en-GB",
        canonical_url="https://www.harbourpost.example/tides",
        licence="https://creativecommons.org/licenses/by/4.0/",
    )
    sources = {source.field: (source.origin, source.xpath) for source in found.sources}
    assert len(sources) == 8
    assert sources["title"] == ("heading", "/html/body/main/h1")
    assert sources["author"] == ("json-ld", "/html/head/script")
    assert review == []


def test_a_page_that_states_nothing_has_no_metadata():
    assert read(body=PROSE) == (Metadata(), [])


@pytest.mark.parametrize("text", ["", "<p>", "<time datetime='2024-01-01'></time>", "<h1></h1>"])
def test_a_held_page_needs_no_scope(text):
    assert read_metadata(LxmlParser().parse(text, None, Limits()), None) == (Metadata(), [])


@pytest.mark.parametrize(
    ("head", "body", "title"),
    [
        ("<title>Tide tables | Harbour Post</title>", PROSE, "Tide tables"),
        ("<title>Harbour Post - Tide tables</title>", PROSE, "Tide tables"),
        (
            "<title>The tide tables are back - Local - Harbour Post</title>",
            PROSE,
            "The tide tables are back",
        ),
        ("<title>港口发布新版潮汐表_本地新闻_海港网</title>", PROSE, "港口发布新版潮汐表"),
        ("<title>A well-known café-bar</title>", PROSE, "A well-known café-bar"),
        ("<title>Notes</title>", HEADLINE + PROSE, "New tide tables arrive"),
        ("<title>Tides | Harbour Post</title>", "<h1>Harbour Post</h1><h2>Tides</h2>", "Tides"),
        (meta("og:title", "Mooring software"), "<h1>Sleep well at last</h1>", "Mooring software"),
        (meta("og:title", "Tides - a primer"), PROSE, "Tides - a primer"),
        (meta("og:title", "Salt &amp;amp; rope"), PROSE, "Salt & rope"),
        ("", "<h1>Tides<a href='#t'>¶</a></h1>", "Tides"),
        (
            "<title>Reading tide tables</title>",
            "<h1>Reading tide tables<button>Copy link</button></h1>",
            "Reading tide tables",
        ),
        ("", "<svg><title>Search icon</title></svg>" + PROSE, None),
    ],
)
def test_title(head, body, title):
    assert fields(head, body).title == title


@pytest.mark.parametrize(
    ("markup", "author"),
    [
        ("<p>By Ada Quill</p>", "Ada Quill"),
        ("<div class='byline'>By the Gear Desk</div>", "the Gear Desk"),
        ("<p>By Ada Quill and Ben Oar | March 3, 2025</p>", "Ada Quill, Ben Oar"),
        ("<p>By <a href='/a'>Ada Quill</a><time>March 3, 2025</time></p>", "Ada Quill"),
        ("<p>By Ada Quill, MD, Senior Editor</p>", "Ada Quill"),
        ("<p>Written by</p><p>Ada Quill</p>", "Ada Quill"),
        ("<p>Posted by aquill on 3 March 2025</p>", "aquill"),
        (
            "<p><span itemprop='author'><span itemprop='name'>Ada Quill</span></span></p>",
            "Ada Quill",
        ),
        ("<p><a rel='author' href='/a'>Ada Quill</a></p>", "Ada Quill"),
        ("<p><a href='/users/7'>aquill</a></p>", "aquill"),
        ("<p>Von Ada Feder</p>", "Ada Feder"),
        ("<img alt='Ada Quill' src=a.jpg><p>Ada Quill</p><p>3 March 2025</p>", "Ada Quill"),
        ("<img alt='Brook Kettle' src=a.jpg><p>Brook Kettle</p>", None),
        ("<p>2025-03-03 来源：海港网 作者：林海 责任编辑：周舟</p>", "林海"),
        ("<p>文/林海</p>", "林海"),
        ("<p>By default, tides are shown in metres.</p>", None),
        ("<p>By Monday the harbour was open again.</p>", None),
        ("<p>Photo by Ben Oar</p>", None),
        ("<p>责任编辑：周舟</p>", None),
        ("<div class='comments'><p class='author'>Ben Oar</p></div>", None),
        (
            "<div><h3><a href='/x'>Another story about the ferry</a></h3><p>By Ben Oar</p></div>",
            None,
        ),
    ],
)
def test_byline_author(markup, author):
    assert fields(body=byline(markup)).author == author


def test_an_author_is_found_through_its_id():
    graph = [
        {"@type": "BlogPosting", "author": {"@id": "#ada"}},
        {"@type": "Person", "@id": "#ada", "name": "Ada Quill"},
    ]
    assert fields(ld({"@graph": graph})).author == "Ada Quill"


def test_a_person_comes_before_the_site():
    head = article(author="Harbour Post") + meta("og:site_name", "Harbour Post")
    found, review = read(head, byline("<p>By Ada Quill</p>"))
    assert (found.author, review) == ("Ada Quill", [])


@pytest.mark.parametrize(
    "value", ["admin", "contributors", "https://social.example/ada", "{{author}}", " "]
)
def test_placeholders_are_not_authors(value):
    assert fields(meta("author", value)).author is None


def test_a_papers_authors_keep_their_commas():
    head = meta("citation_author", "Quill, Ada") + meta("citation_author", "Oar, Ben")
    assert fields(head).author == "Quill, Ada; Oar, Ben"


@pytest.mark.parametrize(
    ("text", "lang", "day"),
    [
        ("March 4th, 2025", None, "2025-03-04"),
        ("Tue, 4 Mar 2025 10:00 GMT", None, "2025-03-04"),
        ("Sept. 4, 2025", None, "2025-09-04"),
        ("2025年3月4日 10:00", None, "2025-03-04"),
        ("4. März 2025", None, "2025-03-04"),
        ("1er février 2025", None, "2025-02-01"),
        ("4 de marzo de 2025", None, "2025-03-04"),
        ("04.03.2025", None, "2025-03-04"),
        ("04/03/2025", "en-GB", "2025-03-04"),
        ("04/03/2025", "en-US", "2025-04-03"),
        ("04/03/2025", None, None),
        ("25/03/2025", None, "2025-03-25"),
        ("February 30, 2025", None, None),
        ("Joined March 4, 2025", None, None),
        ("The harbour opened on March 4, 1925.", None, None),
    ],
)
def test_shown_date(text, lang, day):
    assert fields(body=byline(f"<p>{text}</p>"), lang=lang).date == day


def test_publication_is_told_from_change():
    found = fields(body=byline("<p>Updated 9 May 2025 · Published 3 March 2025</p>"))
    assert (found.date, found.modified) == ("2025-03-03", "2025-05-09")


def test_the_day_of_change_stands_in_for_a_missing_date():
    found = fields(body=byline("<p><time datetime='2025-03-03'>Updated yesterday</time></p>"))
    assert (found.date, found.modified) == ("2025-03-03", "2025-03-03")


def test_the_address_gives_a_date():
    found = fields(url="https://harbourpost.example/2025/03/04/tides")
    assert found.date == "2025-03-04"


@pytest.mark.parametrize("stamp", ["0001-01-01T00:00:00Z", "1970-01-01", "soon", "2025-13-45"])
def test_an_unset_date_is_passed_over(stamp):
    head = article(datePublished=stamp) + meta("article:published_time", "2025-03-04")
    assert fields(head).date == "2025-03-04"


@pytest.mark.parametrize(
    ("footer", "licence"),
    [
        ("<a rel='license' href='/terms'>Terms</a>", "https://www.harbourpost.example/terms"),
        ("<p>Text is available under CC BY-SA 4.0.</p>", "CC BY-SA 4.0"),
        ("<p>Photo by Ben Oar, licensed under CC BY 2.0</p>", None),
    ],
)
def test_licence(footer, licence):
    assert fields(after=footer).licence == licence


def test_a_canonical_address_must_be_a_web_address():
    assert fields("<link rel='canonical' href='javascript:go()'>").canonical_url is None


@pytest.mark.parametrize(
    ("head", "markup", "values"),
    [
        (article(author="Ben Oar"), "<p>By Ada Quill</p>", ("Ben Oar", "Ada Quill")),
        (article(author="Ben Oar"), "<p class='author'>Ada Quill</p>", ("Ben Oar", "Ada Quill")),
        (article(author="Ben Oar") + meta("author", "Ada Quill"), "", ("Ben Oar", "Ada Quill")),
        (article(author="林海"), "<p>作者：林舟</p>", ("林海", "林舟")),
        (article(datePublished="2021-01-05"), "<p>3 March 2025</p>", ("2021-01-05", "2025-03-03")),
        (
            article(datePublished="2021-01-05") + meta("article:published_time", "2022-02-06"),
            "",
            ("2021-01-05", "2022-02-06"),
        ),
        (article(headline="Ferry fares rise"), "", ("Ferry fares rise", "New tide tables arrive")),
        ("<link rel=canonical href=/a><link rel=canonical href=/b>", "", ("/a", "/b")),
    ],
)
def test_a_conflict_is_one_review_item_naming_both_values(head, markup, values):
    [item] = read(head, byline(markup))[1]
    assert item.code == "metadata-conflict"
    assert item.xpath
    assert all(value in item.message for value in values)


@pytest.mark.parametrize(
    ("head", "markup"),
    [
        (article(author="Ada B. Quill") + meta("author", "adaquill"), "<p>By Ada Quill, MD</p>"),
        (article(datePublished="2025-03-04T01:00:00Z"), "<p>3 March 2025</p>"),
        (article(datePublished="2021-01-05", dateModified="2025-03-03"), "<p>3 March 2025</p>"),
        (article(headline="Tide tables: what is new") + "<title>Sailing news</title>", ""),
    ],
)
def test_differences_of_form_are_no_conflict(head, markup):
    assert read(head, byline(markup))[1] == []


@pytest.mark.parametrize(
    "script",
    [
        "[" * 100_000,
        '{"@graph":' * 900 + "1" + "}" * 900,
        "9" * 10_000,
        "{broken",
        '{"@type": {"a": 1}, "@id": [], "@graph": 7, "mainEntity": null}',
        '{"@type": "Article", "author": [[{}], {"name": [[]]}, 3], "datePublished": 2024}',
    ],
    ids=range(6),
)
def test_bad_json_ld_leaves_the_other_sources(script):
    assert fields(ld(script) + meta("author", "Ada Quill")).author == "Ada Quill"


def test_wrapped_json_ld_is_read():
    script = '/*<![CDATA[*/ {"@type": "Article", "author": "Ada\nQuill"}; /*]]>*/'
    assert fields(ld(script)).author == "Ada Quill"


def test_values_are_printable_and_bounded():
    head = article(headline="Ti\ud800de\x1b[2J\u202es\n" + "long " * 5000)
    title = fields(head, PROSE).title
    assert title.startswith("Tide[2Js long")
    assert title.isprintable()
    assert len(title) <= 300


KEYS = "@type @id @graph @value name url author headline datePublished license publisher".split()
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=12) | st.just("Article"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(KEYS), JSON))
def test_any_json_ld_gives_text_that_can_be_stored(facts):
    found = fields(ld({"@type": "Article"} | facts), PROSE)
    values = attrs.astuple(found, filter=lambda field, _: field.name != "sources")
    assert all(value is None or value.encode() for value in values)


def test_the_result_carries_metadata_and_conflicts():
    result = smallprint.extract(article(author="Ben Oar") + byline("<p>By Ada Quill</p>"), url=URL)
    assert result.metadata.author == "Ben Oar"
    assert "metadata-conflict" in [item.code for item in result.review]


@pytest.mark.parametrize(
    ("lang", "written"),
    [
        ("ru", "4 марта 2026 г."),
        ("pl", "4 marca 2026"),
        ("cs", "4. 3. 2026"),
        ("fi", "4. maaliskuuta 2026"),
        ("tr", "4 Mart 2026"),
        ("el", "4 Μαρτίου 2026"),
        ("ca", "4 de març del 2026"),
        ("hu", "2026. március 4."),
        ("lt", "2026 m. kovo 4 d."),
        ("lv", "2026. gada 4. marts"),
        ("vi", "ngày 4 tháng 3 năm 2026"),
        ("hi", "4 मार्च 2026"),
        ("th", "4 มี.ค. 2569"),
        ("ar", "٤ مارس ٢٠٢٦"),
        ("he", "4 במרץ 2026"),
        ("zh", "二〇二六年三月四日"),
        ("de", "04.03.26"),
        ("de", "März 4, 2026"),
        (None, "4 березня 2026"),
    ],
)
def test_a_day_is_read_in_any_language(lang, written):
    assert fields(body=byline(f"<p>{written}</p>"), lang=lang).date == "2026-03-04"


@pytest.mark.parametrize(
    ("lang", "written", "day"),
    [
        ("pl", "4 listopada 2026", "2026-11-04"),
        ("hr", "4. listopada 2026", "2026-10-04"),
        (None, "4 listopada 2026", None),
        ("en", "Phone 14 Pro 2026", None),
        ("en", "Version 3.11.12", None),
        ("zh", "二〇二六年十二月二十一日", "2026-12-21"),
    ],
)
def test_the_language_settles_what_looks_like_a_day(lang, written, day):
    assert fields(body=byline(f"<p>{written}</p>"), lang=lang).date == day


@pytest.mark.parametrize(
    "history",
    [
        "<p>Received 2 June 2025; Accepted 16 December 2025; Published 9 January 2026</p>",
        "<dl><dt>Received<dd>2 June 2025<dt>Published<dd>9 January 2026</dl>",
        "<p>Submitted: 2 June 2025</p><p>Published online: 9 January 2026</p>",
        "<p>收稿日期：2025-06-02</p><p>发布日期：2026-01-09</p>",
    ],
)
def test_a_paper_is_dated_by_its_publication(history):
    assert fields(body=byline(history)).date == "2026-01-09"


def test_a_day_that_a_script_writes_in_is_read_in_chinas_time_for_a_chinese_page():
    late = '<script>var ct = "1772557200";</script>'  # 17:00 UTC on 3 March
    body = "<h1>潮汐表已经更新</h1><p>港务局 <em id=publish_time></em></p>" + PROSE
    found = fields(body=body, after=late)
    assert found.date == "2026-03-04"
    assert "script" in [source.origin for source in found.sources]
    assert fields(meta("og:type", "article"), after=late).date == "2026-03-03"


def test_a_scripts_days_are_ignored_if_they_differ_or_the_page_is_no_article():
    one = '<script>{"publishedAt":"2026-03-04"}</script>'
    assert fields(after=one).date is None
    assert fields(meta("og:type", "article"), after=one + one.replace("04", "05")).date is None


@pytest.mark.parametrize(
    "body",
    [
        HEADLINE + PROSE.replace("<p>", "<p>Leeds, 4 March 2026 – "),
        "<h1>New tide tables arrive <small>4 March 2026</small></h1>" + PROSE,
        "<p>Published 4 March 2026</p>" + "<p>Share</p>" * 8 + HEADLINE + PROSE,
    ],
    ids=["dateline", "in the headline", "labelled, further up"],
)
def test_a_day_outside_the_byline_is_the_last_resort(body):
    assert fields(body=body).date == "2026-03-04"


def test_the_local_day_wins_over_one_in_utc():
    head = article(datePublished="2026-03-03T23:30:00Z")
    assert fields(head, byline("<p>4 March 2026</p>")).date == "2026-03-04"


@pytest.mark.parametrize(
    "line",
    [
        "Erstellt von Ada Quill am 4. März 2026",
        "Eingestellt von Ada Quill um 10:52",
        "Ein Interview von Ada Quill mit Ben Oar",
        "Autor/in: Ada Quill",
        "Publié par Ada Quill le 4 mars 2026",
        "Escrito por Ada Quill",
        "Di Ada Quill",
        "Автор: Ada Quill",
        "Posted in Tides by Ada Quill on 4 March 2026",
        "<span class=autor>Ada Quill</span>",
    ],
)
def test_a_byline_is_read_in_other_languages(line):
    assert fields(body=byline(f"<p>{line}</p>")).author == "Ada Quill"


def test_a_surname_keeps_its_particle():
    assert fields(body=byline("<p>Par Yann Le Gall | 4 mars 2026</p>")).author == "Yann Le Gall"
    assert fields(meta("author", "Von Ada Quill")).author == "Ada Quill"
    assert fields(meta("author", "Di Santo")).author == "Di Santo"


def test_a_person_comes_before_an_organisation_and_a_whole_name_before_a_first():
    desk = article(author={"@type": "Organization", "name": "Coastal News Group"})
    assert fields(desk, byline("<p>By Ada Quill</p>")).author == "Ada Quill"
    assert fields(article(author="Ada"), byline("<p>Ada Quill</p>")).author == "Ada Quill"


def test_the_title_alone_is_the_same_title():
    text = "<title>Harbour Post - All the news</title>" + HEADLINE + PROSE
    page = LxmlParser().parse(text, URL, Limits())
    assert read_title(page, None) == read_metadata(page, None)[0].title == "New tide tables arrive"


def test_a_twitter_card_names_the_author():
    card = meta("twitter:label1", "Written by") + meta("twitter:data1", "Ada Quill")
    assert fields(card).author == "Ada Quill"
    assert fields(card.replace("Written by", "Category")).author is None
