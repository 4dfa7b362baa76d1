"""The conservative scope: what the page itself marks as its content, or a hold."""

from __future__ import annotations

import attrs

from smallprint import Hold, Page, Scope


@attrs.frozen
class SemanticScope:
    """The page's only `article`, or with none its only `main`. Anything else is held."""

    def select(self, page: Page) -> Scope | Hold:
        articles, mains = page.find("article"), page.find("main")
        if len(articles) > 1 or len(mains) > 1:
            found = f"{len(articles)} article and {len(mains)} main elements"
            return Hold("multiple-candidates", f"The page has {found}; give a scope.")
        if articles and mains and not mains[0].contains(articles[0]):
            message = "The page's article lies outside its main element; give a scope."
            return Hold("candidate-conflict", message, articles[0].xpath)
        if not articles and not mains:
            return Hold("no-candidate", "The page has no article or main element; give a scope.")
        return Scope((articles or mains)[0])
