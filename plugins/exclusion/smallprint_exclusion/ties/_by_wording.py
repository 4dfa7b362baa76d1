"""Ties a condition to the claim that it follows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import ClassVar

import attrs

from smallprint import Page, PageText, Tie


@attrs.frozen
class ByWording:
    """Ties a sentence that limits one claim to that claim."""

    tie: ClassVar[str] = "wording"

    def find_ties(self, page: Page, text: PageText) -> Iterator[Tie]:
        for line in text.content_lines() if text.in_content else ():
            for claim, sentence in pairwise(text.sentences(text.range_of(line))):
                if text.string[sentence.start : sentence.end].endswith((" only.", " apply.")):
                    yield Tie(sentence, claim)
