"""Ties a condition to the claim that it follows or names."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import ClassVar

import attrs

from smallprint import Page, PageText, Tie


@attrs.frozen
class ByWording:
    """Ties a sentence that limits a claim to the one before it, or to the one that it names."""

    tie: ClassVar[str] = "wording"

    def find_ties(self, page: Page, text: PageText) -> Iterator[Tie]:
        ties: list[Tie] = []
        if text.in_content:
            from smallprint_ties._neighbours import Neighbours

            ties += Neighbours(page, text).ties()
        yield from ties
        if limitations := [found.range for found in text.small_print if found.kind == "limitation"]:
            from smallprint_ties._limits import is_about_the_page
            from smallprint_ties._names import Names

            ends = sorted(tie.caveat.end for tie in ties if tie.caveat)
            names = Names(page, text)
            for passage in limitations:
                is_tied = bisect_right(ends, passage.start) < bisect_right(ends, passage.end)
                if not is_tied and not is_about_the_page(text.string[passage.start : passage.end]):
                    yield from (Tie(passage, claim) for claim in names.claims(passage))
