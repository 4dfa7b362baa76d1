"""Cuts an article down to a news brief.

The corpus's articles are long, so keeping a teaser beside one costs almost nothing. Beside a brief
it costs the page, and the model must have seen that to learn it.
"""

from __future__ import annotations

import numpy as np

from smallprint import Page
from smallprint_scope.learned._arrays import Array
from smallprint_scope.learned._outline import Outline

_FEWEST_WORDS, _MOST_WORDS = 60, 500


def shorten(
    outline: Outline, words: Array, labels: Array, random: np.random.Generator
) -> tuple[Outline, Array] | None:
    """The page without the end of its content, and its labels. This changes `outline.page`."""
    wanted = np.exp(random.uniform(np.log(_FEWEST_WORDS), np.log(_MOST_WORDS)))
    reached, content = (words * labels).cumsum(), np.flatnonzero(labels > 0.5)
    if reached[-1] < 1.5 * wanted or len(content) < 4:
        return None
    # Half of the briefs keep their last line.
    first, stop = int(reached.searchsorted(0.85 * wanted)) + 1, content[-1] + random.integers(2)
    if first >= stop:
        return None
    page = _without(outline, outline.ends[first - 1], outline.ends[stop - 1])
    shorter = Outline(page)
    resumed = shorter.size - (outline.size - stop)
    before, after = outline.texts[:first], outline.texts[stop:]
    if resumed < first or shorter.texts[:first] != before or shorter.texts[resumed:] != after:
        return None
    # Loose text in an element that reaches past the cut is still there.
    known = dict(zip(outline.texts[first:stop], labels[first:stop], strict=True))
    between = [known.get(text, 1.0) for text in shorter.texts[first:resumed]]
    return shorter, np.concatenate([labels[:first], between, labels[stop:]])


def _without(outline: Outline, start: int, end: int) -> Page:
    page, starts, ends = outline.page, outline.node_starts, outline.node_ends
    inside = (starts >= start) & (starts < end) & (ends <= end)
    parents = np.array(page.nodes.parents)
    for row in np.flatnonzero(inside & ~inside[parents] & (parents > 0)):
        page._elements[parents[row]].remove(page._elements[row])
    return Page(page._roots, url=page.url)
