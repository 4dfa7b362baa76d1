"""The words that limit a claim, and whether a summary carries their substance."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from smallprint.text import is_unspaced

_GRAMMAR = tomllib.loads(files(__package__).joinpath("limits.toml").read_text("utf-8"))
_CUES = _GRAMMAR["limits"]


def pattern(phrases: list[str]) -> re.Pattern[str]:
    """Any of these expressions, as whole words where the script has spaces."""
    spaced = "|".join(p for p in phrases if not is_unspaced(p))
    spaced = re.sub(r"<(\w+)>", lambda m: f"(?:{'|'.join(_GRAMMAR['classes'][m[1]])})", spaced)
    unspaced = [p for p in phrases if is_unspaced(p)]
    whole = rf"(?<![a-z])(?:{spaced or '(?!)'})(?![a-z])"
    return re.compile("|".join([whole, *unspaced]), re.IGNORECASE)


class _Kind(NamedTuple):
    clause: re.Pattern[str]
    phrase: re.Pattern[str]
    summary: re.Pattern[str]


_KINDS = [_Kind(*(pattern(k[part]) for part in _Kind._fields)) for k in _GRAMMAR["kinds"].values()]
_CONTRAST = pattern(_CUES["contrast"])
_RESTRICTION = pattern(_CUES["restriction"])
_TURN = re.compile(rf"\W*(?:{pattern(_CUES['turn']).pattern})", re.IGNORECASE)
_BOUNDS = [(pattern(bound["page"]), pattern(bound["summary"])) for bound in _GRAMMAR["bounds"]]
_CONCESSION = re.compile(rf"(?:{pattern(_CUES['concession']).pattern}).+?(?:, |，)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[;；。！？)）]|[.!?]?$")
_CLAUSE_END = re.compile(r"[,;:](?!\d)|[，；：。！？()（）—]| [-–] |[.!?](?:\s|$)|$")
_BRACKETS = re.compile(r"[(（]([^()（）]{3,160})[)）]")
_ASIDE = pattern(_CUES["aside"])
_ADVERSE = pattern(_CUES["adverse"])
_SHORTEST_SUBJECT = 20  # bytes
_REVERSAL = pattern(_CUES["reversal"])
_HEDGE = pattern(_CUES["hedge"])
_PRONOUN = pattern(_CUES["pronoun"])
_PLAIN_RESTRICTION = pattern(_CUES["plain_restriction"])
_ADMISSION = pattern(_CUES["admission"])


class Limit(NamedTuple):
    text: str
    rest: str
    """The sentence without it."""
    subject: str
    """The part of the sentence that it limits."""
    signs: re.Pattern[str]
    """The ways in which a summary shows a limit of this kind."""
    is_bound: bool = False
    """As "up to" is, which has no other substance."""


def limits_in(sentence: str) -> Iterator[Limit]:
    """The limits that a sentence puts on itself."""
    for cue, signs in _BOUNDS:
        for match in cue.finditer(sentence):
            yield Limit(match[0], sentence, sentence, signs, is_bound=True)
    # After "While this is so," the main clause is what takes something back.
    if (conceded := _CONCESSION.match(sentence)) and _RESTRICTION.search(sentence, conceded.end()):
        yield Limit(sentence[conceded.end() :].strip(" .。"), conceded[0], conceded[0], _ADVERSE)
    reached = 0
    for start, end, signs in sorted(_spans(sentence), key=lambda span: (span[0], -span[1])):
        if start >= reached:
            before, after = sentence[:start], sentence[end:]
            near = f"{re.split('[;；]', before)[-1]} {re.split('[;；]', after)[0]}"
            subject = _subject(before[reached:]) or (near if near.strip() else before)
            yield Limit(sentence[start:end].strip(), f"{before} {after}", subject, signs)
            # A contrast makes a claim of its own, which may have limits in turn.
            reached = reached if signs is _ADVERSE else end


def _spans(sentence: str) -> Iterator[tuple[int, int, re.Pattern[str]]]:
    for kind in _KINDS:
        for match in kind.phrase.finditer(sentence):
            yield *match.span(), kind.summary
        for match in kind.clause.finditer(sentence):
            yield match.start(), _end(_CLAUSE_END, match), kind.summary
    for match in _CONTRAST.finditer(sentence):
        # A contrast runs to the end, unless it stands before the main clause.
        end = _end(_SENTENCE_END if match.start() else _CLAUSE_END, match)
        if _RESTRICTION.search(sentence, match.end(), end) or _REVERSAL.match(
            sentence, match.start()
        ):
            yield match.start(), end, _ADVERSE
    for match in _BRACKETS.finditer(sentence):
        if _ASIDE.search(match[1]):
            yield *match.span(1), _ADVERSE


def _end(ending: re.Pattern[str], cue: re.Match[str]) -> int:
    stop = ending.search(cue.string, cue.end())
    return stop.start() if stop else cue.end()


def _subject(before: str) -> str:
    """A limit in the middle of a clause is on that clause alone."""
    clause = _CLAUSE_END.split(before.rstrip(" (（") + "_")[-2].rstrip("_")
    return clause if len(clause.encode()) > _SHORTEST_SUBJECT else ""


def has_limit(sentence: str) -> bool:
    return any(_spans(sentence))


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
