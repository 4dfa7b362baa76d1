"""Cuts passages into sentences, and lays them out as one array for the model."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A stop after one or two digits or capitals is an ordinal's or an abbreviation's: "am 7. Mai".
_END = re.compile(
    r"([.!?。！？])(?:(?<=[。！？]) ?(?=[^\s”’」』）])"
    r"|(?:(?<=\S[^\s.]\S.)|(?<= [a-z]{2}.)) (?=[^\sa-z\d]))"
)
# The gaps are wide enough that no n-gram spans two sentences.
_PADDING = " \t\t\t"
_PASSAGE_GAP, _SENTENCE_GAP = f"{_PADDING}\n ", f"{_PADDING}\r "


class Batch(NamedTuple):
    codes: NDArray[np.uint16]
    starts: NDArray[np.intp]
    """Where each sentence starts among the codes."""
    firsts: NDArray[np.intp]
    """The number of each passage's first sentence."""


def _separate(text: str) -> str:
    pieces = _END.split(text)
    pieces[1::2] = [stop + _SENTENCE_GAP for stop in pieces[1::2]]
    return "".join(pieces)


def sentences(text: str) -> list[str]:
    return _separate(text).split(_SENTENCE_GAP)


def encode(texts: Sequence[str], alphabet: NDArray[np.uint16]) -> Batch:
    """Lay out one or more texts whose whitespace is collapsed, in the model's alphabet."""
    text = _separate(f"{_PASSAGE_GAP}{_PASSAGE_GAP.join(texts)}{_PADDING}")
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")
    starts = np.flatnonzero((units == ord("\n")) | (units == ord("\r")))
    return Batch(alphabet.take(units), starts, np.flatnonzero(units[starts] == ord("\n")))
