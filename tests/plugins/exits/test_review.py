"""The review page as a file. `test_review_browser.py` uses it."""

import json
import re
from importlib.resources import files

import pytest
from lxml import html

import smallprint
from pages import article, page
from smallprint import Config, Pipeline, Result, SmallprintError


def data(result):
    return json.loads(html.fromstring(result.render("review")).get_element_by_id("data").text)


def extract(body):
    return smallprint.extract(page(body), profile="reference")


def test_all_the_text_is_there_in_order_with_its_fate_reason_and_locator():
    pieces = data(extract("<p>Menu</p><article>Seen <i hidden>unseen</i></article>"))["pieces"]
    assert [(p["text"], p["fate"], p["reason"], p["xpath"], "hidden" in p) for p in pieces] == [
        ("Menu", "omitted", "outside-scope", "/html/body/p", False),
        ("Seen", "content", "in-scope", "/html/body/article", False),
        ("unseen", "content", "in-scope", "/html/body/article/i", True),
    ]


def test_navigation_is_folded_and_prose_is_not():
    links = "<li><a href='/a'>A link to somewhere else on this site</a></li>" * 3
    prose = "<p>Prices in this review leave out the tax.</p>"
    result = extract(f"<ul>{links}</ul>{prose}<p>a</p><p>b</p><p>c</p><article>{links}</article>")
    assert data(result)["previews"][0]["folds"] == [[0, 3]]


def test_a_held_page_offers_scopes_with_the_likeliest_first():
    menu = "<a href='/'>A link in the menu</a>" * 5
    posts = "".join(f"<article>Post number {n} of the thread</article>" for n in range(3))
    result = extract(f"<nav>{menu}</nav><div id='thread'>{posts}</div>")
    first, *others = data(result)["scopes"]
    assert (first["label"], first["range"]) == ("div#thread", [1, 4])
    assert "/html/body/div/article[2]" in [scope["xpath"] for scope in others]


@pytest.mark.parametrize("markup", ["<title>Only</title>", "<script>go()</script>", "<p></p>"])
def test_a_page_without_text_still_renders(markup):
    assert data(smallprint.extract(page(markup)))["held"]


def test_the_same_result_gives_the_same_bytes():
    assert article("<p>Words</p>").render("review") == article("<p>Words</p>").render("review")


def test_a_reloaded_result_says_what_it_lacks():
    with pytest.raises(SmallprintError, match="extract the snapshot again"):
        Result.from_json(article("<p>Words</p>").to_json()).render("review")


def test_both_languages_have_every_word_that_the_page_uses():
    words = data(article("<p>Words</p>"))["words"]
    assets = files("smallprint_exits.review").joinpath("assets").iterdir()
    source = "".join(asset.read_text("utf-8") for asset in assets)
    used = set(re.findall(r'(?:\bword\(|data-word=|data-label=)"([\w.]+)"', source))
    assert len(used) > 30
    assert used <= words["en"].keys() == words["zh"].keys()


def test_a_superscript_does_not_run_into_its_number():
    (piece,) = data(extract("<article>Rated IP68<sup>2</sup>, it says</article>"))["pieces"]
    assert (piece["text"], piece["raised"]) == ("Rated IP682, it says", [[10, 11]])


def test_cents_in_their_own_element_are_shown_with_their_point():
    (piece,) = data(extract("<article>$13<sup>27</sup> <s>$19</s></article>"))["pieces"]
    assert (piece["layout"], piece["struck"]) == ("$13.27 $19", [[7, 10]])


def test_a_scope_that_would_pass_a_limit_is_shown_to_fail():
    markup = page(f"<article>Words</article><table>{'<tr><td>a<td>b' * 9}</table>")
    config = Config.load("reference").override(limits={"table_cells": 5})
    previews = data(Pipeline(config).run(markup))["previews"]
    holds = {each["xpath"]: [hold["code"] for hold in each["holds"]] for each in previews}
    assert (holds[None], holds["/html/body"]) == ([], ["failed"])


def test_links_and_buttons_that_touch_are_shown_apart():
    body = (
        "<article><a href='/a'><b>Sofas</b></a><a href='/b'>Beds</a><button>Go</button>on</article>"
    )
    (piece,) = data(extract(body))["pieces"]
    assert (piece["text"], piece["layout"]) == ("SofasBedsGoon", "Sofas Beds Go on")


@pytest.mark.parametrize("furniture", ["footer", "aside", "div role=dialog", "div hidden"])
def test_furniture_is_not_the_likeliest_scope_of_a_page_of_links(furniture):
    links = "".join(f"<li><a href='/{n}'>Module number {n}</a> reads files</li>" for n in range(9))
    legal = "<p>This manual is published by the harbour's guild of makers, and by no one else.</p>"
    markup = page(f"<main><h1>Modules</h1><ul>{links}</ul></main><{furniture}>{legal * 3}")
    assert smallprint.extract(markup).evidence.scopes[0].xpath.startswith("/html/body/main")
