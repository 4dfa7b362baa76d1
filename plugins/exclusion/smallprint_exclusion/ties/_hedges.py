"""Weighs the weak signs that a sentence limits the one before it, where it has no set phrase.

No sign is enough alone: `however` mostly turns an argument, and `may` mostly permits. The points
follow a logistic regression over 500 model-labelled pairs of neighbouring sentences.
"""

from __future__ import annotations

import re

from smallprint import lazy_pattern
from smallprint_exclusion.ties._limits import is_about_the_page, is_personal
from smallprint_exclusion.ties._names import has_figure
from smallprint_exclusion.ties._topics import is_promise

_ENOUGH = 5
_LONGEST = 400  # characters; a longer sentence is read to here

_TURNS = {
    r"^\W*(?:however|unfortunately|that (?:being )?said)|^[^,]{1,40}, (?:however|though),"
    r"|^(?:不过|然而)": 3,
    r"^\W*(?:but|yet)\b|^(?:但|可是|只是|当然)": 2,
    r"^(?:while|although|though)\b": 1,
    r". (?:but|although|though|however)\b(?! also)|，(?:但|不过)": 2,
    r", (?:al)?though ": 1,
}
_HEDGES = {
    r"\b(?:var(?:y|ies)|depend(?:s|ing|ent)?)\b|取决|而定|而异": 3,
    r"\b(?:unless|as long as|provided that|except|exclud\w+|subject to)\b|除非|除外|前提": 3,
    r"\b(?:extra|additional|fees?|charge[sd]?|costs?|higher|longer|risks?)\b|额外|风险|费用": 1,
    r"\b(?:may|might|could)\b|可能": 1,
    r"(?<!not )(?<!the )\bonly\b|(?<!不)仅|只[有能限适]": 2,
    r"\b(?:limit(?:s|ed|ations?)?|restrict\w+|maximum|minimum|eligib\w+|qualify|capped)\b|限": 1,
    r"\b(?:(?:can)?not|never|lacks?|un(?:clear|certain|known))\b(?! only| just)|n['’]t"
    r"|不[能可得会]|无法|并[不非未]|未必|尚[未不无]": 1,
    r"\b(?:must|requires?|required|needs? to|have to)\b|需要|须": 1,
    r"\bif\b|如果|若": 1,
}
_OTHER_SIGNS = {
    # It speaks of what was just named.
    r"^\W*(?:(?:however|but|yet),? )?(?:its?|this|these|they|that|those|such)\b|^[这该此其]": 1,
    # It adds a point or tells a story.
    r"\b(?:still|also)\b": -1,
    r"\b(?:was|were|had|did)(?:n['’]t)?\b": -1,
}
_REASSURANCE = lazy_pattern(
    r"(?:n['’]t|not|no longer|never) (?:\w+ )?(?:have to|need|require|worry|stress)"
    r"|\bno .{0,40}(?:required|needed|extra|additional)|无需|不需要|不用担心"
)


def weakens(sentence: str, claim: str) -> bool:
    text, before = sentence[:_LONGEST].lower(), claim[:_LONGEST].lower()
    if text.endswith((":", "：")) or not (points := _points(_HEDGES, text)):
        return False
    points += _points(_TURNS, text) + _points(_OTHER_SIGNS, text)
    points += has_figure(before) + is_promise(before)
    if points < _ENOUGH:
        return False
    return not (reassures(text) or is_personal(text) or is_about_the_page(text))


def reassures(sentence: str) -> bool:
    """It lifts a condition, as `But you don't need a card` does."""
    return _REASSURANCE.search(sentence[:_LONGEST].lower()) is not None


def _points(signs: dict[str, int], text: str) -> int:
    return sum(points for pattern, points in signs.items() if re.search(pattern, text))
