"""The spaces at the edges of code, and which lines hold pictures alone."""

import pytest

from smallprint.building._inlines import InlineBuffer, pictures_alone
from smallprint.document import LineBreak, Math, Media, Style, Text

CODE = Style(code=True)
A, B = Media("image", "/a"), Media("image", "/b")


@pytest.mark.parametrize("used", [False, True])
def test_code_at_the_start_of_a_line_keeps_its_spaces(used):
    buffer = InlineBuffer()
    if used:
        buffer.take()
    for text in (" ", "a "):
        buffer.add_text(text, CODE)
    buffer.add_text("金", Style())
    assert buffer.take() == (Text(" a ", CODE), Text("金"))


def test_a_line_break_in_chinese_takes_no_space_from_the_code_after_it():
    buffer = InlineBuffer()
    for text, style in (("押\n", Style()), ("a ", CODE), ("金", Style())):
        buffer.add_text(text, style)
    assert buffer.take() == (Text("押 "), Text("a ", CODE), Text("金"))


@pytest.mark.parametrize(
    ("inlines", "pictures"),
    [
        ((A, Text("\xa0"), LineBreak(), B), [A, B]),
        ((A, Text("a")), None),
        ((A, Math("x")), None),
    ],
)
def test_pictures_are_alone_among_spaces_and_breaks(inlines, pictures):
    assert pictures_alone(inlines) == pictures
