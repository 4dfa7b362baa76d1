"""Text that a cell holds only so that a script can sort its column."""

from __future__ import annotations

from collections.abc import Iterator

from smallprint import Structure
from smallprint.markup import Replace

_MOST_WORDS = 3  # in a key, such as a name written surname first


def read_sort_keys(tree: Structure, table: int) -> Iterator[Replace]:
    """A key is hidden or named as one, and opens its cell or has no letters."""
    page, hidden = tree.page, tree.page.hidden_atoms
    start, end = tree.starts[table], tree.ends[table]
    has_hidden = hidden.find(1, start, end) >= 0
    for row in range(table + 1, tree.stops[table]):
        is_named = "sort" in (classes := tree.classes[row]) and "key" in classes.lower()
        if not (is_named or has_hidden) or tree.tags[row] not in ("span", "div"):
            continue
        if not tree.atom_count(row) or not (is_named or hidden[tree.starts[row]]):
            continue
        cell = next((up for up in tree.ancestors(row, 3) if tree.tags[up] in ("td", "th")), 0)
        if not cell or len((key := tree.raw_prose(row)).split()) > _MOST_WORDS:
            continue
        atoms = range(tree.starts[cell], tree.ends[cell])[:20]
        own = range(tree.starts[row], tree.ends[row])
        shown = [a for a in atoms if tree.prose[a].strip() and not hidden[a] and a not in own]
        if shown and (shown[0] > own.start or not any(map(str.isalpha, key))):
            yield Replace(page.node(row), "sort-key")
