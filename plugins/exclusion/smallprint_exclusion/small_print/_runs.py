"""Keeps a run of notes whole, since a gap in their numbers reads as a loss."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from smallprint import Page
from smallprint_exclusion.small_print._marks import Marks
from smallprint_exclusion.small_print._passages import Passage

_FEWEST_FOUND, _LEAST_SHARE = 2, 0.4


def complete_runs(
    page: Page, marks: Marks, passages: Sequence[Passage], notes: Iterable[int], found: set[int]
) -> set[int]:
    """All the notes of each run that is largely small print. A run's notes share a parent.

    `notes` and `found` are places in `passages`.
    """
    runs: dict[int, list[int]] = defaultdict(list)
    for index in notes:
        passage = passages[index]
        runs[page.nodes.parents[marks.list_item(passage) or passage.block]].append(index)
    return {
        index
        for run in runs.values()
        if len(found.intersection(run)) >= max(_FEWEST_FOUND, _LEAST_SHARE * len(run))
        for index in run
    }
