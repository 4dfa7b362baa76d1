"""The policy that keeps small print."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Decision, NoticeKind, Page, Scope


@attrs.frozen
class SmallPrint:
    """Keeps the passages that qualify the content, wherever on the page they stand."""

    phrases: dict[NoticeKind, tuple[str, ...]] = attrs.field(factory=dict, hash=False)
    """More wording by kind. A passage that has one of these is always small print."""
    ignore: tuple[str, ...] = ()
    """A passage that has one of these is never small print."""
    model: str | None = None
    """The path of trained weights to use instead of the built-in ones."""

    def __attrs_post_init__(self) -> None:
        if self.phrases or self.ignore or self.model is not None:
            from smallprint_exclusion.small_print._deciding import check

            check(self.phrases, self.ignore, self.model)

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        from smallprint_exclusion.small_print._deciding import decide

        return decide(page, scope, self.phrases, self.ignore, self.model)
