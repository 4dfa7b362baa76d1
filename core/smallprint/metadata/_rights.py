"""Reads the licence under which a page offers its content."""

from __future__ import annotations

import re
from collections.abc import Iterator

from smallprint.base import lazy_pattern
from smallprint.metadata._candidates import Candidate, clean
from smallprint.metadata._declared import Declared
from smallprint.page import Page

_CREATIVE_COMMONS = lazy_pattern(
    r"CC[ -](?:\d\.\d )?BY(?:[ -](?:NC|SA|ND)){0,2}(?:[ -]\d\.\d)?|CC0(?: 1\.0)?"
    r"|Creative Commons Attribution"
    r"(?:[ -]{1,2}(?:Non-? ?Commercial|Share-? ?Alike|No ?Deriv\w{0,6})){0,2}(?: \d\.\d)?",
    re.IGNORECASE,
)
_GRANT = lazy_pattern(
    r"(?:licen[sc]ed|available|released|published) under|^licen[sc]e|遵循|采用|採用", re.I
)
_PICTURE = lazy_pattern(r"photo|image|picture|图|圖", re.IGNORECASE)
_LONGEST_STATEMENT = 400


def read_licences(page: Page, declared: Declared) -> Iterator[Candidate]:
    """The candidates, best first. A page's own licence closes it; a picture's stands further up."""
    yield from declared.json_ld.candidates("license")
    yield from declared.addresses("license")
    yield from declared.meta("dcterms.license", "dc.rights.license", "license")
    for line in reversed(page.lines):
        text = line.text
        if ("CC" in text or "Commons" in text) and len(text) <= _LONGEST_STATEMENT:
            name = _CREATIVE_COMMONS.search(text)
            if name and _GRANT.search(text) and not _PICTURE.search(text, 0, name.start()):
                yield Candidate(clean(name[0]), "text", line.block)
