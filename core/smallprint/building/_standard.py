"""Text that HTML itself says is not shown, in the form of a markup reader's answers."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint.accounting import CORE
from smallprint.markup import Answer, Replace
from smallprint.page import Page


def read_standard_markup(page: Page) -> Iterator[tuple[str, Answer]]:
    """A ruby reading gets brackets of ours, whether or not the page supplied any."""
    for bracket in page.find("rp"):
        if not any(map(str.isalnum, bracket.text)):
            yield CORE, Replace(bracket, "ruby-bracket", says="()")
