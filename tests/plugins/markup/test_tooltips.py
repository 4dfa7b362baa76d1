"""Tooltips, which often hold a feature's limit."""

import pytest

from pages import article, markdown

LIMIT = "Fair use: 3,000 minutes"


@pytest.mark.parametrize(
    "tooltip",
    [
        f"<span class=info title='{LIMIT}'><svg></svg></span>",
        f"<i data-bs-toggle=tooltip title='{LIMIT}'></i>",
        "<button class=help data-tippy-content='<b>Fair use:</b> 3,000 minutes'></button>",
        f"<span role=tooltip>{LIMIT}</span>",
        f"<span class=tooltip-text>{LIMIT}</span>",
    ],
)
def test_a_tooltip_follows_what_it_explains(tooltip):
    shown = markdown(f"<ul><li>Unlimited calls{tooltip} at home</li></ul>")
    assert shown == f"- Unlimited calls (tooltip: {LIMIT}) at home"


def test_a_price_shows_its_title():
    assert markdown("<p title='Until the first of May'>£95</p>").endswith("the first of May)")


@pytest.mark.parametrize(
    "markup",
    [
        "<span title='The name of the lake'>Windermere</span>",
        "<a href=/lakes data-tooltip='All the lakes in a list'>Windermere</a>",
        "<button data-tooltip='Add it to your wish list'>Windermere</button>",
        "<span data-tooltip='Click to copy the name'>Windermere</span>",
        "<span data-tooltip='3 May 2026, 10:15 am'>Windermere</span>",
        "<span data-tooltip='Windermere in Cumbria'>Windermere in Cumbria</span>",
    ],
)
def test_other_tooltips_are_not_shown(markup):
    assert "tooltip" not in markdown(f"<p>We rowed on {markup}.</p>")


def test_a_changed_tooltip_is_a_change():
    old = f"<p>Unlimited calls <i data-tooltip='{LIMIT}'></i></p>"
    (change,) = article(old).diff(article(old.replace("3,000", "900"))).changes
    assert "900 minutes" in change.after
