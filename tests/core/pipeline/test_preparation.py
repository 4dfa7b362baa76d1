"""What is done to a page, and doubted of its source, before any component reads it."""

import gzip

import pytest
from lxml import etree

import smallprint
from pages import URL, article, codes, left_out, page, places, report
from smallprint import Config, Decisions, Pipeline

PROSE = "<p>" + "The harbour works go on through the winter, despite the cost. " * 5 + "</p>"
REST = "<p>Berths are let by the month.</p></article></body></html>"
either_parser = pytest.mark.parametrize("parser", ["lxml", "selectolax"])


@either_parser
@pytest.mark.parametrize(
    ("opening", "what"),
    [
        ('<a href="/x>Fees</a>', "quotation mark"),
        ("<a title = 'x>Fees</a>", "quotation mark"),
        ("<!-- a note ->", "comment"),
        ("<script>var a = 1;", "script element"),
        ("<SCRIPT><!-- <script></script>", "script element"),
        ("<style>", "style element"),
        ("<textarea>a &amp; b", "textarea element"),
        ("<iframe src=/x>", "iframe element"),
    ],
)
def test_markup_that_never_closes_is_flagged(opening, what, parser):
    result = smallprint.extract(f"<body><article>{PROSE}{opening}{REST}\r\n", parser=parser)
    [item] = [item for item in result.review if item.code == "unclosed-markup"]
    assert f"unclosed {what}" in item.message
    assert "Berths are let by the month." in item.message


@either_parser
@pytest.mark.parametrize(
    "ending",
    [
        "<p>Type a=\"b or c='d",
        "<a href='/x?a='>Fees</a>",
        '<script>var open = "<!--", next="</script>',
        "<script>document.write('</body></html>')</script></body></html>",
        "<script>></script>",
        '<!-- <a href="x --><!-->',
        "<p>1 < 2",
    ],
)
def test_markup_that_only_looks_unclosed_is_not(ending, parser):
    assert "unclosed-markup" not in codes(smallprint.extract(PROSE + ending, parser=parser))


def test_a_page_cut_inside_a_tag_is_flagged():
    assert "unclosed-markup" in codes(smallprint.extract(PROSE + "<a hre"))


def test_a_page_cut_before_its_text_is_called_truncated_and_no_script_shell():
    raw = page(PROSE, f"<script>{list(range(9000))}</script>").encode()
    for cut, code in ((gzip.compress(raw)[:3000], "truncated"), (raw[:3000], "unclosed-markup")):
        result = smallprint.extract(cut)
        assert result.held
        assert codes(result)[0] == code
        assert codes(result).count(code) == 1
        assert "script-shell" not in codes(result)
        assert "truncated" in result.render("markdown")


@pytest.mark.parametrize("holder", ["div", "template"])
def test_a_few_words_kept_beside_a_long_omission_are_flagged(holder):
    raw = page(f"<main><p>Welcome aboard.</p></main><{holder}>{PROSE * 2}</{holder}>")
    [item] = [
        i for i in smallprint.extract(raw, profile="reference").review if i.code == "little-content"
    ]
    assert item.xpath.startswith(f"/html/body/{holder}")


def test_a_short_page_or_a_reviewers_exclusion_is_not_flagged():
    menu = "".join(f"<li><a href='/{n}'>Timetable number {n}</a>" for n in range(60))
    raw = page(f"<ul>{menu}</ul><main><p>Welcome aboard.</p><div>{PROSE * 2}</div></main>")
    result = smallprint.extract(raw, scope="//main", exclude=["//main/div"])
    assert result.text == "Welcome aboard."
    assert "little-content" not in codes(result)


def host(shadow, light, mode="shadowrootmode"):
    return f"<x-plan><template {mode}=open>{shadow}</template>{light}</x-plan>"


@either_parser
@pytest.mark.parametrize("mode", ["shadowrootmode", "shadowmode"])
def test_slotted_text_stands_in_its_slot(mode, parser):
    shadow = "<p>The <slot></slot> plan costs <slot name=p>nothing</slot> a month.</p>"
    result = article(host(shadow, "<b slot=p>£8</b>team", mode), parser=parser)
    assert result.text == "The team plan costs £8 a month."
    assert left_out(result) == [("template", "nothing")]


@either_parser
def test_a_slot_passes_through_a_host_inside_and_an_empty_one_shows_its_default(parser):
    inner = host("<p>From <slot name=i></slot>, <slot name=v>with VAT</slot>.</p>", "{}")
    result = article(host(inner.format("<slot slot=i></slot>"), "£8"), parser=parser)
    assert result.text == "From £8, with VAT."


def test_a_child_without_a_slot_is_kept_as_hidden_text():
    result = article(host("<p>Plans: <slot></slot></p>", "team<p slot=gone>Once £5.</p>"))
    assert result.render("markdown").endswith("Once £5.\n")
    assert "hidden" in result.render("markdown")


def test_moved_elements_keep_their_locators_and_answer_to_them():
    markup = host(
        "<h2><slot name=t></slot></h2><slot></slot>", "<p>Fees</p><p>Ad</p><i slot=t>A</i>"
    )
    result = article(markup, exclude=["//x-plan/p[2]"])
    assert result.text == "A\n\nFees"
    assert result.document.blocks[-1].xpath == "/html/body/article/x-plan/p[1]"
    assert [entry.xpath for entry in result.omitted] == ["/html/body/article/x-plan/p[2]"]


