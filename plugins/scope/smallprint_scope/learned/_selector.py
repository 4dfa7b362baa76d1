"""The component that users choose as `learned`."""

from __future__ import annotations

import attrs

from smallprint import Hold, Page, Scope


@attrs.frozen
class LearnedScope:
    """Proposes the main content of any page that has text."""

    model: str | None = None
    """The path of weights to use instead of the built-in ones."""

    def __attrs_post_init__(self) -> None:
        if self.model is not None:
            from smallprint_scope.learned._model import load_model

            load_model(self.model)

    def select(self, page: Page) -> Scope | Hold | None:
        # A run that chooses another selector does not pay for these imports.
        from smallprint_scope.learned._choice import choose_scope
        from smallprint_scope.learned._model import load_model

        return choose_scope(page, load_model(self.model))
