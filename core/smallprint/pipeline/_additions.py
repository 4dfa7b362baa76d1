"""Limits what a reviewer's marks bring with them to what the review page can show."""

from __future__ import annotations

from smallprint.accounting import CORE, Fate, Fates

MARKED_NOTE, MARKED_CLAIM = "marked-note", "marked-claim"
DEPENDENT_REASONS = frozenset({MARKED_NOTE, MARKED_CLAIM, "table-header", "post-byline"})
"""Of the text that is kept only because other text cannot be read without it."""


def fix_additions(fates: Fates, unmarked: Fates) -> None:
    """The builder's other additions correct the scope's guesses, and a mark is no guess. So they
    stay as they are in `unmarked`, the same extraction without the marks.
    """
    for run in unmarked.runs([Fate.CONTENT]):
        cause = unmarked.causes[run.cause]
        if cause.component == CORE and cause.reason not in DEPENDENT_REASONS:
            fates.include(run.start, run.end, cause)
    fates.include_only = DEPENDENT_REASONS
