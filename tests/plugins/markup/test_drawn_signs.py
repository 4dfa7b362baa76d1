"""Signs and words that the markup's text lacks, since a style sheet or a class gives them."""

import pytest

from pages import markdown

FEATURES = "<ul><li>Email</li><li class=b7>Phone support</li></ul>"


def styled(css, markup):
    return markdown(f"<style>{css}</style>{markup}")


@pytest.mark.parametrize(
    "css",
    [
        "li::before {content: '✓'} li.b7::before {content: '✗'}",
        r'.b7:before, p:after {content: "\f00d"} ul > :before {content: "\f00c"}',
    ],
)
def test_a_style_sheet_s_ticks_and_crosses_are_shown(css):
    assert styled(css, FEATURES) == "- ✓ Email\n- ✗ Phone support"


@pytest.mark.parametrize(
    "css",
    [
        "li::before {content: '✓'}",
        "li::before {content: '✓'} .b7::before {content: ''; background: url(cross.svg)}",
        ".b7:hover::before {content: '✗'}",
        "@media print {.b7::before {content: '✗'}}",
        "li::after {content: 'arrow_forward'}",
    ],
)
def test_bullets_and_what_is_not_drawn_now_are_not(css):
    assert styled(css, FEATURES) == "- Email\n- Phone support"


def test_a_figure_gets_its_unit_and_a_card_its_badge():
    css = ".p::before {content: '£'} .p::after {content: '/year'} .s::before {content: 'Sold out'}"
    assert styled(css, "<p class=p>90</p><h2 class=s>Tall mug</h2>") == (
        "£ 90 /year\n\n## Tall mug (sold out)"
    )


def test_a_rule_for_a_part_does_not_define_its_class():
    markup = "<link rel=stylesheet href=a.css><p>Open on weekdays.</p><p class=hidden>Shut.</p>"
    assert "[hidden] Shut." in styled(".hidden::before {content: ''}", markup)


@pytest.mark.parametrize(("name", "sign"), [("exclusions", "✗ "), ("cons", "✗ "), ("icons", "")])
def test_a_list_of_exclusions_has_crosses(name, sign):
    assert markdown(f"<ul class={name}><li>Lunch</li></ul>") == f"- {sign}Lunch"


@pytest.mark.parametrize("off", ["class='f f--disabled'", "class=f style=opacity:.3"])
def test_a_greyed_feature_need_not_be_in_a_list(off):
    shown = markdown(f"<div class=plan><div class=f>Email</div><div {off}>Archive</div></div>")
    assert shown == "Email\n\n(greyed out) Archive"


def test_an_arrow_gives_a_percentage_its_sign():
    shown = markdown("<p>Gold <i class='fa fa-caret-down'></i> 2.5%</p>")
    assert shown == "Gold ▼ 2.5%"
    assert markdown("<p>Size <i class='fa fa-caret-down'></i> 12</p>") == "Size 12"


def test_a_tick_in_a_hidden_element_is_not_shown():
    assert markdown("<p>4 votes <span hidden><svg class=icon-check></svg></span></p>") == "4 votes"
