"""What classes, style sheets and `style` attributes say about an element."""

import pytest

from pages import markdown
from smallprint.testing import parse


def appearance(css, attributes, around="x"):
    page = parse(f"<style>{css}</style><div class='{around}'><b {attributes}>a</b></div>")
    return page.appearance(page.rows("b")[0])


@pytest.mark.parametrize(
    ("classes", "hidden"),
    [
        *((name, True) for name in ("hidden", "d-none", "invisible", "flex hidden", "sf-hidden")),
        ("hidden md:hidden", True),
        ("hidden md:block", False),
        ("d-none d-lg-flex", False),
        ("invisible group-hover:visible", False),
        ("sf-hidden md:block", True),
        *((name, False) for name in ("md:hidden", "hidden-xs", "overflow-hidden", "opacity-0")),
    ],
)
def test_a_well_known_class_hides_only_if_it_does_at_every_width(classes, hidden):
    assert appearance("", f"class='{classes}'").hidden is hidden


@pytest.mark.parametrize(
    ("css", "hidden"),
    [
        (".a{display:none}", True),
        ("/* } */ @import 'x'; p, b.a.b { color: red; display: none }", True),
        ("#c{visibility:hidden}", True),
        (".x > .a{display:none}", True),
        ("@layer base{@media screen{.a{display:none}}}", True),
        ("@media (width>1px){.z{display:block}}.a{display:none}", True),
        (".a{display:block}.b{display:none}", True),
        (".a{display:none!important}.a.b{display:block}", True),
        (".a{display:none}@media print{.a{display:block}}", True),
        (".a{display:none}.a::before{display:block}.y .a{display:block}", True),
        ("@media (width>1px){.a{display:block}}.a{display:none}", True),
        (".a{display:none}.b{display:block}", False),
        (".a{display:none}@media (width>1px){.a{display:block}}", False),
        (".a{display:none}.x:hover .a{display:block}", False),
        ("@media (width<1px){.z{color:red}.a{display:none}}", False),
        (".a:empty{display:none}.a::after{display:none}", False),
        ("i.a,.a.z,.y .a,.a i,body>.a{display:none}", False),
        (".a{opacity:0}/* .a{display:none} */", False),
        ("}}{{.a{display:", False),
    ],
)
def test_a_rule_hides_only_if_it_surely_applies_and_wins(css, hidden):
    assert appearance(css, "class='a b' id=c").hidden is hidden
    page = parse(f"<style>{css}</style><div class=x><b class='a b' id=c>a</b></div>")
    assert [node.tag for node in page.hidden] == ["b"] * hidden


def test_a_style_attribute_outranks_a_rule():
    assert not appearance(".a{display:none}", "class=a style='display:inline'").hidden


@pytest.mark.parametrize(
    "head",
    [
        "<style media=print>.a{display:none}</style>",
        "<style media='(max-width:9px)'>.a{display:none}</style>",
        "<noscript><style>.a{display:none}</style></noscript>",
    ],
)
def test_a_style_sheet_for_another_reader_hides_nothing(head):
    assert parse(f"{head}<p class=a>a</p>").hidden == ()


@pytest.mark.parametrize(
    ("markup", "written"),
    [
        (
            "<style>.c7{font-weight:700}.c8{text-decoration:underline line-through}"
            ".c9{font-style:italic}.c1{vertical-align:super}</style>"
            "<p><span class=c7>a</span> <span class=c8>b</span> <span class=c9>c</span>"
            "<span class=c1>1</span>",
            "**a** ~~b~~ *c*<sup>1</sup>",
        ),
        ("<style>.a{display:block}</style><p>a<span class=a>b</span>", "a  \nb"),
        ("<p><span class=font-bold>a</span> <b class=fw-normal>b</b>", "**a** b"),
        ("<p><span class=price--old>£9</span> <span class=has-old-price>£8</span>", "~~£9~~ £8"),
        ("<p class='hover:line-through tag-general-strike'>a", "a"),
        ("<div class=font-bold>" + 20 * "<p>a" + "</div>", "\n\n".join(20 * "a")),
        ("<p>It is <span class='off sf-hidden'>£99</span></p>", "It is [hidden] £99"),
    ],
)
def test_classes_and_rules_style_the_text(markup, written):
    assert markdown(markup) == written
