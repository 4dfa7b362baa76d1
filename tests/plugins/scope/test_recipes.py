"""A recipe keeps its times and yield."""

import pytest

import smallprint
from pages import page
from smallprint_scope.learned._recipes import recipe_lines


@pytest.mark.parametrize(
    ("texts", "lines"),
    [
        (["Prep", "10 mins", "Share", "Servings: 4", "Ingredients", "x"], [0, 1, 3]),
        (["烹饪时间：20分钟", "收藏", "用料", "x"], [0]),
        (["Cook", "Books", "Cooking for 2 on a budget", "Ingredients", "x"], []),
        (["Total 5 min", "Total 9 min", "Ingredients", "x"], [0]),
        (["Total", "£40", "Your basket", "x"], []),
    ],
)
def test_labels_with_a_figure_are_found_near_the_ingredients(texts, lines):
    assert recipe_lines(texts, [len(texts) - 2]) == lines


def test_they_are_kept_from_a_box_that_looks_like_furniture():
    links = "".join(f"<li><a href=/{n}>Section {n}</a>" for n in range(30))
    step = "<p>Stir the oats into the milk and let them simmer until they are thick and soft.</p>"
    markup = (
        f"<nav><ul>{links}</ul></nav><h1>Porridge</h1><div class='meta share'><a href=/s>Share</a>"
        "<div><div>Prep</div><div>5 mins</div></div><a href=/p>Pin</a></div><div class=content>"
        f"<h2>Ingredients</h2><ul><li>50 g oats<li>300 ml milk</ul>{step}</div>"
    )
    assert "Prep: 5 mins" in smallprint.extract(page(markup)).render("markdown")
