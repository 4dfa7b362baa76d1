"""Each way that libxml2 loses or misplaces text ends with the text kept, or the page stopped."""

import pytest
from lxml import etree

import smallprint
from pages import article, codes, left_out, markdown, page
from smallprint import Config, LimitError, Limits, Pipeline
from smallprint.parsers import _lxml

CONTAINERS = ["template", "noscript", "object", "canvas", "video", "audio"]


def lines(raw):
    return [line.text for line in Pipeline().parse(raw).lines if line.text]


@pytest.mark.parametrize("tag", ["font", "wbr", "div"])
def test_text_after_300_unclosed_tags_is_kept(tag):
    assert article(f"<{tag}>" * 300 + "<p>The end.</p>").text == "The end."


def test_nesting_that_libxml2_would_cut_off_is_refused():
    with pytest.raises(LimitError, match=r"limits\.depth"):
        smallprint.extract("<p>Start</p>" + "<font>" * 3000 + "The end.")


def test_a_raised_depth_limit_does_not_hide_the_cut():
    pipeline = Pipeline(Config.load().override(limits=Limits(depth=5000)))
    with pytest.raises(LimitError, match=r"2,048 levels.*selectolax"):
        pipeline.run("<p>Start</p>" + "<font>" * 3000 + "The end.")


@pytest.mark.parametrize("holder", ["<script>@</script>", "<!--@-->", "<img src='data:,@'>"])
def test_text_after_a_part_of_over_10_mb_is_kept(holder):
    assert lines(page(holder.replace("@", "x" * 10_100_000) + "<p>The end.</p>")) == ["The end."]


def test_any_other_fatal_error_holds_the_page(monkeypatch):
    parse = _lxml._parse
    monkeypatch.setattr(_lxml, "_parse", lambda *args: parse(*args)._replace(fatal="out of room"))
    result = article("<p>The start.</p>")
    assert result.held
    assert codes(result) == ["parse-incomplete"]
    assert left_out(result) == [("held", "The start.")]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [("gb2312", "gbk", "朱镕基"), ("shift_jis", "cp932", "①番の乗り場でお待ちください。")],
)
def test_a_character_outside_the_declared_charset_is_kept(label, codec, text):
    raw = page(f"<p>{text}</p><p>The end.</p>", f"<meta charset={label}>").encode(codec)
    assert lines(raw) == [text, "The end."]


def test_text_after_a_lone_surrogate_is_kept():
    assert lines(page("<p>a\ud800b</p><p>The end.</p>"))[1] == "The end."


@pytest.mark.parametrize(
    "raw",
    [
        "<p>café 中文</p>",
        "<title>é</title><meta charset=utf-8><p>café 中文</p>",
        "<?xml version='1.0' encoding='utf-8'?><html><p>café 中文</p></html>",
    ],
)
def test_missing_late_and_xml_declarations_decode(raw):
    assert lines(raw) == lines(raw.encode()) == ["café 中文"]


def test_an_xml_declaration_names_the_encoding():
    raw = "<?xml version='1.0' encoding='gbk'?><html><p>中文</p></html>"
    assert lines(raw.encode("gbk")) == ["中文"]


@pytest.mark.parametrize("raw", ["", " \n"])
def test_an_empty_page_is_an_error(raw):
    with pytest.raises(smallprint.InputError, match="empty"):
        smallprint.extract(raw)


@pytest.mark.parametrize("raw", ["<!-- only this -->", "<!doctype html>"])
def test_a_page_with_no_root_is_held(raw):
    assert smallprint.extract(raw).held


KEPT = {
    "after body": "<html><body><p>One</p></body><p>Two</p></html>",
    "after html": "<html><body><p>One</p></body></html><p>Two</p>",
    "loose after html": "<html><body><p>One</p></body></html>Two",
    "paragraph in heading": "<h2><p>One</p></h2>Two",
    "unclosed div in main": "<main><div><p>One</p></main><p>Two</p>",
    "shadow root": "<div><template shadowrootmode=open><p>One</p></template></div>Two",
    "nul": "<p>O\0ne</p><p>Two</p>",
    "control characters": "<p>O\x01ne<script>x</script>\x1b</p><p>\x08Two</p>",
    "attribute in braces": "<p {x}y=1 {{z}}>One</p><p>Two</p>",
    "cdata in svg": "<p>One</p><svg><text><![CDATA[Two]]></text></svg>",
    "cdata in mathml": "<p>One</p><math><mtext><![CDATA[Tw]]>o</mtext></math>",
    **{
        f"{tag} in head": f"<html><head><title>T</title><{tag}><p>One</p></{tag}></head><p>Two</p>"
        for tag in ("main", "article", "section", "button", "my-card")
    },
    **{
        f"open {tag}": f"<p><{tag}>One</p><p>Two</p>" for tag in ("wbr", "source", "track", "embed")
    },
}


