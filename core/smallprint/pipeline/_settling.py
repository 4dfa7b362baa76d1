"""Settles every atom's fate, once, from all that the components and the reviewer said."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import attrs

from smallprint.accounting import (
    Decision,
    Fates,
    Hold,
    Meanings,
    Need,
    Scope,
    Settlement,
    bring_required,
)
from smallprint.building import MediaReader
from smallprint.hooks import Component, TieFinder
from smallprint.markup import Answer, Role
from smallprint.page import Node, Page
from smallprint.pipeline._tying import Tying

MediaReaders = Callable[[Mapping[int, Role]], MediaReader]
"""Makes the reader of a page's media, given the roles that the markup readers gave them."""

_INSIDE_A_TABLE = frozenset({"thead", "tbody", "tfoot", "tr"})


@attrs.define(kw_only=True)
class Findings:
    scope: Scope | None = None
    selector: str = ""
    holds: list[Hold] = attrs.Factory(list)
    decisions: list[Decision] = attrs.Factory(list)
    excluded: list[Node] = attrs.Factory(list)
    verdicts: list[Decision] = attrs.Factory(list)
    finders: Sequence[Component[TieFinder]] = ()


class Settled(NamedTuple):
    fates: Fates
    before_replacing: Fates
    """The builder also visits replaced atoms, since something may stand in their place."""
    meanings: Meanings
    media: MediaReader
    tying: Tying
    tie_needs: list[Need]
    keeps: list[Decision]
    """The keeps of the notes that their claims brought."""


def settle(page: Page, scope: Scope, findings: Findings, media_reader: MediaReaders) -> Settled:
    settlement = Settlement(page, scope, findings.selector, findings.decisions)
    tying = Tying(settlement.proposal, findings.decisions, findings.finders)
    settlement.overrule(findings.verdicts)
    answers = bring_required(settlement, whole_table(scope.root))
    kept = settlement.kept()
    tie_needs, keeps = tying.ties.needs(scope), []
    for need in filter(settlement.is_due, tie_needs):
        settlement.bring(need)
        reason, component, _, kind, _ = need.cause
        if kind:
            keeps.append(Decision("keep", *need.target, reason, kind=kind, component=component))
    if settlement.kept() != kept:
        answers = bring_required(settlement, whole_table(scope.root))
    before_replacing = settlement.fates()
    meanings, media = replace(settlement, answers, media_reader)
    fates = tying.ties.fates = settlement.fates()
    return Settled(fates, before_replacing, meanings, media, tying, tie_needs, keeps)


def replace(
    settlement: Settlement, answers: Sequence[tuple[str, Answer]], media_reader: MediaReaders
) -> tuple[Meanings, MediaReader]:
    """The last step: what is replaced goes to the ledger, and so does what cannot be shown."""
    meanings = Meanings(settlement, answers)
    media = media_reader(meanings.roles)
    media.omit_unshowable(settlement)
    return meanings, media


def whole_table(root: Node) -> Node:
    """The root, or its table if it is only a part of one, which cannot be shown alone."""
    while root.parent and root.page.role_tags[root.index] in _INSIDE_A_TABLE:
        root = root.parent
    return root
