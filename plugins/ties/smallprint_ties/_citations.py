"""Notes that qualify nothing: those that only cite a source, and a form's key to its stars."""

from __future__ import annotations

import re

from smallprint import lazy_pattern

_LONGEST_HINT = 80  # characters
_LONGEST_CITATION = 600
_AUTHOR_AND_YEAR = r"[A-Z][\w-]+(?:, [A-Z]\.| [A-Z]{1,2}[,.]| et al).{0,200}\b(?:19|20)\d\d\b"
_REQUIRED = lazy_pattern(
    r"(?i)required (?:field|info)|(?:fields?|indicates|denotes) .{0,30}(?:required|mandatory)"
    r"|^(?:required|mandatory)\W*$|mandatory field|pflichtfeld|obligatoi?r|obbligator"
    r"|obrigatóri|verplicht|wymagane|обязательн|必填|必須|필수"
)
_CITES = lazy_pattern(
    r"(?i:^(?:sources?|quellen?|fuente|fonte|see(?: also)?|cf|vgl|ibid|ebd|op\. cit)\b)"
    r"|^(?:数据|资料)?来源|^参见|^\S+\.[a-z]{2,4}$"
    r"|https?://|www\.|\b(?i:doi|isbn|issn|pmid|arxiv)\b|\bet al\b"
    r"|\b(?:Retrieved|Accessed|[Cc]onsulted on|Archived|Abgerufen)\b"
    r"|\b(?:pp?|[Vv]ol|S)\. ?\d|\[[JMNDC]\]"
    r"|\((?:[\w ,]{0,20} )?(?:1[5-9]|20)\d\d[a-z]?\)|\d\(\d+\)[:,]"
    r"|^[A-Z][\w-]+, [A-Z]\w*\.?[,;. ]"
    r"|^[\"“《].{8,}[\"”》]|\b(?:1[5-9]|20)\d\d[;:]\s?\d|Press\b|出版社|原始内容|引用日期"
    r"|．[^．]{2,40}．\s?(?:19|20)\d\d"  # title．publisher．date
)
_QUALIFIES = lazy_pattern(
    r"\b(?:[Bb]ased on|only|may|must|var(?:y|ies)|appl(?:y|ies)|[Ss]ubject to|requires?"
    r"|[Ee]xclud\w+|not|you|your|we|[Oo]ffer|[Tt]erms|is|are|will|nur|gilt|nicht)\b"
    r"|仅|为准|可能|不含|不包括|需|实际"
)


def is_form_hint(note: str) -> bool:
    return len(note) <= _LONGEST_HINT and _REQUIRED.search(note) is not None


def is_citation(note: str) -> bool:
    if len(note) > _LONGEST_CITATION or not _CITES.search(note):
        return False
    if re.match(_AUTHOR_AND_YEAR, note):
        return True
    # A title may say anything.
    return not _QUALIFIES.search(re.sub(r"[\"“《][^\"”》]{0,300}[\"”》]|https?://\S+", "", note))
