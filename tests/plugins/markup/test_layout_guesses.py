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


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<button>30"</button><button>36"</button>', '30" 36"'),
        ("<span class=r-name>Ivo</span><span class=r-text>fits well</span>", "Ivo fits well"),
        ("<span class=text-red>rain</span><span class=text-blue>bow</span>", "rainbow"),
    ],
)
def test_fields_and_choices_that_touch_stay_apart(markup, text):
    assert markdown(f"<div>{markup}</div>") == text


@pytest.mark.parametrize(
    ("counter", "figure"),
    [
        ("<span class=elementor-counter-number data-to-value=240>0</span>+", "240+"),
        ("<span class=counter data-target=98.5>0%</span>", "98.5%"),
        ("<span class=counter data-target=240>17</span>", "17"),
        ("<span class=counter data-target=#kilns>0</span>", "0"),
        ("<span class=range data-to=240>0</span>", "0"),
    ],
)
def test_an_animated_counter_shows_its_final_figure(counter, figure):
    assert markdown(f"<p>We fired {counter} of them.</p>") == f"We fired {figure} of them."


@pytest.mark.parametrize(
    ("left", "right"), [("1", "1/2"), ("2 oz", "56 g"), ("hr", "5")], ids=["fraction", "oz", "hr"]
)
def test_quantities_in_elements_of_their_own_stay_apart(left, right):
    item = f"<li><span class=a>{left}</span><span class=b>{right}</span> of it</li>"
    assert markdown(f"<ul>{item}</ul>") == f"- {left} {right} of it"


def test_sizes_of_one_letter_stay_apart():
    sizes = "".join(f"<span class=size>{size}</span>" for size in "SML")
    assert markdown(f"<div>{sizes}</div>") == "S M L"
