"""Passages that read as small print one by one, but together are something else."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from smallprint import Page, Scope, lazy_pattern
from smallprint_exclusion.small_print._passages import PagePassage

_DIGITS = lazy_pattern(r"\d+")
_FEWEST_CARDS = 3
_FEWEST_CLAUSES, _SHORTEST_DOCUMENT = 10, 12_000  # passages, characters


def in_listing(page: Page, passages: Sequence[PagePassage], found: set[int]) -> set[int]:
    """The places of the lines that each card of a listing repeats with its own figures."""
    if len(found) < _FEWEST_CARDS:
        return set()
    alike: dict[str, list[int]] = defaultdict(list)
    for index in found:
        alike[_DIGITS.sub("", passages[index].text)].append(index)
    return {
        index
        for group in alike.values()
        if len({passages[index].text for index in group}) >= _FEWEST_CARDS
        and len({page.nodes.parents[passages[index].block] for index in group}) >= _FEWEST_CARDS
        for index in group
    }


def in_document(page: Page, passages: Sequence[PagePassage], found: set[int]) -> set[int]:
    """The places of the clauses of a site's whole terms or privacy policy, as a dialog holds."""
    if len(found) < _FEWEST_CLAUSES:
        return set()
    nodes = page.nodes
    sizes: Counter[int] = Counter()
    for passage in passages:
        sizes[nodes.parents[passage.block]] += len(passage.text)
    # Text directly in the body belongs to the page itself.
    documents = [
        row for row, size in sizes.items() if size >= _SHORTEST_DOCUMENT and nodes.depths[row] > 2
    ]
    atoms = Scope(page.root, [page.node(row) for row in documents])
    return {index for index in found if atoms.overlaps(passages[index])}
