"""From a page to its scope: score the lines, cut, complete, and add what they refer to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress

from smallprint import Line, Node, Page, Scope, Span
from smallprint_scope.learned._doubt import doubts
from smallprint_scope.learned._inputs import read_inputs
from smallprint_scope.learned._media import Media
from smallprint_scope.learned._model import Predictor
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._selection import Selection


def choose_scope(page: Page, model: Predictor) -> Scope | None:
    if not any(line.text for line in page.lines):
        return None
    outline = Outline(page)
    inputs = read_inputs(outline)
    selection = Selection(outline, inputs, model.predict(outline, inputs))
    kept = selection.complete()
    lines = list(compress(outline.lines, kept.tolist()))
    others: list[Line | Node | Span] = []
    others += Media(outline, inputs.words, kept).choose(selection.headline)
    if page.note_spans:
        others += _notes(page, Scope(page.root, [*lines, *others]))
    start = min(extent.start for extent in (lines[0], *others))
    end = max(extent.end for extent in (lines[-1], *others))
    root = page.node(page.enclosing(start, end))
    review = tuple(doubts(outline, inputs.words, selection.chances, kept))
    return Scope(root, [*lines, *others], review=review, reason="furniture")


def _notes(page: Page, body: Scope) -> Iterator[Span]:
    for link, span in page.note_spans.items():
        if body.overlaps(page.node(link.reference)):
            yield Span(span.start, span.end)
