"""Tells a note that only cites a source from one that says something."""

from __future__ import annotations

from smallprint.base import lazy_pattern

_LONGEST_CITATION = 600  # characters
_AUTHOR_AND_YEAR = lazy_pattern(
    r"[A-Z][\w-]+(?:, [A-Z]\.| [A-Z]{1,2}[,.]| et al).{0,200}\b(?:19|20)\d\d\b"
    r"|.{0,80}\((?:n\.d\.|(?:19|20)\d\d[\w, ]{0,15})\)\. "
)
_TITLE_OR_ADDRESS = lazy_pattern(r"[\"“《][^\"”》]{0,300}[\"”》]|https?://\S+")
_CITES = lazy_pattern(
    r"(?i:^(?:sources?|quellen?|fuente|fonte|see(?: also)?|cf|vgl|ibid|ebd|op\. cit)\b)"
    r"|^(?:数据|资料)?来源|^参见|^\S+\.[a-z]{2,4}$"
    r"|https?://|www\.|\b(?i:doi|isbn|issn|pmid|arxiv)\b|\bet al\b"
    r"|\b(?:Retrieved|Accessed|[Cc]onsulted on|Archived|Abgerufen)\b"
    r"|\b(?:pp?|[Vv]ol|S)\. ?\d|\[[JMNDC]\]"
    r"|\((?:[\w ,]{0,20} )?(?:1[5-9]|20)\d\d[a-z]?\)|\d\(\d+\)[:,]"
    r"|^[A-Z][\w-]+, [A-Z]\w*\.?[,;. ]"
    r"|^[\"“《].{8,}[\"”》]|\b(?:1[5-9]|20)\d\d[;:]\s?\d|Press\b|出版社|原始内容|引用日期"
    r"|[,.][”\"] (?:\w+ )?\d{4}\.?$"
    r"|．[^．]{2,40}．\s?(?:19|20)\d\d"  # title．publisher．date
)
_QUALIFIES = lazy_pattern(
    r"\b(?:[Bb]ased on|only|may|must|var(?:y|ies)|appl(?:y|ies)|[Ss]ubject to|requires?"
    r"|[Ee]xclud\w+|not|you|your|we|[Oo]ffer|[Tt]erms|is|are|will|nur|gilt|nicht)\b"
    r"|仅|为准|可能|不含|不包括|需|实际"
)


def is_citation(note: str) -> bool:
    """Whether a note names a source and sets no condition."""
    if len(note) > _LONGEST_CITATION or not _CITES.search(note):
        return False
    if _AUTHOR_AND_YEAR.match(note):
        return True
    # A title may say anything.
    return not _QUALIFIES.search(_TITLE_OR_ADDRESS.sub("", note))
