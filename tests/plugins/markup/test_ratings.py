"""Ratings that are drawn as stars."""

import pytest

from pages import markdown

ICON = "<svg class='{}'><path d='M1'/></svg>\n"


def review(stars, beside=""):
    return markdown(
        f"<div><p>The lid leaks.</p><div>{stars}{beside}</div><p>I sent it back.</p></div>"
    )


def row(star, *classes):
    return f"<div class=rating>{''.join(map(star.format, classes))}</div>"


@pytest.mark.parametrize(
    ("stars", "score"),
    [
        ("<span class=stars aria-label='Rated 3.5 out of 5'>★★★★★</span>", "3.5/5"),
        ("<span class=stars title='4,25 von 5 Sternen'></span>", "4.25/5"),
        ("<span class=stars aria-label='2.00 stars'></span>", "2"),
        ("<span role=img aria-label='评分 4.5/5'> <i></i> <i></i> </span>", "4.5/5"),
        ("<span class=rating data-rating=4></span>", "4"),
        ("<div class=stars><i>★★★★★</i><i style='width:20%'>★★★★★</i></div>", "1/5"),
        (row("<span class='star {}'>★</span>", "on", "on", "", "", ""), "2/5"),
        (row("<span class='star {}'>★</span>", "", "", "", "", "star--empty"), "4/5"),
        (row(ICON, "full", "full", "half", "empty", "empty"), "2.5/5"),
        (row("<i class='{} fa-star'></i>", "fas", "far", "far", "far", "far"), "1/5"),
        ("<i class='icon stars-4-5'></i>", "4.5"),
        ("<span class='allstar30 rating' title=还行></span>", "3"),
    ],
)
def test_stars_are_shown_as_their_score(stars, score):
    assert f"The lid leaks.\n\n★ {score}\n\nI sent it back." in review(stars)


@pytest.mark.parametrize("stars", ["★★☆☆☆", "★★★", "★★★★★"])
def test_typed_stars_stay(stars):
    assert f"\n{stars}\n" in review(f"<span class=rating>{stars}</span>")


@pytest.mark.parametrize(
    "stars",
    [
        row("<span class={}>★</span>", *"aabbb"),
        "<div class=stars><i>★★★★★</i><i>★★★★★</i></div>",
        "<span class=stars aria-label='0 out of 5'>★★★★★</span>",
        row("<span aria-label='{} stars'></span>", *"12345"),
        "<b aria-label='Rated 1 out of 5'></b><b aria-label='Rated 2 out of 5'></b>",
        "<span aria-label='1 of 5'></span>",
        row(ICON, *["star"] * 5),
        row(ICON, "empty", "full", "full", "full", "full"),
        "<div class=rating-bar><span style='width:80%'></span></div>",
        "<div class=author-stars data-rating=5></div>",
    ],
)
def test_stars_with_no_sure_score_say_nothing(stars):
    assert "★" not in review(stars)


def test_a_score_that_the_page_writes_is_given_once():
    shown = review("<span class=stars data-rating=4.2>★★★★★</span>", " <b>4.2</b> (31 votes)")
    assert "\n**4.2** (31 votes)\n" in shown


def test_five_full_stars_in_one_drawing_tell_no_score():
    drawing = "<svg>" + "<path class=full d='M1'/>" * 5 + "</svg>"
    assert "★" not in review(f"<div class=rating>{drawing}</div>")
