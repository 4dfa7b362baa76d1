"""Finds the states that a template holds ready, and that no script has yet shown."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint.base import lazy_pattern
from smallprint.page._columns import PageColumns

# Vue removes its directives when it runs. Alpine and AngularJS leave theirs, with other traces.
_VUE = ("v-if", "v-else-if", "v-show")
_ALPINE = ("x-show",)
_ANGULAR = ("ng-if", "ng-show", "data-ng-if", "data-ng-show")
_NEVER = lazy_pattern(r"\s*(?:false|0|(?:false\s*===?\s*true|true\s*===?\s*false))\s*")
_STATE = lazy_pattern(
    r"(?i)success|error|fail|invalid|submitted|subscribed|(?<![a-z])(?:is)?(?:sent|added)|loading"
    r"|sold_?-?out|out_?-?of_?-?stock|unavailable|empty|no_?results|!\s*[\w.$]*(?:available|in_?stock)"
)
# The condition holds while the state does not.
_OTHERWISE = lazy_pattern(r"!=|==\s*(?:false|null|0)|!(?!\s*[\w.$]*(?i:available|in_?stock))")
_LONGEST_STATE = 1_000  # characters; more than that is the page's content


def find_dormant(page: PageColumns) -> list[int]:
    """The outermost elements that are shown only after a success or an error, or never."""
    rows, reached, nodes = [], 0, page.nodes
    for row, condition in sorted(_conditions(page)):
        parts = (part for part in condition.split("&&") if "||" not in condition)
        waits = any(
            _NEVER.fullmatch(p) or (_STATE.search(p) and not _OTHERWISE.search(p)) for p in parts
        )
        if waits and row >= reached:
            reached = nodes.stops[row]
            if 0 < len(page.text(nodes.starts[row], nodes.ends[row])) <= _LONGEST_STATE:
                rows.append(row)
    return rows


def _conditions(page: PageColumns) -> Iterator[tuple[int, str]]:
    """Each element that has a condition which no script has evaluated."""
    names = list(_VUE)
    # Alpine hides what is false in just this spelling, and takes away `x-cloak`.
    hidden = (
        "display: none;" in (page.attribute(row, "style") or "") for row in page.rows_with("x-show")
    )
    if page.rows_with("x-cloak") or not any(hidden):
        names += _ALPINE
    if any(map(page.rows_with, _ANGULAR)) and "ng-scope" not in " ".join(page.nodes.classes):
        names += _ANGULAR
    return (
        (row, page.attribute(row, name) or "") for name in names for row in page.rows_with(name)
    )
