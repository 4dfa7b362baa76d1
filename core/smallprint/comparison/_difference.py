"""One difference between two parsers, as it is reported."""

from __future__ import annotations

from typing import Literal

import attrs

Kind = Literal[
    "refusal", "lost", "moved", "scope", "fate", "link", "rendering", "formatting", "structure"
]

_CONTEXT = 40
_LONGEST = 200


@attrs.frozen
class Excerpt:
    """What one parser has at the place."""

    parser: str
    text: str
    """Empty where this parser has nothing. Long text loses its middle."""
    before: str = ""
    after: str = ""
    xpath: str | None = None
    """In this parser's tree."""

    @classmethod
    def cut(
        cls, parser: str, source: str, start: int, end: int, xpath: str | None = None
    ) -> Excerpt:
        """`source[start:end]` and a little of what surrounds it."""
        text = source[start:end]
        if len(text) > _LONGEST:
            text = f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 :]}"
        before, after = source[max(start - _CONTEXT, 0) : start], source[end : end + _CONTEXT]
        return cls(parser, text, before, after, xpath)


@attrs.frozen
class Difference:
    kind: Kind
    message: str
    excerpts: tuple[Excerpt, ...] = ()

    @property
    def harmless(self) -> bool:
        """Whether a reader gets the same words, in the same order, with the same links."""
        return self.kind in ("formatting", "structure")
