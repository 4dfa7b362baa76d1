"""Tells the reviewer where else the content could be."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import ReviewItem
from smallprint_scope.learned._arrays import Array, indices, prefix_sums
from smallprint_scope.learned._outline import Outline

_CODE = "uncertain-scope"
_SURE = 0.8  # expected F1
_MOST_ALTERNATIVES = 3
_FEWEST_WORDS = 20
_EXCERPT = 80  # characters


def doubts(outline: Outline, words: Array, chances: Array, kept: Array) -> Iterator[ReviewItem]:
    """When the model is unsure, one item for each region that it nearly chose."""
    if _expected_f1(words, chances) >= _SURE:
        return
    unsure, found = "The model is unsure which part of the page is the content.", False
    for row in _alternatives(outline, words * ~kept, chances):
        left = outline.firsts[row] + indices(~kept[outline.firsts[row] : outline.stops[row]])
        text = outline.texts[left[(words * chances)[left].argmax()]]
        excerpt = text if len(text) <= _EXCERPT else text[:_EXCERPT] + "…"
        message = f"{unsure} It left out {words[left].sum():,.0f} words here, among them: {excerpt}"
        found = True
        yield ReviewItem(_CODE, message, outline.page.locator(row))
    if not found:
        yield ReviewItem(_CODE, f"{unsure} It found no other region with text to speak of.")


def _expected_f1(words: Array, chances: Array) -> float:
    """How well the best cut-off would score, if the chances are right."""
    order = (-chances).argsort(kind="stable")
    sizes = words[order] + 0.5
    found = (sizes * chances[order]).cumsum()
    return float((2 * found / (sizes.cumsum() + found[-1])).max())


def _alternatives(outline: Outline, left_out: Array, chances: Array) -> Iterator[int]:
    """Separate elements that hold the most of the likely text that was left out."""
    firsts, stops = outline.firsts, outline.stops
    likely, words = prefix_sums(left_out * chances), prefix_sums(left_out)
    sizes = words[stops] - words[firsts]
    scores = (likely[stops] - likely[firsts]) / (sizes + 2 * likely[-1] + 1)
    scores[(sizes < _FEWEST_WORDS) | outline.implied] = 0
    least = scores.max() / 2
    for _ in range(_MOST_ALTERNATIVES):
        # Of several elements around the same text, the innermost comes last.
        row = len(scores) - 1 - int(scores[::-1].argmax())
        if scores[row] <= least or not row:
            return
        yield row
        scores[(firsts < stops[row]) & (stops > firsts[row])] = 0
