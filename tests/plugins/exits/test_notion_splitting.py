"""Inlines as Notion's rich text, and how text, blocks and trees are shared out within limits."""

import json

import pytest

from smallprint.document import Label, LineBreak, Math, Media, NoteReference, Style, Text
from smallprint_exits.notion._limits import accepts_address, size, units
from smallprint_exits.notion._plan import plan
from smallprint_exits.notion._rich_text import (
    added_text,
    fits_equation,
    plain_text,
    portions,
    rich_text,
)

A, B = "https://a.example/", "https://b.example/"
GREY = {"color": "gray"}


def item(content, url=None, **annotations):
    text = {"content": content} | ({"link": {"url": url}} if url else {})
    return {"type": "text", "text": text} | ({"annotations": annotations} if annotations else {})


def equation(tex):
    return {"type": "equation", "equation": {"expression": tex}}


def linked(text, link, **style):
    return Text(text, Style(link=link, **style))


@pytest.mark.parametrize(
    ("inlines", "items"),
    [
        ([], []),
        ([Text("a"), LineBreak(), Label("b"), NoteReference(2)], [item("a\nb[2]")]),
        ([Text("2", Style(script="sup")), Label("b", True)], [item("²"), item("b", bold=True)]),
        (
            [linked("a", A, bold=True, italic=True, struck=True, code=True)],
            [item("a", A, bold=True, italic=True, strikethrough=True, code=True)],
        ),
        ([Text("a"), Math("x"), Math("y")], [item("a"), equation("x"), equation("y")]),
        ([Math("x" * 1001)], [item("x" * 1001, code=True)]),
        ([Media("image", A, "a", B)], [item("a", A)]),
        ([Media("image", None, "a", B)], [item("a", B)]),
        ([Media("image", A)], [item("Image", A, **GREY)]),
        ([Media("image")], [item("[Image]")]),
        ([Media("video", A)], [item("Video", A)]),
    ],
)
def test_rich_text(inlines, items):
    assert rich_text(inlines) == items


@pytest.mark.parametrize(
    ("inlines", "items"),
    [
        (
            [linked("a", "../b"), linked("c", "../b", bold=True), Text("d")],
            [item("a"), item("c", bold=True), item(" (../b)", **GREY), item("d")],
        ),
        ([linked("a", "#b")], [item("a")]),
        ([linked("../", "../a%20b"), linked("a%20b ", "../a%20b")], [item("../a%20b ")]),
        ([linked("é@b.example", "mailto:%C3%A9@b.example")], [item("é@b.example")]),
    ],
)
def test_a_refused_address_follows_its_label_once_if_it_says_more(inlines, items):
    assert rich_text(inlines) == items


def test_added_text_is_grey():
    assert (plain_text("a"), added_text("a")) == ([item("a")], [item("a", **GREY)])


def test_lengths_count_utf16_units():
    assert [units(text) for text in ("", "a字", "😀", "\ud83d")] == [0, 2, 2, 1]
    assert [fits_equation("x" * n) for n in (0, 1, 1000, 1001)] == [False, True, True, False]
    assert accepts_address(A.ljust(2000, "a"))
    assert not any(map(accepts_address, [A.ljust(2001, "a"), A + "a b", "../a", "https:///a"]))


def test_size_allows_for_escapes_and_a_separator():
    assert 2 * size({"a": "字"}) == len(json.dumps([{"a": "字"}] * 2))


@pytest.mark.parametrize(
    "parts",
    [
        ["x" * 1500 + " " + "x" * 499],
        ["x" * 2000, "x" * 2000, "x"],
        ["😀" * 1000, "😀"],
        ["x" + "😀" * 999, "😀"],
        ["x" * 1200 + " y ", "z" * 1000],
        ["x" * 1200 + "\ny\n", "z " + "z" * 1000],
        ["x" * 1000 + "\n", "z" * 1000],
        ["x" * 1000 + " ", "z" * 1000],
        ["x" * 998 + " \n" + "y" * 1000, "z"],
        ["x" * 2000, "x" * 1200 + " ", "z" * 900],
    ],
    ids=range(10),
)
def test_long_text_splits_after_a_line_or_a_word_in_its_second_half(parts):
    assert plain_text("".join(parts)) == [item(part) for part in parts]


def test_half_a_surrogate_pair_is_replaced():
    assert plain_text("a\ud83db") == [item("a?b")]


def weighing(make, weight):
    """What `make` builds from as much text as brings it to this many bytes."""
    return make("x" * (weight - size(make(""))))


@pytest.mark.parametrize(
    ("weights", "lengths"),
    [
        ([], [0]),
        ([100] * 100, [100]),
        ([100] * 201, [100, 100, 1]),
        ([200_000] * 4, [2, 2]),
        ([100_000, 100_000, 200_001], [2, 1]),
    ],
)
def test_a_block_holds_100_items_and_400_kb(weights, lengths):
    items = [weighing(item, weight) for weight in weights]
    shared = portions(items)
    assert [len(portion) for portion in shared] == lengths
    assert [each for portion in shared for each in portion] == items


def block(*children, text=""):
    body = {"text": text} | ({"children": list(children)} if children else {})
    return {"type": "toggle", "toggle": body}


def heavy(weight):
    return weighing(lambda text: block(text=text), weight)


LEAF = block()


def family(count):
    """A block that comes to `count` with its children."""
    return block(*[LEAF] * (count - 1))


def requests(*blocks):
    return [(step.target, step.offset, step.blocks, step.opens) for step in plan(list(blocks))]


def test_no_blocks_need_no_request_and_three_tiers_need_one():
    assert requests() == []
    tree = block(family(101), LEAF)
    assert requests(LEAF, tree) == [("page", 0, [LEAF, tree], {})]


@pytest.mark.parametrize(
    ("fitting", "more"),
    [
        ([LEAF] * 100, [LEAF]),
        ([family(100)] * 9 + [family(99), LEAF], [LEAF]),
        ([heavy(150_000)] * 3, [LEAF]),
        ([heavy(150_000)] * 2, [heavy(150_001)]),
    ],
    ids=range(4),
)
def test_a_request_holds_100_siblings_1000_blocks_and_450_kb(fitting, more):
    assert requests(*fitting, *more) == [("page", 0, fitting, {}), ("page", len(fitting), more, {})]


@pytest.mark.parametrize(
    ("fitting", "more"),
    [
        ([LEAF] * 100, [LEAF]),
        ([family(100)] * 9 + [family(99)], [LEAF]),
        ([heavy(200_000), heavy(250_000 - size(LEAF) - len(', "children": []'))], [LEAF]),
        ([heavy(200_000)], [heavy(250_001 - size(LEAF))]),
        ([LEAF], [block(block(LEAF)), LEAF]),
        ([], [block(block(LEAF))]),
    ],
    ids=range(6),
)
def test_children_that_do_not_fit_follow_their_parent(fitting, more):
    assert requests(block(*fitting, *more)) == [
        ("page", 0, [block(*fitting)], {0: "page.0"}),
        ("page.0", len(fitting), more, {}),
    ]


def test_an_open_block_is_named_by_its_place_in_the_page_not_in_the_request():
    assert requests(*[LEAF] * 101, block(family(102), text="t"))[1:] == [
        ("page", 100, [LEAF, block(text="t")], {1: "page.101"}),
        ("page.101", 0, [family(101)], {0: "page.101.0"}),
        ("page.101.0", 100, [LEAF], {}),
    ]


def test_a_step_knows_its_count_and_size():
    (step,) = plan([family(3), LEAF])
    assert (step.count, step.size) == (4, size(family(3)) + size(LEAF))
