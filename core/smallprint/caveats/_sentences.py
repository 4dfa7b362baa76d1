"""Where sentences end."""

from __future__ import annotations

import re
from functools import cache

_ABBREVIATIONS = frozenset(
    """mr mrs ms dr st no nos vs inc ltd co corp fig approx incl excl est min max mo ca etc jan feb
    aug sept oct nov dec bzw ggf inkl zzgl mtl nr evtl ul np руб""".split()
)


@cache
def _stops() -> re.Pattern[str]:
    closers = r"""[”’"')\]」』）*＊†‡§⁰¹²³⁴-⁹]{0,24}"""
    return re.compile(rf"[.!?]{closers}(?=\s{{1,200}}(\S))|[。！？]{closers}")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it."""
    ends = [stop.end() for stop in _stops().finditer(text) if _ends_sentence(text, stop)]
    found = []
    for start, end in zip((0, *ends), (*ends, len(text)), strict=True):
        if words := text[start:end].lstrip():
            found.append((end - len(words), end - len(words) + len(words.rstrip())))
    return found


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop[1] is None:
        return True
    if stop[1].islower():
        return False
    if stop[0] != ".":
        return True
    before = text[max(0, stop.start() - 12) : stop.start()]
    word = (before.replace("(", " ").split() or [""])[-1]
    last = word.rpartition(".")[2]
    is_initial = len(last) == 1 and last.isalpha()
    # "1. Choose a plan" and "ab dem 7. Monat" go on; "expires June 30. Terms apply" does not.
    is_ordinal = (
        word.isdigit()
        and len(word) < 3
        and (before.strip() == word or before[: -len(word)].endswith(("dem ", "am ", "zum ")))
    )
    return not (is_initial or is_ordinal or word.lower() in _ABBREVIATIONS)
