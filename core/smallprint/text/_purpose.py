"""What a short passage is for: citing a source, or making an offer."""

from __future__ import annotations

from smallprint.base import lazy_pattern
from smallprint.text._amounts import find_amounts

_LONGEST_CITATION = 600  # characters
_AUTHOR_AND_YEAR = lazy_pattern(
    r"[A-Z][\w-]+(?:, [A-Z]\.| [A-Z]{1,2}[,.]| et al).{0,200}\b(?:19|20)\d\d\b"
    r"|.{0,80}\((?:n\.d\.|(?:19|20)\d\d[\w, ]{0,15})\)\. "
)
_TITLE_OR_ADDRESS = lazy_pattern(r"[\"“《][^\"”》]{0,300}[\"”》]|https?://\S+")
_CITES = lazy_pattern(
    r"(?i:^(?:sources?|quellen?|fuente|fonte|see(?: also)?|cf|vgl|ibid|ebd|op\. cit)\b)"
    r"|^(?:数据|资料)?来源|^参见|^(?:\S{1,3} )?[^\s/]+\.[a-z]{2,4}(?:[./…]\S*)?$"
    r"|https?://|www\.|\b(?i:doi|isbn|issn|pmid|arxiv)\b|\bet al\b"
    r"|\b(?:Retrieved|Accessed|[Cc]onsulted on|Archived|Abgerufen)\b"
    r"|\b(?:pp?|[Vv]ol|S)\. ?\d|\[[JMNDC]\]"
    r"|\((?:[\w ,]{0,20} )?(?:1[5-9]|20)\d\d[a-z]?\)|\d\(\d+\)[:,]"
    r"|^[A-Z][\w-]+, [A-Z]\w*\.?[,;. ]"
    r"|^[\"“《].{8,}[\"”》]|\b(?:1[5-9]|20)\d\d[;:]\s?\d|Press\b|出版社|原始内容|引用日期"
    r"|[,.][”\"] (?:\w+ )?\d{4}\.?$"
    r"|．[^．]{2,40}．\s?(?:19|20)\d\d"  # title．publisher．date
    # A publisher and a title, which are capitalised, and a year.
    r"|^(?=.*\b(?:Report|Study|Survey|Census|Institute|Research|Journal|Statistics)\b)"
    r"(?=.*\b(?:19|20)\d\d\b)(?!.*\b(?!from|with)[a-z]{4})"
)
_QUALIFIES = lazy_pattern(
    r"\b(?:[Bb]ased on|only|may|must|var(?:y|ies)|appl(?:y|ies)|[Ss]ubject to|requires?"
    r"|[Ee]xclud\w+|not|you|your|we|[Oo]ffer|[Tt]erms|is|are|will|nur|gilt|nicht)\b"
    r"|仅|为准|可能|不含|不包括|需|实际"
)
_BENEFIT = lazy_pattern(
    r"(?i)\d ?[%％] ?(?:off|discount|cash ?back|back|rabatt|korting"
    r"|di sconto|de (?:desc|réd|remise))"
    r"|(?:save|spare\w*) .{0,12}\d ?%|(?<![\w-])(?<!feel )(?<!toll )free\b(?! of| from| to)"
    r"|half.price|money.back|no interest|gr[aá]tis|gratuit|offerte?\b|kostenlos|za darmo|бесплатн"
    r"|免费|免費|包邮|半价|半價|立减|\d折|無料|半額|무료"
)
_LONGEST_OFFER = 200  # characters; a longer sentence says more than any terms are about


def is_offer(text: str) -> bool:
    """Whether a sentence or a label states a price, a discount or something free."""
    if len(text) > _LONGEST_OFFER or text.endswith(("?", "？")):
        return False
    return _BENEFIT.search(text) is not None or any(find_amounts(text))


def is_citation(note: str) -> bool:
    """Whether a note names a source and sets no condition."""
    if len(note) > _LONGEST_CITATION or not _CITES.search(note):
        return False
    if _AUTHOR_AND_YEAR.match(note):
        return True
    # A title may say anything.
    return not _QUALIFIES.search(_TITLE_OR_ADDRESS.sub("", note))
