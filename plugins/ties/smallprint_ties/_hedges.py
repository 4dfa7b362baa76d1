"""Weighs the weak signs that a sentence limits the one before it, where it has no set phrase.

No sign is enough alone: `however` mostly turns an argument, and `may` mostly permits. The points
follow a logistic regression over 500 model-labelled pairs of neighbouring sentences.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from smallprint import lazy_pattern
from smallprint_ties._limits import is_about_the_page, is_personal, key_words
from smallprint_ties._names import has_figure
from smallprint_ties._topics import is_promise

_ENOUGH = 5
_LONGEST = 400  # characters; a longer sentence is read to here

# Points, key words of which an English sentence must have one, and the pattern in lower case.
_HEDGES = (
    (3, "vary varies depend depends depending dependent", r"\b(?:var[yi]|depend)|取决|而定|而异"),
    (
        3,
        "unless long provided except exclude excludes excluded excluding subject",
        r"\b(?:unless|as long as|provided that|except|exclud\w+|subject to)\b|除非|除外|前提",
    ),
    (2, "only", r"(?<!not )(?<!the )\bonly\b|(?<!不)仅|只[有能限适]"),
    (
        1,
        "extra additional fee fees charge charges charged cost costs higher longer risk risks",
        r"\b(?:extra|additional|fee|charge|cost|higher|longer|risk)|额外|风险|费用",
    ),
    (1, "may might could", r"\b(?:may|might|could)\b|可能"),
    (
        1,
        "limit limits limited limitation limitations restricts restricted restriction restrictions"
        " maximum minimum eligible eligibility qualify capped",
        r"\b(?:limit|restrict|maximum|minimum|eligib|qualify|capped)|限",
    ),
    (
        1,
        "not cannot t never lack lacks unclear uncertain unknown",
        r"\b(?:(?:can)?not|never|lacks?|un(?:clear|certain|known))\b(?! only| just)|n['’]t"
        r"|不[能可得会]|无法|并[不非未]|未必|尚[未不无]",
    ),
    (
        1,
        "must require requires required need needs have",
        r"\b(?:must|requires?|required|needs? to|have to)\b|需要|须",
    ),
    (1, "if", r"\bif\b|如果|若"),
)
_TURNS = (
    (
        3,
        "however unfortunately said though",
        r"^\W*(?:however|unfortunately|that (?:being )?said)|^[^,]{1,40}, (?:however|though),"
        r"|^(?:不过|然而)",
    ),
    (2, "but yet", r"^\W*(?:but|yet)\b|^(?:但|可是|只是|当然)"),
    (1, "while although though", r"^(?:while|although|though)\b"),
    (
        2,
        "but although though however",
        r" (?:but|although|though|however)\b(?! also)|，(?:但|不过)",
    ),
    (1, "although though", r", (?:al)?though "),
)
_SIGNS = (*_HEDGES, *_TURNS)
_KEYS = [frozenset(words.encode().split()) for _, words, _ in _SIGNS]
_ALL_KEYS = frozenset[bytes]().union(*_KEYS)
_MOST_OTHER_POINTS = 3
_REFERS_BACK = lazy_pattern(
    r"\W*(?:(?:however|but|yet),? )?(?:its?|this|these|they|that|those|such)\b|[这该此其]"
)
_ADDS = lazy_pattern(r"\b(?:still|also)\b")
_NARRATES = lazy_pattern(r"\b(?:was|were|had|did)(?:n['’]t)?\b")
_REASSURANCE = lazy_pattern(
    r"(?:n['’]t|not|no longer|never) (?:\w+ )?(?:have to|need|require|worry|stress)"
    r"|\bno .{0,40}(?:required|needed|extra|additional)|无需|不需要|不用担心"
)


def may_weaken(words: str) -> bool:
    """A quick test that no text with such a sentence fails."""
    return bool(_possible_signs(words.lower()))


def weakens(sentence: str, claim: str) -> bool:
    text = sentence[:_LONGEST].lower()
    signs = [sign for sign in _possible_signs(text) if re.search(sign[2], text)]
    if not signs or signs[0] not in _HEDGES or text.endswith((":", "：")):
        return False
    points = sum(sign[0] for sign in signs)
    if points + _MOST_OTHER_POINTS < _ENOUGH:
        return False
    before = claim[:_LONGEST].lower()
    points += bool(_REFERS_BACK.match(text)) + has_figure(before) + is_promise(before)
    if points < _ENOUGH:
        return False
    points -= bool(_ADDS.search(text)) + bool(_NARRATES.search(text))
    is_beside_the_point = reassures(text) or is_personal(text) or is_about_the_page(text)
    return points >= _ENOUGH and not is_beside_the_point


def reassures(sentence: str) -> bool:
    """It lifts a condition, as `But you don't need a card` does."""
    return _REASSURANCE.search(sentence[:_LONGEST].lower()) is not None


def _possible_signs(lowered: str) -> Sequence[tuple[int, str, str]]:
    """The signs whose key words it has, hedges first, if they could be enough."""
    if (words := key_words(lowered, _ALL_KEYS)) is None:
        return _SIGNS
    if not words:
        return ()
    signs = [sign for sign, keys in zip(_SIGNS, _KEYS, strict=True) if not keys.isdisjoint(words)]
    is_enough = sum(sign[0] for sign in signs) + _MOST_OTHER_POINTS >= _ENOUGH
    return signs if is_enough and signs[0] in _HEDGES else ()
