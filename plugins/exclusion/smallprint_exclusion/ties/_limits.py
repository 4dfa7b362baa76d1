"""The wording by which a sentence limits the one before it."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

_NOT = r"(?:not|n['’]t|no longer|never)"
_CONDITION = rf"""
    subject\ to | (?:may|can|will|could)\ (?:\w+\ )?(?:vary|differ) | depend(?:s?|ing)\ on | unless
  | var(?:y|ies)\ (?:by|with|between|based) | exclud(?:es|ing|ed) | exclusions
  | {_NOT}\ (?:be\ )?(?:available|valid|included|eligible|covered|applicable|refundable
                     |guaranteed|combined|offered|supported|purchased|recommended|suitable)
  | (?:do|does|will|wo)\ ?{_NOT}\ (?:cover|include|apply|provide|guarantee|qualify|support
                                  |(?:necessarily\ )?mean)
  | restrict(?:s|ed\ to|ions) | limited(?:\ to|[-\ ]time) | (?:terms|conditions|fees)\ apply
  | may\ (?:also\ )?apply | may\ not\ (?:be|apply|work) | only\W*$ | expires?\b | costs?\ extra
  | only\ (?:be\ )?(?:available|valid|appl|covers?\b|works?\b|if\b|redeem|offered)
  | (?:available|valid|applies|apply|offered)\ only | (?:additional|extra)\ (?:fee|charge|cost)
  | non-?(?:refundable|transferable) | (?:stocks|supplies)\ last | to\ (?:qualify|be\ eligible)
  | minimum\ (?:term|purchase|order|spend|contract) | auto(?:matically\ |-)renew | renews\ at
  | (?:is|are)\ (?:only\ |just\ )?(?:an?\ )?(?:estimates?|approximate)\b | sold\ separately
  | ^(?:available\ (?:on|in|for|to)|valid|requires|must|offer\ (?:ends|valid|good))\b
  | ^limit\ \w+\ per
"""
_CONDITION_DENSE = (
    "仅限|仅适用|只限|只适用|不含|不包[括含]|不适用|不参[与加]|除外|为准|售完即止|数量有限|有效期"
    "|不可[与退叠]|不得[与同]|限购|需另|另行收|因人而异|视.{1,8}而定|自动续|限新"
)
_NOTE = r"""
    \W{0,4}(?:
        (?:(?:but|also,?|just|please)\ )*
        (?:note(?:\ that|,|:)|(?:keep|bear)\ in\ mind|be\ aware|remember(?:,|\ that))
      | (?:important|warning|caution|caveat|n\.?b\.?)\W{0,2}:
      | it(?:['’]s|\ is)\ (?:important\ to\ note|worth\ noting)
      | 备注 | 注[：:意] | 请注意 | 温馨提示 | 特别提[醒示] | 需要?(?:注意|说明|指出)
    )
"""
_RESERVATION = r"""
    (?:however|unfortunately|that\ (?:being\ )?said|the\ (?:only\ )?(?:catch|downside|caveat))\b
  | 不过 | [^,]{1,40},\ (?:however|though),
"""
# These turn on the sentence before only when a hedge follows.
_CONTRAST = r"""
    (?:but|of\ course|even\ so)\b | though, | 但 | 然而
  | (?=(?:this|these|that|it|they)\b).*,\ (?:but|although|though)\b
"""
_HEDGE = rf"""
    {_NOT}\b | \b(?:may|might|only|unclear|uncertain|depend\w*|limit\w*|lacks?|if|needs?|risks?
                 |must|requires?|vary|some|less|based\ on)\b
  | 若|如果|可能|并[不非未]|不[能宜是代]|未必|仅|只[有能是]|尚|需|风险|有限
"""
# A story or an opinion turns on "but" too.
_PERSONAL = r"\b(?:i|my|me|he|she|his|her|him)\b|[我他她]|[?？]\W*$"
_ABOUT_THE_PAGE = r"""
    \b(?:this|the|our)\ (?:article|post|page|(?:web)?site|blog|content|information|guide|review)\b
  | affiliate | commission | advice\b | 本[文站网页]|仅供参考|免责
"""
_LONGEST = 400  # characters; a longer sentence is read to here


class Limit(IntEnum):
    NONE = 0
    CONDITION = 1
    """It states a condition, as `Offer for new customers only` does."""
    REFERS_BACK = 2
    """It opens by pointing at what was just said, as `However, results may vary` does."""
    NOTE = 3
    """It announces itself as a note."""


class _Patterns(NamedTuple):
    condition: re.Pattern[str]
    note: re.Pattern[str]
    reservation: re.Pattern[str]
    contrast: re.Pattern[str]
    hedge: re.Pattern[str]
    personal: re.Pattern[str]
    about_the_page: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    condition = rf"(?:\b|(?=n['’]t))(?:{_CONDITION})|{_CONDITION_DENSE}"
    sources = (condition, _NOTE, _RESERVATION, _CONTRAST, _HEDGE, _PERSONAL, _ABOUT_THE_PAGE)
    return _Patterns(*(re.compile(source, re.VERBOSE) for source in sources))


def limit_of(sentence: str) -> Limit:
    text, patterns = " ".join(sentence[:_LONGEST].lower().split()), _patterns()
    if patterns.note.match(text):
        limit = Limit.NOTE
    elif patterns.reservation.match(text) or (
        (turn := patterns.contrast.match(text)) and patterns.hedge.search(text, turn.end())
    ):
        limit = Limit.REFERS_BACK
    elif patterns.condition.search(text):
        limit = Limit.CONDITION
    else:
        return Limit.NONE
    return Limit.NONE if patterns.personal.search(text) or is_about_the_page(text) else limit


def is_about_the_page(sentence: str) -> bool:
    return _patterns().about_the_page.search(sentence.lower()) is not None
