"""From a page to its scope: score the lines, cut, mend, and bring what they refer to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress

from smallprint import Node, Page, Scope
from smallprint_scope.learned._cutoff import choose_cutoff
from smallprint_scope.learned._doubt import doubts
from smallprint_scope.learned._evidence import read_evidence
from smallprint_scope.learned._media import media_with
from smallprint_scope.learned._mending import Draft
from smallprint_scope.learned._model import Model
from smallprint_scope.learned._outline import Outline


def choose_scope(page: Page, model: Model) -> Scope | None:
    lines = [line for line in page.lines if line.text]
    if not lines:
        return None
    outline = Outline(page, lines)
    evidence = read_evidence(outline)
    chances, kinds = model.judge(evidence)
    cutoff = choose_cutoff(chances, evidence.words, kinds)
    kept = Draft(outline, evidence, chances, cutoff.least).mend()
    body = Scope(page.root, [*compress(lines, kept), *media_with(outline, evidence.words, kept)])
    notes = list(_notes(page, body))
    ranges = Scope(page.root, [*body.ranges, *notes]).ranges if notes else body.ranges
    root = page.node(page.enclosing(ranges[0].start, ranges[-1].end))
    review = tuple(doubts(outline, evidence.words, chances, kept, cutoff.expected_f1))
    return Scope(root, ranges, review=review, reason="furniture")


def _notes(page: Page, body: Scope) -> Iterator[Node]:
    for link in page.footnotes:
        if body.overlaps(page.node(link.reference)):
            yield page.node(link.note)
