"""Components that believe what a publisher has marked up for search engines."""

from collections.abc import Iterator

import attrs

from smallprint import Decision, Page, Scope


@attrs.frozen
class MarkedBody:
    """The one element that schema.org microdata or a microformat marks as the article's body."""

    min_characters: int = 200
    """A shorter body is taken for a teaser."""

    def select(self, page: Page) -> Scope | None:
        marked = page.css("[itemprop~=articleBody], .h-entry .e-content")
        bodies = [node for node in marked if len(node.text) >= self.min_characters]
        return Scope(bodies[0]) if len(bodies) == 1 else None


@attrs.frozen
class NoContent:
    """Sets aside what the publisher marks as no part of the content, and flags paid links."""

    flag_sponsored: bool = True

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        for node in page.css("[data-nosnippet], .robots-nocontent"):
            # Paywalled sites mark the whole article, to keep it out of search results.
            if scope.overlaps(node) and node != scope.root and not node.contains(scope.root):
                yield Decision.set_aside(node, "marked-nocontent")
        for link in page.css("a[rel~=sponsored]") if self.flag_sponsored else ():
            if scope.overlaps(link):
                yield Decision.flag(link, "sponsored-link", f"A paid link: {link.text}")
