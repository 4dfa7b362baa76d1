"""The wording by which a sentence limits the one before it, in English and Chinese.

Each pattern is tried only on a sentence that has one of its key words, since one alternation over
all the content would cost more than the rest of a run.
"""

from __future__ import annotations

import re
from enum import IntEnum

from smallprint import lazy_pattern


class Limit(IntEnum):
    NONE = 0
    CONDITION = 1
    """It states a condition, as `Offer for new customers only` does."""
    RESERVATION = 2
    """It turns on what was just said, as `However, results may vary` does."""
    NOTE = 3
    """It announces itself as a note."""


_NOT = r"(?:\bnot|n['’]t|cannot|no longer|never)"
_HEDGE = (
    rf"(?:{_NOT}|\b(?:may|might|only|unclear|uncertain|depend\w*|limit\w*|lacks?|needs? to|risks?"
    r"|must|requires?|vary|based on|unless|extra|fees?|some|small))\b"
)
# Key words, as a sentence spells them, and what the sentence must then match in lower case.
_CONDITIONS = {
    "subject Subject": r"subject to",
    "vary varies differ": r"\b(?:may|can|will|could) (?:\w+ )?(?:vary|differ)|var(?:y|ies) b[ya]",
    "depends depend": r"\b(?:price|cost|rate|fee|cover|amount|how much|result|eligib).*depends? on",
    "Excludes excludes Excluding Exclusions": r"exclu",
    "available Available": rf"{_NOT} (?:be )?available|only available|available only"
    r"|^available (?:on|in|for|to) ",
    "valid Valid": rf"{_NOT} valid (?:on|for|in|with)|only valid|valid only|^(?:offer )?valid",
    "included eligible covered refundable transferable guaranteed combined purchased": (
        rf"(?:{_NOT} (?:be )?|non-?)(?:included|eligible|covered|refundable|transferable"
        r"|guaranteed|combined|purchased)|to be eligible"
    ),
    "cover include provide guarantee qualify": (
        rf"^(?:it|this|these|they|that)\b.{{0,40}}{_NOT} (?:cover|include|provide|guarantee)\b"
        r"|\bto qualify"
    ),
    "apply applies": rf"(?:{_NOT}|only|terms|conditions|fees|restrictions|may(?: also)?) appl"
    r"|appl(?:y|ies) only",
    "restricted restricts limited Limited": r"\b(?:is|are) (?:restricted|limited) to"
    r"|^(?:this|it) restricts|limited[- ]time|^limited to",
    "only Only": r"only\W*$|only (?:be )?(?:redeem|offered|covers?\b|works? (?:if|on|with))",
    "expire expires Expires": r"expires? (?:on|in|after|at|\w+ \d|\d)",
    "extra additional Additional": r"costs? extra|(?<!no )(?:additional|extra) (?:fee|charge)",
    "supplies stocks separately": r"(?:stocks|supplies) last|sold separately",
    "minimum Minimum": r"(?<!no )minimum (?:term|purchase|order|spend|contract)",
    "renew renews Renews": r"auto(?:matically |-)renew|renews (?:at|auto)",
    "estimate estimates approximate": r"\b(?:is|are) (?:only )?(?:an )?(?:estimates?\b|approx)",
    "must required Requires": (
        r"^requires |^(?:you|(?:new )?(?:customers|members|applicants|students|orders|items)) must"
        r" (?:be (?!aware)|have|meet|spend|sign|enrol|pay|purchase|return)|(?<!no )\b(?:purchase"
        r"|subscription|membership|contract|approval|deposit|plan) (?:is |may be )?required\W*$"
    ),
    "study trial needed findings": (
        r"(?:more|further) (?:research|studies) (?:is|are) (?:still )?needed"
        rf"|^(?:the|this|these) (?:study|trial|findings)\b.{{0,30}}(?:{_NOT}|\bonly\b"
        r"|small|limited|preliminary|observational)"
    ),
    "Limit Offer": r"^(?:limit \w+ per|offer (?:ends|good))\b",
}
_RESERVATIONS = {
    "However But Though Unfortunately That Remember": (
        rf"^(?:however|but|though,|unfortunately|that (?:being )?said|remember,).*{_HEDGE}"
    ),
    "however though": rf"^[^,]{{1,40}}, (?:however|though),.*{_HEDGE}",
    "course": r"^of course,.*\b(?:may|might|depend\w*|vary|only)\b",
    "catch downside caveat": r"^the (?:only )?(?:catch|downside|caveat)\b",
}
_NOTES = {
    "Note note NOTE Keep Bear aware Important IMPORTANT Warning WARNING Caution NB": (
        r"^\W{0,4}(?:(?:(?:but|also,?|just|please) )*"
        r"(?:note(?: that|,|\W{0,2}:)|(?:keep|bear) in mind|be aware)"
        r"|(?:important|warning|caution|nb)\W{0,2}:|it(?:['’]s| is) important to note)"
    ),
}
_CHINESE = {
    Limit.NOTE: r"^\W{0,4}(?:备注|注[：:意]|请注意|温馨提示|特别提[醒示]|需要?(?:注意|说明|指出))",
    Limit.RESERVATION: r"^(?:不过|但|然而).*(?:若|如果|可能|并[不非未]|不[能宜代]|未必|仅"
    r"|只[有能是]|尚|需|要求|风险|有限)",
    Limit.CONDITION: "仅限|仅适用|只限|只适用|不含|不包[括含]|不适用|不参[与加]|除外|为准|售完即止"
    "|数量有限|有效期|不可[与退叠]|不得[与同]|限购|需另|另行收|因人而异|自动续|限新",
}
# A story or an opinion turns on "but" too.
_PERSONAL = lazy_pattern(r"\b(?:i|my|me|he|she|his|her|him)\b|[我他她]|[?？]\W*$")
_ABOUT_THE_PAGE = lazy_pattern(
    r"\b(?:this|the|our) (?:article|post|page|(?:web)?site|blog|content|information|guide|review)\b"
    r"|affiliate|commission|advice\b|本[文站网页]|仅供参考|免责"
)
_ABOUT_PRICES = lazy_pattern(
    r"\b(?:prices?|pricing|costs?|rates?|fees?|figures?|amounts?|numbers|savings)\b.{0,40}"
    r"\b(?:var(?:y|ies)|depends?|differ|estimat|approx|subject to|exclud|not includ|based on)"
    r"|(?:价格|费用|票价|售价).{0,20}(?:为准|而异|而定|取决|不含|不包)"
)
_LONGEST = 400  # characters; a longer sentence is read to here

