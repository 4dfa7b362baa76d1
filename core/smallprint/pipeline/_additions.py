"""Limits what follows from a reviewer's marks to what the review page can show."""

from __future__ import annotations

from smallprint.accounting import CORE, Fate, Fates

MARKED_NOTE, MARKED_CLAIM, TABLE_HEADER = "marked-note", "marked-claim", "table-header"
DEPENDENT_REASONS = frozenset({MARKED_NOTE, MARKED_CLAIM, TABLE_HEADER})
"""Of the text that is kept only because other text cannot be read without it."""

# The builder leaves these out because of what stands near them, which a mark may remove.
_CONTEXTUAL_OMISSIONS = frozenset({"duplicate-image", "post-furniture", "tab-label"})


def fix_additions(fates: Fates, unmarked: Fates) -> None:
    """The builder's other changes correct the scope's guesses, and a mark is no guess. So they
    stay as they are in `unmarked`, the same extraction without the marks.
    """
    for start, end, fate, index, _ in unmarked.runs():
        cause = unmarked.causes[index]
        if cause.component != CORE or cause.reason in DEPENDENT_REASONS:
            continue
        if fate == Fate.CONTENT:
            fates.include(start, end, cause)
        elif cause.reason in _CONTEXTUAL_OMISSIONS:
            fates.omit([(start, end)], Fate.CONTENT, cause, None)
    fates.include_only, fates.protected = DEPENDENT_REASONS, bytes(unmarked.of)
