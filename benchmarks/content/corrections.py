"""Line labels that follow our own policy, stored without the pages' text.

`corrections.txt` has a line for each page: its name, its kind, and then a two-character digest of
each of its lines of text, in order. A run of digests opens with `+` for content, `-` for the rest
and `?` for lines that could not be judged. Tabs part the three fields.
"""

from __future__ import annotations

import string
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

FILE = Path(__file__).with_name("corrections.txt")
CONTENT, FURNITURE, UNKNOWN = "+-?"
_DIGITS = string.ascii_letters + string.digits + "._"


class Corrected(NamedTuple):
    kind: str
    digests: list[str]
    signs: str
    """A sign for each digest."""

    @classmethod
    def of(cls, kind: str, texts: Sequence[str], signs: str) -> Corrected:
        return cls(kind, list(map(_digest, texts)), signs)

    def signs_of(self, texts: Sequence[str]) -> str:
        """A sign for each line as the page is read today. A new or changed line is `UNKNOWN`."""
        return "".join(self.signs[at] if at >= 0 else UNKNOWN for at in self.find(texts))

    def find(self, texts: Sequence[str]) -> list[int]:
        """The place of each line among the digests, or -1.

        The two sequences are aligned, so each occurrence of a repeated line has its own place.
        """
        digests = list(map(_digest, texts))
        if digests == self.digests:
            return list(range(len(texts)))
        places = [-1] * len(texts)
        matcher = SequenceMatcher(None, self.digests, digests, autojunk=False)
        for stored, line, size in matcher.get_matching_blocks():
            # Digests are short, so one alone can match by chance.
            if size > 1:
                places[line : line + size] = range(stored, stored + size)
        return places


def _digest(text: str) -> str:
    number = crc32("".join(text.split()).encode("utf-8", "replace"))
    return _DIGITS[number % len(_DIGITS)] + _DIGITS[number // len(_DIGITS) % len(_DIGITS)]


def load(file: Path = FILE) -> dict[str, Corrected]:
    pages = {}
    for line in file.read_text("utf-8").splitlines():
        name, kind, runs = line.split("\t")
        digests = [run[at : at + 2] for run in runs.split() for at in range(1, len(run), 2)]
        signs = "".join(run[0] * (len(run) // 2) for run in runs.split())
        pages[name] = Corrected(kind, digests, signs)
    return pages


def save(pages: dict[str, Corrected], file: Path = FILE) -> None:
    lines = []
    for name, page in sorted(pages.items()):
        runs = groupby(zip(page.signs, page.digests, strict=True), key=lambda pair: pair[0])
        written = " ".join(sign + "".join(digest for _, digest in run) for sign, run in runs)
        lines.append(f"{name}\t{page.kind}\t{written}\n")
    file.write_text("".join(lines), "utf-8")
