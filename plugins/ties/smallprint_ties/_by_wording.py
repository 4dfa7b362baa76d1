"""Ties unmarked small print to the offer that it follows or names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

import attrs

from smallprint import Page, PageText, Tie


@attrs.frozen
class ByWording:
    """Ties a limitation that a policy or a reviewer kept to its offer. Prose is never tied."""

    tie: ClassVar[str] = "wording"

    def find_ties(self, page: Page, text: PageText) -> Iterator[Tie]:
        if limitations := [found.range for found in text.small_print if found.kind == "limitation"]:
            from smallprint_ties._offers import Offers

            offers = Offers(page, text)
            for terms in limitations:
                yield from (Tie(terms, claim) for claim in offers.qualified_by(terms))
