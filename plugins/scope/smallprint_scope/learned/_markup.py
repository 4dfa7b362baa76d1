"""Reads what a page's elements are called: their tags, classes and other names."""

from __future__ import annotations

from itertools import chain
from typing import NamedTuple

import numpy as np

from smallprint import Page
from smallprint_scope.learned._arrays import (
    Array,
    indices,
    integers,
    is_first,
    log_counts,
    prefix_sums,
    repeat_places,
)
from smallprint_scope.learned._cues import MARKUP_CUES
from smallprint_scope.learned._outline import Outline, tag_table
from smallprint_scope.learned._tokens import Tokens, slots

MARKUP_ROLES = ("line", "small", "medium", "large")
"""A name's weight depends on how much of the page its element holds."""
LONGEST_NAME = 200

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


def read_markup(outline: Outline) -> tuple[Bags, Array, Array]:
    """The nodes' names as bags, a row for each cue, and a hash of each node's tag and classes."""
    page, spans, size = outline.page, outline.spans, len(outline.spans)
    tags, classes, rows = page.nodes.tags, page.nodes.classes, indices(outline.fills > 0.2)
    seen: dict[tuple[str, str], int] = {}
    kinds = integers([seen.setdefault((tags[x], classes[x]), len(seen)) for x in rows.tolist()])
    names = [f"{tag} {its_classes}"[:LONGEST_NAME] for tag, its_classes in seen]
    named = _otherwise_named(outline, rows)
    other_names = [_other_names(page, row) for row in named.tolist()]
    tokens = Tokens(names + other_names, names=True)
    signatures = np.zeros(size, int)
    signatures[rows] = tokens.digests()[kinds]

    rows = np.concatenate([rows, named])
    fills, shares = outline.fills[rows], outline.shares[rows]
    bags = Bags(
        slots(tokens.hashes),
        tokens.owners,
        1 / np.sqrt(np.maximum(tokens.counts, 1)),
        np.concatenate([kinds, np.arange(len(named)) + len(names)]),
        (spans[rows] > 1) * (1 + (shares > 0.1) + (shares > 0.6)),
        outline.firsts[rows],
        outline.stops[rows],
        fills,
    )
    uses, groups = _cues_by_use(bags)
    strengths = (fills * (1 - shares))[uses]
    cues = outline.sums_by_line(rows[uses], strengths, groups, len(MARKUP_CUES.names))
    return bags, log_counts(cues), signatures


def _otherwise_named(outline: Outline, rows: Array) -> Array:
    """Those of the elements that have a name besides their tag and classes."""
    named = np.zeros(len(outline.tags), bool)
    named[integers(chain.from_iterable(map(outline.page.rows_with, _NAMING_ATTRIBUTES)))] = True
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


def _cues_by_use(bags: Bags) -> tuple[Array, Array]:
    """Pairs of a use of a bag and a group of cues that the bag has, each pair once."""
    words, groups = MARKUP_CUES.find(bags.slots)
    owners = bags.owners[words]
    new = indices(is_first(owners * len(MARKUP_CUES.names) + groups))
    counts = np.bincount(owners[new], None, len(bags.scales))
    uses, offsets = repeat_places(counts[bags.used])
    return uses, groups[new][prefix_sums(counts)[bags.used[uses]] + offsets]
