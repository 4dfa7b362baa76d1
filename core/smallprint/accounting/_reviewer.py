"""What a person said: the scope, the confirmed XPaths and a decisions file.

This is the core's own work, because no plugin may decide as a reviewer.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import attrs

from smallprint.accounting._anchors import Anchor, Anchors
from smallprint.accounting._answers import Decision, Hold, NoticeKind, Scope
from smallprint.accounting._decisions import Decisions, Verdict
from smallprint.base import InputError
from smallprint.markup import Span
from smallprint.page import COMMENT, Node, Page, SelectorError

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


def reviewer_decisions(
    page: Page,
    scope: Scope,
    excluded: list[Node],
    decisions: Decisions | None,
    proposed: Sequence[Decision],
) -> Iterator[Decision]:
    """A reviewer's keep with a kind makes a notice, and one without makes content."""
    made = [Decision.set_aside(node, "confirmed-xpath") for node in excluded]
    for verdict, target in _targets(page, decisions.decisions if decisions else ()):
        if verdict.action == "remove":
            made.append(Decision.set_aside(target, "reviewer-removed"))
            continue
        kind = _notice_kind(verdict, target, scope, proposed)
        if kind and verdict.kind:
            # A keep alone would leave content in place, and this one asks for a notice.
            made.append(Decision.set_aside(target, "reviewer-removed"))
        if verdict.action == "keep":
            made.append(Decision.keep(target, "reviewer-kept", kind=kind))
        else:
            doubt = f"The reviewer was uncertain, so this is kept. {verdict.note}".strip()
            made.append(Decision.keep(target, "reviewer-uncertain", kind=kind))
            made.append(Decision.flag(target, "reviewer-uncertain", doubt))
    return (attrs.evolve(decision, component=REVIEWER) for decision in made)


def _targets(page: Page, verdicts: Sequence[Verdict]) -> Iterator[tuple[Verdict, Node | Span]]:
    anchors = Anchors(page)
    seen: dict[tuple[int, int], int] = {}
    for index, verdict in enumerate(verdicts):
        try:
            target = anchors.find(Anchor(verdict.xpath, verdict.first, verdict.last), verdict.text)
        except InputError as error:
            raise InputError(f"decisions[{index}]: {error}") from None
        earlier = seen.setdefault((target.start, target.end), index)
        if verdicts[earlier].action != verdict.action:
            raise InputError(
                f"decisions[{earlier}] and decisions[{index}] disagree about {verdict.xpath}"
            )
        yield verdict, target


def _notice_kind(
    verdict: Verdict, target: Node | Span, scope: Scope, proposed: Sequence[Decision]
) -> NoticeKind | None:
    if verdict.kind is not None:
        return None if verdict.kind == "content" else verdict.kind
    if scope.root.start <= target.start and target.end <= scope.root.end:
        return None
    kinds = (d.kind for d in proposed if d.start < target.end and target.start < d.end)
    return next(filter(None, kinds), "limitation")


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
