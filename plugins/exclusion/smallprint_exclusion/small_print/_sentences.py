"""Cuts passages into sentences."""

from __future__ import annotations

from smallprint import lazy_pattern

# A stop after one or two digits or capitals is an ordinal's or an abbreviation's: "am 7. Mai".
_END = lazy_pattern(
    r"([.!?。！？])(?:(?<=[。！？]) ?(?=[^\s”’」』）])"
    r"|(?:(?<=\S[^\s.]\S.)|(?<= [a-z]{2}.)) (?=[^\sa-z\d]))"
)


def separate(text: str, gap: str) -> str:
    pieces = _END.split(text)
    pieces[1::2] = [stop + gap for stop in pieces[1::2]]
    return "".join(pieces)


def sentences(text: str) -> list[str]:
    return separate(text, "\r").split("\r")
