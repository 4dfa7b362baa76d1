"""Which pictures only repeat an earlier one."""

import pytest

from pages import article, page
from smallprint import Config, Pipeline

PHOTO, ICON = "<img src=/a.jpg>", "<img src=/a.png>"


def shown(markup):
    return article(f"<p>Look.</p>{markup}").render().count("![")


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("/a.jpg", "/a.jpg?crop", 1),
        ("https://b.example/a.jpg", "//b.example/a.jpg", 1),
        ("/a.jpg", "a.jpg", 2),
        ("/a/stars/b.jpg", "/a/stars/b.jpg", 1),
    ],
)
def test_two_addresses_of_one_picture(first, second, count):
    assert shown(f"<p><img src='{first}'></p><p><img src='{second}'></p>") == count


@pytest.mark.parametrize(
    ("again", "count"),
    [
        (f"<p>Words {PHOTO}</p>", 2),
        (f"<table><tr><td>a<td><i><i>{PHOTO}</i></i><tr><td>b<td>c</table>", 2),
        (f"<table><tr><td>a<td><i><i><i>{PHOTO}</i></i></i><tr><td>b<td>c</table>", 1),
        ("<p><img src=/a.jpg width=50></p>", 1),
    ],
)
def test_a_picture_counts_again_in_a_sentence_or_a_cell(again, count):
    assert shown(f"<p>{PHOTO}</p>{again}") == count


@pytest.mark.parametrize(("breaks", "count"), [(37, 3), (38, 1)])
def test_a_row_has_three_pictures_close_together(breaks, count):
    assert shown(f"<p>{PHOTO * 2}{'<br>' * breaks}{PHOTO}</p>") == count


@pytest.mark.parametrize(("breaks", "count"), [(399, 1), (400, 2)])
def test_an_icon_repeats_only_a_near_neighbour(breaks, count):
    assert shown(f"<p>{ICON}{'<br>' * breaks}</p><p>{ICON}</p>") == count


@pytest.mark.parametrize(("drop_repeats", "count"), [(True, 1), (False, 2)])
def test_repeats_can_be_kept(drop_repeats, count):
    options = {"pictures": {"drop_repeats": drop_repeats}}
    pipeline = Pipeline(Config(options=options, scope="//body"))
    assert pipeline.run(page(f"<p>Look.</p><p>{PHOTO * 2}</p>")).render().count("![") == count