def test_an_edited_page_still_ends_a_container_where_lxml_missed_its_end():
    result = article(host("<slot></slot>", "Fees") + "<template><div>Unused</template><p>Due</p>")
    assert places(result, "Due") == {"content": 1}
    assert places(result, "Unused") == {"ledger": 1}


LINKED = f"<main>{PROSE}<p>Read the <a href='terms'>terms</a>. <img src=/a.png alt=A></p></main>"
CANONICAL = "<link rel='Canonical' href='https://tel.example/plans/'>"


@pytest.mark.parametrize(
    ("head", "source", "link"),
    [
        (CANONICAL, "link", "https://tel.example/plans/terms"),
        (CANONICAL.replace("https:", ""), "link", "https://tel.example/plans/terms"),
        (CANONICAL + "<base href='/en/'>", "link", "https://tel.example/en/terms"),
        (
            "<link rel=canonical href=/x><meta property=og:url content=https://tel.example/plans/>",
            "meta",
            "https://tel.example/plans/terms",
        ),
    ],
)
def test_with_no_url_links_resolve_against_the_address_that_the_page_claims(head, source, link):
    result = smallprint.extract(page(LINKED, head), scope="//main")
    assert f"[terms]({link}). ![A](https://tel.example/a.png)" in result.render("markdown")
    assert (result.source.url, result.base.declared) == (None, None)
    assert result.base.claimed == "https://tel.example/plans/"
    assert result.base.claimed_by.startswith(f"/html/head/{source}")
    assert report(result, "links")["links"][0]["same_origin_as_declared_source"] is None


def test_a_claimed_address_loses_its_user():
    result = smallprint.extract(page(LINKED, "<link rel=canonical href='https://u@a.example'>"))
    assert result.base.claimed == "https://a.example/"


@pytest.mark.parametrize("address", ["http://localhost:3000/", "javascript:x"])
def test_an_unusable_claim_is_ignored(address):
    result = smallprint.extract(page(LINKED, f"<link rel=canonical href='{address}'>"))
    assert (result.base.claimed, result.base.url) == (None, None)


def test_a_declared_url_and_the_reference_profile_ignore_the_claim():
    assert smallprint.extract(page(LINKED, CANONICAL), URL).base.url == URL
    assert smallprint.extract(page(LINKED, CANONICAL), profile="reference").base.url is None


@pytest.fixture
def old_libxml2(monkeypatch):
    monkeypatch.setattr(etree, "LIBXML_VERSION", (2, 11, 9))


def test_with_an_old_libxml2_auto_uses_selectolax(old_libxml2, tmp_path):
    (file := tmp_path / "a.toml").write_text("exits = ['text']")
    result = Pipeline.from_config(file).run(PROSE)
    assert (result.parser, "outdated-parser" in codes(result)) == ("selectolax", False)


def test_whoever_names_an_old_lxml_gets_it_with_a_review_item(old_libxml2, tmp_path):
    (file := tmp_path / "a.toml").write_text("parser = 'lxml'")
    raw = page(f"<main>{PROSE}</main>")
    sha256 = smallprint.Snapshot.from_bytes(raw).sha256
    for result in (
        Pipeline.from_config(file).run(raw),
        Pipeline.from_config("reference").run(raw),
        Pipeline(Config.load().override(parser="lxml")).run(raw),
        Pipeline().run(raw, decisions=Decisions(sha256=sha256, parser="lxml", reviewer="R")),
    ):
        assert (result.parser, codes(result)) == ("lxml", ["outdated-parser"])


def streamed(outline, *parts, **options):
    late = "".join(f"<div hidden id=S:{number}>{part}</div>" for number, part in parts)
    return smallprint.extract(page(f"<main>{outline}</main>{late}"), scope="//main", **options)


@either_parser
def test_streamed_parts_take_the_places_of_what_stood_in_for_them(parser):
    waiting = "<!--$?--><template id=B:{}></template>Loading<!--$--><p>Wait</p><!--/$--><!--/$-->"
    result = streamed(
        f"<h2>Solo</h2>{waiting.format(1)}<h2>Duo</h2>{waiting.format('a')}<p>Both ship.</p>",
        ("a", "<p>£16 <template id=P:b></template>.</p>"),
        (1, "<p>£9</p>"),
        ("b", "a <b>month</b>, with VAT"),
        parser=parser,
    )
    assert result.text == "Solo\n\n£9\n\nDuo\n\n£16 a month, with VAT.\n\nBoth ship."
    assert places(result, "Loading") == {"ledger": 2}
    assert result.document.blocks[1].xpath == "/html/body/div[2]/p"


def test_what_stands_in_for_a_part_that_never_came_stays():
    outline = "<!--$?--><template id=B:1></template><p>From £9</p><!--/$-->"
    assert streamed(outline, (2, "<p>Other</p>")).text == "From £9"


def test_a_part_is_not_moved_into_itself():
    result = streamed("<p>Fees</p>", (1, "<p>£9</p><template id=P:1></template>"))
    assert places(result, "£9") == {"ledger": 1}
