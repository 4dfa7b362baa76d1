"""From a page to its scope: score the lines, cut, complete, and add what they refer to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress
from operator import attrgetter

from smallprint import Line, Node, Page, Scope, Span
from smallprint_scope.learned._doubt import doubts
from smallprint_scope.learned._inputs import read_inputs
from smallprint_scope.learned._media import media_with
from smallprint_scope.learned._model import Model
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._selection import Selection

_START, _END = attrgetter("start"), attrgetter("end")


def choose_scope(page: Page, model: Model) -> Scope | None:
    lines = [line for line in page.lines if line.text]
    if not lines:
        return None
    outline = Outline(page, lines)
    inputs = read_inputs(outline, model.features.needs)
    selection = Selection(outline, inputs, model.predict(inputs))
    kept = selection.complete()
    media = media_with(outline, inputs.words, kept, selection.headline)
    extents: list[Line | Node | Span] = [*compress(lines, kept.tolist()), *media]
    if page.note_spans:
        extents += _notes(page, Scope(page.root, extents))
    start, end = min(map(_START, extents)), max(map(_END, extents))
    review = tuple(doubts(outline, inputs.words, selection.chances, kept, selection.expected_f1))
    return Scope(page.node(page.enclosing(start, end)), extents, review=review, reason="furniture")


def _notes(page: Page, body: Scope) -> Iterator[Span]:
    for link, span in page.note_spans.items():
        if body.overlaps(page.node(link.reference)):
            yield Span(span.start, span.end)
