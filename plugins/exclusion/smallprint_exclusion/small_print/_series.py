"""Judges passages by the series that they stand in: notes, a listing's cards or a site's terms."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from smallprint import Page, Scope, lazy_pattern
from smallprint_exclusion.small_print._evidence import has_mark
from smallprint_exclusion.small_print._passages import PagePassage

_NUMBER = lazy_pattern(r"[(（\[]?\d{1,2}(?:[.)\]、．）] ?\D| [A-Z])")
_DIGITS = lazy_pattern(r"\d+")
_DEEPEST_IN_ITEM = 3  # elements
# A run of notes is kept whole if so many of them, and such a share, are small print.
_FEWEST_FOUND = 2
_LEAST_SHARE = 1 / 3
_FEWEST_CARDS = 3
# A site's whole terms have at least so many clauses that read as small print, and characters.
_FEWEST_CLAUSES = 10
_SHORTEST_DOCUMENT = 12_000


def in_runs(
    page: Page, passages: Sequence[PagePassage], found: Collection[PagePassage]
) -> Iterator[tuple[PagePassage, int]]:
    """Each passage in a run of notes that is largely `found`, with the row of the run's parent."""
    if len(found) < _FEWEST_FOUND or not any(_note(page, passage) for passage in found):
        return
    by_parent: dict[int, dict[PagePassage, int]] = defaultdict(dict)
    for passage in passages:
        if row := _note(page, passage):
            is_item = page.nodes.tags[row] == "li"
            by_parent[page.nodes.parents[row]][passage] = row if is_item else -passage.start
    for parent, run in by_parent.items():
        found_notes = {note for passage, note in run.items() if passage in found}
        if len(found_notes) >= max(_FEWEST_FOUND, _LEAST_SHARE * len(set(run.values()))):
            yield from ((passage, parent) for passage in run)


def _note(page: Page, passage: PagePassage) -> int:
    """The row of the numbered item or marked block that the passage is in, or 0."""
    row, parents, tags = passage.block, page.nodes.parents, page.nodes.tags
    for _ in range(_DEEPEST_IN_ITEM):
        parent = max(parents[row], 0)
        if tags[row] == "li" and tags[parent] == "ol":
            return row
        row = parent
    opens = _NUMBER.match(passage.text) or has_mark(page, passage)
    return passage.block if opens and not passage.linked else 0


def in_listing(page: Page, found: Collection[PagePassage]) -> Iterator[PagePassage]:
    """The lines that each card of a listing repeats with its own figures."""
    alike: dict[str, list[PagePassage]] = defaultdict(list)
    for passage in found if len(found) >= _FEWEST_CARDS else ():
        alike[_DIGITS.sub("", passage.text)].append(passage)
    for group in alike.values():
        cards = {page.nodes.parents[passage.block] for passage in group}
        if min(len(cards), len({passage.text for passage in group})) >= _FEWEST_CARDS:
            yield from group


def in_document(
    page: Page, passages: Sequence[PagePassage], found: Collection[PagePassage]
) -> Iterator[PagePassage]:
    """The clauses of a site's whole terms or privacy policy."""
    if len(found) < _FEWEST_CLAUSES:
        return
    sizes: Counter[int] = Counter()
    for passage in passages:
        sizes[page.nodes.parents[passage.block]] += len(passage.text)
    # Text directly in the body belongs to the page itself.
    rows = [r for r in sizes if sizes[r] >= _SHORTEST_DOCUMENT and page.nodes.depths[r] > 2]
    yield from filter(Scope(page.root, map(page.node, rows)).overlaps, found if rows else ())
