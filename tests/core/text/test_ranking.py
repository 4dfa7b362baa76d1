"""Ranking texts against a query."""

import pytest

from smallprint.text.ranking import Ranking

TEXTS = [
    "The ferry leaves at noon.",
    "Bicycles travel free on the ferry.",
    "A cabin costs 1,200 crowns.",
    "渡轮每天中午出发。",
    "自行车可以免费带上渡轮。",
]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("travelling with a bicycle by ferry", 1),
        ("what is the price?", 2),
        ("1200", 2),
        ("自行车免费吗", 4),
        ("渡轮几点出发", 3),
    ],
)
def test_the_best_text_comes_first(query, best):
    assert Ranking(TEXTS).rank(query)[0].position == best


def test_only_texts_that_share_a_term_are_given():
    assert [found.position for found in Ranking(TEXTS).rank("the ferry")] == [0, 1]
    assert Ranking(TEXTS).rank("the of") == Ranking([]).rank("ferry") == []


def test_equal_texts_keep_their_order():
    assert [found.position for found in Ranking(["tea"] * 9).rank("tea", most=3)] == [0, 1, 2]


def test_a_context_tells_like_texts_apart():
    ranking = Ranking(["$5 a month", "$9 a month"], ["Basic", "Family"])
    assert [found.position for found in ranking.rank("Family, monthly")] == [1, 0]


def test_words_are_stemmed_in_their_language():
    assert Ranking(["Die Häuser"], language="de-AT").rank("Haus")
    assert not Ranking(["Die Häuser"]).rank("Haus")
