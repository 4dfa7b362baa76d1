"""Checks the answers of selectors and policies before anything rests on them."""

from __future__ import annotations

import attrs

from smallprint.accounting import Decision, Hold, ReviewItem, Scope
from smallprint.hooks import Component, ExclusionPolicy
from smallprint.page import Page
from smallprint.pipeline._settling import Findings


def checked_scope(answer: object, page: Page) -> Scope | Hold:
    if isinstance(answer, Hold):
        return answer
    if not isinstance(answer, Scope):
        raise TypeError(f"it returned {type(answer).__name__}, not a Scope, a Hold or None")
    root = answer.root
    if root.page.nodes is not page.nodes or not _is_row(root.index, page):
        raise ValueError("its scope's root is not an element of this page")
    if not all(isinstance(edge, int) for span in answer.ranges for edge in span):
        raise TypeError("its scope has a range whose start or end is not an int")
    if not all(root.start <= start <= end <= root.end for start, end in answer.ranges):
        raise ValueError("its scope has ranges outside its root")
    if not all(isinstance(item, ReviewItem) for item in answer.review):
        raise TypeError("its scope's review holds something other than a ReviewItem")
    return answer


def consult(
    component: Component[ExclusionPolicy], page: Page, scope: Scope, findings: Findings
) -> None:
    with component.blamed() as policy:
        for answer in policy.decide(page, scope):
            if isinstance(answer, Hold):
                findings.holds.append(answer)
            else:
                decision = _checked_decision(answer, page)
                findings.decisions.append(attrs.evolve(decision, component=component.offer.name))


def _checked_decision(answer: object, page: Page) -> Decision:
    if not isinstance(answer, Decision):
        raise TypeError(f"it gave {type(answer).__name__}, not a Decision or a Hold")
    start, end, row = answer.start, answer.end, answer.node
    if not 0 <= start <= end <= len(page.atoms.texts):
        raise ValueError(f"its decision on atoms {start}:{end} is outside the page")
    # The ledger and the review take their locator from the node.
    if row is not None and not (
        _is_row(row, page) and (page.nodes.starts[row], page.nodes.ends[row]) == (start, end)
    ):
        raise ValueError(f"its decision on atoms {start}:{end} names a node that has other atoms")
    return answer


def _is_row(row: object, page: Page) -> bool:
    return isinstance(row, int) and 0 <= row < len(page.nodes.tags)
