"""The words that limit a claim, and whether a summary carries their substance."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from smallprint.checking._words import LISTS, UNSPACED

_CUES = LISTS["limits"]


def pattern(phrases: list[str]) -> re.Pattern[str]:
    """Any of these expressions, as whole words where the script has spaces."""
    spaced = "|".join(p for p in phrases if not re.search(f"[{UNSPACED}]", p))
    unspaced = [p for p in phrases if re.search(f"[{UNSPACED}]", p)]
    return re.compile("|".join([rf"(?<![a-z])(?:{spaced})(?![a-z])", *unspaced]), re.IGNORECASE)


_CLAUSE = pattern(_CUES["clause"])
_CONTRAST = pattern(_CUES["contrast"])
_RESTRICTION = pattern(_CUES["restriction"])
_TURN = re.compile(rf"\W*(?:{pattern(_CUES['turn']).pattern})", re.IGNORECASE)
_BOUNDS = [(pattern(bound["page"]), pattern(bound["summary"])) for bound in _CUES["bound"]]
_CLAUSE_END = re.compile(r"[,;:](?!\d)|[，；：。！？()（）—]| [-–] |[.!?](?:\s|$)|$")
HEDGE = pattern(_CUES["hedge"])


class Limit(NamedTuple):
    text: str
    rest: str
    """The sentence without it."""
    said_by: re.Pattern[str] | None = None
    """The ways of saying a limit such as "up to", which has no other substance."""


def limits_in(sentence: str) -> Iterator[Limit]:
    """The limits that a sentence puts on itself."""
    for cue, said_by in _BOUNDS:
        for match in cue.finditer(sentence):
            yield Limit(match[0], sentence, said_by)
    reached = 0
    cues = [*_CLAUSE.finditer(sentence), *_CONTRAST.finditer(sentence)]
    for match in sorted(cues, key=re.Match.start):
        if match.start() < reached:
            continue
        end = _CLAUSE_END.search(sentence, match.end() + (sentence[match.end() :][:1] in ",，"))
        stop = end.start() if end else len(sentence)
        text = sentence[match.start() : stop].strip()
        if match.re is _CONTRAST and not _RESTRICTION.search(text, len(match[0])):
            continue
        reached = stop
        yield Limit(text, f"{sentence[: match.start()]} {sentence[stop:]}")


def restricts(sentence: str) -> int:
    """How plainly a sentence takes something back from the one before it, from 0 to 2."""
    turn = _TURN.match(sentence)
    return bool(turn) + bool(_RESTRICTION.search(sentence, turn.end() if turn else 0))
