"""Small pages for tests, and views of what the exits make of them."""

import json
from collections import Counter
from pathlib import Path

import attrs
import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from lxml import html

import smallprint
from smallprint.verification import verify

URL = "https://site.example/notes/page.html"
ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def article(markup, url=URL, **options):
    """The result for markup that is, for certain, the content."""
    return smallprint.extract(
        page(f"<article>{markup}</article>"), url, scope="//article", **options
    )


def markdown(markup, **options):
    """The Markdown of an article, once it has been shown to read back."""
    result = article(markup, **options)
    assert verify(result) == []
    return result.render("markdown").removesuffix("\n")


def rendered(source):
    """Markdown as GitHub shows it."""
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "autolink", "strikethrough", "tasklist"]
    return html.fromstring(
        f"<div>{cmarkgfm.markdown_to_html_with_extensions(source, options, extensions)}</div>"
    )


def report(result, exit):
    return json.loads(result.render(exit))


def left_out(result):
    return [(entry.reason, entry.text) for entry in result.omitted]


def codes(result):
    return [item.code for item in result.review]


def places(result, word):
    """How often a word stands in the content, the notices and the ledger."""
    texts = {
        "content": [result.text],
        "notices": [notice.text for notice in result.notices],
        "ledger": [entry.text for entry in result.omitted],
    }
    return +Counter({place: "\n".join(parts).count(word) for place, parts in texts.items()})


def paragraphs_alone(markup):
    """The result with a scope that keeps nothing but `p` elements."""

    @attrs.frozen
    class Paragraphs:
        def select(self, page):
            return smallprint.Scope(page.find("body")[0], page.find("p"))

    class Plugin:
        @smallprint.hookimpl
        def smallprint_scope_selectors(self):
            return {"paragraphs": Paragraphs}

    config = attrs.evolve(smallprint.Config.load(), scope_selectors=("paragraphs",))
    return smallprint.Pipeline(config, plugins=[Plugin()]).run(page(markup))
