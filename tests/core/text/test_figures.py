"""Figures are read by value, however they are written."""

import pytest

from smallprint.text.figures import read_figures


def agree(mine, given):
    (first,), (second,) = read_figures(mine), read_figures(given)
    return first.agrees_with(second)


@pytest.mark.parametrize(
    ("mine", "given"),
    [
        ("1,000", "one thousand"),
        ("一千", "1000"),
        ("１０００", "1k"),
        ("two hundred and forty-five", "二百四十五"),
        ("2.64万元", "26400元"),
        ("一万五", "15,000"),
        ("三点五亿", "350 million"),
        ("一亿二千万", "120,000,000"),
        ("二〇二四年", "2024"),
        ("72 billion dollars", "$72B"),
        ("1.299,50 €", "€1,299.50"),
        ("百分之四十", "40%"),
        ("四成", "40 per cent"),
        ("八折", "20%"),
        ("八五折", "85%"),
        ("two weeks", "14 days"),
        ("2 years", "24 months"),
        ("$120 a year", "$10/mo"),
        ("about 1,300", "1,287"),
        ("$4.5bn", "$4.52 billion"),
        ("15:30", "3:30"),
        ("$30", "$30¹"),
        ("¥99", "99元"),
        ("800 KRW", "₩800"),
        ("63%", "63.4%"),
        ("4.3", "4.28"),
        ("$2.5 trillion", "$2.5T"),
        ("half a million", "500,000"),
        ("约1900米", "1912米"),
        ("2 p.m.", "14:00"),
    ],
)
def test_one_figure(mine, given):
    assert agree(mine, given)


@pytest.mark.parametrize(
    ("mine", "given"),
    [
        ("1,300", "1,287"),
        ("$8", "£8"),
        ("$800", "₩800"),
        ("US$8", "8 AUD"),
        ("$20", "20%"),
        ("$20 a year", "$20 a month"),
        ("每年30元", "每月30元"),
        ("18 days", "18 hours"),
        ("4.5 million", "4.5 billion"),
        ("almost 80%", "70%"),
        ("around 2020", "2019"),
        ("4", "4.4"),
        ("7:45", "9:45"),
        ("6 weeks", "$6"),
    ],
)
def test_different_figures(mine, given):
    assert not agree(mine, given)


@pytest.mark.parametrize(
    "date", ["March 5, 2024", "5th of March 2024", "2024-03-05", "2024年3月5日"]
)
def test_a_date_is_its_parts(date):
    parts = {figure.kind: figure.values[0] for figure in read_figures(date)}
    assert parts == {"year": 2024, "month": 3, "day": 5}


@pytest.mark.parametrize("date", ["3/25/2024", "25.03.2024"])
def test_a_date_in_digits_may_open_with_the_day_or_the_month(date):
    pairs = zip(read_figures("March 25, 2024"), read_figures(date), strict=True)
    assert all(mine.agrees_with(given) for mine, given in pairs)


def test_the_top_of_a_scale_is_loose():
    assert [figure.loose for figure in read_figures("4.2 out of 5")] == [False, True]


def test_neighbouring_numbers_stay_apart():
    figures = read_figures("thirty-six flags with thirteen six-pointed stars")
    assert [figure.values[0] for figure in figures] == [36, 13, 6]


def test_one_end_of_a_range_speaks_for_both():
    low, high = read_figures("$3 to 5 million")
    assert (low.values[0], high.kind) == (3e6, "money")


@pytest.mark.parametrize(
    "text", ["one of them may march", "a second try", "十分满意", "第一年", "B12", "the 1300s"]
)
def test_words_that_only_look_like_figures(text):
    assert [figure.text for figure in read_figures(text) if not figure.loose] == []
