"""What a person said: the scope, the confirmed XPaths and a decisions file.

This is the core's own work, because no plugin may speak with a reviewer's authority.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs

from smallprint._components import Decision, Hold, Scope
from smallprint._decisions import Decisions
from smallprint.page._page import Node, Page, SelectorError
from smallprint.page._rules import COMMENT

REVIEWER = "reviewer"


def given_scope(page: Page, expression: str) -> Scope | Hold:
    found = _one_element(page, expression, "scope")
    return found if isinstance(found, Hold) else Scope(found)


def find_exclusions(
    page: Page, scope: Scope, expressions: Sequence[str], *, anywhere: bool
) -> list[Node] | Hold:
    """The one element that each XPath names, in document order."""
    nodes: set[Node] = set()
    for expression in expressions:
        found = _one_element(page, expression, "exclusion")
        if isinstance(found, Hold):
            return found
        if found == scope.root and not anywhere:
            return Hold("invalid-exclusion", f"The exclusion {expression!r} is the scope itself.")
        if not (anywhere or scope.root.contains(found)):
            return Hold("invalid-exclusion", f"The exclusion {expression!r} is outside the scope.")
        nodes.add(found)
    ordered = sorted(nodes, key=lambda node: node.index)
    for outer, inner in pairwise(ordered):
        if outer.contains(inner):
            message = f"The exclusion {inner.xpath} lies inside the exclusion {outer.xpath}."
            return Hold("overlapping-exclusions", message, inner.xpath)
    return ordered


def verdicts(page: Page, excluded: list[Node], decisions: Decisions | None) -> Iterator[Decision]:
    for node in excluded:
        yield attrs.evolve(Decision.set_aside(node, "confirmed-xpath"), component=REVIEWER)
    for verdict in decisions.decisions if decisions else ():
        target = verdict.target(page)
        if verdict.action == "remove":
            made = [Decision.set_aside(target, "reviewer-removed")]
        elif verdict.action == "keep":
            made = [Decision.keep(target, "reviewer-kept", kind=verdict.kind)]
        else:
            doubt = f"The reviewer was uncertain, so this is kept. {verdict.note}".strip()
            made = [
                Decision.keep(target, "reviewer-uncertain", kind=verdict.kind),
                Decision.flag(target, "reviewer-uncertain", doubt),
            ]
        yield from (attrs.evolve(decision, component=REVIEWER) for decision in made)


def _one_element(page: Page, expression: str, role: str) -> Node | Hold:
    try:
        nodes = page.xpath(expression)
    except SelectorError as error:
        return Hold(
            f"{'malformed' if error.malformed else 'invalid'}-{role}", f"The {role} {error}."
        )
    if len(nodes) == 1 and nodes[0].tag != COMMENT:
        return nodes[0]
    matched = {0: "nothing", 1: "a comment"}.get(len(nodes), f"{len(nodes)} nodes")
    message = f"The {role} XPath {expression!r} matches {matched}; it must match one element."
    return Hold(f"invalid-{role}", message)
