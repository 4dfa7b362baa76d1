"""Finds the first place where an exit shows something other than the Document."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from smallprint._result import Result
from smallprint.document import reading
from smallprint.verification import _markdown, _notion
from smallprint.verification._expected import Passage

_CONTEXT = 30


@attrs.frozen
class Difference:
    exit: str
    xpath: str | None
    """The block in which the texts first part."""
    expected: str
    found: str

    def __str__(self) -> str:
        where = self.xpath or "the end"
        return f"{self.exit} differs at {where}: expected {self.expected!r}, found {self.found!r}"


def verify(result: Result) -> list[Difference]:
    """The first difference in each of Markdown and Notion. An empty list is a pass."""
    parts = reading(result)
    markdown = _markdown.shown(result.render("markdown"))
    notion = _notion.shown(result.render("notion"))
    differences = [
        _first_difference("markdown", _markdown.expected(parts), markdown, space=" "),
        # Notion's limits can split a word between two blocks.
        _first_difference("notion", _notion.expected(parts), notion, space=""),
    ]
    return [difference for difference in differences if difference]


def _first_difference(
    exit: str, passages: Iterable[Passage], shown: str, *, space: str
) -> Difference | None:
    """Each run of whitespace counts as `space`."""
    found, position = space.join(shown.split()) + space, 0
    for text, xpath in passages:
        if not (words := text.split()):
            continue
        wanted = space.join(words) + space
        if not found.startswith(wanted, position):
            same = next(
                i for i, char in enumerate(wanted) if not found.startswith(char, position + i)
            )
            start, end = max(same - _CONTEXT, 0), same + _CONTEXT
            seen = found[position + start : position + end]
            return Difference(exit, xpath or None, wanted[start:end].strip(), seen.strip())
        position += len(wanted)
    surplus = found[position : position + 2 * _CONTEXT].strip()
    return Difference(exit, None, "", surplus) if surplus else None
