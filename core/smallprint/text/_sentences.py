"""Where sentences end."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from itertools import pairwise

from smallprint.base import lazy_pattern
from smallprint.text._marks import MARK_SIGNS, RAISED_DIGITS

_ABBREVIATIONS = frozenset(
    """mr mrs ms dr st vs inc ltd co corp fig approx incl excl est min max mo ca etc jan feb
    aug sept oct nov dec bzw ggf inkl zzgl mtl nr evtl ul np руб""".split()
)
_CLOSERS = rf"""[”’"')\]」』）{MARK_SIGNS}{RAISED_DIGITS}]{{0,24}}"""
_STOP = lazy_pattern(rf"[.!?。！？](?:(?<=[。！？]){_CLOSERS}|{_CLOSERS}(?=\s{{1,200}}(\S)))")
_WORD_AND_SPACE = lazy_pattern(r"[!-~]{1,100}\s*|\S\s*")
_USUAL_PIECE = 64  # words, in each piece of a sentence that is too long


def split_sentences(text: str, longest: int | None = None) -> list[tuple[int, int]]:
    """The start and end of each sentence, with its marks and without the space around it.

    One of more than `longest` characters is cut into pieces of about that size at most.
    """
    if len(text) <= (longest or len(text)) and not _STOP.search(text):
        return [(len(text) - len(text.lstrip()), len(text.rstrip()))] if text.strip() else []
    cuts = [0, *(stop.end() for stop in _STOP.finditer(text) if _ends_sentence(stop)), len(text)]
    if longest and len(text) > longest:
        cuts = [0, *(cut for span in pairwise(cuts) for cut in _piece_ends(text, *span, longest))]
    found = []
    for start, end in pairwise(cuts):
        if words := text[start:end].lstrip():
            found.append((end - len(words), end - len(words) + len(words.rstrip())))
    return found


def _ends_sentence(stop: re.Match[str]) -> bool:
    following = stop[1]
    if following is None:
        return True
    if following.islower():
        return False
    if stop[0] != ".":
        return True
    before = stop.string[max(0, stop.start() - 12) : stop.start()]
    word = (before.replace("(", " ").split() or [""])[-1]
    last = word.rpartition(".")[2]
    is_initial = len(last) == 1 and last.isalpha()
    # "1. Choose a plan" and "ab dem 7. Monat" go on; "expires June 30. Terms apply" does not.
    is_ordinal = (
        word.isdigit()
        and len(word) < 3
        and (before.strip() == word or before[: -len(word)].endswith(("dem ", "am ", "zum ")))
    )
    is_number_sign = word.lower() in ("no", "nos") and following.isdigit()
    return not (is_initial or is_ordinal or is_number_sign or word.lower() in _ABBREVIATIONS)


def _piece_ends(text: str, start: int, end: int, longest: int) -> Iterator[int]:
    """A hash of the nearest words chooses each cut, so that an edit moves no later cut."""
    for word in _WORD_AND_SPACE.finditer(text, start, end) if end - start > longest else ():
        nearest = ascii(text[max(0, word.end() - 16) : word.end()]).encode()
        if zlib.crc32(nearest) % _USUAL_PIECE == 0 or word.end() - start >= longest:
            yield (start := word.end())
    yield end
