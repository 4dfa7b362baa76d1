"""What each character counts as in a word."""

from __future__ import annotations

OTHER, LOWER, UPPER, DIGIT, IDEOGRAPH, STOP, COMMA, COLON, QUESTION, CURRENCY, DIVIDER = range(11)
CHARACTER_KINDS = 11
LAST_CODE = 0xFFFF
"""Every later character counts as this one, which is no letter."""

_MARKS = {
    STOP: ".!。！।۔",
    COMMA: ",;，、；،",
    COLON: ":：",
    QUESTION: "?？؟",
    CURRENCY: "$€£¥￥₹₩₽",
    DIVIDER: "|｜»«›‹·•>→←©…",
}
_MARK_KINDS = {mark: kind for kind, marks in _MARKS.items() for mark in marks}
_CASED_END = 0x530  # Latin, Greek and Cyrillic


def describe(code: int) -> tuple[int, int]:
    """A character's kind, and the code of the letter that it is hashed as, or 0 for none."""
    character = chr(code)
    if character in _MARK_KINDS:
        return _MARK_KINDS[character], 0
    if 0x3040 <= code < 0x3100 or 0x3400 <= code < 0xA000 or 0xAC00 <= code < 0xD7B0:
        return IDEOGRAPH, code
    if character.isdecimal():
        return DIGIT, ord("0")
    letter = ord(character.lower()[0]) if code < _CASED_END else code
    if character.isupper():
        return UPPER, letter
    # Indic and Thai vowel signs are not letters, yet they stand inside words.
    return (LOWER, letter) if character.isalpha() or 0x900 <= code < 0xF00 else (OTHER, 0)
