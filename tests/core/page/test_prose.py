"""Which characters of a text are prose."""

from smallprint.page._invisible import has_invisible
from smallprint.page._prose import may_have_unseen
from smallprint.page._rules import CONTROLS


def test_the_quick_test_for_unseen_characters_misses_none():
    signs = map(chr, [*range(0x10100), *range(0xE0000, 0xE0200)])
    unseen = [sign for sign in signs if CONTROLS.match(sign) or has_invisible(sign)]
    assert len(unseen) > 400
    assert all(map(may_have_unseen, unseen))
    assert not may_have_unseen("It’s €8，每月\n")
