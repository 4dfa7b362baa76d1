"""What an element's tag and classes make it."""

import pytest

import smallprint
from pages import article
from smallprint.building._roles import role_of
from smallprint.document import Callout, Figure, Paragraph, Post, Quote
from smallprint.page._rules import collapse


def only_block(markup):
    (block,) = article(markup).document.blocks
    return block


@pytest.mark.parametrize(
    ("tag", "classes", "kind"),
    [
        *((tag, "x topic-post", Post) for tag in ("div", "article", "li")),
        ("section", "topic-post", Paragraph),
        ("aside", "quote", Quote),
        ("aside", "onebox", Quote),
        ("aside", "x", Paragraph),
        ("div", "quote", Paragraph),
        ("div", "wp-caption", Figure),
        ("section", "wp-caption", Paragraph),
        ("section", "warning", Callout),
        ("footer", "warning", Paragraph),
        ("blockquote", "x", Quote),
        ("div", "x", Paragraph),
    ],
)
def test_a_container_needs_both_its_tag_and_its_class(tag, classes, kind):
    inside = "<p><span class=username>one</span></p><p>a</p><p class=wp-caption-text>b</p>"
    markup = f"<{tag} class='{classes}'>{inside}</{tag}>"
    result = smallprint.extract(f"<main>{markup}</main>", scope="//main")
    assert type(result.document.blocks[0]) is kind


@pytest.mark.parametrize(
    ("classes", "kind", "title"),
    [
        ("callout", "note", ""),
        ("alert alert-info", "note", "Info"),
        ("admonition admonition--hint", "tip", "Hint"),
        ("callout is_deprecated", "warning", "Deprecated"),
        ("note danger", "danger", "Danger"),
    ],
)
def test_a_callout_takes_the_gravest_kind_that_its_classes_name(classes, kind, title):
    callout = only_block(f"<div class='{classes}'>a</div>")
    assert (callout.kind, "".join(label.text for label in callout.title)) == (kind, title)
    assert callout.xpath == "/html/body/article/div"


@pytest.mark.parametrize(("atoms", "kind"), [(300, Callout), (301, Paragraph)])
def test_a_class_on_a_whole_page_makes_no_callout(atoms, kind):
    assert type(only_block(f"<div class=note>{'<i>a</i>' * atoms}</div>")) is kind


@pytest.mark.parametrize(
    ("tag", "classes", "capture"),
    [
        ("pre", "", "code"),
        ("div", "syntaxhighlighter", "code"),
        ("table", "crayon-table", "code"),
        ("span", "syntaxhighlighter", None),
        ("div", "", None),
        ("math", "", "math"),
        ("span", "katex", "math"),
        ("img", "math", None),
        ("a", "attachment", "attachment"),
        ("a", "", "reference"),
        ("div", "meta", "image_meta"),
        ("td", "gutter", "gutter"),
        ("code", "line-numbers", "loose_code"),
        ("rp", "", "ruby_bracket"),
    ],
)
def test_elements_that_are_read_whole(tag, classes, capture):
    assert role_of(tag, classes).capture == capture


def test_an_attribute_becomes_one_line_without_control_characters():
    assert collapse(" a\x1b\x00b \n\tc\x9b ") == "ab c"
