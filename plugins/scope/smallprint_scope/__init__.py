"""The built-in scope selectors."""

import smallprint
from smallprint_scope._semantic import SemanticScope
from smallprint_scope.learned import LearnedScope


@smallprint.hookimpl
def smallprint_scope_selectors() -> dict[str, type]:
    return {"semantic": SemanticScope, "learned": LearnedScope}
