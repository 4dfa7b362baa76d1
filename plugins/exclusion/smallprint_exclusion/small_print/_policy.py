"""The policy that keeps small print."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Decision, NoticeKind, Page, Scope

_PHRASES: dict[NoticeKind, tuple[str, ...]] = {
    "disclosure": ("affiliate links", "earn a commission", "sponsored by"),
    "limitation": ("informational purposes", "medical advice", "免责声明"),
    "licence": ("creative commons", "不得转载"),
}


@attrs.frozen
class SmallPrint:
    """Keeps the lines that qualify the content, wherever they stand."""

    phrases: dict[NoticeKind, tuple[str, ...]] = attrs.field(factory=dict)
    """More wording to keep, by kind."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        wanted = [*self.phrases.items(), *_PHRASES.items()]
        for line in page.lines:
            text = line.text.casefold()
            for kind, phrases in wanted:
                if any(phrase.casefold() in text for phrase in phrases):
                    yield Decision.keep(line, "small-print", kind=kind)
                    break
