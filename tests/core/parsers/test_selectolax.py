"""The selectolax adapter gives the same kind of Page as lxml."""

import pytest
import selectolax

import smallprint
from pages import article, left_out, markdown, page
from smallprint import Config, Limits, Pipeline


def parse(raw, **changes):
    return Pipeline(Config.load().override(parser="selectolax", **changes)).parse(raw)


def lines(raw):
    return [line.text for line in parse(raw).lines if line.text]


def test_the_result_names_the_parser_and_its_version():
    result = article("<p>Words.</p>", parser="selectolax")
    assert result.parser == "selectolax"
    assert result.versions["selectolax"] == selectolax.__version__
    assert smallprint.Result.from_json(result.render("json")) == result


def test_xpath_css_and_locators_use_the_standard_tree():
    parsed = parse(page("<table><tr><td class=a>One</table>"))
    [cell] = parsed.css("td.a")
    assert cell.xpath == "/html/body/table/tbody/tr/td"
    assert parsed.xpath(cell.xpath) == [cell]


def test_noscript_content_is_parsed():
    result = article(
        "<p>Words.</p><noscript><p>A &amp; <b>B</b></p></noscript>", parser="selectolax"
    )
    assert left_out(result) == [("noscript", "A & B")]


def test_a_page_that_lives_in_noscript_is_read():
    assert lines(page("<div id=app></div><noscript>One<p>Two</p></noscript>")) == ["One", "Two"]


def test_nested_noscripts_are_parsed_once():
    assert len(parse(page("<noscript>" * 500 + "x")).find("noscript")) == 500


def test_a_picture_in_the_heads_noscript_does_not_end_the_head():
    parsed = parse(page("x", "<noscript><img src=t.gif></noscript><link rel=canonical href=/a>"))
    assert parsed.xpath("/html/head/link")
    assert parsed.xpath("/html/head/noscript/img")


def test_template_content_is_in_the_tree():
    raw = "<template><i>Own</i><template><b>Inner</b></template></template><p>Words.</p>"
    assert left_out(article(raw, parser="selectolax")) == [("template", "Own Inner")]
    assert lines("<div><template shadowrootmode=open><p>Shown</p></template></div>") == ["Shown"]


def test_a_template_in_svg_is_an_ordinary_element():
    assert parse("<svg><template><g/></template><template/></svg>").xpath("//template/g")


def test_names_are_lower_case_in_svg():
    [node] = parse("<svg viewBox='0 0 1 1'><linearGradient/></svg>").xpath("//*[lineargradient]")
    assert node.attributes == {"viewbox": "0 0 1 1"}


def test_odd_names_and_values_survive():
    [node] = parse("<p hidden {x}y=1 @click=go :a='b\x01c' \x02=d>One</p>").find("p")
    assert node.attributes == {"hidden": "", "{x}y": "1", "@click": "go", ":a": "bc", "_": "d"}


@pytest.mark.parametrize("tag", ["o:p", "a@b.com", "a[1]", "a'b", "a<b", "a\x01", "a{b}", "aé"])
def test_odd_tags_keep_their_text_and_have_locators(tag):
    parsed = parse(f"<p><{tag}>One</{tag}></p>")
    [node] = parsed.find("p")[0].children
    assert [found.text for found in parsed.xpath(node.xpath)] == ["One"]


def test_control_characters_cost_no_text():
    assert lines("<p>a\x01b\x0cc<!--\x02--><i>d\uffff</i>\x1be</p>") == ["ab cde"]


def test_comments_and_instructions_are_comments():
    parsed = parse("<p>a<!--b -- c--->d<?php e ?>f</p>")
    assert parsed.xpath("//comment()")[0].raw_text == "b -- c-"
    assert len(parsed.xpath("//comment()")) == 2
    assert parsed.root.text == "adf"


@pytest.mark.parametrize("start", ["", "\n", "\n\n", "\r\n\r\n", "\n<code>\n", "<code>\n", " \n"])
def test_newlines_after_pre_are_as_with_lxml(start):
    raw = f"<pre>{start}x = 1\n</pre>"
    assert markdown(raw, parser="selectolax") == markdown(raw)


def test_nesting_past_libxml2s_limit_can_be_allowed():
    assert parse("<div>" * 5000 + "Deep.", limits=Limits(depth=6000)).root.text == "Deep."


@pytest.mark.parametrize("raw", ["<!-- only this -->", "<noscript></noscript>", "<noscript></p"])
def test_a_page_with_no_text_is_held(raw):
    assert smallprint.extract(raw, parser="selectolax").held
