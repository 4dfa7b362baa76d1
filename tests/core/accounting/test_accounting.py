"""Fates, the ledger, locators and the stored result."""

import json
import pickle
import socket

import attrs
import jsonschema
import pytest
from lxml import etree

import smallprint
from pages import ROOT, URL, article, codes, left_out, page, places
from smallprint import Config, Decision, InputError, Pipeline, Result, SmallprintError
from tools.result_schema import result_schema

SAMPLE = (ROOT / "examples" / "article.html").read_bytes()
SOURCE = page("<div id=s><p id=a>alpha</p><p id=b>beta</p></div><p id=c>gamma <b>g</b></p>")


@attrs.frozen
class Scripted:
    """Each move is an action and an id, with an optional kind."""

    moves: tuple[str, ...] = ()

    def decide(self, page, scope):
        for action, name, *kind in map(str.split, self.moves):
            (node,) = page.css(f"#{name}")
            if action == "keep":
                yield Decision.keep(node, "kept", kind=kind[0] if kind else None)
            else:
                yield Decision.set_aside(node, action)


class ScriptedPlugin:
    @smallprint.hookimpl
    def smallprint_exclusion_policies(self):
        return {"first": Scripted, "second": Scripted}


def decide(first=(), second=(), exclude=(), source=SOURCE):
    config = Config.load().override(
        scope="//div",
        exclude=tuple(exclude),
        exclusion_policies=("first", "second"),
        options={"first": {"moves": first}, "second": {"moves": second}},
    )
    return Pipeline(config, plugins=[ScriptedPlugin()]).run(source)


def test_the_scope_alone_leaves_the_rest_in_the_ledger():
    result = decide()
    assert (result.text, result.notices) == ("alpha\n\nbeta", ())
    assert result.omitted == (
        smallprint.Omission("gamma g", "/html/body/p", "outside-scope", "reviewer"),
    )


def test_set_aside_beats_the_scope_and_the_first_policy_gives_the_reason():
    entry = decide(["one a"], ["two a"]).omitted[0]
    assert entry == smallprint.Omission("alpha", "/html/body/div/p[1]", "one", "first")


@pytest.mark.parametrize("order", [1, -1])
def test_keep_beats_set_aside_in_either_order(order):
    result = decide(*[["drop s"], ["keep a disclosure"]][::order])
    assert (result.text, left_out(result)[0]) == ("alpha", ("drop", "beta"))
    assert codes(result) == ["small-print", "would-remove-small-print"]


def test_a_keep_outside_the_scope_is_a_notice_and_a_kind_beats_none():
    (notice,) = decide(["keep c"], ["keep c licence"]).notices
    assert (notice.kind, notice.text, notice.xpath, notice.component) == (
        "licence",
        "gamma g",
        "/html/body/p",
        "second",
    )
    assert (
        decide(["keep c"])
        .render("markdown")
        .endswith("## Small print\n\n> **Limitation**\n>\n> gamma **g**\n")
    )


def test_a_reviewer_beats_a_keep_and_is_told():
    result = decide(
        ["keep a disclosure", "keep c licence"], exclude=["//*[@id='a']", "//*[@id='c']"]
    )
    assert (result.text, result.notices) == ("beta", ())
    assert codes(result) == ["small-print-removed"] * 2


def test_an_element_set_aside_is_one_entry_and_a_picture_gives_its_description():
    source = page("<div><p>a</p><ul id=a><li>b<li>c</ul></div><p><img alt=' d  e'></p><hr>")
    assert left_out(decide(["menu a"], source=source)) == [
        ("menu", "b\nc"),
        ("outside-scope", "d e"),
    ]


def test_the_text_after_a_removed_element_is_its_tail():
    result = article("<p>a</p><aside>ad</aside>kept", exclude=["//aside"])
    paragraph = result.document.blocks[1]
    assert (paragraph.xpath, paragraph.tail_of) == (
        "/html/body/article",
        "/html/body/article/aside",
    )
    assert article("free<span>ad</span>plan", exclude=["//span"]).text == "free plan"


def test_the_ledger_gives_the_size_of_source_code_and_the_text_of_the_rest():
    result = article(
        "<style>p{}</style>a<template>b<script>secret()</script>c</template><canvas>d</canvas>"
    )
    assert left_out(result) == [
        ("style", "(3 B)"),
        ("template", "b c"),
        ("script", "(8 B)"),
        ("fallback", "d"),
    ]


def test_noscript_is_prose_only_where_the_page_has_little_else():
    thread = "<noscript><p>The whole thread is here, for readers without it.</p></noscript>"
    bare = smallprint.extract(page(f"<p>Menu</p>{thread}"), scope="//body")
    assert (places(bare, "thread"), codes(bare)) == ({"content": 1}, ["noscript-content"])
    full = smallprint.extract(page(f"<p>{'Enough of its own. ' * 4}</p>{thread}"), scope="//body")
    assert places(full, "thread") == {"ledger": 1}


def test_every_locator_finds_its_node():
    source = (
        page(
            "<o:p>a</o:p><a@b.c>b</a@b.c><p>c<!--d--><!--e--></p>" + "<div>" * 130 + "<!--f--><p>g"
        )
        + "<p>h"
    )
    parsed = Pipeline().parse(source)
    tree = etree.fromstring(source, etree.HTMLParser(huge_tree=True)).getroottree()
    for node in parsed.root.descendants():
        assert parsed.xpath(node.xpath) == [node]
        assert len(tree.xpath(node.xpath)) == 1


def test_extraction_opens_no_connection(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert "Quillbox" in smallprint.extract(SAMPLE, URL).render("markdown")


@pytest.mark.parametrize(
    "source",
    [
        SAMPLE,
        page("", "<title>held</title>"),
        page("<p>a <img src='data:image/png;base64,AAEC'></p>"),
    ],
)
def test_json_loads_back_equal_and_fits_the_published_schema(source):
    result = smallprint.extract(source, URL)
    stored = result.render("json")
    jsonschema.validate(
        json.loads(stored), json.loads((ROOT / "docs/result.schema.json").read_bytes())
    )
    for loaded in (Result.from_json(stored), pickle.loads(pickle.dumps(result))):
        assert loaded == result
        assert (loaded.render("json"), loaded.render("markdown")) == (
            stored,
            result.render("markdown"),
        )
        with pytest.raises(SmallprintError, match="reloaded"):
            loaded.render("audit")


def test_the_published_schema_is_current():
    assert json.loads((ROOT / "docs/result.schema.json").read_bytes()) == result_schema()


def test_a_result_stored_in_version_1_opens_whole():
    stored = (ROOT / "tests/stored/result-1.json").read_bytes()
    result = Result.from_json(stored)
    assert result.text == json.loads(stored)["text"]
    assert [notice.kind for notice in result.notices] == ["limitation", "disclosure"]
    assert "~~£12~~" in result.render("markdown")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<p>", "not a stored"),
        ("[]", "no schema_version"),
        ('{"schema_version": 2}', "not 2"),
        ('{"schema_version": 1}', "damaged"),
    ],
)
def test_other_json_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Result.from_json(text)


@pytest.mark.parametrize("exit", ["markdown", "obsidian", "notion", "text"])
def test_a_held_page_reads_as_its_reason(exit):
    result = smallprint.extract(page("<p>words</p>"), profile="reference")
    assert (result.held, result.status, places(result, "words")) == (
        True,
        "needs_review",
        {"ledger": 1},
    )
    assert "Held for review: The page has no article or main element" in result.render(exit)
