"""Whitespace collapses as in HTML, and runs of one style merge."""

import pytest

from smallprint.building._inlines import InlineBuffer, is_blank
from smallprint.document import Label, LineBreak, Math, Style, Text

BOLD, CODE = Style(bold=True), Style(code=True)
BR, MATH, GAP = LineBreak(), Math("x"), object()


def bold(text):
    return Text(text, BOLD)


def code(text):
    return Text(text, CODE)


def inlines(pieces):
    return tuple(Text(piece) if isinstance(piece, str) else piece for piece in pieces)


def gather(pieces, buffer=None):
    buffer = buffer or InlineBuffer()
    for piece in inlines(pieces):
        if piece is GAP:
            buffer.keep_apart()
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
    *(([f"a{mark}", GAP, "b"], [f"a{mark} b"]) for mark in ".!?:;,"),
    (["a", GAP, ", b"], ["a, b"]),
    (["a (", GAP, "b"], ["a (b"]),
    (["中", GAP, "a", GAP, "文"], ["中a文"]),
    ([bold("a"), GAP, bold("b")], [bold("a b")]),
    ([code("a"), GAP, bold("b")], [code("a"), " ", bold("b")]),
    ([GAP, "a", MATH, GAP, "b"], ["a", MATH, "b"]),
)
def test_a_gap_becomes_a_space_only_where_words_would_fuse(pieces, line):
    assert gather(pieces) == inlines(line)


def test_a_buffer_starts_afresh_once_taken():
    buffer = InlineBuffer()
    assert gather([bold("a"), GAP], buffer) == (bold("a"),)
    assert gather([" b", "c"], buffer) == (Text("bc"),)


def test_blank_text_is_whitespace_and_padding():
    assert all(map(is_blank, ["", " \n", "\u200b\xa0\ufeff"]))
    assert not any(map(is_blank, ["a", " . "]))
