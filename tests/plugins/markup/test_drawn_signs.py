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


@pytest.mark.parametrize(
    ("drawing", "sign"),
    [
        ("<path d='M2 9l4 4 9-10'/>", "✓ "),
        ("<polyline points='3,8 7,12 14,4'/>", "✓ "),
        ("<path d='M0 8a8 8 0 1116 0A8 8 0 010 8z'/><path d='M4 8l3 3 5-6'/>", "✓ "),
        ("<path d='M1 9l2-2 3 3 8-8 2 2L6 14z'/>", "✓ "),
        ("<path d='M4 4l8 8m0-8l-8 8'/>", "✗ "),
        ("<line x1=2 y1=2 x2=9 y2=9 /><line x1=9 y1=2 x2=2 y2=9 />", "✗ "),
        ("<path d='M2 4l6 6 6-6'/>", ""),
        ("<path d='M8 2v12M2 8h12'/>", ""),
        ("<path d='M2 2h12v12H2z'/>", ""),
        ("<path d='M2 8h12'/>", ""),
        ("<path d='z 1e99 M-.'/>", ""),
    ],
    ids="tick points ringed outlined cross lines chevron plus box bullet broken".split(),
)
def test_a_drawing_with_no_name_is_read_by_its_shape(drawing, sign):
    assert markdown(f"<ul><li><svg>{drawing}</svg>Archive</li></ul>") == f"- {sign}Archive"


def test_features_in_divs_are_told_apart_by_their_drawings():
    tick, lock = "M2 9l4 4 9-10", "M2 7h12v8H2zM5 7V3h6v4"
    rows = zip((tick, tick, lock), ("Email", "Backups", "Archive"), strict=True)
    features = "".join(f"<div class=f><svg><path d='{d}'/></svg>{text}</div>" for d, text in rows)
    assert markdown(f"<div>{features}</div>") == "✓ Email\n\n✓ Backups\n\n\\[icon 1\\] Archive"


@pytest.mark.parametrize("subject", [":first-child", ":nth-child(2n)", "* + *", "*"])
def test_no_rule_draws_on_a_comment(subject):
    css = f"li > {subject}::before {{content: '✗'}}"
    markup = "<ul><li><!-- a --><!-- b -->Email</li><li><!-- c -->Phone support</li></ul>"
    assert styled(css, markup) == "- Email\n- Phone support"
