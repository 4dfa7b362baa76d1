"""Reads what a page's elements are called: their tags, classes and other names."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from smallprint import Page
from smallprint_scope.learned._arrays import Array, indices, integers, log_counts
from smallprint_scope.learned._cues import MARKUP_CUES
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._tokens import slots, split_words

MARKUP_ROLES = ("line", "small", "medium", "large")
"""A name's weight depends on how much of the page its element holds."""
LONGEST_NAME = 200
LEAST_FILL = 0.2
"""An element that holds less of its line says nothing of the line."""

_NAMING_ATTRIBUTES = frozenset(
    """id role itemprop itemtype aria-label aria-hidden data-testid data-test data-test-id
    data-component data-module data-section-type data-widget_type data-elementor-type data-role
    data-type""".split()
)
_RARELY_NAMED = tag_table("p li a td th tr span option b strong i em code dt dd h2 h3 h4 h5 h6")


class Bags(NamedTuple):
    """Bags of hashed words, and the ranges of lines that each bag applies to."""

    slots: Array
    owners: Array
    """The bag that each word is in."""
    scales: Array
    """For each bag, what one of its words counts for."""
    used: Array
    """For each use, the bag. The columns that follow also have a row for each use."""
    roles: Array
    firsts: Array
    stops: Array
    strengths: Array


def read_markup(outline: Outline) -> tuple[Bags, Array]:
    """The nodes' names as bags, and a row for each cue with its strength in each line."""
    page, rows = outline.page, indices(outline.fills > LEAST_FILL)
    names, used = class_names(page, rows.tolist())
    named = _otherwise_named(outline, rows)
    used += range(len(names), len(names) + len(named))
    names += [_other_names(page, row) for row in named.tolist()]
    words = split_words(names, names=True)
    rows = np.concatenate([rows, named])
    fills, shares = outline.fills[rows], outline.shares[rows]
    bags = Bags(
        slots(words.hashes),
        words.owners,
        1 / np.sqrt(np.maximum(words.counts, 1)),
        integers(used),
        (outline.spans[rows] > 1) * (1 + (shares > 0.1) + (shares > 0.6)),
        outline.firsts[rows],
        outline.stops[rows],
        fills,
    )
    has_cue, count = MARKUP_CUES.count(words).T > 0, len(MARKUP_CUES.names)
    uses, groups = np.divmod(indices(has_cue.take(bags.used, 0).ravel()), count)
    strengths = (fills * (1 - shares))[uses]
    return bags, log_counts(outline.sums_by_line(rows[uses], strengths, groups, count))


def class_names(page: Page, rows: list[int]) -> tuple[list[str], list[int]]:
    """Each distinct tag with its classes, and the place among them of each row's."""
    tags, classes = page.nodes.tags, page.nodes.classes
    seen: dict[str, dict[str, int]] = {}
    names, places = list[str](), list[int]()
    for row in rows:
        by_tag = seen.get(classes[row]) or seen.setdefault(classes[row], {})
        if tags[row] not in by_tag:
            by_tag[tags[row]] = len(names)
            names.append(f"{tags[row]} {classes[row]}"[:LONGEST_NAME])
        places.append(by_tag[tags[row]])
    return names, places


def _otherwise_named(outline: Outline, rows: Array) -> Array:
    """Those of the elements that have a name besides their tag and classes."""
    page, named = outline.page, np.zeros(len(outline.tags), bool)
    named[integers([row for name in _NAMING_ATTRIBUTES for row in page.rows_with(name)])] = True
    rows = rows[named[rows]]
    found: Array = rows[(outline.spans[rows] > 1) | (_RARELY_NAMED[outline.tags[rows]] == 0)]
    return found


def _other_names(page: Page, row: int) -> str:
    names = []
    for name in page.attribute_names(row):
        if name == "aria-hidden":
            names.append("hidden" if page.attribute(row, name) == "true" else "")
        elif name in _NAMING_ATTRIBUTES:
            names.append(page.attribute(row, name) or "")
    return " ".join(names)[:LONGEST_NAME]
