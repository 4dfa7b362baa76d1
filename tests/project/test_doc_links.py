"""Every relative link in the manual leads to a file, and to a heading if it names one."""

import re

import pytest
from markdown_it import MarkdownIt

from pages import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*/README.md")]
MARKDOWN = MarkdownIt().enable("table")


def links(page):
    inlines = (child for token in parse(page) for child in token.children or ())
    addresses = (token.attrGet("href") or token.attrGet("src") for token in inlines)
    return [each.partition("#") for each in addresses if each and "://" not in each]


def anchors(page):
    """As GitHub spells them."""
    tokens = parse(page)
    titles = [tokens[n + 1].content for n, each in enumerate(tokens) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def parse(page):
    return MARKDOWN.parse(page.read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_leads_somewhere(page):
    broken = []
    for name, _, anchor in links(page):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / name for name, _, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - linked == set()
