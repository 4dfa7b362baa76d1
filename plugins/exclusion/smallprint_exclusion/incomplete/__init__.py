"""Holds a page that stands in for the content, and flags one that has only a part of it."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from smallprint import Decision, Hold, Page, Scope


@attrs.frozen
class BlockedPage:
    """Holds a bot check, an error page, a sign-in wall, a redirect stub or a placeholder.

    Under a scope that a reviewer chose, it only flags the page.
    """

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision | Hold]:
        from smallprint_exclusion.incomplete._blocked import find_hold

        if hold := find_hold(page, scope):
            yield Decision.flag(scope.root, hold.code, hold.message) if scope.reviewed else hold


@attrs.frozen
class PartialContent:
    """Flags a teaser before a paywall or one page of several, and keeps the line that says so."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        from smallprint_exclusion.incomplete._partial import decide

        return decide(page, scope)
