"""Elements that a template repeats."""

import pytest

from smallprint import Pipeline


def series(markup):
    """For each element with an id, the id of the first of its like siblings."""
    page = Pipeline().parse(markup)
    found = page.siblings.series
    return "".join(page.attribute(found[row], "id") for row in page.rows_with("id"))


@pytest.mark.parametrize(
    ("one", "other"),
    [("plan", "plan plan-best"), ("row1", "row2"), ("odd post", "even post"), ("a--x", "a--y")],
)
def test_a_state_a_number_or_a_variant_does_not_part_like_siblings(one, other):
    assert series(f"<div id=a class='{one}'>A</div><hr><div id=b class='{other}'>B</div>") == "aa"


def test_another_tag_class_or_parent_makes_another_series():
    markup = "<p id=a>A</p><div id=b>B</div><p id=c class=note>C</p><section><p id=d>D</section>"
    assert series(markup) == "abcd"