@pytest.mark.parametrize("raw", KEPT.values(), ids=KEPT)
def test_misplaced_text_is_still_prose(raw):
    assert lines(raw) == ["One", "Two"]
    pieces = smallprint.extract(raw).evidence.pieces
    assert [piece.text for piece in pieces if not piece.inert] == ["One", "Two"]


def test_cdata_keeps_its_angle_brackets():
    assert lines("<svg><text><![CDATA[a > b]]>!</text></svg>") == ["a > b!"]


def test_cdata_in_html_stays_a_comment():
    assert lines("<p>One<![CDATA[x]]></p>") == ["One"]


def test_a_block_after_a_hidden_paragraph_is_not_hidden():
    shown = markdown("<p>Seen.</p><p hidden>Secret.<section>Also seen.</section>")
    assert shown == "Seen.\n\n[hidden] Secret.\n\nAlso seen."


def test_a_misspelt_break_still_parts_words():
    assert article("<p>purchases.</br>Learn more</p>").text == "purchases. Learn more"


def test_one_newline_after_pre_is_dropped():
    assert markdown("<pre>\n\nx = 1</pre>") == "```\n\nx = 1\n```"


def test_excluding_an_element_spares_a_neighbour_with_control_characters():
    assert article("<p>a\x01 <b>ad</b> b\x02</p>", exclude="//b").text == "a b"


def test_locators_of_odd_tags_resolve_in_a_plain_parse():
    raw = page("<o:p><p>One</p></o:p><a@b.com><p>Two</p></a@b.com><a[1]><p>Three</p></a[1]>")
    tree = etree.HTML(raw)
    pieces = smallprint.extract(raw).evidence.pieces
    assert [tree.xpath(piece.xpath)[0].text for piece in pieces] == ["One", "Two", "Three"]


@pytest.mark.parametrize("inner", ["<div>Own", "<table><tr><td>Own", "<div><div>Own</div>"])
@pytest.mark.parametrize("tag", CONTAINERS)
def test_a_container_does_not_swallow_what_follows_it(tag, inner):
    result = article(f"<p>Before it.</p><{tag}>{inner}</{tag.upper()} ><p>After it.</p>")
    assert result.text == "Before it.\n\nAfter it."
    assert [text for _, text in left_out(result) if text] == ["Own"]


OVERRUNS = {
    "twice": "<template><div>Own</template><p>One</p><template><div>Own</template><p>Two</p>",
    "nested": "<template><template><div>Own</template>Own</template><p>One</p><p>Two</p>",
    "closed by a stray tag": "<template><div>Own</template><p>One</p></div></template><p>Two</p>",
    "end tags in a comment": (
        "<!-- <template></template><template></template> --><div><template><div>Own</div>"
        "</template></div><template><div>Own</template><p>One</p><p>Two</p>"
    ),
    "end tags in a script and an attribute": (
        "<template><script>'</template>'</script><div title='</template>'>Own</template>"
        "<p>One</p><p>Two</p>"
    ),
    "the page has our mark": "<template><div>\ufdd0Own</template><p>One</p><p>Two</p>",
    "after the error log is full": "</b>" * 150 + "<template><div>Own</template><p>One<p>Two",
    "in the head": "<head><noscript><div>Own</noscript></head><body><p>One</p><p>Two</p>",
    "loose text": "<template><div><i>Own</i></template>One<p>Two</p>",
}


@pytest.mark.parametrize("raw", OVERRUNS.values(), ids=OVERRUNS)
def test_overruns_end_where_the_end_tag_stood(raw):
    assert lines(raw) == ["One", "Two"]


def test_text_that_touches_the_end_tag_is_kept_with_its_neighbour():
    assert lines("<template><div>Own </template>One") == ["Own One"]


def test_an_unclosed_frame_in_noscript_holds_the_page():
    result = article("<p>One</p><noscript><iframe src=/t></noscript><p>Two</p>")
    assert result.held
    assert "selectolax" in result.review[0].message
