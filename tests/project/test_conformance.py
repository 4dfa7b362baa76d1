"""The shared specifications' cases, where they are present."""

import html
import json
import re

import pytest

import smallprint
from pages import SHARED, article, needs_shared, page, rendered, report
from smallprint.verification import verify

pytestmark = needs_shared
CONFORMANCE = SHARED / "conformance"
PLACES = {
    "p": "<p>{}</p>",
    "h2": "<h2>{}</h2>",
    "li": "<ul><li>{}</li></ul>",
    "a": "<p><a href='https://a.example/'>{}</a></p>",
    "td": "<table><tr><th>a</th><th>b</th></tr><tr><td>{}</td><td>c</td></tr></table>",
}


def cases(name):
    return [json.loads(line) for line in (CONFORMANCE / name).read_bytes().splitlines()]


def commonmark_examples():
    spec = (CONFORMANCE / "commonmark-spec.txt").read_text("utf-8").replace("→", "\t")
    found = re.findall(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", spec, re.DOTALL | re.MULTILINE)
    assert len(found) > 600
    return found


@pytest.mark.parametrize("exit", ["audit", "links"])
def test_reference_reports(exit):
    for case in cases(f"{exit}.jsonl"):
        exclude = case.get("exclude", ())
        result = smallprint.extract(
            case["html"].encode(), case["url"], "reference", exclude=exclude
        )
        assert report(result, exit) == case["expected"], case["id"]


def test_auto_keeps_all_of_the_published_sample_but_its_advertisement():
    case = cases("audit.jsonl")[0]
    result = smallprint.extract(case["html"], case["url"], exclude=case["exclude"])
    kept = "".join((result.text + "".join(notice.text for notice in result.notices)).split())
    for block in case["expected"]["blocks"]:
        assert "".join((block["text"] + block.get("tail_text", "")).split()) in kept


@pytest.mark.parametrize("tag", PLACES)
def test_commonmark_source_stays_literal_text(tag):
    for source, _ in commonmark_examples():
        result = article(PLACES[tag].format(html.escape(source)))
        if source.strip():
            shown = rendered(result.render("markdown"))
            assert shown.xpath(f"//{tag}")[0].text_content().split() == source.split()
            assert verify(result) == []


def test_commonmark_html_reads_back():
    for _, markup in commonmark_examples():
        source = page(f"<article><p>Before.</p>{markup}<p>After.</p></article>")
        assert verify(smallprint.extract(source, scope="//article")) == [], markup


def test_links_resolve_as_the_url_standard_says():
    checked = 0
    for case in json.loads((CONFORMANCE / "urltestdata.json").read_bytes()):
        if isinstance(case, str) or not re.match(r"https?://[^@]*$", case["base"] or ""):
            continue
        if not re.search("[\0\r\ud800-\udfff]", case["input"]):
            (link,) = article(f'<a href="{html.escape(case["input"])}">x</a>', case["base"]).links
            plain = case.get("protocol") in ("http:", "https:") and not (
                case["username"] or case["password"]
            )
            assert link.url == (case["href"] if plain else None), case["input"]
            checked += 1
    assert checked > 100
