"""Sentences that are cut into blocks, and headings whose section was left out."""

import attrs
import pytest

from pages import left_out, markdown, page
from smallprint import Config, Scope
from smallprint.testing import pipeline_with


@attrs.frozen
class Selector:
    def select(self, page):
        kept = [line for line in page.lines if page.nodes.classes[line.block] != "x"]
        return Scope(page.root, kept)


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        (
            "<span><p>Made by </p><a>Kiln Co</a><p>, sent by post</p><p>.</p></span>",
            "Made by Kiln Co, sent by post.",
        ),
        ("<div><div>七天可退</div><div>，运费自理</div></div>", "七天可退，运费自理"),
        ("<p>It is new.</p><p>Read the terms</p><p>, then sign.</p>", None),
        ("<p>We use</p><p>.NET here</p>", "We use\n\n.NET here"),
        ("<p>And so</p><p>. . . it went on</p>", "And so\n\n. . . it went on"),
        ("<h2>Comments</h2><p>; starts one</p>", "## Comments\n\n; starts one"),
    ],
)
def test_a_block_that_opens_with_a_comma_continues_its_sentence(markup, written):
    assert markdown(markup) == (written or "It is new.\n\nRead the terms, then sign.")


@pytest.mark.parametrize(
    ("heading", "section", "stays"),
    [
        ("Related", "<p class=x>Other pots</p>", False),
        ("相关推荐", "<p class=x>其他</p>", False),
        ("Related", "<p class=x>Other pots</p><h3>Jugs</h3><p>Tall.</p>", True),
        ("Related", "", True),
        ("Save 20%", "<p class=x>Shop</p>", True),
        ("<a href=/jugs>Jugs</a>", "<p class=x>Shop</p>", True),
        ("Every pot is fired twice in our own kiln", "<p class=x>Shop</p>", True),
    ],
)
def test_a_short_heading_goes_with_its_section(heading, section, stays):
    markup = f"<p class=x>Menu</p><h2>{heading}</h2>{section}<h2>Care</h2><p>Wash by hand.</p>"
    result = pipeline_with([Selector()], Config()).run(page(markup))
    assert result.text.startswith("Care") is not stays
    assert (("empty-section", heading) in left_out(result)) is not stays
