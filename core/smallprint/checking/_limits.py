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
_PHRASE = pattern(_CUES["phrase"])
_CONTRAST = pattern(_CUES["contrast"])
_RESTRICTION = pattern(_CUES["restriction"])
_TURN = re.compile(rf"\W*(?:{pattern(_CUES['turn']).pattern})", re.IGNORECASE)
_BOUNDS = [(pattern(bound["page"]), pattern(bound["summary"])) for bound in _CUES["bound"]]
_CONCESSION = re.compile(rf"(?:{pattern(_CUES['concession']).pattern}).+?(?:, |，)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[;；。！？)）]|[.!?]?$")
_CLAUSE_END = re.compile(r"[,;:](?!\d)|[，；：。！？()（）—]| [-–] |[.!?](?:\s|$)|$")
_HEDGE = pattern(_CUES["hedge"])
_PRONOUN = pattern(_CUES["pronoun"])
_PLAIN_RESTRICTION = pattern(_CUES["plain_restriction"])
_ADMISSION = pattern(_CUES["admission"])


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
    # After "While this is so," the main clause is what takes something back.
    if (conceded := _CONCESSION.match(sentence)) and _RESTRICTION.search(sentence, conceded.end()):
        yield Limit(sentence[conceded.end() :].strip(" .。"), conceded[0])
    reached = 0
    cues = (match for cue in (_CLAUSE, _PHRASE, _CONTRAST) for match in cue.finditer(sentence))
    for match in sorted(cues, key=re.Match.start):
        start, end = match.span()
        if start < reached:
            continue
        if match.re is not _PHRASE:
            # A contrast runs to the end, unless it stands before the main clause.
            ending = _SENTENCE_END if match.re is _CONTRAST and start else _CLAUSE_END
            end = stop.start() if (stop := ending.search(sentence, end)) else end
        if match.re is not _CONTRAST or _RESTRICTION.search(sentence, match.end(), end):
            reached = end
            yield Limit(sentence[start:end].strip(), f"{sentence[:start]} {sentence[end:]}")


def has_contrast(sentence: str) -> bool:
    return bool(_CONTRAST.search(sentence))


def opens_with_turn(sentence: str) -> bool:
    """As "However" and "Note that" do."""
    return bool(_TURN.match(sentence))


def refers_back(sentence: str) -> bool:
    return bool(_PRONOUN.match(sentence))


def restricts(sentence: str) -> bool:
    """Whether it has words that are seldom used but to limit a claim."""
    return not sentence.endswith(("?", "？")) and bool(_PLAIN_RESTRICTION.search(sentence))


def may_restrict(sentence: str) -> bool:
    return bool(_RESTRICTION.search(sentence))


def qualifying_part(sentence: str) -> str:
    """A summary's words from the first sign that it qualifies what it says, if there is one."""
    if not (hedge := _HEDGE.search(sentence)):
        return ""
    # "Only" and the like may follow what they limit.
    opening = max(sentence.rfind(comma, 0, hedge.start()) for comma in ",;，；") + 1
    return sentence[hedge.start() if _CONTRAST.match(hedge[0]) else opening :]


def admits_conditions(sentence: str) -> bool:
    """As "terms apply" does, without naming them."""
    return bool(_ADMISSION.search(sentence))
