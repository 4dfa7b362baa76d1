"""Chooses among the lines that have no text: pictures, players and rules."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from smallprint import Line
from smallprint_scope.learned._arrays import Array, integers, nearest_ancestor, prefix_sums
from smallprint_scope.learned._cues import MARKUP_CUES
from smallprint_scope.learned._outline import Outline
from smallprint_scope.learned._tokens import slots, tokenize

_CLUTTER = MARKUP_CUES.columns("navigation related sharing offer advert overlay byline".split())


def media_with(outline: Outline, words: Array, kept: Array) -> Iterator[Line]:
    """Those beside kept text, in an element whose text is mostly kept."""
    lines = [line for line in outline.page.lines if not line.text]
    if not lines:
        return
    starts, blocks = integers([x.start for x in lines]), integers([x.block for x in lines])
    holders = nearest_ancestor(outline.parents, outline.stops > outline.firsts)[blocks]
    firsts, stops = outline.firsts[holders], outline.stops[holders]
    chosen, total = prefix_sums(kept * (words + 1)), prefix_sums(words + 1)
    mostly = 2 * (chosen[stops] - chosen[firsts]) >= total[stops] - total[firsts]
    after, padded = outline.starts.searchsorted(starts), np.append(kept, False)
    before_kept, after_kept = padded[after - 1] & (after > firsts), padded[after] & (after < stops)
    wanted = np.flatnonzero((before_kept & after_kept) | (mostly & (before_kept | after_kept)))
    if not len(wanted):
        return
    names = [_wrapper_names(outline, lines[index], holders[index]) for index in wanted]
    tokens = tokenize(names, names=True)
    cues = MARKUP_CUES.count(slots(tokens.hashes), tokens.owners, len(names))
    for index in wanted[~cues[:, _CLUTTER].any(axis=1)]:
        yield lines[index]


def _wrapper_names(outline: Outline, line: Line, holder: int) -> str:
    """The tags and classes of the nearest few elements that hold the line and no text."""
    nodes, row, names = outline.page.nodes, line.block, list[str]()
    while row > holder and len(names) < 4:
        names.append(f"{nodes.tags[row]} {nodes.classes[row][:200]}")
        row = nodes.parents[row]
    return " ".join(names)
