"""Bullets that move between lists with no words between them."""

import pytest

from pages import article

COVERED, NOT_COVERED = "Fire,Theft,Floods,Storms", "War,Wear,Pests"


def changes(*lists):
    def page(lists):
        items = ("".join(f"<li>{item}</li>" for item in each.split(",")) for each in lists)
        return article("<h2>Cover</h2>" + "".join(f"<ul>{each}</ul>" for each in items))

    found = page([COVERED, NOT_COVERED]).diff(page(lists)).changes
    return {(change.action, change.before or change.after) for change in found}


@pytest.mark.parametrize(
    ("lists", "moved"),
    [
        (["Fire,Theft,Storms", "War,Floods,Wear,Pests"], "Floods"),
        (["Fire,Theft,Floods", "Storms,War,Wear,Pests"], "Storms"),
    ],
)
def test_a_bullet_that_moves_to_the_next_list(lists, moved):
    assert changes(*lists) == {("removed", moved), ("added", moved)}


@pytest.mark.parametrize(
    "lists",
    [
        [f"{COVERED},{NOT_COVERED}"],
        ["Fire,Theft", "Floods,Storms", NOT_COVERED],
        ["Theft,Fire,Floods,Storms", "War,Pests,Wear"],
    ],
)
def test_lists_that_are_joined_split_or_shuffled(lists):
    assert changes(*lists) == set()
