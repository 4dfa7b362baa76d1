"""Whitespace collapses as in HTML, and runs of one style merge."""

import pytest

from smallprint.building._inlines import InlineBuffer, is_blank, pictures_alone
from smallprint.document import Label, LineBreak, Math, Media, Style, Text

BOLD, CODE = Style(bold=True), Style(code=True)
BR, MATH = LineBreak(), Math("x")
GAP, END, UNSPACE = InlineBuffer.keep_apart, InlineBuffer.end_line, InlineBuffer.remove_space


def bold(text):
    return Text(text, BOLD)


def code(text):
    return Text(text, CODE)


def inlines(pieces):
    return tuple(Text(piece) if isinstance(piece, str) else piece for piece in pieces)


def gather(pieces, buffer=None):
    buffer = buffer or InlineBuffer()
    for piece in inlines(pieces):
        if callable(piece):
            piece(buffer)
        elif isinstance(piece, Text):
            buffer.add_text(piece.text, piece.style)
        else:
            buffer.add(piece)
    return buffer.take()


def cases(*pairs):
    return pytest.mark.parametrize(("pieces", "line"), pairs)


@cases(
    (["a  b"], ["a b"]),
    (["a\tb\nc\u2028d \r\n e"], ["a b c d e"]),
    (["a\xa0\xa0b"], ["a\xa0\xa0b"]),
    (["a ", " ", " b"], ["a b"]),
    (["a", " b ", bold(" X ")], ["a b ", bold("X")]),
    (["a ", "\xa0b"], ["a \xa0b"]),
    ([MATH, " a ", MATH, " b"], [MATH, " a ", MATH, " b"]),
    ([Label("l "), " a"], [Label("l "), "a"]),
    ([Label("l"), " a"], [Label("l"), " a"]),
    ([code(" a  \n\tb "), " c"], [code(" a   \tb "), " c"]),
    (["a ", code(" b ")], ["a ", code(" b ")]),
)
def test_whitespace_collapses_across_runs_but_not_in_code(pieces, line):
    assert gather(pieces) == inlines(line)


@cases(
    ([], []),
    ([" ", bold("\u3000"), code(" "), BR], []),
    ([bold("\u3000\u200ba\xa0\ufeff")], [bold("a")]),
    (["a ", bold("b\xa0"), "\xa0"], ["a ", bold("b")]),
    ([BR, "a ", BR, BR, "\u3000b", BR, " ", BR], ["a", BR, BR, "b"]),
    (["a", BR, "\xa0", bold("\xa0b")], ["a", BR, bold("b")]),
    (["\xa0", MATH, "\xa0"], [MATH]),
    (["a", bold("b"), "c", BR], ["a", bold("b"), "c"]),
    (["\ufeff\u200ba", bold("b")], ["a", bold("b")]),
    (["a", bold("b"), "c\u200b"], ["a", bold("b"), "c"]),
    (["\xa0"], []),
)
def test_each_line_is_trimmed_and_breaks_survive_between_words(pieces, line):
    assert gather(pieces) == inlines(line)


@cases(
    ([bold("a"), Text("b", Style(bold=True)), bold("c")], [bold("abc")]),
    (["a", bold(""), "b"], ["ab"]),
    (["a", bold(" "), "b"], ["a b"]),
    (["a", code("  "), "b"], ["a b"]),
    (["ab ", code("  "), " X "], ["ab X"]),
    (["a ", code(" "), " \xa0b"], ["a \xa0b"]),
    ([bold("a"), code("  "), bold("b")], [bold("a"), " ", bold("b")]),
    ([bold("a"), "b", bold("\xa0"), "c"], [bold("a"), "b\xa0c"]),
)
def test_runs_merge_and_a_style_on_whitespace_is_dropped(pieces, line):
    assert gather(pieces) == inlines(line)


@cases(
    (["a", GAP, "b", "c"], ["a bc"]),
    (["(", "(a", GAP, "b)"], ["((a b)"]),
    (["a", GAP, "", "1"], ["a 1"]),
    *(([f"a{mark}", GAP, "b"], [f"a{mark} b"]) for mark in '.!?:;,%"”″'),
    (["a", GAP, ", b"], ["a, b"]),
    (["a (", GAP, "b"], ["a (b"]),
    (["中", GAP, "a", GAP, "文"], ["中a文"]),
    ([bold("a"), GAP, bold("b")], [bold("a b")]),
    ([code("a"), GAP, bold("b")], [code("a"), " ", bold("b")]),
    ([GAP, "a", MATH, GAP, "b"], ["a", MATH, "b"]),
)
def test_a_gap_becomes_a_space_only_where_words_would_fuse(pieces, line):
    assert gather(pieces) == inlines(line)


@cases(
    (["a", END, END, "b", "c"], ["a", BR, "bc"]),
    ([END, "a", END], ["a"]),
    (["a", END, "\xa0", " b"], ["a", BR, "b"]),
    (["a", END, BR, "b"], ["a", BR, "b"]),
    (["a", BR, END, "b"], ["a", BR, "b"]),
    (["a", BR, bold("\xa0"), "\xa0", END, "b"], ["a", BR, "b"]),
    (["a", BR, bold("b"), "\xa0", END, "c"], ["a", BR, bold("b"), BR, "c"]),
    (["a", BR, "b", END, "c"], ["a", BR, "b", BR, "c"]),
    (["a", END, MATH, "b"], ["a", BR, MATH, "b"]),
    ([MATH, END, "b"], [MATH, BR, "b"]),
    (["a", BR, END, "b", "c"], ["a", BR, "bc"]),
)
def test_the_end_of_a_block_breaks_the_line_once(pieces, line):
    assert gather(pieces) == inlines(line)