_RULES = {
    word.encode(): (limit, pattern)
    for limit, rules in (
        (Limit.CONDITION, _CONDITIONS),
        (Limit.RESERVATION, _RESERVATIONS),
        (Limit.NOTE, _NOTES),
    )
    for words, pattern in rules.items()
    for word in words.split()
}
_KEYS = frozenset(_RULES)
_LETTERS = bytes(code if bytes([code]).isalpha() else 32 for code in range(256))


def key_words(words: str, keys: frozenset[bytes]) -> frozenset[bytes] | None:
    """The keys that the text has, or `None` for Chinese, whose characters take three bytes."""
    encoded = words.encode("utf-8", "replace")
    if len(encoded) > 2 * len(words):
        return None
    return keys.intersection(encoded.translate(_LETTERS).split())


def may_limit(words: str) -> bool:
    """A quick test that no text with a limiting sentence fails."""
    return key_words(words, _KEYS) != frozenset()


def limit_of(sentence: str) -> Limit:
    words = sentence[:_LONGEST]
    keys = key_words(words, _KEYS)
    rules = _CHINESE.items() if keys is None else {_RULES[key] for key in keys}
    text = " ".join(words.lower().split()) if rules else ""
    for limit, pattern in sorted(rules, reverse=True):
        if re.search(pattern, text):
            return Limit.NONE if is_personal(text) or is_about_the_page(text) else limit
    return Limit.NONE


def is_personal(lowered: str) -> bool:
    return _PERSONAL.search(lowered) is not None


def is_about_prices(sentence: str) -> bool:
    return _ABOUT_PRICES.search(sentence[:_LONGEST].lower()) is not None


def is_about_the_page(sentence: str) -> bool:
    return _ABOUT_THE_PAGE.search(sentence[:_LONGEST].lower()) is not None
