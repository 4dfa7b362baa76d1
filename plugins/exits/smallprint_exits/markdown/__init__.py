"""The `markdown` exit, and the writer that other exits build on."""

from typing import ClassVar

import attrs

from smallprint import Result
from smallprint.document import ReadBack
from smallprint_exits._addresses import AddressOptions
from smallprint_exits.markdown._blocks import MarkdownWriter, indent
from smallprint_exits.markdown._escaping import escape

__all__ = ["MarkdownExit", "MarkdownWriter", "escape", "indent"]


@attrs.frozen
class MarkdownExit(AddressOptions):
    """GitHub Flavored Markdown, with the notices at the end."""

    suffix: ClassVar[str] = ".md"

    def render(self, result: Result) -> str:
        return MarkdownWriter().document(self.reading(result))

    def read_back(self, result: Result, output: str) -> ReadBack:
        from smallprint_exits.markdown._read_back import expected, shown

        return ReadBack(shown(output), tuple(expected(self.reading(result))))
