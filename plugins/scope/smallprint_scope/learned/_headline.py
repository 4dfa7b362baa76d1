"""Finds the line that is the page's headline."""

from __future__ import annotations

import numpy as np

from smallprint_scope.learned._arrays import Array, indices
from smallprint_scope.learned._context import find_headline
from smallprint_scope.learned._inputs import Inputs

# A headline with no heading tag is looked for in these many lines around the content's start.
_LINES_BEFORE = 25
_LINES_AFTER = 5


def choose_headline(inputs: Inputs, chances: Array, kept: Array) -> int | None:
    """The line that is the page's headline, if it shows one."""
    line = find_headline(inputs, chances)
    ranks, facts, likeness = inputs.ranks, inputs.facts, inputs.facts["is_title"]
    outdone = (kept & (likeness >= max(likeness[line], 0.4))).any() and not kept[line]
    if (ranks[line] and likeness[line] > 0.4) or (ranks[line] == 1 and not outdone):
        copies = (inputs.originals == inputs.originals[line]) & (ranks == ranks[line])
        shown = indices(copies & ~facts["hidden"])
        return int(shown[kept[shown].argmax()]) if len(shown) else line
    # Older templates set the headline in a plain block, a little above the content.
    start = int(kept.argmax())
    near = np.arange(len(kept))[max(start - _LINES_BEFORE, 0) : start + _LINES_AFTER]
    near = near[(likeness[near] > 0.5) & (facts["from_title"][near] > 0.9)]
    near = near[(facts["linked"][near] < 0.5) & ~facts["hidden"][near]]
    return int(near[-1]) if len(near) else None
