"""One pass over a page's prose, for the places at which a mark may stand."""

from __future__ import annotations

from smallprint.text import MARK_SIGNS, RAISED_DIGITS

TYPED_SIGNS = f"{MARK_SIGNS}{RAISED_DIGITS}①②③④⑤⑥⑦⑧⑨⑩^"
_IS_SIGN = bytes(chr(code) in TYPED_SIGNS for code in range(256))
_WIDE_SIGNS = frozenset(TYPED_SIGNS)
_LONGEST_NUMBER = 4  # characters, as in `[12]`


def scan(prose: tuple[str, ...]) -> tuple[list[int], list[int], bool]:
    """The positions of signs, the atoms that are only a number, and whether a `[1]` is typed."""
    signs, numbers, has_brackets = [], [], False
    position, last, before_last = 0, " ", " "
    for atom in range(len(prose)):
        text = prose[atom]
        if 0 < len(text) <= _LONGEST_NUMBER and text.strip("[]()").isdecimal():
            numbers.append(atom)
        for character in text:
            code = ord(character)
            if code < 256:
                is_sign = _IS_SIGN[code] == 1
            else:
                # The signs lie among the symbols, or are full-width.
                is_sign = (0x2020 <= code < 0x2700 or code > 0xFF00) and character in _WIDE_SIGNS
            if is_sign:
                signs.append(position)
            elif last == "1" and character in "])）" and before_last in "[(（注":
                has_brackets = True
            position, last, before_last = position + 1, character, last
    return signs, numbers, has_brackets
