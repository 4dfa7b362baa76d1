"""The scope selector and the policy that apply site rules. They share one table of options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

import attrs

from smallprint import Decision, Hold, Node, Page, Scope, Span
from smallprint_exclusion.site_rules._pattern import EVERY_PAGE, matches
from smallprint_exclusion.site_rules._rule import Rule, find
from smallprint_exclusion.small_print import SmallPrint

_REASON = "site-rule"
_UNMATCHED = "site-rule-unmatched"
_WHOLE_PAGE = Span(0, 0)
_EXCERPT_LENGTH = 160


@attrs.frozen
class SiteScope:
    """The scope of the first site rule whose URL pattern and selector match."""

    rules: tuple[Rule, ...] = ()
    missing_scope: Literal["pass", "hold"] = "pass"
    """Whether a scope that matches nothing leaves the page to the next selector."""

    def select(self, page: Page) -> Scope | Hold | None:
        scopes = [(rule, rule.scope) for rule in _applying(self.rules, page) if rule.scope]
        for _, selector in scopes:
            if nodes := find(page, selector):
                return Scope(_common_root(nodes), nodes, reason=_REASON)
        if scopes and self.missing_scope == "hold":
            return Hold(_UNMATCHED, _matches_nothing(*scopes[0], "scope"))
        return None


@attrs.frozen
class SiteRules:
    """Keeps and sets aside what site rules select, and flags a rule that misfires."""

    rules: tuple[Rule, ...] = ()
    check_set_aside: bool = False
    """Look for small print in what is set aside. Not needed beside the `small-print` policy."""

    def decide(self, page: Page, scope: Scope) -> Iterator[Decision]:
        if not self.rules:
            return
        if page.base.declared is None and any(rule.url != EVERY_PAGE for rule in self.rules):
            message = "Site rules were not applied, since the page has no http or https URL."
            yield Decision.flag(_WHOLE_PAGE, "site-rule-no-url", message)
        kept: list[Node] = []
        removed: list[Node] = []
        for rule in _applying(self.rules, page):
            selectors = [("scope", rule.scope)] if rule.scope else []
            selectors += [("keep", selector) for selector in rule.keep]
            selectors += [("set_aside", selector) for selector in rule.set_aside]
            for key, selector in selectors:
                if not (nodes := find(page, selector)):
                    message = _matches_nothing(rule, selector, key)
                    yield Decision.flag(_WHOLE_PAGE, _UNMATCHED, message)
                elif key == "keep":
                    kept += nodes
                    yield from (Decision.keep(node, _REASON, kind=rule.kind) for node in nodes)
                elif key == "set_aside":
                    removed += nodes
                    yield from (Decision.set_aside(node, _REASON) for node in nodes)
        yield from _endangered(page, scope, kept, removed if self.check_set_aside else [])


def _applying(rules: Sequence[Rule], page: Page) -> list[Rule]:
    return [rule for rule in rules if matches(rule.url, page.base.declared)]


def _common_root(nodes: list[Node]) -> Node:
    first, last = nodes[0], nodes[-1]
    return first if first == last else next(n for n in first.ancestors() if n.contains(last))


def _matches_nothing(rule: Rule, selector: str, key: str) -> str:
    return f"In the site rule for {rule.url}, the {key} selector {selector!r} matches no element."


def _endangered(
    page: Page, scope: Scope, kept: list[Node], removed: list[Node]
) -> Iterator[Decision]:
    """Flag the small print that a rule's scope leaves out, or that lies in `removed`."""
    own_scope = scope.reason == _REASON
    if not (own_scope or removed):
        return
    protected, set_aside = Scope(page.root, kept), Scope(page.root, removed)
    for found in SmallPrint().decide(page, scope):
        if protected.overlaps(found):
            continue
        if set_aside.overlaps(found):
            fault = "A site rule sets aside"
        elif own_scope and not scope.overlaps(found):
            fault = "A site rule's scope leaves out"
        else:
            continue
        text = page.text(found.start, found.end)
        excerpt = text if len(text) <= _EXCERPT_LENGTH else f"{text[:_EXCERPT_LENGTH]}…"
        message = f"{fault} this {found.kind}; name it in the rule's keep: {excerpt}"
        yield Decision.flag(found, "would-remove-small-print", message)