@cases(
    ([UNSPACE, "a"], ["a"]),
    (["a ", UNSPACE, "b"], ["ab"]),
    (["a", "X\xa0 ", UNSPACE, "b"], ["aX\xa0b"]),
    (["a", "X", " ", UNSPACE, "b"], ["aXb"]),
    (["a", "\xa0", UNSPACE, "b"], ["a\xa0b"]),
    ([bold("a"), " ", UNSPACE, "b"], [bold("a"), "b"]),
    ([MATH, " ", UNSPACE, "b"], [MATH, "b"]),
)
def test_a_space_can_be_taken_back(pieces, line):
    assert gather(pieces) == inlines(line)


@cases(
    (["押\n金， \r\n\t当场"], ["押金，当场"]),
    (["他说\n“好”\n吧"], ["他说“好”吧"]),
    (["押\n\n金 退\nA\n回"], ["押 金 退 A 回"]),
    (["한\n글"], ["한 글"]),
    (["“a”\n“b”"], ["“a” “b”"]),
    (["a押\n", bold("金a"), bold("退"), "\n回a"], ["a押", bold("金a退"), "回a"]),
    ([bold("a退"), "\n回a"], [bold("a退"), "回a"]),
    (["押\n", "a金"], ["押 a金"]),
    (["押a\n", "金"], ["押a 金"]),
    (["押a", "\n金"], ["押a 金"]),
    (["押", "\na金"], ["押 a金"]),
    (["押", " 金\n退"], ["押 金退"]),
    (["押\n退 ", "金"], ["押退 金"]),
    (["押\n", "a ", "金"], ["押 a 金"]),
    (["押\n", MATH, "金"], ["押 ", MATH, "金"]),
    (["\n金"], ["金"]),
    (["原价\n  ", "\n  现价", "\n", "会员"], ["原价 现价 会员"]),
    (["\u2e80\n\u2e80"], ["\u2e80\u2e80"]),
)
def test_chinese_gains_no_space_at_a_line_break_in_the_source(pieces, line):
    assert gather(pieces) == inlines(line)


@pytest.mark.parametrize(
    ("pieces", "space", "line_break"),
    [
        ([], True, False),
        (["a"], False, False),
        (["a", "b", "cd\xa0"], True, False),
        ([MATH], False, False),
        (["a", BR], True, True),
        (["\xa0"], True, False),
    ],
)
def test_a_buffer_says_how_it_ends(pieces, space, line_break):
    seen = []
    gather(
        [*pieces, lambda buffer: seen.extend((buffer.ends_with_space(), buffer.ends_with_break()))]
    )
    assert seen == [space, line_break]


def test_a_buffer_starts_afresh_once_taken():
    buffer = InlineBuffer()
    assert gather([bold("a"), GAP], buffer) == (bold("a"),)
    assert gather([" b", "c"], buffer) == (Text("bc"),)
    assert gather(["押\n", END], buffer) == (Text("押"),)
    assert gather([code("a "), "金"], buffer) == (code("a "), Text("金"))


def test_blank_text_is_whitespace_and_padding():
    assert all(map(is_blank, ["", " \n", "\u200b\xa0\ufeff"]))
    assert not any(map(is_blank, ["a", " . "]))


@pytest.mark.parametrize(
    ("first", "last"),
    [(0x2E80, 0x312F), (0x3190, 0x9FFF), (0xF900, 0xFAFF), (0xFF01, 0xFF9F), (0x20000, 0x3FFFF)],
)
def test_the_scripts_without_spaces_end_where_their_blocks_do(first, last):
    for point, between in ((first - 1, " "), (first, ""), (last, ""), (last + 1, " ")):
        assert gather([f"文\n{chr(point)}"]) == (Text(f"文{between}{chr(point)}"),)


@cases(
    (["文 \n “字”"], ["文“字”"]),
    (["文”\n字"], ["文”字"]),
    (["文”\r\n 字"], ["文”字"]),
    (["文” \n字"], ["文” 字"]),
    (["文”\n“字"], ["文” “字"]),
    (["文é\n字"], ["文é 字"]),
)
def test_a_quotation_mark_joins_only_chinese_across_a_line_break(pieces, line):
    assert gather(pieces) == inlines(line)


def test_runs_merge_when_their_styles_are_equal_though_not_one_object():
    one, same, other = Style(link="/a"), Style(link="/a"), Style(link="/a", italic=True)
    line = gather([Text("a", one), Text("b", same), Text("c", other)])
    assert line == (Text("ab", one), Text("c", other))


def test_pictures_stand_alone_only_among_spaces_and_breaks():
    one, two = Media("image", "/a"), Media("image", "/b")
    assert pictures_alone((one, Text(" "), BR, two)) == [one, two]
    assert pictures_alone((one, Text("a"))) is pictures_alone((one, MATH)) is None
